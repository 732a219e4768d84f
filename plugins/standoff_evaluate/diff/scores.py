"""Precision, recall and agreement, from counts of pairs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass
from typing import Any, NamedTuple


class Score(NamedTuple):
    """Shares from 0 to 1. One that would divide by zero is 0."""

    precision: float
    recall: float
    f1: float


@dataclass(slots=True)
class Counts:
    """How the annotations of one label fared. A wrong label is both missing and spurious."""

    correct: int = 0
    partial: int = 0
    missing: int = 0
    spurious: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def in_key(self) -> int:
        """The number of annotations in the key."""
        return self.correct + self.partial + self.missing

    @property
    def in_response(self) -> int:
        """The number of annotations in the response."""
        return self.correct + self.partial + self.spurious

    @property
    def strict(self) -> Score:
        """The score when only the same span is right."""
        return self._score(self.correct)

    @property
    def lenient(self) -> Score:
        """The score when an overlapping span is right too."""
        return self._score(self.correct + self.partial)

    def as_json(self) -> dict[str, Any]:
        """Return the counts and both scores."""
        return asdict(self) | {"strict": self.strict._asdict(), "lenient": self.lenient._asdict()}

    def _score(self, right: int) -> Score:
        if not right:
            return Score(0.0, 0.0, 0.0)
        keys, responses = self.in_key, self.in_response
        return Score(right / responses, right / keys, 2 * right / (keys + responses))


class Agreement(NamedTuple):
    """How often two annotators gave one label to a span that both marked."""

    spans: int
    observed: float
    kappa: float | None
    """Cohen's kappa, which has no value when there is only one label."""

    def __str__(self) -> str:
        kappa = "" if self.kappa is None else f" (Cohen's kappa {self.kappa:.3f})"
        return f"Labels agree on {self.observed:.1%} of the {self.spans:,} shared spans{kappa}."


def agreement(confusion: Mapping[tuple[str, str], int]) -> Agreement | None:
    """Measure agreement from the count of each (key label, response label), if there is any."""
    keys, responses = Counter[str](), Counter[str]()
    for (key, response), count in confusion.items():
        keys[key] += count
        responses[response] += count
    if not (spans := keys.total()):
        return None
    observed = sum(confusion.get((label, label), 0) for label in keys) / spans
    chance = sum(keys[label] * responses[label] for label in keys) / spans**2
    return Agreement(spans, observed, (observed - chance) / (1 - chance) if chance < 1 else None)
