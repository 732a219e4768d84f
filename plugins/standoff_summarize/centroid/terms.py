"""The terms that sentences are compared by."""

from standoff import Document, Processor
from standoff_text import terms


class Terms(Processor):
    """Give each word its stem in the document's language. Stop words and punctuation get none."""

    reads = ("Token",)
    writes = ("Token.term",)

    def process(self, doc: Document) -> None:
        """Add the terms."""
        words = doc["Token"].texts()
        distinct = list(set(words))
        term_of = dict(zip(distinct, terms(distinct, doc.language), strict=True))
        doc["Token"].set_column("term", map(term_of.__getitem__, words))
