"""Documents laid end to end, so that one array operation serves them all."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.model.document import Document
from standoff.model.part import Part
from standoff.patterns.conditions import TEXT
from standoff.patterns.matches import Rows
from standoff.patterns.stack import Stack

Flags: TypeAlias = NDArray[np.bool_]

FIRST_BATCH = 1 << 16
LARGEST_BATCH = 1 << 19
"""In characters. The first hits come soon, and later arrays still fit the processor's cache."""

SPACES = np.array([chr(code).isspace() for code in range(ord("\u3000") + 2)])


class Sheet(NamedTuple):
    """As much of a document as one search needs."""

    id: str
    source: str
    text: str
    metadata: Mapping[str, Any]
    cluster: str | None
    pipeline: str | None
    layers: Mapping[str, Part]

    @classmethod
    def of(cls, doc: Document, layers: Iterable[str]) -> "Sheet":
        """Take those of these layers that a document has."""
        parts = {name: doc[name].whole() for name in layers if name in doc}
        cluster = None if doc.cluster is None else doc.cluster.id
        return cls(doc.id, doc.source, doc.text, doc.metadata, cluster, None, parts)


class Batch:
    """Sheets that share one range of offsets, with a line break after each."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheets = sheets
        self.offsets = list(accumulate((len(sheet.text) + 1 for sheet in sheets), initial=0))
        self.stacks: dict[str, Stack] = {}

    def __getitem__(self, layer: str) -> Stack:
        if layer not in self.stacks:
            placed = zip(self.offsets, self.sheets, strict=False)
            parts = [(at, sheet.layers[layer]) for at, sheet in placed if layer in sheet.layers]
            self.stacks[layer] = Stack(parts)
        return self.stacks[layer]

    def place(self, offset: int) -> int:
        """Return the number of the sheet in which an offset lies."""
        return bisect_right(self.offsets, offset) - 1

    def span(self, rows: Rows) -> tuple[int, int]:
        """Return the offsets that hold some annotations."""
        starts = [self[layer].starts.item(row) for layer, row in rows]
        return min(starts), max(self[layer].ends.item(row) for layer, row in rows)

    def value(self, rows: Rows, feature: str) -> Any:
        """Return the text or a feature of some annotations. Several strings become a phrase."""
        if feature == TEXT:
            if len(rows) == 1:
                return self[rows[0][0]].text(rows[0][1], self.text)
            return self.text[slice(*self.span(rows))] if rows else None
        values = [self[layer].value(row, feature) for layer, row in rows]
        values = [value for value in values if value is not None]
        if len(values) < 2:
            return values[0] if values else None
        return " ".join(values) if all(type(value) is str for value in values) else values

    @cached_property
    def text(self) -> str:
        """All the texts."""
        return "\n".join([*(sheet.text for sheet in self.sheets), ""])

    @cached_property
    def code_points(self) -> NDArray[np.uint32]:
        """The text as numbers."""
        return np.frombuffer(self.text.encode("utf-32-le"), np.uint32)

    @cached_property
    def ink(self) -> "Ink":
        """The characters that are not white space."""
        return Ink(~SPACES.take(self.code_points, mode="clip"))


class Ink:
    """The characters that a sequence must account for. It skips the others."""

    def __init__(self, flags: Flags) -> None:
        self.flags = flags
        self.before = np.cumsum(flags, dtype=np.int32) - flags
        """How many of them precede each offset."""

    @cached_property
    def offsets(self) -> NDArray[np.intp]:
        """Where each of them stands."""
        return np.flatnonzero(self.flags)


def batches(sheets: Iterable[Sheet]) -> Iterator[Batch]:
    """Gather sheets into batches that grow up to a limit."""
    held: list[Sheet] = []
    length, limit = 0, FIRST_BATCH
    for sheet in sheets:
        held.append(sheet)
        length += len(sheet.text) + 1
        if length >= limit:
            yield Batch(held)
            held, length, limit = [], 0, min(2 * limit, LARGEST_BATCH)
    if held:
        yield Batch(held)
