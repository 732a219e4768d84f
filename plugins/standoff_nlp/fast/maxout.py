"""The layer that spaCy's encoders are made of, on arrays with a column for each token."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff_nlp.fast.cache import Export

Floats: TypeAlias = NDArray[np.float32]


class Maxout:
    """The best of several linear maps, and then layer normalisation."""

    def __init__(self, layer: Export) -> None:
        self.width, self._pieces, inputs = layer["W"].shape
        self.weights: Floats = layer["W"].transpose(1, 0, 2).reshape(-1, inputs)
        self.bias: Floats = layer["b"].T.reshape(-1, 1)
        self._gain, self._shift = layer["gain"][:, None], layer["shift"][:, None]
        self._mean = np.full((1, self.width), 1 / self.width, np.float32)

    def activate(self, mapped: Floats) -> Floats:
        """Finish the layer, given the result of its weights and bias."""
        pieces = mapped.reshape(*mapped.shape[:-2], self._pieces, self.width, -1)
        best: Floats = pieces.max(axis=-3)
        best -= self._mean @ best
        best *= 1 / np.sqrt(self._mean @ np.square(best) + 1e-8)
        best *= self._gain
        best += self._shift
        return best
