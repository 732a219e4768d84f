"""`containing`, `within`, `overlapping` and `&`.

Once the start of a span is fixed, each relation only sets a floor or a ceiling for its end. For
example, a span contains an entity if it ends no sooner than the first entity after its start. So
the same computation filters single annotations and limits the ends of sequences.
"""

from functools import cached_property

import numpy as np

from standoff.errors import StandoffError
from standoff.model.columns import Ints
from standoff.patterns.engine.matches import (
    ANYWHERE,
    FixedMatches,
    MatchSet,
    Trace,
    merged_traces,
    subset,
    taken,
    with_parts_of,
)
from standoff.patterns.tree import Related, parts


class RelatedMatches(MatchSet):
    """The matches of `body` that are in the node's relation to some match of `other`."""

    def __init__(self, node: Related, body: MatchSet, other: MatchSet) -> None:
        self.relation, self.body, self.other = node.relation, body, other
        self.has_parts, self.exact = bool(parts(node.other)), node.single
        turns = self._turning_ends(body.starts)
        if (node.relation == "within") == node.negated:
            floors, ceilings = turns, np.full_like(turns, ANYWHERE)
            self.kept = np.flatnonzero(body.ends >= floors)
        else:
            floors, ceilings = np.zeros_like(turns), turns - 1
            self.kept = np.flatnonzero(body.nearest <= ceilings)
        self.floors, self.ceilings = floors[self.kept], ceilings[self.kept]
        self.starts = body.starts[self.kept]
        self.ends = np.minimum(body.ends[self.kept], self.ceilings)
        self.part_rows = None if self.has_parts else taken(body.part_rows, self.kept)

    @property
    def nearest(self) -> Ints:
        """For each start, a lower bound on the ends of its matches."""
        return np.maximum(self.body.nearest[self.kept], self.floors)

    def every(self, index: int, ceiling: int = ANYWHERE) -> list[int]:
        """List the ends from one start that satisfy the relation."""
        ends = self.body.every(self.kept.item(index), min(ceiling, self.ceilings.item(index)))
        return [end for end in ends if end >= self.floors.item(index)]

    def longest(self, index: int, ceiling: int = ANYWHERE) -> int | None:
        """Return the last end from one start that satisfies the relation."""
        end = self.body.longest(self.kept.item(index), min(ceiling, self.ceilings.item(index)))
        return end if end is not None and end >= self.floors.item(index) else None

    def shortest(self, index: int) -> int | None:
        """Return the first end from one start that satisfies the relation."""
        end = self.body.shortest(self.kept.item(index))
        if end is None or self.floors.item(index) <= end <= self.ceilings.item(index):
            return end
        return min(self.every(index), default=None)

    def trace(self, index: int, end: int) -> Trace:
        """Add the named parts of the first match on the right that satisfies the relation."""
        trace = self.body.trace(self.kept.item(index), end)
        if not self.has_parts:
            return trace
        return with_parts_of(self._witness(self.starts.item(index), end), trace)

    def _turning_ends(self, starts: Ints) -> Ints:
        """For each start, find the end at which the relation changes.

        From that end on, a span contains or overlaps a match on the right, or is no longer within
        one.
        """
        if self.relation == "containing":
            soonest = np.minimum.accumulate(np.append(self.other.nearest, ANYWHERE)[::-1])[::-1]
            return soonest[np.searchsorted(self.other.starts, starts)]
        earlier = np.searchsorted(self.other.starts, starts, side="right")
        reach: Ints = np.append(-1, self._reach)[earlier]
        if self.relation == "within":
            return reach + 1
        return np.where(reach > starts, starts, np.append(self.other.starts + 1, ANYWHERE)[earlier])

    @cached_property
    def _reach(self) -> Ints:
        """For each match on the right, the furthest end of it and of those before it."""
        ends = self.other.ends
        if self.relation == "overlapping":  # an empty span stands on the next character
            ends = np.maximum(ends, self.other.starts + 1)
        return np.maximum.accumulate(ends)

    def _witness(self, start: int, end: int) -> Trace:
        """Trace the first match on the right that is in the relation to a span."""
        if self.relation != "containing":
            index = int(self._reach.searchsorted(end if self.relation == "within" else start + 1))
            return self.other.trace(index, self.other.ends.item(index))
        index = int(self.other.starts.searchsorted(start))
        while (last := self.other.longest(index, end)) is None:
            index += 1
        return self.other.trace(index, last)


def starting_together(body: MatchSet, other: MatchSet, negated: bool, limit: int) -> FixedMatches:
    """Pair each match on the left of `&` with each on its right that has the same start."""
    firsts = other.starts.searchsorted(body.starts)
    counts = other.starts.searchsorted(body.starts, side="right") - firsts
    if negated:
        return subset(body, np.flatnonzero(counts == 0))
    if counts.sum() > limit:
        raise StandoffError("too many annotations start at one place for `&` to pair them all")
    lefts = np.repeat(np.arange(len(counts)), counts)
    rights = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(len(lefts))

    def explain(index: int) -> Trace:
        sides = (body, lefts.item(index)), (other, rights.item(index))
        return merged_traces(side.trace(at, side.ends.item(at)) for side, at in sides)

    ends = np.maximum(body.ends[lefts], other.ends[rights])
    return FixedMatches(body.starts[lefts], ends, explain).in_order()
