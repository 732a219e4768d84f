"""What a model is given, and what it gives back."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from standoff.model import Ints

OPENS, UNKNOWN, CONTINUES = 1, 0, -1
"""Whether a token opens a sentence, in spaCy's numbers."""

Columns: TypeAlias = dict[str, list[Any]]
"""Named lists with a value for each token."""


@dataclass(frozen=True, slots=True)
class Pieces:
    """Runs of tokens, end to end. A model reads each run without seeing the others."""

    words: list[str]
    norms: list[str | None]
    spaces: list[bool]
    """Whether white space follows each token within its piece."""

    openings: Ints
    bounds: Ints
    """The first token of each piece, and lastly the number of tokens."""

    def between(self, first: int, end: int) -> "Pieces":
        """Return some consecutive pieces."""
        bounds = self.bounds[first : end + 1]
        rows = slice(bounds[0], bounds[-1])
        columns = self.words[rows], self.norms[rows], self.spaces[rows], self.openings[rows]
        return Pieces(*columns, bounds - bounds[0])
