"""Pages that need no server, for a file or a notebook."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from standoff import Deduplication, Document, Summary
from standoff_web.concordance import lines_of
from standoff_web.document import document_view
from standoff_web.redundancy import Redundancy
from standoff_web.rendering import render
from standoff_web.summaries import summaries_view

if TYPE_CHECKING:
    from standoff import Hit

MAX_HITS = 100


def document_page(doc: Document) -> str:
    """Show a text with its layers."""
    return render("document", **document_view(doc))


def hits_page(hits: Iterable["Hit"]) -> str:
    """Show the first hits as a concordance."""
    first = list(islice(hits, MAX_HITS + 1))
    return render("hits", lines=lines_of(first[:MAX_HITS]), more=len(first) > MAX_HITS)


def summaries_page(summaries: Iterable[Summary], documents: Iterable[Document] = ()) -> str:
    """Show summaries, with each sentence in its source if that is among `documents`."""
    return render("summaries", **summaries_view(summaries, documents))


def dedupe_page(results: Iterable[Deduplication]) -> str:
    """Show what was dropped, what covers it, and the concept graph."""
    return render("redundancy", views=map(Redundancy, results))
