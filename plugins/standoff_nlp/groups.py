"""How many pieces a model is given at once.

The parser takes a step in all pieces together, until the longest is done. So it is quickest with
many pieces of one length, as long as their tokens fit the processor's cache.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from standoff.model import Ints
from standoff_nlp.pieces import Columns, Pieces

FEWEST_TOKENS, MOST_TOKENS, PIECES_AT_ONCE = 3000, 12_000, 32
"""A group has so many pieces, if its tokens then lie between these limits. Set by timing news."""


def in_groups(
    annotate: Callable[[Pieces], Columns], pieces: Pieces, names: Iterable[str]
) -> Columns:
    """Annotate pieces in groups of like length, and return the named columns in the given order."""
    if 0 < len(pieces.words) <= FEWEST_TOKENS:
        found = annotate(pieces)
        return {name: found[name] for name in names}
    lengths = np.diff(pieces.bounds)
    order = np.argsort(-lengths, kind="stable")
    rows, bounds = _rows(pieces.bounds, order), np.append(0, lengths[order].cumsum())
    longest_first = Pieces(
        _joined(pieces.words, rows),
        _joined(pieces.norms, rows),
        _joined(pieces.spaces, rows),
        np.array(_joined(pieces.openings.tolist(), rows)),
        bounds,
    )
    columns: Columns = {name: [] for name in names}
    for found in map(annotate, _groups(longest_first)):
        for name, values in columns.items():
            values += found[name]
    as_given = _rows(bounds, np.argsort(order))
    return {name: _joined(values, as_given) for name, values in columns.items()}


def _groups(pieces: Pieces) -> Iterator[Pieces]:
    first, bounds = 0, pieces.bounds
    while first < len(bounds) - 1:
        length = bounds[first + 1] - bounds[first]
        tokens = min(max(FEWEST_TOKENS, PIECES_AT_ONCE * length), MOST_TOKENS)
        end = max(first + 1, int(bounds.searchsorted(bounds[first] + tokens, "right")) - 1)
        yield pieces.between(first, end)
        first = end


def _rows(bounds: Ints, numbers: Ints) -> list[slice]:
    """Return the tokens of each of some pieces."""
    return list(map(slice, bounds[numbers].tolist(), bounds[numbers + 1].tolist()))


def _joined(values: list[Any], rows: Iterable[slice]) -> list[Any]:
    joined = []
    for piece in rows:
        joined += values[piece]
    return joined
