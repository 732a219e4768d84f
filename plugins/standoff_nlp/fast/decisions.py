"""Choices that come out the same whatever else is in the batch.

A matrix product rounds differently in different batches, which could tip a close call. So close
calls are noted, and a piece that has one is decided again alone.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.model import Ints
from standoff_nlp.fast.network import Floats
from standoff_nlp.pieces import Columns, Pieces

Flags: TypeAlias = NDArray[np.bool_]

CLOSE = 1e-4
"""Rounding was seen to move the gap between two scores by up to a sixth of this."""


def choose(scores: Floats) -> tuple[Ints, Flags]:
    """Return the best column of each row, and whether that was a close call."""
    best = scores.argmax(axis=1)
    return best, close_calls(scores, best)


def close_calls(scores: Floats, best: Ints) -> Flags:
    """Tell for each row whether another column came close to the best. This spoils the scores."""
    flat, starts = scores.ravel(), np.arange(0, scores.size, scores.shape[1])
    top = flat[starts + best]
    flat[starts + best] = -np.inf
    close: Flags = top - flat[starts + flat.reshape(scores.shape).argmax(axis=1)] < CLOSE
    return close


def decide_stably(
    decide: Callable[[Pieces, bool], tuple[Columns, Flags]], pieces: Pieces
) -> Columns:
    """Decide all pieces together, and then those with a close call alone and afresh."""
    columns, close = decide(pieces, False)
    for number in set(pieces.bounds.searchsorted(np.flatnonzero(close), "right").tolist()):
        first, end = pieces.bounds[number - 1 : number + 1]
        for name, values in decide(pieces.between(number - 1, number), True)[0].items():
            columns[name][first:end] = values
    return columns
