"""Sentences, without a model."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from standoff import Document, Processor
from standoff_nlp.batch import Batch
from standoff_nlp.blocks import STRUCTURE


class SentenceSplitter(Processor):
    """Find sentences from punctuation and layout, in any language and with no model."""

    reads = ("Token", *STRUCTURE)
    writes = ("Sentence",)

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the sentences."""
        batch, starts = Batch(docs), []
        for first, end in pairwise(batch.blocks().tolist()):
            starts += [first, *batch.sentence_starts(first, end)]
        bounds = np.array([*starts, len(batch.words)])
        batch.add_spans("Sentence", bounds[:-1], bounds[1:])
