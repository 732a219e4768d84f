"""Comparing what a store holds: two layers, one layer of two pipelines, or a model and a person."""

from dataclasses import replace

from standoff import Selection, StandoffError, Store, suggest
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
    offered = {feature for layer in keys for feature in known[0][layer]}
    offered |= {feature for layer in responses for feature in known[1][layer]}
    for feature in set(labelling.features) - offered:  # or every label would seem to agree
        raise StandoffError(f'neither side has a feature "{feature}".{suggest(feature, offered)}')
    needed = with_their_sets(keys, known[0]), with_their_sets(responses, known[1])
    checks = store.corrections(of_key) if selection.checked else []
    checked = {
        (each.source, each.document)
        for each in checks
        if each.action == "check" and each.placed and each.layer in keys
    }
    diff = Diff([*keys, *responses])
    for doc in store.listed([(of_key, needed[0]), (of_response, needed[1])], labelling.read):
        first, second = doc.readings
        if (doc.source, doc.id) in checked if selection.checked else first:
            diff.add(doc, labelling.marks(first, keys), labelling.marks(second, responses))
            diff.unanswered += not second
    if not diff.documents:
        state = " checked" if selection.checked else ""
        raise StandoffError(f'none of the chosen documents has "{key}"{state}')
    unseen = [label for label in labelling.only if label not in diff.labels]
    if unseen and not labelling.spans_only:
        raise StandoffError(f'neither side has the label "{unseen[0]}"')
    return diff
