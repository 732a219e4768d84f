"""Phases and rules, checked and ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from standoff.patterns import WHOLE, Pattern
from standoff_rules.rules.actions import Action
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
    copies: Mapping[str, Copy] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    """The part that each of these features refers to."""

    @cached_property
    def is_whole(self) -> bool:
        """Whether it covers the whole match."""
        return list(self.parts) == [WHOLE]

    @property
    def features(self) -> list[str]:
        """The names of the features that it writes, with `rule` last."""
        return sorted([*self.constants, *self.copies, *self.links], key=RULE.__eq__)


@dataclass(frozen=True)
class Rule:
    """A pattern and its actions. A rule with no action still keeps others from firing there."""

    name: str
    pattern: Pattern
    priority: int
    writes: Sequence[Write] = ()
    removes: Sequence[str] = ()
    """The parts whose annotations are removed."""
    actions: Sequence[Action] = ()

    @cached_property
    def needs_trace(self) -> bool:
        """Whether its actions need more of a match than its offsets."""
        return bool(self.removes or self.actions) or any(
            write.copies or write.links or not write.is_whole for write in self.writes
        )


@dataclass(frozen=True)
class Phase:
    """Rules that compete in one pass over the text, sorted by priority and then file order."""

    control: Control
    rules: Sequence[Rule]
    drops: Sequence[str] = ()
    input: Sequence[str] | None = None
    """The layers that it sees, if it is to match as a JAPE phase does."""
    match_group: bool = False
    """Whether the rule that wins under appelt fires for each way to bind its parts to that span."""
    guards: Sequence[tuple[Pattern, str]] = ()
    """Patterns whose matches the phase must not change, each with the error to raise if it does."""
