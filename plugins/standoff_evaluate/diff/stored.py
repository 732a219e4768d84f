"""Comparing what a store holds: two layers, one layer of two pipelines, or a model and a person."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from standoff import Document, Selection, StandoffError, Store, suggest
from standoff_evaluate.diff.comparison import Diff
from standoff_evaluate.diff.sides import Labelling, layers_named, with_their_sets


def compare_stored(
    store: Store,
    key: str,
    response: str,
    labelling: Labelling,
    selection: Selection,
    key_pipeline: str | None = None,
) -> Diff:
    """Compare two stored layers or sets, given by name.

    The response is that of `selection.pipeline`, and the key that of `key_pipeline`; by default,
    the newest. With `selection.checked`, the key is what a person has checked, and the response
    is the step's own output, without the corrections.
    """
    of_key = replace(selection, pipeline=key_pipeline)
    of_response = replace(selection, corrected=selection.corrected and not selection.checked)
    if (key, of_key) == (response, of_response):
        raise StandoffError("The two sides are the same. Name two layers or two pipelines.")
    known = [store.layer_features(each.pipeline) for each in (of_key, of_response)]
    keys, responses = layers_named(key, known[0]), layers_named(response, known[1])
    offered = {f for side, has in zip((keys, responses), known) for n in side for f in has[n]}  # noqa: B905
    for feature in set(labelling.features) - offered:  # which would score as if all were alike
        raise StandoffError(f'neither side has a feature "{feature}".{suggest(feature, offered)}')
    needed = with_their_sets(keys, known[0]), with_their_sets(responses, known[1])
    checks = store.corrections(of_key) if selection.checked else []
    checked = {
        (each.source, each.document)
        for each in checks
        if each.action == "check" and each.placed and each.layer in keys
    }
    diff = Diff([*keys, *responses])
    for first, second in _pairs(store, of_key, of_response, *needed):
        has_key = not first.tables.keys().isdisjoint(needed[0])
        if (first.source, first.id) in checked if selection.checked else has_key:
            diff.add(first, labelling.marks(first, keys), labelling.marks(second, responses))
            diff.unanswered += second.tables.keys().isdisjoint(needed[1])
    diff.labels = dict(sorted(diff.labels.items()))
    if not diff.documents:
        raise StandoffError(
            f'none of the chosen documents has "{key}"' + " checked" * bool(selection.checked)
        )
    unseen = [label for label in labelling.only if label not in diff.labels]
    if unseen and not labelling.spans_only:
        raise StandoffError(f'neither side has the label "{unseen[0]}"')
    return diff


def _pairs(
    store: Store,
    of_key: Selection,
    of_response: Selection,
    keys: Sequence[str],
    responses: Sequence[str],
) -> Iterator[tuple[Document, Document]]:
    """Yield each document with the layers of the key, and with those of the response."""
    first, second = ([f'"{layer}".*' for layer in side] for side in (keys, responses))
    if of_key == of_response:
        yield from ((doc, doc) for doc in store.documents(of_key, [*first, *second]))
        return
    answered = {(each.source, each.id) for each in store.list_documents(of_response)}
    others = store.documents(of_response, second)  # in the same order, with others between
    for doc in store.documents(of_key, first):
        place, nothing = (doc.source, doc.id), Document("")
        same = (each for each in others if (each.source, each.id) == place)
        yield doc, next(same, nothing) if place in answered else nothing
