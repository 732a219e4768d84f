"""The changes that a phase has made so far. Its actions see them at once; its patterns never do."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from standoff.model import Ints
from standoff.patterns import Batch


class NewAnnotation(NamedTuple):
    """An annotation that a rule made, at the batch's offsets."""

    start: int
    end: int
    features: dict[str, Any]


class Changes:
    """The annotations that a phase has added, removed and edited.

    An annotation is a layer and a row. Added ones are numbered on from the layer's last row.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.added: defaultdict[str, list[NewAnnotation]] = defaultdict(list)
        self.removed: set[tuple[str, int]] = set()
        self.edited: dict[tuple[str, int], dict[str, Any]] = {}
        """All the features of each older row on which an action has set one."""
        self._indexes: dict[str, _Index] = {}

    def span(self, layer: str, row: int) -> tuple[int, int]:
        """Return the batch's offsets of a row."""
        stack = self.batch[layer]
        if row < len(stack):
            return stack.starts.item(row), stack.ends.item(row)
        return self.added[layer][row - len(stack)][:2]

    def features(self, layer: str, row: int, to_edit: bool = False) -> dict[str, Any]:
        """Return the features of a row. With `to_edit`, changes to them are kept."""
        stack = self.batch[layer]
        if row >= len(stack):
            return self.added[layer][row - len(stack)].features
        if (features := self.edited.get((layer, row))) is None:
            values = ((name, stack.value(row, name)) for name in stack.columns(stack.place(row)))
            features = {name: value for name, value in values if value is not None}
            if to_edit:
                self.edited[layer, row] = features
        return features

    def value(self, layer: str, row: int, feature: str) -> Any:
        """Return one feature of a row, or None."""
        stack = self.batch[layer]
        if row < len(stack) and (layer, row) not in self.edited:
            return stack.value(row, feature)
        return self.features(layer, row).get(feature)

    def near(self, layer: str, start: int, end: int) -> list[tuple[int, int, int]]:
        """List the start, end and row of the annotations that overlap or touch a span."""
        stack = self.batch[layer]
        if layer not in self._indexes:
            self._indexes[layer] = _Index(stack.starts, stack.ends)
        index = self._indexes[layer]
        for new in self.added.get(layer, [])[len(index.rows) - len(stack) :]:
            index.add(new.start, new.end)
        return [span for span in index.near(start, end) if (layer, span[2]) not in self.removed]


class _Index:
    """Spans sorted by start. One that reaches an offset starts at most `longest` before it."""

    def __init__(self, starts: Ints, ends: Ints) -> None:
        order = np.argsort(starts, kind="stable")
        self.starts, self.ends, self.rows = (
            one.tolist() for one in (starts[order], ends[order], order)
        )
        self.longest = int((ends - starts).max(initial=0))

    def add(self, start: int, end: int) -> None:
        place = bisect_right(self.starts, start)
        self.starts.insert(place, start)
        self.ends.insert(place, end)
        self.rows.insert(place, len(self.rows))
        self.longest = max(self.longest, end - start)

    def near(self, start: int, end: int) -> list[tuple[int, int, int]]:
        some = slice(bisect_left(self.starts, start - self.longest), bisect_right(self.starts, end))
        nearby = zip(self.starts[some], self.ends[some], self.rows[some], strict=True)
        return [span for span in nearby if span[1] >= start]
