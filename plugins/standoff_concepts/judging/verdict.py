"""What the judge answers, and what its structural checks leave to the entailment model."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a premise already says what a sentence does. It is true if the sentence may go."""

    reason: str = ""
    """Why the sentence must stay, such as `it adds "Friday"`. Empty if it may go."""
    conflict: bool = False
    """Whether the two disagree outright or are about different things, beyond a detail."""

    def __bool__(self) -> bool:
        return not self.reason


SAID = Verdict()


class Rewording(NamedTuple):
    """A difference that may lie in the wording alone."""

    reason: str
    mutual: bool = False
    """Whether the sentence must entail the premise too."""


class Probe(NamedTuple):
    """A short question that shows whether a phrase of the premise only describes.

    The model accepts `a gun` from `a toy gun`, but knows that a toy gun is no *actual* gun.
    """

    reason: str
    premise: str
    hypothesis: str
    least_entailment: float = 0.0
    most_contradiction: float = 1.0
