"""The matches of a sequence's elements as the edges of a graph, in which a match is a path."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from standoff.model.columns import Ints
from standoff.patterns.batch import Batch, Flags
from standoff.patterns.engine.matches import MatchSet
from standoff.patterns.invisibles import INVISIBLES
from standoff.patterns.tree import Node

SPACES = np.zeros(ord(max(INVISIBLES)) + 2, np.bool_)
"""Whether a sequence skips each code point. The last entry stands for all that are higher."""
SPACES[[code for code in range(ord("\u3000") + 1) if chr(code).isspace()]] = True
SPACES[list(map(ord, INVISIBLES))] = True

SHORT_GAP = 16
"""White space up to this long is stepped over. Anything longer is worth a pass over the text."""


class Edges(NamedTuple):
    """The edges of one leaf: the points where each starts and ends, and which match it is."""

    sources: Ints
    targets: Ints
    indexes: Ints


class Lattice(ABC):
    """A graph whose nodes, called points, are positions between annotations, in text order.

    A leaf is a part of a pattern that a sequence takes in one step, such as `Token[pos=NOUN]`. Each
    of its matches is an edge, and `edges` holds them sorted by their first points.
    """

    edges: dict[Node, Edges]
    can_start: Flags | bool = True
    """The points at which a match may start."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def starts(self, points: Ints) -> Ints:
        """Return the start offset of a match that begins at each of these points."""

    @abstractmethod
    def ends(self, points: Ints) -> Ints:
        """Return the end offset of a match that stops at each of these points."""

    def last_point(self, offset: int) -> int:
        """Return the last point at which a match ends no later than an offset."""
        return bisect_right(self.every_end.data, offset) - 1

    @cached_property
    def every_end(self) -> Ints:
        """The end offset of a match that stops at each point."""
        return self.ends(np.arange(len(self)))


class TextLattice(Lattice):
    """The usual lattice, in which offsets with only white space between them are one point.

    Where a document or an annotation of the scope starts or ends, the point is split in two: edges
    arrive at one and leave from the other, so that no path crosses the boundary.
    """

    def __init__(self, batch: Batch, leaves: Mapping[Node, MatchSet], scope: str | None) -> None:
        indexes = [np.flatnonzero(found.starts < found.ends) for found in leaves.values()]
        taken = list(zip(leaves.values(), indexes, strict=True))
        starts = np.concatenate([found.starts[kept] for found, kept in taken])
        ends = np.concatenate([found.ends[kept] for found, kept in taken])
        self._text = batch.code_points
        sources = self._skip(starts, 1)
        if (blank := sources >= ends).any():
            self._text = _masked(self._text, starts[blank], ends[blank])
            sources = self._skip(starts, 1)
        boundaries = np.zeros(len(self._text), np.bool_)
        bounds = [] if scope is None else [batch[scope].starts, batch[scope].ends]
        boundaries[self._skip(np.concatenate([batch.offsets, *bounds]), 1)] = True
        keys = np.concatenate([2 * sources + boundaries[sources], 2 * self._skip(ends, 1)])
        distinct, points = _ranked(keys)
        self._offsets: Ints = distinct >> 1
        cuts = np.cumsum([len(kept) for kept in indexes * 2])
        pieces = np.split(points, cuts[:-1])
        self.edges = dict(
            zip(leaves, map(Edges, pieces, pieces[len(leaves) :], indexes), strict=True)
        )

    def __len__(self) -> int:
        return len(self._offsets)

    def starts(self, points: Ints) -> Ints:
        """Return the offset after the white space at each point."""
        return self._offsets[points]

    def ends(self, points: Ints) -> Ints:
        """Return the offset before the white space at each point."""
        return self._skip(self._offsets[points] - 1, -1) + 1

    def _skip(self, offsets: Ints, step: int) -> Ints:
        """Move each offset forwards (1) or backwards (-1) until it is not on white space."""
        offsets = offsets + step * _is_space(self._text[offsets])
        moving = np.flatnonzero(_is_space(self._text[offsets]))
        for _ in range(SHORT_GAP):
            if not len(moving):
                return offsets
            offsets[moving] += step
            moving = moving[_is_space(self._text[offsets[moving]])]
        printing = np.append(-1, np.flatnonzero(~_is_space(self._text)))
        offsets[moving] = printing[np.searchsorted(printing, offsets[moving]) - (step < 0)]
        return offsets


def _is_space(code_points: NDArray[Any]) -> Flags:
    return SPACES.take(code_points, mode="clip")


def _masked(text: NDArray[Any], starts: Ints, ends: Ints) -> NDArray[Any]:
    """Overwrite white space that an element matches, as `SpaceToken` does, so none is skipped."""
    opened, closed = (np.bincount(at, minlength=len(text)) for at in (starts, ends))
    return np.where(np.cumsum(opened - closed) > 0, ord("."), text)


def _ranked(keys: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys, and each key's index among them.

    This is `np.unique` with `return_inverse`, but faster on keys that come in sorted runs.
    """
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    is_new = np.diff(ordered, prepend=-1) != 0
    ranks = np.empty_like(keys)
    ranks[order] = np.cumsum(is_new) - 1
    return ordered[is_new], ranks
