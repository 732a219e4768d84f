"""The viewer: annotations, hits, summaries and redundancy in a browser or a notebook."""

from collections.abc import Callable

from standoff import hookimpl


@hookimpl
def standoff_pages() -> dict[str, Callable[..., str]]:
    """Give the pages that need no server."""
    from standoff_web import pages

    return {
        "document": pages.document_page,
        "hits": pages.hits_page,
        "summaries": pages.summaries_page,
        "dedupe": pages.dedupe_page,
    }


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give `serve`."""
    from standoff_web.command import serve

    return {"serve": serve}
