"""Stored summaries, and stored results of `dedupe`."""

from standoff import Deduplication, Store
from standoff_web.paging import listed_page
from standoff_web.params import Params, Values, whole_number
from standoff_web.redundancy import Redundancy
from standoff_web.routes.documents import bare_document
from standoff_web.summaries import places_of, request_of, summaries_view


def summaries(store: Store, params: Params) -> Values:
    """List the summaries, newest first."""
    page = listed_page(list(store.summaries())[::-1], params)
    return {"page": page, "requests": list(map(request_of, page.items))}


def summary(store: Store, params: Params) -> Values:
    """Show one summary with those of its sources that are still stored."""
    found = store.summary(whole_number(params, "number"))
    sources = (bare_document(store, *place) for place in places_of(found))
    return summaries_view([found], filter(None, sources))


def deduplications(store: Store, params: Params) -> Values:
    """List the clusters from which redundancy was removed, newest first."""
    layers = store.list_layers(in_clusters=True)
    makers = {info.made_by.pipeline for info in layers if info.made_by and info.layer == "Nugget"}
    # An outdated result has no layers, so a pipeline also counts by its name.
    clusters = [
        info
        for info in store.list_clusters()
        if info.pipeline in makers or info.pipeline.startswith("dedupe")
    ]
    return {"page": listed_page(clusters[::-1], params)}


def deduplication(store: Store, params: Params) -> Values:
    """Show what was removed from one cluster."""
    return {"views": [Redundancy(Deduplication.of(store.cluster(whole_number(params, "cluster"))))]}
