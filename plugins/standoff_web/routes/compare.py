"""Two layers or sets side by side, or a pipeline beside the checked documents."""

from standoff import Selection, Store
from standoff_evaluate.diff import Labelling, compare_stored, parse_renames, sets_among
from standoff_web.names import distinct_names
from standoff_web.paging import listed_page
from standoff_web.params import Params, Values, comma_list, selection_of


def compare(store: Store, params: Params) -> Values:
    """Score a response against a key, as `standoff diff` does. With no key, offer the choices."""
    known = list(store.layer_features())
    values: Values = {"sides": [*sets_among(known), *known]}
    if not (key := params.get("key", "").strip()):
        return values | {"scorable": _scorable(store)}
    features, renames, only = (comma_list(params.get(n, "")) for n in ("feature", "map", "only"))
    labelling = Labelling(features, parse_renames(renames), only, bool(params.get("spans_only")))
    response, of_key = params.get("response", "").strip() or key, params.get("key_pipeline") or None
    diff = compare_stored(store, key, response, labelling, selection_of(params), of_key)
    page = listed_page(diff.disagreements, params)
    names = distinct_names((one.source, one.document) for one in page.items)
    return values | {"diff": diff, "page": page, "names": names}


def _scorable(store: Store) -> list[tuple[str, str]]:
    """Pair each layer that has been checked with the home of each pipeline that can be scored."""
    log = store.corrections(Selection(checked=True))
    checked = {each.layer for each in log if each.action == "check" and each.layer and each.placed}
    pairs = []
    for pipeline in store.list_pipelines():
        own = Selection(pipeline=pipeline.home, checked=True, corrected=False)
        for layer in sorted(checked):
            if any(layer in doc for doc in store.documents(own, [layer])):
                pairs.append((layer, pipeline.home))
    return pairs
