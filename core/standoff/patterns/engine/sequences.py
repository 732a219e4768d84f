"""The matches of a sequence."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from standoff.errors import StandoffError
from standoff.model.columns import Ints
from standoff.patterns.engine.automaton import ACCEPT, automaton_of
from standoff.patterns.engine.lattice import Lattice
from standoff.patterns.engine.matches import ANYWHERE, WHOLE, MatchSet, Trace, Way
from standoff.patterns.engine.reach import Reach
from standoff.patterns.tree import Node

Path: TypeAlias = "tuple[Path, int, int] | None"
"""A path through the lattice as a linked list: the earlier steps, then the last state and edge."""

MAX_WAYS = 100_000
"""The most ways to match from one start that may be under way at once."""


class SequenceMatches(MatchSet):
    """The matches of a sequence. The annotations in a match are found only when asked for."""

    def __init__(self, node: Node, leaves: Mapping[Node, MatchSet], lattice: Lattice) -> None:
        self.lattice = lattice
        self.reach = Reach(automaton_of(node), lattice)
        self.leaves = [leaves[state.leaf] if state.leaf else None for state in self.reach.states]
        furthest = self.reach.furthest[self.reach.automaton.entry]
        self.points = np.flatnonzero((furthest > np.arange(len(lattice))) & lattice.can_start)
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
        """Trace one match. Repetitions take the most from the left, and earlier choices win."""
        last = self.lattice.last_point(end)
        _, path = next(
            self._walk(self.points.item(index), self.lattice.last_point(end - 1) + 1, last)
        )
        return self._traced(path)

    def _traced(self, path: Path) -> Trace:
        steps = []
        while path is not None:
            path, number, edge = path
            steps.append((number, edge))
        whole: Trace = {}
        for number, edge in reversed(steps):
            leaf, edges = self.leaves[number], self.reach.edges[number]
            assert leaf
            assert edges
            taken = edges.indexes.item(edge)
            trace = leaf.trace(taken, leaf.ends.item(taken))
            for name in self.reach.states[number].names:
                trace = trace | {name: trace[WHOLE]}
            for name, rows in trace.items():
                whole.setdefault(name, []).extend(rows)
        return whole

    def _walk(self, first: int, floor: int, ceiling: int) -> Iterator[tuple[int, Path]]:
        """Search depth first from a point, and yield each end from `floor` to `ceiling`.

        The table rules out dead ends, and no state is visited twice at one point.
        """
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


class BreadthFirstMatches(SequenceMatches):
    """A sequence whose paths are tried as in JAPE: those of fewer annotations come first."""

    def trace(self, index: int, end: int) -> Trace:
        """Trace one match by the path of the fewest annotations, and then as usual."""
        last = self.lattice.last_point(end)
        search = self._search(self.points.item(index), self.lattice.last_point(end - 1) + 1, last)
        return self._traced(next(search)[2])

    def fewest_steps(self, index: int) -> tuple[int, int]:
        """Of the matches from one start, return the fewest annotations, and that one's end."""
        first = self.points.item(index)
        steps, point, _ = next(self._search(first, first + 1, ANYWHERE))
        return steps, self.lattice.every_end.item(point)

    def ways(self, index: int) -> Iterator[Way]:
        """Yield every path from one start, even where two differ only in the elements matched."""
        first = self.points.item(index)
        for _, point, path in self._search(first, first + 1, ANYWHERE, every_path=True):
            yield self.lattice.every_end.item(point), partial(self._traced, path)

    def _search(
        self, first: int, floor: int, ceiling: int, every_path: bool = False
    ) -> Iterator[tuple[int, int, Path]]:
        """Search breadth first, and yield the length, last point and path of each match.

        Only ends from `floor` to `ceiling` count. Without `every_path`, each is reached once.
        """
        reach, furthest = self.reach, self.reach.furthest.data
        level: list[tuple[int, int, Path]] = [(reach.automaton.entry, first, None)]
        steps, seen = 0, set[tuple[int, int]]()
        while level:
            onward: list[tuple[int, int, Path]] = []
            for state, point, path in level:
                seen, pending = set() if every_path else seen, [state]
                while pending:
                    number = pending.pop()
                    if furthest[number, point] < floor or (number, point) in seen:
                        continue
                    seen.add((number, point))
                    following, edges = reach.states[number].targets, reach.edges[number]
                    if number == ACCEPT:
                        yield steps, point, path
                    elif edges is None:
                        pending += following[::-1]
                    else:
                        sources = edges.sources.data
                        for edge in range(bisect_left(sources, point), len(sources)):
                            if sources[edge] > point:
                                break
                            if (target := edges.targets.item(edge)) <= ceiling:
                                onward.append((following[0], target, (path, number, edge)))
                if len(onward) > MAX_WAYS and every_path:
                    raise StandoffError(
                        "a rule matches in too many ways at one place. Use appelt, or bound the "
                        "repetition."
                    )
            level, steps = onward, steps + 1
