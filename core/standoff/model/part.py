"""A `Part` is what one step or reader wrote to one layer. It is the unit that is stored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from standoff.model.columns import Coded, Column, Dense, Ints, Links, Plain
from standoff.model.spans import Spans
from standoff.model.values import SCALARS, Ref, map_refs

FRAGMENTS = "@fragments"
"""The hidden column that holds the pieces of discontinuous spans."""

Kind: TypeAlias = Literal["annotations", "records", "features"]


@dataclass(slots=True)  # not frozen, which would triple the cost of making one
class Part:
    """The rows of a new layer or set of records, or more features for rows that exist."""

    layer: str
    kind: Kind
    size: int
    columns: Mapping[str, Column]
    spans: Spans | None = None

    def contents(self) -> list[Any]:
        """Return it as plain values, which compare equal whatever the form of its columns."""
        spans = self.spans and (self.spans.starts.tolist(), self.spans.ends.tolist())
        columns = {name: list(column.values) for name, column in self.columns.items()}
        return [self.layer, self.size, spans or None, columns]

    def reordered(self, order: Ints) -> "Part":
        """Return these rows in another order."""
        spans = self.spans and Spans(self.spans.starts[order], self.spans.ends[order])
        columns = {name: _take(column, order) for name, column in self.columns.items()}
        return replace(self, spans=spans, columns=columns)

    def redirected(self, change: Callable[[Ref], Ref]) -> "Part":
        """Return this part with each reference passed through `change`."""
        columns = {name: _redirect(column, change) for name, column in self.columns.items()}
        return replace(self, columns=columns)


Output: TypeAlias = dict[int | None, list[Part]]
"""All that one step wrote: under None for a lone document, or else by `Ref.owner`."""


def _take(column: Column, order: Ints) -> Column:
    if isinstance(column, Coded):
        return Coded(column.codes[order], column.vocabulary)
    if isinstance(column, Links):
        return Links(column.layer, column.ordinals[order])
    if isinstance(column, Dense):
        return Dense(column.matrix[order])
    return Plain([column.values[row] for row in order.tolist()])


def _redirect(column: Column, change: Callable[[Ref], Ref]) -> Column:
    if isinstance(column, Links):
        ordinals = [-1 if ref is None else change(ref).ordinal for ref in column.values]
        return Links(change(Ref(column.layer, 0)).layer, ordinals)
    if isinstance(column, Dense) or set(map(type, column.values)) <= SCALARS:
        return column
    return Plain([map_refs(value, change) for value in column.values])
