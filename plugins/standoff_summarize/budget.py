"""How long a summary may be."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from standoff.tasks import stated_length

UNSPACED_WORD = re.compile("[\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0e00-\u0eff\u1780-\u17ff]{1,5}")
"""About one word of Chinese or Japanese, or of Thai, Lao or Khmer, which have no spaces."""

WORDS_IN = {"words": 1, "bytes": 0.15, "sentences": 22}
"""About how many words there are in one of each unit, in English news."""


@dataclass(frozen=True, slots=True)
class Budget:
    """A length limit. Sentences fit together if their costs sum to at most `capacity`."""

    limit: int
    unit: str = "words"

    def __str__(self) -> str:
        return f"{self.limit} {self.unit.removesuffix('s') if self.limit == 1 else self.unit}"

    @classmethod
    def of(cls, metadata: Mapping[str, Any], sentences: int) -> "Budget":
        """Read the length from a cluster's metadata. A percentage is of `sentences`."""
        unit, amount = stated_length(metadata)
        if unit == "percent":
            return cls(max(1, int(sentences * amount / 100 + 0.5)), "sentences")
        return cls(int(amount), unit)

    @property
    def capacity(self) -> int:
        """The most that the costs may sum to. The last sentence needs no line break."""
        return self.limit + (self.unit == "bytes")

    @property
    def words(self) -> float:
        """About how many words fit."""
        return self.limit * WORDS_IN[self.unit]

    def cost(self, text: str) -> int:
        """Measure a sentence as it is printed, on a line of its own."""
        if self.unit == "words":
            return count_words(text)
        if self.unit == "bytes":
            return len(" ".join(text.split()).encode()) + 1
        return 1

    def why_empty(self, costs: Sequence[int], known: bool = False) -> str:
        """Word the notice for an empty summary, given the costs of the sentences worth choosing."""
        if not costs:
            return "Nothing is new." if known else "There is no sentence to summarise."
        shortest = min(costs) - (self.unit == "bytes")
        return f"No sentence fits in {self}. The shortest needs {shortest}."


def count_words(text: str) -> int:
    """Count what stands between spaces, and estimate the words of scripts that use none."""
    if text.isascii():
        return len(text.split())
    return sum(len(UNSPACED_WORD.findall(piece)) or 1 for piece in text.split())
