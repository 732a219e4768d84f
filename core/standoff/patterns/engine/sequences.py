"""The matches of a sequence."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.engine.automaton import ACCEPT, automaton_of
from standoff.patterns.engine.lattice import Lattice
from standoff.patterns.engine.matches import ANYWHERE, MatchSet, Trace, joined, named
from standoff.patterns.engine.reach import Reach
from standoff.patterns.tree import Node

Path: TypeAlias = "tuple[Path, int, int] | None"
"""The earlier steps, and then the state and the edge of the last."""


class SequenceMatches(MatchSet):
    """Every start of a sequence. The annotations along a match are found only when asked for."""

    def __init__(self, node: Node, leaves: Mapping[Node, MatchSet], lattice: Lattice) -> None:
        self.lattice = lattice
        self.reach = Reach(automaton_of(node), lattice)
        self.leaves = [leaves[state.leaf] if state.leaf else None for state in self.reach.states]
        furthest = self.reach.furthest[self.reach.automaton.entry]
        self.points = np.flatnonzero(furthest > np.arange(len(lattice)))
        self.starts = lattice.starts(self.points)
        self.ends = lattice.ends(furthest[self.points].astype(np.int64))

    @cached_property
    def nearest(self) -> Ints:
        """The end of the shortest match from each start."""
        return self.lattice.ends(self.reach.nearest()[self.points])

    def every(self, index: int, ceiling: int = ANYWHERE) -> list[int]:
        """List the ends from one start, in rising order, up to a ceiling."""
        first = self.points.item(index)
        walk = self._walk(first, first + 1, self.lattice.last_point(ceiling))
        return list(map(self.lattice.every_end.item, sorted(dict(walk))))

    def trace(self, index: int, end: int) -> Trace:
        """Follow the path that repeats most and takes the earliest choices, from the left."""
        last = self.lattice.last_point(end)
        _, path = next(
            self._walk(self.points.item(index), self.lattice.last_point(end - 1) + 1, last)
        )
        steps = []
        while path is not None:
            path, number, edge = path
            leaf, edges = self.leaves[number], self.reach.edges[number]
            assert leaf
            assert edges
            taken = edges.indexes.item(edge)
            trace = leaf.trace(taken, leaf.ends.item(taken))
            steps.append(named(trace, self.reach.states[number].names))
        return joined(reversed(steps))

    def _walk(self, first: int, floor: int, ceiling: int) -> Iterator[tuple[int, Path]]:
        """Yield each point in a range where a match ends, visiting no state twice at a point."""
        reach, furthest = self.reach, self.reach.furthest.data
        pending: list[tuple[int, int, Path]] = [(reach.automaton.entry, first, None)]
        seen = set()
        while pending:
            number, point, path = pending.pop()
            if point > ceiling or furthest[number, point] < floor or (number, point) in seen:
                continue
            seen.add((number, point))
            following, edges = reach.states[number].targets, reach.edges[number]
            if number == ACCEPT:
                yield point, path
            elif edges is None:
                pending += [(state, point, path) for state in reversed(following)]
            else:
                sources = edges.sources.data
                leaving = range(bisect_left(sources, point), bisect_left(sources, point + 1))
                for edge in reversed(leaving):
                    pending.append((following[0], edges.targets.item(edge), (path, number, edge)))
