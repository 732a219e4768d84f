"""Annotations as the edges of a graph, in which a sequence is a path."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.batch import Batch, Ink
from standoff.patterns.matches import Matches
from standoff.patterns.tree import Node


class Edges(NamedTuple):
    """The points at which each match of a leaf starts and ends, and its index among them."""

    sources: Ints
    targets: Ints
    indexes: Ints


class Lattice:
    """Points in text order. Offsets with only white space between them are one point.

    Where a document or an annotation of the scope starts or ends, the point is split in two:
    edges arrive at one and leave from the other, so that no path goes through.
    """

    def __init__(self, batch: Batch, leaves: Mapping[Node, Matches], scope: str | None) -> None:
        self.ink = ink = _ink(batch, leaves)
        walls = np.zeros(ink.before[-1] + 1, np.bool_)
        walls[ink.before[batch.offsets[:-1]]] = True
        if scope is not None:
            walls[ink.before[batch[scope].starts]] = walls[ink.before[batch[scope].ends]] = True
        keys, indexes = [], []
        for found in leaves.values():
            indexes.append(kept := np.flatnonzero(found.starts < found.ends))
            ranks = ink.before[found.starts[kept]]
            keys += [2 * ranks + walls[ranks], 2 * ink.before[found.ends[kept]]]
        used = np.zeros(2 * len(walls), np.bool_)
        for array in keys:
            used[array] = True
        distinct = np.flatnonzero(used)
        points = np.empty(len(used), np.int32)
        points[distinct] = np.arange(len(distinct))
        self._ranks: Ints = distinct >> 1
        self.edges = {
            leaf: Edges(points[sources].astype(np.int64), points[targets].astype(np.int64), kept)
            for leaf, sources, targets, kept in zip(
                leaves, keys[::2], keys[1::2], indexes, strict=True
            )
        }

    def __len__(self) -> int:
        return len(self._ranks)

    def starts(self, points: Ints) -> Ints:
        """Return the offsets of paths that start at these points."""
        return self.ink.offsets[self._ranks[points]]

    def ends(self, points: Ints) -> Ints:
        """Return the offsets of paths that end at these points."""
        lasts: Ints = self.ink.offsets[self._ranks[points] - 1]
        return lasts + 1

    def last_point(self, offset: int) -> int:
        """Return the last point at which a path may end if it must not pass an offset."""
        rank = self.ink.before.item(min(offset, len(self.ink.before) - 1))
        return int(self._ranks.searchsorted(rank, side="right")) - 1


def _ink(batch: Batch, leaves: Mapping[Node, Matches]) -> Ink:
    """Count as ink the white space that the pattern asks for, as with GATE's `SpaceToken`."""
    ink = batch.ink
    starts = np.concatenate([found.starts for found in leaves.values()])
    ends = np.concatenate([found.ends for found in leaves.values()])
    blank = (ink.before[starts] == ink.before[ends]) & (starts < ends)
    if not blank.any():
        return ink
    opened, closed = (np.bincount(at[blank], minlength=len(ink.flags)) for at in (starts, ends))
    return Ink(ink.flags | (np.cumsum(opened - closed) > 0))
