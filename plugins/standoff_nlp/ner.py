"""Named entities."""

from collections.abc import Sequence

import numpy as np

from standoff import Document
from standoff_nlp.batch import TokenBatch
from standoff_nlp.model_step import ModelStep
from standoff_nlp.sentences.blocks import STRUCTURE


class Ner(ModelStep):
    """Find people, places, organisations, dates and amounts with a spaCy model."""

    job = "entities"
    reads = ("Token", "Token.norm?", "Sentence?", *STRUCTURE)
    writes = ("Entity.label",)

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the entities."""
        self._check_tokens(docs)
        batch = TokenBatch(docs)
        columns = self._annotate(batch.pieces(keep_sentences=True), ("label", "length"))
        lengths = np.array(columns["length"], np.int64)
        firsts = np.flatnonzero(lengths)
        labels = list(filter(None, columns["label"]))
        batch.add_spans("Entity", firsts, firsts + lengths[firsts], label=labels)
