"""The `embedder` step."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from standoff import Document
from standoff_transformers.steps.base import ModelStep

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_COMMIT = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

WHOLE = "Document"
"""The layer, of one span, that holds the vector of a whole text."""


class Embedder(ModelStep):
    """Give each sentence, or each span of another layer, a vector that stands for its meaning."""

    head = "states"

    model: str | Path = MINILM
    """The name of a sentence-transformers model on Hugging Face, or a folder that holds one."""
    over: str | None = "Sentence"
    """The layer whose spans get the feature. With `null`, each text gets one `Document` span."""
    prefix: str | None = None
    """What the model expects before each text, such as `"passage: "` for the E5 models."""

    @property
    def writes(self) -> Sequence[str]:
        """The feature `embedding`."""
        return (f"{self.over or WHOLE}.embedding",)

    def setup(self) -> None:
        """Fetch and load the model, with its pooling."""
        self._encoder.embed(["a"], self.prefix)

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Embed all the documents, whose texts go through the model together. Blanks get none."""
        chosen = list(map(self._units, docs))
        vectors = self._encoder.embed([unit.text for each in chosen for unit in each], self.prefix)
        parts = np.split(vectors, np.cumsum(list(map(len, chosen)))[:-1])
        for doc, units, part in zip(docs, chosen, parts, strict=True):
            if units:
                layer = doc[self.over] if self.over else doc.add_layer(WHOLE, [0], [len(doc.text)])
                matrix = np.full((len(layer), part.shape[1]), np.nan, dtype=np.float32)
                matrix[[unit.row for unit in units]] = part
                layer.set_vectors("embedding", matrix)

    def _default_revision(self) -> str | None:
        return MINILM_COMMIT if self.model == MINILM else None
