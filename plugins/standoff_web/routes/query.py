"""A pattern's hits, and their counts."""

from typing import Any

from standoff import Hits, Pattern, Store
from standoff_web.asked import Asked, Values, comma_list, selection_of
from standoff_web.concordance import lines_of
from standoff_web.paging import streamed_page
from standoff_web.spelling import spelt, visible

MAX_BARS = 20


def query(store: Store, asked: Asked) -> Values:
    """Show a page of hits. The browser then asks for `counts`. With no pattern, list the layers."""
    if not asked.get("pattern", "").strip():
        return {"layers": store.layer_features(selection_of(asked).pipeline)}
    page = streamed_page(hits_of(store, asked), asked)
    hints = [] if page.items else _hints(store, asked)
    return {"page": page, "lines": lines_of(page.items), "hints": hints}


def counts(store: Store, asked: Asked) -> Values:
    """Count all of a pattern's hits, which may take much longer than finding the first."""
    keys = comma_list(asked.get("by", "")) or ["text"]
    counted = hits_of(store, asked).count_by(*keys)
    top = counted.most_common(MAX_BARS)
    bars = [(_name(value if keys[1:] else [value]), n, n / top[0][1]) for value, n in top]
    return {"total": counted.total(), "keys": keys, "bars": bars, "others": len(counted) - len(top)}


def hits_of(store: Store, asked: Asked) -> Hits:
    """Run the query that an address describes."""
    return store.query(_pattern(asked), selection_of(asked))


def _pattern(asked: Asked) -> Pattern:
    return Pattern(asked.get("pattern", ""), scope=asked.get("scope", "").strip() or "Sentence")


def _hints(store: Store, asked: Asked) -> list[str]:
    """Say why there may be no hits."""
    selection = selection_of(asked)
    if not store.count_documents(selection):
        return ["No stored document passes these filters."]
    return _pattern(asked).suggestions(lambda other: store.query(other, selection))


def _name(values: list[Any]) -> str:
    return " · ".join("(none)" if value is None else visible(spelt(value)) for value in values)
