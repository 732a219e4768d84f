"""One layer across all the documents of a batch."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.errors import StandoffError
from standoff.model.columns import Coded, Column, Dense, Ints, Links
from standoff.model.part import FRAGMENTS, Part
from standoff.model.values import SCALARS, Ref, map_refs, ref_to_json

Codes: TypeAlias = tuple[NDArray[Any], Sequence[Any]]
"""A number for each row, and the values that the numbers index."""

WORDS = {str, type(None)}


class Words(NamedTuple):
    """A column of strings as a code for each row, and a mapping from each string to its code."""

    codes: Ints
    numbers: dict[Any, int]

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Words":
        """Encode a column of strings."""
        numbers = dict(zip(dict.fromkeys(values), count()))
        return cls(np.fromiter(map(numbers.__getitem__, values), np.int64, len(values)), numbers)


class Stack(ABC):
    """One layer of all the documents in a batch, as a single table with the batch's offsets.

    Only documents that have annotations in the layer are in it, and a `place` is an index into
    those. For each of them, `offsets` gives where its text starts, `sizes` its number of rows and
    `firsts` its first row. A subclass supplies the spans and the columns.
    """

    starts: Ints
    ends: Ints
    discontinuous: bool

    def __init__(self, layer: str, offsets: Sequence[int], sizes: Sequence[int]) -> None:
        self.layer, self.offsets, self.sizes = layer, offsets, sizes
        self.firsts = list(accumulate(sizes, initial=0))
        self._coded: dict[str, Codes] = {}
        self._texts: Words | None = None
        self._words: dict[str, Words | None] = {}
        self._single_columns: dict[tuple[int, str], Column | None] = {}

    def __len__(self) -> int:
        return self.firsts[-1]

    @abstractmethod
    def columns(self, place: int) -> Mapping[str, Column]:
        """Return the features of one document's rows."""

    def read_column(self, place: int, feature: str) -> Column | None:
        """Return one feature of one document's rows. A store may decode it without the others."""
        return self.columns(place).get(feature)

    def column(self, place: int, feature: str) -> Column | None:
        """Return what `read_column` does, and keep it for the next call."""
        if (key := (place, feature)) not in self._single_columns:
            self._single_columns[key] = self.read_column(place, feature)
        return self._single_columns[key]

    def codes(self, place: int, feature: str) -> Codes:
        """Return one feature of one document's rows, as codes."""
        column = self.column(place, feature)
        coded = (
            Coded(np.zeros(self.sizes[place], int), [None]) if column is None else column.coded()
        )
        return coded.codes, coded.vocabulary

    def coded(self, feature: str) -> Codes:
        """Return a feature of every row as codes.

        The vocabulary is the documents' own, one after another, so a value may be in it many times.
        """
        if feature not in self._coded:
            each = [self.codes(place, feature) for place in range(len(self.sizes))]
            firsts = list(accumulate((len(vocabulary) for _, vocabulary in each), initial=0))
            codes = joined([codes for codes, _ in each])
            codes += self.spread(firsts[:-1])
            self._coded[feature] = codes, list(chain.from_iterable(values for _, values in each))
        return self._coded[feature]

    def words(self, feature: str) -> Words | None:
        """Return a feature of strings with each value listed once, or None.

        Merging the documents' vocabularies costs more than one test of them, and pays only when
        many rules test the same feature. So this gives None until `coded` has been called for it.
        """
        if feature in self._coded and feature not in self._words:
            (codes, vocabulary), self._words[feature] = self._coded[feature], None
            if set(map(type, vocabulary)) <= WORDS:
                merged = Words.of(vocabulary)
                self._words[feature] = merged._replace(codes=merged.codes[codes])
        return self._words.get(feature)

    def texts(self, text: str) -> Words:
        """Return the covered text of every row. It is cut out once, for all the tests of it."""
        if self._texts is None:
            spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
            self._texts = Words.of([text[start:end] for start, end in spans])
        return self._texts

    def place(self, row: int) -> int:
        """Return the place of the document that a row belongs to."""
        return bisect_right(self.firsts, row) - 1

    @cached_property
    def places(self) -> dict[int, int]:
        """The place of each document, by its offset."""
        return {offset: place for place, offset in enumerate(self.offsets)}

    def target_layers(self, feature: str) -> set[str]:
        """Name the layers that a feature refers to.

        The search stops at the first document in which the feature holds plain values.
        """
        layers: set[str] = set()
        for place in range(len(self.sizes)):
            column = self.column(place, feature)
            if isinstance(column, Links):
                layers.add(column.layer)
            elif column is not None:
                if isinstance(column, Dense):
                    break
                values = column.vocabulary if isinstance(column, Coded) else column.values
                if set(map(type, values)) <= SCALARS and any(values):
                    break
                items = chain.from_iterable(v if type(v) is list else [v] for v in values)
                layers.update(ref.layer for ref in items if type(ref) is Ref and ref.owner is None)
        return layers

    def references(self, feature: str) -> dict[str, tuple[Ints, Ints]]:
        """For each layer that a feature refers to, return the rows here and the ordinals there."""
        columns = [self.column(place, feature) for place in range(len(self.sizes))]
        links = [column for column in columns if isinstance(column, Links)]
        if len(links) == len(columns) and len({column.layer for column in links}) == 1:
            ordinals = joined([column.ordinals for column in links])
            rows = np.flatnonzero(ordinals >= 0)
            return {links[0].layer: (rows, ordinals[rows])}
        found = defaultdict[str, list[tuple[int, int]]](list)
        for column, first in zip(columns, self.firsts, strict=False):
            for row, value in enumerate(() if column is None else column.values, first):
                for ref in self.references_in(value, feature):
                    found[ref.layer].append((row, ref.ordinal))
        return {layer: tuple(np.array(pairs).T) for layer, pairs in found.items()}

    def references_in(self, value: Any, feature: str) -> list[Ref]:
        """List the references in a value, and refuse one that a dot cannot follow."""
        refs = [ref for ref in (value if type(value) is list else [value]) if ref is not None]
        if not all(type(ref) is Ref and ref.owner is None for ref in refs):
            raise StandoffError(
                f'a pattern cannot follow "{self.layer}.{feature}", which is no reference within '
                "its document. Put a feature whose name has a dot in quotes."
            )
        return refs

    def features(self, row: int) -> dict[str, Any]:
        """Return the features that one row has, as JSON."""
        place = bisect_right(self.firsts, row) - 1
        ordinal = row - self.firsts[place]
        return {
            name: value if type(value) in SCALARS else map_refs(value, ref_to_json)
            for name, column in self.columns(place).items()
            if name != FRAGMENTS and (value := _cell(column, ordinal)) is not None
        }

    def value(self, row: int, feature: str) -> Any:
        """Return one feature of one row, as it is stored."""
        place = bisect_right(self.firsts, row) - 1
        column = self.column(place, feature)
        return None if column is None else _cell(column, row - self.firsts[place])

    def text(self, row: int, text: str) -> str:
        """Return what one row covers of the batch's text, with one space between fragments."""
        if self.discontinuous and (pieces := self.value(row, FRAGMENTS)):
            at = self.offsets[bisect_right(self.firsts, row) - 1]
            return " ".join(text[at + start : at + end] for start, end in pieces)
        return text[self.starts.item(row) : self.ends.item(row)]

    def spread(self, numbers: Sequence[int]) -> Ints:
        """Take a number for each document, and repeat it for each of that document's rows."""
        return np.repeat(np.array(numbers, np.int64), self.sizes)


