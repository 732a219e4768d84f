"""What each address of the viewer shows: a function from the store to a template's values."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from standoff import Deduplication, Document, Selection, StandoffError, Store
from standoff_evaluate.diff import Labelling, compare_stored, parse_renames, sets_among
from standoff_web.document import document_view
from standoff_web.paging import PAGE_SIZE, offset, page_of, whole_number
from standoff_web.redundancy import Redundancy
from standoff_web.summaries import summaries_view

MAX_BARS = 20
MAX_CLUSTERS = 12

Asked: TypeAlias = Mapping[str, str]
Values: TypeAlias = dict[str, Any]


def documents(store: Store, asked: Asked) -> Values:
    """List the documents, or those of one id or source."""
    selection = Selection(documents=[asked["find"]] if asked.get("find") else [])
    listed = store.list_documents(selection, offset(asked), PAGE_SIZE + 1)
    page = page_of(listed, asked, skipped=offset(asked))
    return {"page": page, "total": store.count_documents(selection)}


def document(store: Store, asked: Asked) -> Values:
    """Show a document, alone or with the layers that one cluster gave it."""
    source, id = asked.get("source", ""), asked.get("id", "")
    with_id, with_source = (store.list_clusters(Selection([name])) for name in (id, source))
    numbers = {cluster.number for cluster in with_source}
    clusters = [cluster for cluster in with_id if cluster.number in numbers]
    members = store.cluster(whole_number(asked, "cluster")) if "cluster" in asked else ()
    member = next((doc for doc in members if (doc.source, doc.id) == (source, id)), None)
    doc = member or _stored(store, source, id, pipeline=_chosen(asked).pipeline)
    if doc is None:
        raise StandoffError(f'there is no document "{id}" from "{source}"')
    return document_view(doc) | {"clusters": clusters[-MAX_CLUSTERS:]}


def query(store: Store, asked: Asked) -> Values:
    """Show a page of a pattern's hits. The browser then asks for `counts`."""
    if pattern := asked.get("pattern", "").strip():
        numbers = {(info.id, info.pipeline): info.number for info in store.list_clusters()}
        return {
            "page": page_of(store.query(pattern, _chosen(asked)), asked),
            "cluster_numbers": numbers,
        }
    infos = store.list_layers(_chosen(asked).pipeline)
    features = {info.layer: list[str]() for info in infos if info.kind == "annotations"}
    for info in infos:
        features.get(info.layer, []).extend(info.features)
    return {"layers": {name: list(dict.fromkeys(names)) for name, names in features.items()}}


def counts(store: Store, asked: Asked) -> Values:
    """Count all of a pattern's hits, which may take much longer than finding the first."""
    counted: Counter[Any] = store.query(asked.get("pattern", ""), _chosen(asked)).count_by(
        asked.get("by") or "text"
    )
    top = counted.most_common(MAX_BARS)
    bars = [("(none)" if name is None else name, n, n / top[0][1]) for name, n in top]
    return {"total": counted.total(), "bars": bars, "others": len(counted) - len(top)}


def summaries(store: Store, asked: Asked) -> Values:
    """List the summaries, newest first."""
    return {"page": page_of(reversed(list(store.summaries())), asked)}


def summary(store: Store, asked: Asked) -> Values:
    """Show one summary with those of its sources that are still stored."""
    found = store.summary(whole_number(asked, "number"))
    places = {(sentence.source, sentence.document) for sentence in found.sentences}
    sources = (_stored(store, source, id, layers=[]) for source, id in places)
    return summaries_view([found], filter(None, sources))


def deduplications(store: Store, asked: Asked) -> Values:
    """List the clusters from which redundancy was removed, newest first."""
    steps = (info.made_by for info in store.list_layers() if "redundant" in info.features)
    pipelines = {step.pipeline for step in steps if step}
    clusters = [info for info in store.list_clusters() if info.pipeline in pipelines]
    return {"page": page_of(reversed(clusters), asked)}


def deduplication(store: Store, asked: Asked) -> Values:
    """Show what was removed from one cluster."""
    return {"views": [Redundancy(Deduplication.of(store.cluster(whole_number(asked, "cluster"))))]}


def compare(store: Store, asked: Asked) -> Values:
    """Compare two layers or sets."""
    known = list(store.layer_features())
    values: Values = {"sides": [*sets_among(known), *known]}
    if asked.get("key") and asked.get("response"):
        features, renames, only = (_listed(asked, name) for name in ("feature", "map", "only"))
        labelling = Labelling(features, parse_renames(renames), only)
        sides, of_key = (asked["key"], asked["response"]), asked.get("key_pipeline") or None
        diff = compare_stored(store, *sides, labelling, _chosen(asked), of_key)
        values |= {"diff": diff, "page": page_of(diff.disagreements, asked)}
    return values


def _chosen(asked: Asked) -> Selection:
    return Selection(pipeline=asked.get("pipeline") or None)


def _listed(asked: Asked, name: str) -> list[str]:
    return [item.strip() for item in asked.get(name, "").split(",") if item.strip()]


def _stored(
    store: Store, source: str, id: str, layers: list[str] | None = None, pipeline: str | None = None
) -> Document | None:
    for info in store.list_documents(Selection(documents=[id])):
        if (info.source, info.id) == (source, id):
            return store.document(info.number, layers, pipeline=pipeline)
    return None


ROUTES: dict[str, tuple[Callable[[Store, Asked], Values], str]] = {
    "/": (documents, "documents"),
    "/document": (document, "document"),
    "/query": (query, "query"),
    "/counts": (counts, "counts"),
    "/summaries": (summaries, "summary_list"),
    "/summary": (summary, "summaries"),
    "/redundancy": (deduplications, "redundancy_list"),
    "/dedupe": (deduplication, "redundancy"),
    "/compare": (compare, "compare"),
}
"""Each address, with its function and its template."""

FORMS = {"query", "counts", "compare"}
"""The templates that show a problem themselves, beside what the user typed."""
