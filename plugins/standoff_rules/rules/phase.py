"""Phases and rules, checked and ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from standoff.patterns import WHOLE, Pattern
from standoff_rules.rules.schema import Control

RULE = "rule"
"""The feature that names the rule which made an annotation."""


@dataclass(frozen=True)
class Copy:
    """A feature's value that is taken from the match, as `$who.label` is."""

    part: str
    path: tuple[str, ...]
    """The feature, after any references that lead to it."""


@dataclass(frozen=True)
class Write:
    """An annotation to make, from the first to the last of some parts of a match."""

    layer: str
    parts: Sequence[str]
    constants: Mapping[str, Any]
    copies: Mapping[str, Copy]
    links: Mapping[str, str]
    """The part that each of these features refers to."""

    @property
    def features(self) -> list[str]:
        """The names of all that it writes."""
        return [*self.constants, *self.copies, *self.links, RULE]


@dataclass(frozen=True)
class Rule:
    """A pattern and its actions. One with none still claims the text that it matches."""

    name: str
    pattern: Pattern
    priority: int
    writes: Sequence[Write]
    removes: Sequence[str]
    """The parts whose annotations go."""

    @cached_property
    def needs_trace(self) -> bool:
        """Whether its actions need more of a match than its offsets."""
        return bool(self.removes) or any(
            write.copies or write.links or WHOLE not in write.parts or len(write.parts) > 1
            for write in self.writes
        )


@dataclass(frozen=True)
class Phase:
    """Rules that see the same layers, the highest priority first and then in the file's order."""

    control: Control
    rules: Sequence[Rule]
    drops: Sequence[str]
