"""The network with which spaCy's transition systems score their next action."""

import numpy as np

from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.maxout import Floats


class Scorer:
    """Scores actions from the tokens in a few slots, such as the top of the stack."""

    def __init__(self, exported: Export) -> None:
        self.moves, self.labels = zip(*exported["actions"], strict=True)
        reduce, lower, upper = exported["reduce"], exported["lower"], exported["upper"]
        self._slots, self._width, _, inputs = lower["W"].shape
        self._reduce, self._reduce_bias = reduce["W"].T.copy(), reduce["b"]
        self.lower: Floats = lower["W"].transpose(0, 3, 2, 1).reshape(self._slots, inputs, -1)
        self.empty: Floats = lower["pad"][0].transpose(0, 2, 1).reshape(self._slots, -1)
        self._lower_bias = lower["b"].T.ravel()
        self._upper, self._upper_bias = upper["W"].T.copy(), upper["b"]

    def reduce(self, vectors: Floats) -> Floats:
        """Narrow the encoder's vectors to those that fill the slots."""
        reduced: Floats = vectors @ self._reduce + self._reduce_bias
        return reduced

    def offsets(self, valid: np.ndarray) -> Floats:
        """Return what to add to the scores so that only valid actions can win."""
        return np.where(valid, self._upper_bias, -np.inf).astype(np.float32)

    def __call__(self, summed: Floats, offsets: Floats) -> Floats:
        """Score each state, given the sum of its slots' products with `lower`, or of `empty`."""
        summed += self._lower_bias
        hidden = summed[:, : self._width]
        for start in range(self._width, summed.shape[1], self._width):
            hidden = np.maximum(hidden, summed[:, start : start + self._width])
        scores: Floats = hidden.dot(self._upper)
        scores += offsets
        return scores
