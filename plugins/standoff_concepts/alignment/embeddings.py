"""Word vectors from MiniLM, a small sentence encoder."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff_transformers import Encoder

Floats: TypeAlias = NDArray[np.float32]

MINILM = Encoder(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", precision="int8"
)
"""The model whose vectors the aligner's weights were fitted to."""


def unit(vectors: Floats) -> Floats:
    """Scale a vector, or each row, to length one. Zero stays zero."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))
    return scaled
