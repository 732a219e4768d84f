"""One layer across all the documents of a batch."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from standoff.errors import StandoffError
from standoff.model.columns import Coded, Column, Ints, Links
from standoff.model.part import FRAGMENTS, Part
from standoff.model.values import SCALARS, Ref, map_refs, ref_to_json


class Stack:
    """The annotations of several documents, numbered in one run, at the batch's offsets."""

    def __init__(self, placed: Sequence[tuple[int, Part]]) -> None:
        placed = [(offset, part) for offset, part in placed if part.size]
        self._offsets = [offset for offset, _ in placed]
        self._parts = [part for _, part in placed]
        self._sizes = [part.size for part in self._parts]
        self._firsts = list(accumulate(self._sizes, initial=0))
        self._coded: dict[str, Coded] = {}
        shifts = self._spread(self._offsets)
        self.starts = _joined([part.spans.starts for part in self._parts if part.spans]) + shifts
        self.ends = _joined([part.spans.ends for part in self._parts if part.spans]) + shifts
        self.discontinuous = any(FRAGMENTS in part.columns for part in self._parts)

    def __len__(self) -> int:
        return self._firsts[-1]

    def coded(self, feature: str) -> Coded:
        """Return a feature of every row. The vocabulary is those of the documents, end to end."""
        if feature not in self._coded:
            columns = [_coded(part, feature) for part in self._parts]
            firsts = list(accumulate((len(column.vocabulary) for column in columns), initial=0))
            codes = _joined([column.codes for column in columns]) + self._spread(firsts[:-1])
            vocabulary = list(chain.from_iterable(column.vocabulary for column in columns))
            self._coded[feature] = Coded(codes, vocabulary)
        return self._coded[feature]

    def links(self, feature: str) -> Ints:
        """Return the row that a reference points to from every row, or -1."""
        ordinals = _joined([_ordinals(part, feature) for part in self._parts])
        return np.where(ordinals < 0, -1, ordinals + self._spread(self._firsts[:-1]))

    def features(self, row: int) -> dict[str, Any]:
        """Return the features that one row has, as JSON."""
        place = bisect_right(self._firsts, row) - 1
        ordinal = row - self._firsts[place]
        return {
            name: value if type(value) in SCALARS else map_refs(value, ref_to_json)
            for name, column in self._parts[place].columns.items()
            if name != FRAGMENTS and (value := _cell(column, ordinal)) is not None
        }

    def value(self, row: int, feature: str) -> Any:
        """Return one feature of one row, as it is stored."""
        place = bisect_right(self._firsts, row) - 1
        column = self._parts[place].columns.get(feature)
        return None if column is None else _cell(column, row - self._firsts[place])

    def text(self, row: int, text: str) -> str:
        """Return what one row covers of the batch's text, with one space between fragments."""
        if self.discontinuous and (pieces := self.value(row, FRAGMENTS)):
            at = self._offsets[bisect_right(self._firsts, row) - 1]
            return " ".join(text[at + start : at + end] for start, end in pieces)
        return text[self.starts.item(row) : self.ends.item(row)]

    def _spread(self, numbers: Sequence[int]) -> Ints:
        """Repeat a number of each document for all its rows."""
        return np.repeat(np.array(numbers, np.int64), self._sizes)


def _joined(arrays: Sequence[Ints]) -> Ints:
    return np.concatenate(arrays) if arrays else np.zeros(0, np.int64)


def _coded(part: Part, feature: str) -> Coded:
    column = part.columns.get(feature)
    return Coded(np.zeros(part.size, np.int64), [None]) if column is None else column.coded()


def _ordinals(part: Part, feature: str) -> Ints:
    column = part.columns.get(feature)
    if isinstance(column, Links) and column.layer == part.layer:
        return column.ordinals
    refs = [None] * part.size if column is None else column.values
    for ref in refs:
        if ref is not None and not (type(ref) is Ref and ref == Ref(part.layer, ref.ordinal)):
            raise StandoffError(
                f'a pattern cannot follow "{part.layer}.{feature}", which is no reference to '
                f"another {part.layer}. Put a feature whose name has a dot in quotes."
            )
    return np.array([-1 if ref is None else ref.ordinal for ref in refs], np.int64)


def _cell(column: Column, ordinal: int) -> Any:
    if isinstance(column, Coded):
        return column.vocabulary[column.codes.item(ordinal)]
    if isinstance(column, Links):
        target = column.ordinals.item(ordinal)
        return None if target < 0 else Ref(column.layer, target)
    return column.values[ordinal]
