"""The offsets of a layer, and the index that finds spans by position."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from operator import neg
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from standoff.model.columns import Ints, frozen_ints

Entry: TypeAlias = tuple[int, int, int]
"""A span's start, its end negated, and its ordinal: so entries sort in text order."""


class Spans:
    """The `starts` and `ends` of a layer, as two arrays. Each span is `text[start:end]`."""

    def __init__(self, starts: ArrayLike, ends: ArrayLike) -> None:
        self.starts = frozen_ints(starts)
        self.ends = frozen_ints(ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __reduce__(self) -> tuple[type["Spans"], tuple[Ints, Ints]]:
        return Spans, (self.starts, self.ends)

    def text_order(self) -> Ints | None:
        """Return the ordinals by start and then longest first, or None if that is their order."""
        if len(self) < 2 or not np.count_nonzero(self.starts[1:] <= self.starts[:-1]):
            return None
        order = np.lexsort((-self.ends, self.starts))
        return None if (order[1:] > order[:-1]).all() else order


class SpanIndex:
    """Finds spans by position, and takes in new ones. Lookups return ordinals in text order.

    Spans are grouped by length, in powers of two, and each group is sorted by start. A span that
    reaches an offset cannot start more than its group's greatest length before it, so one long
    span does not widen the search among the short ones.
    """

    def __init__(self, starts: Sequence[int], ends: Sequence[int]) -> None:
        self._groups: dict[int, list[Entry]] = defaultdict(list)
        for start, minus_end, ordinal in sorted(zip(starts, map(neg, ends), count())):
            self._groups[_length_limit(-minus_end - start)].append((start, minus_end, ordinal))

    def add(self, start: int, end: int, ordinal: int) -> None:
        """Take in one more span."""
        insort(self._groups[_length_limit(end - start)], (start, -end, ordinal))

    def within(self, start: int, end: int) -> list[int]:
        """Find the spans that lie inside a range."""
        return _ordinals(span for span in self._near(start, start, end) if -span[1] <= end)

    def covering(self, start: int, end: int) -> list[int]:
        """Find the spans that hold all of a range."""
        return _ordinals(span for span in self._near(None, end, start) if -span[1] >= end)

    def overlapping(self, start: int, end: int) -> list[int]:
        """Find the spans that share a character with a range.

        An empty span or range counts as holding the character that follows it.
        """
        near = self._near(None, start, max(start, end - 1))
        return _ordinals(span for span in near if -span[1] > start or span[0] == start)

    def _near(self, first: int | None, reach: int, last: int) -> Iterator[Entry]:
        """Yield the spans that start from `first` to `last`.

        If `first` is None, begin with the earliest that could be long enough to end at `reach`.
        """
        for longest, spans in self._groups.items():
            low = bisect_left(spans, (reach - longest if first is None else first,))
            yield from spans[low : bisect_left(spans, (last + 1,))]


def _length_limit(length: int) -> int:
    """Return the least power of two, from 16 up, that is above a length."""
    return 16 << (length >> 4).bit_length()


def _ordinals(spans: Iterator[Entry]) -> list[int]:
    return [span[2] for span in sorted(spans)]
