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
    steps = (info.made_by for info in store.list_layers() if info.layer == "Nugget")
    pipelines = {step.pipeline for step in steps if step}
    # A result that is out of date has no layers left, and is known only by its pipeline's name.
    clusters = [
        info
        for info in store.list_clusters()
        if info.pipeline in pipelines or info.pipeline.startswith("dedupe")
    ]
    return {"page": listed_page(clusters[::-1], asked)}


def deduplication(store: Store, asked: Asked) -> Values:
    """Show what was removed from one cluster."""
    return {"views": [Redundancy(Deduplication.of(store.cluster(whole_number(asked, "cluster"))))]}
