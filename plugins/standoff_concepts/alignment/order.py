"""Where snippets stand in their documents. Writers tend to tell one story in one order."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from standoff_concepts.alignment.embeddings import Floats, unit

NEARBY = 15
"""Snippets of one document this close together seldom repeat each other."""


class Order:
    """The snippets of a cluster in sequence, each with its document and its vector."""

    def __init__(self, documents: Sequence[int], gists: Floats) -> None:
        self.documents = np.array(documents)
        sizes = [len(list(run)) for _, run in groupby(documents)]
        self.places = [place / size for size in sizes for place in range(size)]
        self.gists = unit(gists)

    def features(self, i: int, j: int) -> list[float]:
        """Describe the places of two snippets, and how much alike the text around them is."""
        here, there = self.places[i], self.places[j]
        return [
            here,
            there,
            abs(here - there),
            self.documents[i] == self.documents[j],
            self._likeness(i, j, -1, 0) + self._likeness(i, j, 1, 0),
            self._likeness(i, j, 0, -1) + self._likeness(i, j, 0, 1),
            self._likeness(i, j, -1, -1),
            self._likeness(i, j, 1, 1),
        ]

    def nearness(self, snippets: Sequence[int]) -> Floats:
        """Tell, for every two of some snippets, how close together one document has them."""
        numbers, owners = np.array(snippets), self.documents[list(snippets)]
        close = np.exp(-abs(numbers[:, None] - numbers) / NEARBY) * (owners[:, None] == owners)
        return np.asarray(close, np.float32)

    def _likeness(self, i: int, j: int, from_i: int, from_j: int) -> float:
        """Compare the snippets some steps away from two, if their documents reach so far."""
        x, y, owners = i + from_i, j + from_j, self.documents
        if x == y or min(x, y) < 0 or max(x, y) >= len(owners):
            return 0.0
        inside = owners[x] == owners[i] and owners[y] == owners[j]
        return float(self.gists[x] @ self.gists[y]) if inside else 0.0
