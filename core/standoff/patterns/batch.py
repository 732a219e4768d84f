"""Documents laid end to end, so that one array operation serves them all."""

from bisect import bisect_right
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.model.document import Document
from standoff.patterns.conditions import TEXT
from standoff.patterns.matches import Rows
from standoff.patterns.stack import PartStack, Stack

Flags: TypeAlias = NDArray[np.bool_]


class Sheet(NamedTuple):
    """A document without its layers, and the cluster in which it is searched."""

    id: str
    source: str
    text: str
    metadata: Mapping[str, Any]
    cluster: str | None
    pipeline: str | None


class Batch:
    """Sheets that share one range of offsets, with a line break after each.

    `load` makes a layer when it is first needed, given its name and the offset of each sheet.
    """

    def __init__(self, sheets: Sequence[Sheet], load: Callable[[str, list[int]], Stack]) -> None:
        self.sheets, self._load = sheets, load
        self.offsets = list(accumulate((len(sheet.text) + 1 for sheet in sheets), initial=0))
        self.stacks: dict[str, Stack] = {}

    @classmethod
    def of(cls, docs: Sequence[Document], layers: Container[str]) -> "Batch":
        """Take some layers of documents in memory."""

        def load(layer: str, offsets: list[int]) -> Stack:
            placed = zip(offsets, docs if layer in layers else (), strict=False)
            return PartStack(
                layer, [(at, doc[layer].whole()) for at, doc in placed if layer in doc]
            )

        clusters = (None if doc.cluster is None else doc.cluster.id for doc in docs)
        sheets = [
            Sheet(doc.id, doc.source, doc.text, doc.metadata, cluster, None)
            for doc, cluster in zip(docs, clusters, strict=True)
        ]
        return cls(sheets, load)

    def __getitem__(self, layer: str) -> Stack:
        if layer not in self.stacks:
            self.stacks[layer] = self._load(layer, self.offsets)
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
        """All the texts, and then a character at which skipping white space must stop."""
        return "\n".join([*(sheet.text for sheet in self.sheets), "."])

    @cached_property
    def code_points(self) -> NDArray[np.unsignedinteger[Any]]:
        """The text as numbers."""
        if self.text.isascii():
            return np.frombuffer(self.text.encode(), np.uint8)
        return np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