class PartStack(Stack):
    """A layer of documents in memory, given each one's offset and part."""

    def __init__(self, layer: str, placed: Sequence[tuple[int, Part]]) -> None:
        placed = [(offset, part) for offset, part in placed if part.size]
        self._parts = [part for _, part in placed]
        super().__init__(layer, [at for at, _ in placed], [part.size for part in self._parts])
        shifts = self.spread(self.offsets)
        self.starts = joined([part.spans.starts for part in self._parts if part.spans]) + shifts
        self.ends = joined([part.spans.ends for part in self._parts if part.spans]) + shifts
        self.discontinuous = any(FRAGMENTS in part.columns for part in self._parts)

    def columns(self, place: int) -> Mapping[str, Column]:
        """Return the features of one document's rows."""
        return self._parts[place].columns


def joined(arrays: Sequence[NDArray[Any]]) -> Ints:
    """Concatenate arrays of whole numbers into a new one. There may be none."""
    return np.concatenate(arrays, dtype=np.int64) if arrays else np.zeros(0, np.int64)


def _cell(column: Column, ordinal: int) -> Any:
    if isinstance(column, Coded):
        return column.vocabulary[column.codes.item(ordinal)]
    if isinstance(column, Links):
        target = column.ordinals.item(ordinal)
        return None if target < 0 else Ref(column.layer, target)
    if isinstance(column, Dense):
        return Dense(column.matrix[ordinal : ordinal + 1]).values[0]
    return column.values[ordinal]
