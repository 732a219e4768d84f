"""Choices that come out the same whatever else is in the batch.

A matrix product rounds differently in different batches, which could tip a close call. So close
calls are noted, and a piece that has one is decided again alone.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from standoff.model import Ints
from standoff_nlp.fast.network import Floats
from standoff_nlp.pieces import Pieces

Decisions: TypeAlias = tuple[list[Ints], list[int]]
"""Some columns with a number for each token, and the tokens at which there was a close call."""

CLOSE = 1e-4
"""Rounding was seen to move the gap between two scores by up to a sixth of this."""

ROWS_AT_ONCE = 500
"""The rows that are scored together, so that their scores stay in the processor's cache."""


def choose(scores: Floats) -> tuple[Ints, list[int]]:
    """Return the best column of each row, and the rows in which another column came close."""
    best = scores.argmax(axis=1)
    is_near = scores >= (scores[np.arange(len(best)), best] - CLOSE)[:, None]
    if np.count_nonzero(is_near) == len(best):
        return best, []
    return best, np.flatnonzero(is_near.sum(axis=1) > 1).tolist()


def choose_all(score: Callable[[slice], Floats], count: int) -> tuple[Ints, list[int]]:
    """Choose in `count` rows, given a function that scores some of them."""
    best, close = np.empty(count, np.int64), list[int]()
    for first in range(0, count, ROWS_AT_ONCE):
        rows = slice(first, first + ROWS_AT_ONCE)
        best[rows], unsure = choose(score(rows))
        close += [first + row for row in unsure]
    return best, close


def decide_stably(decide: Callable[[Pieces, bool], Decisions], pieces: Pieces) -> list[Ints]:
    """Decide all pieces together, and then those with a close call alone and afresh."""
    columns, close = decide(pieces, False)
    for number in pieces.holding(close):
        first, end = pieces.bounds[number : number + 2]
        alone, _ = decide(pieces.between(number, number + 1), True)
        for column, values in zip(columns, alone, strict=True):
            column[first:end] = values
    return columns
