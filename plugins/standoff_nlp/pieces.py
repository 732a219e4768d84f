"""What a model is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from standoff import Coded
from standoff.model import Ints

OPENS, UNKNOWN, CONTINUES = 1, 0, -1
"""Whether a token opens a sentence, in spaCy's numbers."""

Columns: TypeAlias = dict[str, list[Any]]
"""Named lists with a value for each token."""


@dataclass(frozen=True, slots=True)
class Pieces:
    """Runs of tokens, end to end. A model reads each run without seeing the others."""

    words: Coded
    norms: Coded
    spaces: NDArray[np.bool_]
    """Whether white space follows each token within its piece."""

    openings: Ints
    """`OPENS`, `UNKNOWN` or `CONTINUES` for each token."""

    bounds: Ints
    """The first token of each piece, and lastly the number of tokens."""

    def between(self, first: int, end: int) -> "Pieces":
        """Return some consecutive pieces."""
        bounds = self.bounds[first : end + 1]
        rows = slice(bounds[0], bounds[-1])
        words, norms = (Coded(c.codes[rows], c.vocabulary) for c in (self.words, self.norms))
        return Pieces(words, norms, self.spaces[rows], self.openings[rows], bounds - bounds[0])

    def holding(self, tokens: ArrayLike) -> set[int]:
        """Return the numbers of the pieces that hold some tokens."""
        return set(np.ravel(self.bounds.searchsorted(tokens, "right") - 1).tolist())

    def groups(self, size: int) -> Iterator["Pieces"]:
        """Yield the pieces in order, in groups of at most `size` tokens where they fit."""
        first, bounds = 0, self.bounds
        while first < len(bounds) - 1:
            end = max(first + 1, int(bounds.searchsorted(bounds[first] + size, "right")) - 1)
            yield self.between(first, end)
            first = end
