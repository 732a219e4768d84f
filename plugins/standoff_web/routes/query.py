"""A pattern's hits, and their counts."""

from typing import Any

from standoff import Hits, Pattern, Store
from standoff_web.concordance import lines_of
from standoff_web.paging import streamed_page
from standoff_web.params import Params, Values, comma_list, selection_of
from standoff_web.spelling import spelt, visible

MAX_BARS = 20


def query(store: Store, params: Params) -> Values:
    """Show a page of hits. The browser then asks for `counts`. With no pattern, list the layers."""
    if not params.get("pattern", "").strip():
        return {"layers": store.layer_features(selection_of(params).pipeline)}
    page = streamed_page(hits_of(store, params), params)
    hints = [] if page.items else _hints(store, params)
    return {"page": page, "lines": lines_of(page.items), "hints": hints}


def counts(store: Store, params: Params) -> Values:
    """Count all of a pattern's hits, which may take much longer than finding the first."""
    keys = comma_list(params.get("by", "")) or ["text"]
    counted = hits_of(store, params).count_by(*keys)
    top = counted.most_common(MAX_BARS)
    bars = [(_name(value if keys[1:] else [value]), n, n / top[0][1]) for value, n in top]
    return {"total": counted.total(), "keys": keys, "bars": bars, "others": len(counted) - len(top)}


def hits_of(store: Store, params: Params) -> Hits:
    """Run the query that an address describes."""
    return store.query(_pattern(params), selection_of(params))


def _pattern(params: Params) -> Pattern:
    return Pattern(params.get("pattern", ""), scope=params.get("scope", "").strip() or "Sentence")


def _hints(store: Store, params: Params) -> list[str]:
    """Say why there may be no hits."""
    selection = selection_of(params)
    if not store.count_documents(selection):
        return ["No stored document passes these filters."]
    return _pattern(params).suggestions(lambda other: store.query(other, selection))


def _name(values: list[Any]) -> str:
    return " · ".join("(none)" if value is None else visible(spelt(value)) for value in values)
