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
    feature: str


@dataclass(frozen=True)
class Write:
    """An annotation to make over one part of a match."""

    layer: str
    part: str
    constants: Mapping[str, Any]
    copies: Mapping[str, Copy]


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
        return bool(self.removes) or any(w.copies or w.part != WHOLE for w in self.writes)


@dataclass(frozen=True)
class Phase:
    """Rules that see the same layers, the highest priority first and then in the file's order."""

    control: Control
    scope: str | None
    rules: Sequence[Rule]
    drops: Sequence[str]
