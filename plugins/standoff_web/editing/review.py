"""Deciding on a query's hits, one after another or all at once."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from pydantic import BaseModel

from standoff import Correction, CorrectionError, Hit, StandoffError, Store, counted
from standoff_web.concordance import lines_of
from standoff_web.editing.editor import Editor
from standoff_web.paging import PAGE_SIZE
from standoff_web.params import Params, Values, whole_number
from standoff_web.routes.query import hits_of

MAX_AT_ONCE = 2000
"""One transaction records them all, and a run that wants to write waits for it only so long."""

SEGMENTS = ("Token", "Sentence", "Paragraph")
"""A hit in these layers stands for its words: to label it is to add an annotation over them."""


class DecisionOnAll(BaseModel):
    """One decision for every undecided hit, and how many of those the person was told of."""

    action: Literal["accept", "reject", "label"]
    label: str = ""
    count: int


def review(editor: Editor, store: Store, params: Params) -> Values:
    """Show the next undecided hits.

    Decisions take hits out of the list, so pages go by how many to `skip`, and not by number.
    """
    skip, log = whole_number(params, "skip", least=0), store.corrections()
    found = list(islice(_undecided(editor, store, params, log), skip + MAX_AT_ONCE + 1))
    shown = found[skip : skip + PAGE_SIZE]
    return {
        "lines": lines_of(hit for hit, _ in shown),
        "hits": [target | {"is_words": _is_words(hit)} for hit, target in shown],
        "total": len(found),
        "limit": MAX_AT_ONCE,
        "skip": skip,
        "latest": log[-1].number if log else 0,
    }


def decide_all(editor: Editor, store: Store, params: Params, decision: DecisionOnAll) -> Values:
    """Record one decision on every undecided hit, if there are as many as the person was told."""
    undecided = _undecided(editor, store, params, store.corrections())
    found = list(islice(undecided, MAX_AT_ONCE + 1))
    if len(found) > MAX_AT_ONCE:
        raise CorrectionError(f"at most {MAX_AT_ONCE:,} hits go at once. Narrow the query.")
    if len(found) != decision.count:
        raise CorrectionError(f"there are now {counted(len(found), 'undecided hit')}. Reload.")
    return editor.record(store, [_correction(*pair, decision) for pair in found])


def _undecided(
    editor: Editor, store: Store, params: Params, log: list[Correction]
) -> Iterator[tuple[Hit, dict[str, Any]]]:
    """Yield each hit that has not been accepted, labelled or checked, with its `_target`.

    Only the corrections after the number `decided_after` count, so that one can go over old ones.
    """
    if params.get("pipeline"):
        raise StandoffError("Corrections are made on the newest layers. Choose no pipeline.")
    after = whole_number(params, "decided_after", least=0)
    decided = {
        (each.source, each.document, each.layer, *(each.to or (each.start, each.end)))
        for each in log
        if each.placed and each.action != "reject" and (each.number or 0) > after
    }
    listed = set()
    for hit in hits_of(store, params):
        target = _target(hit, editor.layer)
        layer = hit.source, hit.document, target["layer"]
        span, is_checked = (*layer, hit.start, hit.end), (*layer, None, None) in decided
        if not (is_checked or span in decided or (span, target["label"]) in listed):
            listed.add((span, target["label"]))  # a document in two clusters gives its hits twice
            yield hit, target


def _target(hit: Hit, layer_for_words: str) -> dict[str, Any]:
    """Give the keys by which a correction names a hit."""
    label = None if _is_words(hit) else hit.features.get("label")
    return {
        "source": hit.source,
        "document": hit.document,
        "layer": layer_for_words if _is_words(hit) else hit.layer,
        "start": hit.start,
        "end": hit.end,
        "label": label if isinstance(label, str) else None,
        "text": hit.text if len(hit.fragments) == 1 else None,
    }


def _is_words(hit: Hit) -> bool:
    return hit.layer is None or hit.layer in SEGMENTS


def _correction(hit: Hit, target: dict[str, Any], decision: DecisionOnAll) -> Correction:
    features = {"label": decision.label} if decision.action == "label" and decision.label else {}
    if decision.action == "label" and _is_words(hit):
        return Correction(action="add", features=features, **target)
    if _is_words(hit):
        raise CorrectionError(f"some hits are words, with no annotation to {decision.action}")
    action = "change" if decision.action == "label" else decision.action
    return Correction(action=action, features=features, **target)
