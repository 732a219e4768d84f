"""Sentences, without a model."""

from collections.abc import Sequence

from standoff import Document, Processor
from standoff_nlp.batch import Batch
from standoff_nlp.blocks import STRUCTURE


class SentenceSplitter(Processor):
    """Find sentences from punctuation and layout, in any language and with no model."""

    reads = ("Token", *STRUCTURE)
    writes = ("Sentence",)

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the sentences."""
        batch = Batch(docs)
        bounds = batch.sentences()
        batch.add_spans("Sentence", bounds[:-1], bounds[1:])
