"""The network with which spaCy's transition systems score their next action."""

import numpy as np

from standoff.model import Ints
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.network import Floats, Network

NONE = -1
"""Stands for a token where there is none, as in an empty slot."""


class Scorer:
    """Scores actions from the tokens in a few slots, such as the top of the stack."""

    def __init__(self, exported: Export) -> None:
        self.moves, self.labels = zip(*exported["actions"], strict=True)
        self._narrow, self._score = Network(exported["narrow"]), Network(exported["score"])

    def table(self, vectors: Floats) -> Floats:
        """Return what the network reads of each token, and in a last row what it reads for `NONE`.

        The last column is 1 in that row alone.
        """
        table = self._narrow(vectors=np.concatenate([vectors, vectors[:1]]))
        table[NONE] = 0
        table[NONE, -1] = 1
        return table

    def __call__(self, table: Floats, slots: Ints, penalties: Floats) -> Floats:
        """Score every action in each state, given a row of `slots` and of `penalties` for each."""
        scores = self._score(vectors=table, slots=slots)
        scores += penalties
        return scores


def penalties(is_valid: np.ndarray) -> Floats:
    """Return what to add to the scores so that only valid actions can win."""
    return np.where(is_valid, 0, -np.inf).astype(np.float32)
