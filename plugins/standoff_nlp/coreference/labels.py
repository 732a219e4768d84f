"""A column of strings that NumPy can test and index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff import Coded
from standoff.model import Ints
from standoff_nlp.distinct import coded, listed

Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Labels:
    """Strings as codes. Equal strings have equal codes."""

    codes: Ints
    vocabulary: dict[str, int]

    @classmethod
    def of(cls, values: Sequence[str]) -> "Labels":
        """Encode strings."""
        column = coded(values)
        return cls(column.codes.copy(), dict(zip(column.vocabulary, count())))

    @classmethod
    def joined(cls, columns: Iterable[Coded]) -> "Labels":
        """Put the columns of several documents end to end."""
        values: list[str] = []
        codes = []
        for column in columns:
            codes.append(column.codes + len(values))
            values += [value or "" for value in column.vocabulary]
        return cls.of(values)[np.concatenate(codes)]

    def __getitem__(self, rows: Ints | Mask) -> "Labels":
        return Labels(self.codes[rows], self.vocabulary)

    def among(self, *values: str) -> Mask:
        """Tell which rows hold one of these values."""
        wanted = np.zeros(len(self.vocabulary), np.bool_)
        wanted[[self.vocabulary[value] for value in values if value in self.vocabulary]] = True
        return wanted[self.codes]

    def mapped(self, change: Callable[[str], str]) -> "Labels":
        """Change each value, with one call for each distinct one."""
        return Labels.of(list(map(change, self.vocabulary)))[self.codes]

    def classed(self, classes: Mapping[str, str]) -> "Labels":
        """Replace each value with its class, or with the empty string if it has none."""
        return Labels.of(list(map(classes.get, self.vocabulary, repeat(""))))[self.codes]

    def numbers(self, measure: Callable[[str], int]) -> Ints:
        """Measure each value, with one call for each distinct one."""
        return np.fromiter(map(measure, self.vocabulary), np.int64)[self.codes]

    def looked_up(self, numbers: Mapping[str, int]) -> Ints:
        """Give each value's number, or 0 if it has none."""
        table = np.zeros(len(self.vocabulary), np.int64)
        shared = numbers.keys() & self.vocabulary.keys()
        table[[self.vocabulary[value] for value in shared]] = [numbers[value] for value in shared]
        return table[self.codes]

    def where(self, rows: Mask, value: str) -> "Labels":
        """Return a copy in which some rows hold another value."""
        code = self.vocabulary.get(value, len(self.vocabulary))
        return Labels(np.where(rows, code, self.codes), self.vocabulary | {value: code})

    def tolist(self) -> list[Any]:
        """Return the strings."""
        return listed(list(self.vocabulary), self.codes)
