"""Doing work once for each distinct value of a column, and not once for each token."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import Any

import numpy as np

from standoff import Coded
from standoff.model import Ints

FEW_ROWS = 100
"""In so few, as in one sentence, it takes longer to find the repeats than to do them again."""


def coded(values: Sequence[Hashable]) -> Coded:
    """Give each distinct value a code, in the order in which they first come."""
    numbers = defaultdict[Hashable, int](count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
    return Coded(codes, list(numbers))


def listed(vocabulary: Sequence[Any], codes: Ints) -> list[Any]:
    """Return the value that each code stands for."""
    values: list[Any] = np.fromiter(vocabulary, object, len(vocabulary)).take(codes).tolist()
    return values


def combinations(*columns: Coded) -> tuple[list[list[Any]], Ints]:
    """Return the distinct rows of some columns, as columns again, and which of them each row is."""
    shape = [len(column.vocabulary) for column in columns]
    keys = np.ravel_multi_index([column.codes for column in columns], shape)
    distinct, places = np.unique(keys, return_inverse=True)
    pairs = zip(columns, np.unravel_index(distinct, shape), strict=True)
    return [listed(column.vocabulary, codes) for column, codes in pairs], places


def mapped(function: Callable[..., Hashable], *columns: Coded) -> Coded:
    """Give what `map` would, with one call for each distinct combination of arguments."""
    if len(columns[0]) <= FEW_ROWS:
        return coded(list(map(function, *(column.values for column in columns))))
    arguments, places = combinations(*columns)
    results = coded(list(map(function, *arguments)))
    return Coded(results.codes[places], results.vocabulary)
