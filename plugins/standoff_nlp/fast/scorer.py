"""The network with which spaCy's transition systems score their next action."""

import numpy as np

from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.network import Floats, Network


class Scorer:
    """Scores actions from the tokens in a few slots, such as the top of the stack."""

    def __init__(self, exported: Export) -> None:
        self.moves, self.labels = zip(*exported["actions"], strict=True)
        self._products = Network(exported["slot_products"])
        self._empty, self._lower_bias = exported["empty"], exported["bias"]
        self._upper, self._upper_bias = exported["upper"]["W"].T.copy(), exported["upper"]["b"]

    def table(self, vectors: Floats) -> Floats:
        """Return what each token adds to the hidden layer, as a matrix for each slot.

        Row 0 is for an empty slot, so token `n` has row `n + 1`.
        """
        table = self._products(vectors=np.concatenate([vectors[:1], vectors]))
        table[:, 0] = self._empty
        return table

    def offsets(self, valid: np.ndarray) -> Floats:
        """Return what to add to the scores so that only valid actions can win."""
        return np.where(valid, self._upper_bias, -np.inf).astype(np.float32)

    def __call__(self, summed: Floats, offsets: Floats) -> Floats:
        """Score each state, given the sum of its slots' entries in the `table`."""
        summed += self._lower_bias
        width = len(self._upper)
        hidden = summed[:, :width]
        for start in range(width, summed.shape[1], width):
            hidden = np.maximum(hidden, summed[:, start : start + width])
        scores: Floats = hidden.dot(self._upper)
        scores += offsets
        return scores
