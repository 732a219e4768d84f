"""What each address of the viewer shows: a function from the store to a template's values."""

from collections.abc import Callable
from typing import NamedTuple

from standoff import Store
from standoff_web.params import Params, Values
from standoff_web.routes import compare, documents, query, results


class PageRoute(NamedTuple):
    """A page's function and its template."""

    values: Callable[[Store, Params], Values]
    template: str
    shows_problems: bool = False
    """Whether the template shows a problem itself, beside what the user typed."""


PAGES = {
    "/": PageRoute(documents.listing, "documents"),
    "/document": PageRoute(documents.document, "document"),
    "/query": PageRoute(query.query, "query", shows_problems=True),
    "/counts": PageRoute(query.counts, "counts", shows_problems=True),
    "/summaries": PageRoute(results.summaries, "summary_list"),
    "/summary": PageRoute(results.summary, "summaries"),
    "/redundancy": PageRoute(results.deduplications, "redundancy_list"),
    "/dedupe": PageRoute(results.deduplication, "redundancy"),
    "/compare": PageRoute(compare.compare, "compare", shows_problems=True),
}
