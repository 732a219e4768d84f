"""Where snippets stand in their documents. Writers tend to tell one story in one order."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from standoff_concepts.alignment.embeddings import Floats, unit
from standoff_text import Features

NEARBY = 15
"""The nearness of two snippets of one document is exp(-snippets apart / NEARBY)."""


class DocumentOrder:
    """The snippets of a cluster in sequence, each with its document and its vector."""

    def __init__(self, documents: Sequence[int], embeddings: Floats) -> None:
        self.documents = np.array(documents)
        sizes = [len(list(run)) for _, run in groupby(documents)]
        self.places = [place / size for size in sizes for place in range(size)]
        self.embeddings = unit(embeddings)

    def features(self, i: int, j: int) -> Features:
        """Describe the places of two snippets, and how much alike the text around them is."""
        here, there, cosine = self.places[i], self.places[j], self._cosine
        return {
            "place of a": here,
            "place of b": there,
            "difference in place": abs(here - there),
            "same document": self.documents[i] == self.documents[j],
            "a's neighbours to b": cosine(i, j, -1, 0) + cosine(i, j, 1, 0),
            "b's neighbours to a": cosine(i, j, 0, -1) + cosine(i, j, 0, 1),
            "previous snippets' cosine": cosine(i, j, -1, -1),
            "next snippets' cosine": cosine(i, j, 1, 1),
        }

    def nearness(self, snippets: Sequence[int]) -> Floats:
        """Tell, for every two of some snippets, how close together one document has them."""
        numbers, owners = np.array(snippets), self.documents[list(snippets)]
        close = np.exp(-abs(numbers[:, None] - numbers) / NEARBY) * (owners[:, None] == owners)
        return np.asarray(close, np.float32)

    def _cosine(self, i: int, j: int, from_i: int, from_j: int) -> float:
        """Compare the snippets some steps away from two, if their documents reach so far."""
        x, y, owners = i + from_i, j + from_j, self.documents
        if x == y or min(x, y) < 0 or max(x, y) >= len(owners):
            return 0.0
        inside = owners[x] == owners[i] and owners[y] == owners[j]
        return float(self.embeddings[x] @ self.embeddings[y]) if inside else 0.0
