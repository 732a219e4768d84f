"""What a phase has done so far. Its actions see this at once, and its patterns never do."""

from bisect import bisect_left, insort
from collections import defaultdict
from typing import Any, NamedTuple

from standoff.patterns import Batch


class NewAnnotation(NamedTuple):
    """An annotation that a rule made, at the batch's offsets."""

    start: int
    end: int
    features: dict[str, Any]


class Changes:
    """The annotations added, removed and edited. Added rows are numbered on from the batch's."""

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

    def near(self, layer: str, start: int, end: int) -> list[tuple[int, int, int]]:
        """List the start, end and row of the annotations that overlap or touch a span."""
        if layer not in self._indexes:
            stack = self.batch[layer]
            self._indexes[layer] = _Index(stack.starts.tolist(), stack.ends.tolist())
        index = self._indexes[layer]
        for new in self.added.get(layer, [])[len(index.spans) - len(self.batch[layer]) :]:
            index.add(new.start, new.end)
        return [span for span in index.near(start, end) if (layer, span[2]) not in self.removed]


class _Index:
    """Spans in order of their starts. None that reaches an offset starts `longest` before it."""

    def __init__(self, starts: list[int], ends: list[int]) -> None:
        self.spans = sorted(zip(starts, ends, range(len(starts)), strict=True))
        self.longest = max(map(int.__sub__, ends, starts), default=0)

    def add(self, start: int, end: int) -> None:
        insort(self.spans, (start, end, len(self.spans)))
        self.longest = max(self.longest, end - start)

    def near(self, start: int, end: int) -> list[tuple[int, int, int]]:
        first = bisect_left(self.spans, (start - self.longest,))
        nearby = self.spans[first : bisect_left(self.spans, (end + 1,), first)]
        return [span for span in nearby if span[1] >= start]
