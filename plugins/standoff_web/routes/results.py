"""Stored summaries, and stored results of `dedupe`."""

from standoff import Deduplication, Store
from standoff_web.asked import Asked, Values, whole_number
from standoff_web.paging import listed_page
from standoff_web.redundancy import Redundancy
from standoff_web.routes.documents import bare_document
from standoff_web.summaries import places_of, request_of, summaries_view


def summaries(store: Store, asked: Asked) -> Values:
    """List the summaries, newest first."""
    page = listed_page(list(store.summaries())[::-1], asked)
    return {"page": page, "requests": list(map(request_of, page.items))}


def summary(store: Store, asked: Asked) -> Values:
    """Show one summary with those of its sources that are still stored."""
    found = store.summary(whole_number(asked, "number"))
    sources = (bare_document(store, *place) for place in places_of(found))
    return summaries_view([found], filter(None, sources))


def deduplications(store: Store, asked: Asked) -> Values:
    """List the clusters from which redundancy was removed, newest first."""
    every = store.list_clusters()
    newest = {info.pipeline: info.number for info in every}
    pipelines = {name for name, number in newest.items() if _deduplicates(store, name, number)}
    clusters = [info for info in every if info.pipeline in pipelines]
    return {"page": listed_page(clusters[::-1], asked)}


def deduplication(store: Store, asked: Asked) -> Values:
    """Show what was removed from one cluster."""
    return {"views": [Redundancy(Deduplication.of(store.cluster(whole_number(asked, "cluster"))))]}


def _deduplicates(store: Store, pipeline: str, cluster: int) -> bool:
    """Judge a pipeline by its name, since an outdated result has no layers, or by one cluster."""
    return pipeline.startswith("dedupe") or any(
        "Nugget" in doc.layers for doc in store.cluster(cluster, ["Nugget"])
    )
