"""The forms in which a finished feature is held. None stands for a missing value."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from standoff.model.values import SCALARS, Ref

Ints: TypeAlias = NDArray[np.int64]
"""An array of 64-bit integers, such as offsets or row numbers."""

INT = np.dtype(np.int64)
NUMBERS = frozenset({int, float, bool})


def frozen_ints(numbers: ArrayLike) -> Ints:
    """Return whole numbers as a read-only array. They are copied unless they are in one."""
    if type(numbers) is np.ndarray and numbers.dtype is INT and not numbers.flags.writeable:
        return numbers
    array = np.array(numbers)
    if array.dtype != np.int64:
        array = array.astype(np.int64, casting="same_kind" if array.size else "unsafe")
    array.setflags(write=False)
    return array


def gathered(values: Sequence[Any]) -> tuple[Sequence[int], Sequence[Any]]:
    """Return a code for each value, and the vocabulary of distinct values that the codes index.

    If there are lists, objects or numbers of several types, each value gets its own entry.
    """
    codes: dict[Any, int] = defaultdict(count().__next__)
    try:
        coded = list(map(codes.__getitem__, values))
    except TypeError:  # lists and objects cannot be keys
        return range(len(values)), values
    if not set(map(type, codes)) <= {str, type(None)}:
        kinds = set(map(type, values))
        if not kinds <= SCALARS or len(kinds & NUMBERS) > 1:  # 1 == 1.0 == True
            return range(len(values)), values
    return coded, list(codes)


class Coded:
    """Values as indexes into a vocabulary, so that a test runs once for each distinct value."""

    __slots__ = ("_values", "codes", "vocabulary")

    def __init__(self, codes: ArrayLike, vocabulary: Sequence[Any]) -> None:
        self.codes = frozen_ints(codes)
        self.vocabulary = vocabulary
        self._values: Sequence[Any] | None = None

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def values(self) -> Sequence[Any]:
        """The value of each row."""
        if self._values is None:
            self._values = tuple(map(self.vocabulary.__getitem__, self.codes.tolist()))
        return self._values

    def coded(self) -> "Coded":
        """Return this column."""
        return self


class Plain:
    """A column that simply lists the value of each row."""

    __slots__ = ("values",)

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = tuple(values)

    def __len__(self) -> int:
        return len(self.values)

    def coded(self) -> Coded:
        """Return the same values as codes into a vocabulary."""
        return Coded(*gathered(self.values))


class Links:
    """References into one layer of the same document, by ordinal; -1 where there is none."""

    __slots__ = ("layer", "ordinals")

    def __init__(self, layer: str, ordinals: ArrayLike) -> None:
        self.layer = layer
        self.ordinals = frozen_ints(ordinals)

    def __len__(self) -> int:
        return len(self.ordinals)

    @property
    def values(self) -> Sequence[Ref | None]:
        """The reference in each row."""
        return [None if row < 0 else Ref(self.layer, row) for row in self.ordinals.tolist()]

    def coded(self) -> Coded:
        """Return the same references as codes, with an entry for each row."""
        return Coded(np.arange(len(self)), self.values)


class Dense:
    """A vector of one length for each row, as one matrix of 32-bit floats.

    A row that has no vector is all NaN.
    """

    __slots__ = ("matrix",)

    def __init__(self, matrix: ArrayLike) -> None:
        self.matrix = np.array(matrix, dtype=np.float32, order="C")
        self.matrix.setflags(write=False)

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def values(self) -> Sequence[Any]:
        """The vector in each row, as a list."""
        missing = np.all(np.isnan(self.matrix), axis=1).reshape(-1).tolist()
        rows = zip(self.matrix.tolist(), missing, strict=True)
        return [None if is_missing else row for row, is_missing in rows]

    def coded(self) -> Coded:
        """Return the same vectors as codes, with an entry for each row."""
        return Coded(np.arange(len(self)), self.values)


Column: TypeAlias = Coded | Plain | Links | Dense
"""One feature of all the rows of a table, in any of the four forms that hold it."""
