"""The offsets of a layer, and the index that finds spans by position."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from standoff.model.columns import Ints, frozen_ints


class Spans:
    """Half-open ranges of code points. Lookups return ordinals in text order."""

    def __init__(self, starts: ArrayLike, ends: ArrayLike) -> None:
        self.starts = frozen_ints(starts)
        self.ends = frozen_ints(ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __reduce__(self) -> tuple[type["Spans"], tuple[Ints, Ints]]:
        return Spans, (self.starts, self.ends)

    def text_order(self) -> Ints | None:
        """Return the ordinals by start and then longest first, or None if they stand so."""
        if len(self) < 2 or (self.starts[1:] > self.starts[:-1]).all():
            return None
        order = np.lexsort((-self.ends, self.starts))
        return None if (order[1:] > order[:-1]).all() else order

    def within(self, start: int, end: int) -> list[int]:
        """Find the spans that lie inside a range."""
        return _ordinals(span for span in self._near(start, start, end) if -span[1] <= end)

    def covering(self, start: int, end: int) -> list[int]:
        """Find the spans that hold all of a range."""
        return _ordinals(span for span in self._near(None, end, start) if -span[1] >= end)

    def overlapping(self, start: int, end: int) -> list[int]:
        """Find the spans that share a character with a range. An empty one stands on the next."""
        near = self._near(None, start, max(start, end - 1))
        return _ordinals(span for span in near if -span[1] > start or span[0] == start)

    def _near(self, first: int | None, reach: int, last: int) -> Iterator[tuple[int, int, int]]:
        """Yield spans that start from `first` to `last`, or else early enough for `reach`."""
        for longest, starts, spans in self._by_length:
            low = bisect_left(starts, reach - longest if first is None else first)
            yield from spans[low : bisect_right(starts, last)]

    @cached_property
    def _by_length(self) -> list[tuple[int, list[int], list[tuple[int, int, int]]]]:
        """Group spans of like length, so that one long span does not widen every search."""
        groups: dict[int, list[tuple[int, int, int]]] = {}
        for span in sorted(zip(self.starts.tolist(), (-self.ends).tolist(), range(len(self)))):  # noqa: B905
            groups.setdefault(((-span[1] - span[0]) >> 4).bit_length(), []).append(span)
        return [(16 << bits, [span[0] for span in spans], spans) for bits, spans in groups.items()]


def _ordinals(spans: Iterator[tuple[int, int, int]]) -> list[int]:
    return [span[2] for span in sorted(spans)]
