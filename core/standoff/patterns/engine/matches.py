"""The result of matching any node of a pattern in a batch, and operations on such results."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from standoff.errors import StandoffError
from standoff.model.columns import Ints
from standoff.patterns.batch import Rows

WHOLE = ""
"""The name under which a trace lists all that the match covers."""

ANYWHERE = sys.maxsize

Trace: TypeAlias = dict[str, Rows]
"""The annotations in each named part of a match."""

Way: TypeAlias = tuple[int, Callable[[], Trace]]
"""One way to match from a start: its end, and a function that traces it."""

PartRows: TypeAlias = dict[str, tuple[str, Ints]]
"""For each named part, its layer and its row in every match, or `ABSENT`."""

ABSENT = -1


class MatchSet(ABC):
    """All the matches of a pattern in a batch, grouped by where they start, in text order.

    An `index` is a position in `starts`. A sequence such as `Token+` has several ends from one
    start, which `every`, `longest` and `shortest` give. `trace` gives the annotations that make up
    one match. Offsets are those of the batch.
    """

    starts: Ints
    ends: Ints
    """For each start, an upper bound on the ends of its matches."""

    exact = True
    """Whether each of `ends` is the end of a match, and not only a bound."""

    part_rows: PartRows | None = None
    """All the traces as arrays, if each part is at most one annotation of one layer."""

    @property
    def nearest(self) -> Ints:
        """For each start, a lower bound on the ends of its matches."""
        return self.ends

    @abstractmethod
    def every(self, index: int, ceiling: int = ANYWHERE) -> list[int]:
        """List the ends from one start, in rising order, up to a ceiling."""

    @abstractmethod
    def trace(self, index: int, end: int) -> Trace:
        """Tell which annotations make up one match."""

    def longest(self, index: int, ceiling: int = ANYWHERE) -> int | None:
        """Return the last end from one start, up to a ceiling."""
        end = self.ends.item(index)
        return end if end <= ceiling else max(self.every(index, ceiling), default=None)

    def shortest(self, index: int) -> int | None:
        """Return the first end from one start."""
        return self.nearest.item(index)

    def fewest_steps(self, index: int) -> tuple[int, int] | None:
        """Of the matches from one start, return the fewest annotations, and that one's end."""
        return None if (end := self.shortest(index)) is None else (1, end)

    def ways(self, index: int) -> Iterator[Way]:
        """Yield every way to match from one start. Several may have the same end."""
        return ((end, partial(self.trace, index, end)) for end in self.every(index))


class FixedMatches(MatchSet):
    """Matches that have one end each. `explain` gives the trace of the match at an index."""

    def __init__(
        self,
        starts: Ints,
        ends: Ints,
        explain: Callable[[int], Trace],
        part_rows: PartRows | None = None,
    ) -> None:
        self.starts, self.ends, self.explain, self.part_rows = starts, ends, explain, part_rows

    def take(self, indexes: Ints) -> "FixedMatches":
        """Return the matches at these indexes."""
        return FixedMatches(
            self.starts[indexes],
            self.ends[indexes],
            lambda index: self.explain(indexes.item(index)),
            taken(self.part_rows, indexes),
        )

    def in_order(self) -> "FixedMatches":
        """Sort them by start, and then the longest first."""
        if (self.starts[1:] > self.starts[:-1]).all():
            return self
        return self.take(np.lexsort((-self.ends, self.starts)))

    def every(self, index: int, ceiling: int = ANYWHERE) -> list[int]:
        """List the one end, unless it is above the ceiling."""
        end = self.ends.item(index)
        return [end] if end <= ceiling else []

    def trace(self, index: int, end: int) -> Trace:
        """Tell which annotations make up one match."""
        if self.part_rows is None:
            return self.explain(index)
        return {
            name: [(layer, row)]
            for name, (layer, rows) in self.part_rows.items()
            if (row := rows.item(index)) != ABSENT
        }


def no_matches() -> FixedMatches:
    """Return an empty set."""
    return FixedMatches(np.zeros(0, np.int64), np.zeros(0, np.int64), lambda _: {})


def taken(part_rows: PartRows | None, indexes: Ints) -> PartRows | None:
    """Select the part rows of the matches at some indexes. `ABSENT` selects `ABSENT`."""
    return part_rows and {
        name: (layer, np.append(rows, ABSENT)[indexes]) for name, (layer, rows) in part_rows.items()
    }


def subset(matches: MatchSet, indexes: Ints) -> FixedMatches:
    """Take some matches from a set in which each has one end."""
    return FixedMatches(
        matches.starts,
        matches.ends,
        lambda index: matches.trace(index, matches.ends.item(index)),
        matches.part_rows,
    ).take(indexes)


def leftmost_longest(matches: MatchSet, exact: bool) -> FixedMatches:
    """Choose matches that do not overlap: the longest from the first start, and so on after it.

    `exact` says that each of `matches.ends` is the end of a match, and not only a bound.
    """
    starts, ends = matches.starts, matches.ends.copy()
    chosen = np.full(len(starts), exact)
    if exact:  # a match that overlaps no other needs no thought
        chosen[1:] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
        chosen[:-1] &= ends[:-1] <= starts[1:]
    contested, cursor = np.flatnonzero(~chosen), 0
    for index, start in zip(contested.tolist(), starts[contested].tolist(), strict=True):
        if start >= cursor and (end := matches.longest(index)) is not None:
            chosen[index], ends[index], cursor = True, end, end
    return FixedMatches(starts, ends, lambda at: matches.trace(at, ends.item(at))).take(
        np.flatnonzero(chosen)
    )


def with_every_end(matches: MatchSet, limit: int) -> FixedMatches:
    """List every end from every start. A run of n annotations may give n * n / 2 of them."""
    indexes: list[int] = []
    ends: list[int] = []
    for index in range(len(matches.starts)):
        ends += reversed(matches.every(index))
        indexes += [index] * (len(ends) - len(indexes))
        if len(ends) > limit:
            raise StandoffError(
                "a repetition with a relation, inside a larger pattern, matches in too many ways. "
                "Bound it, as in {1,30}, or put the relation on each element: (Token within X)+"
            )
    return FixedMatches(
        matches.starts[indexes],
        np.array(ends, np.int64),
        lambda index: matches.trace(indexes[index], ends[index]),
    )


def with_parts_of(other: Trace, trace: Trace) -> Trace:
    """Add the named parts of another match, which do not count towards what this one covers."""
    combined = trace.copy()
    for name, rows in other.items():
        if name != WHOLE:
            combined[name] = combined[name] + rows if name in combined else rows
    return combined


def named(trace: Trace, names: Sequence[str]) -> Trace:
    """Add a part under each of these names, which holds all that the match covers."""
    return trace | dict.fromkeys(names, trace[WHOLE])


def merged_traces(traces: Iterable[Trace]) -> Trace:
    """Combine traces. A name that several have gets the annotations of all."""
    whole: Trace = {}
    for trace in traces:
        for name, annotations in trace.items():
            whole.setdefault(name, []).extend(annotations)
    return whole


def without_empty(matches: MatchSet) -> MatchSet:
    """Leave out empty annotations, from a set in which each match has one end."""
    filled = matches.starts < matches.ends
    return matches if filled.all() else subset(matches, np.flatnonzero(filled))
