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
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    top = scores[rows, best]
    scores[rows, best] = -np.inf
    return best, top - scores[rows, scores.argmax(axis=1)] < CLOSE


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
