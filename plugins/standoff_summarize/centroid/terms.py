"""The terms that sentences are compared by."""

from standoff import Document, Processor
from standoff_text import terms


class Terms(Processor):
    """Give each word its stem in the document's language. Stop words and punctuation get none."""

    reads = ("Token",)
    writes = ("Token.term",)

    def process(self, doc: Document) -> None:
        """Add the terms."""
        doc["Token"].set_column("term", terms(doc["Token"].texts(), doc.language))
