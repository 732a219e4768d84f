"""Adjacency as in a JAPE phase, which sees only the layers in its `Input:`.

After an annotation, the next element is tried wherever the next visible annotation starts, however
much text lies between.
"""

from collections.abc import Collection, Mapping

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.batch import Batch
from standoff.patterns.engine.lattice import Edges, Lattice
from standoff.patterns.engine.matches import MatchSet
from standoff.patterns.stack import joined
from standoff.patterns.tree import Node

NOWHERE = -1


class VisiblePoints:
    """The points of the lattice, which all the patterns of a phase share.

    There is a point at the end of each visible annotation, and its edges are the annotations at the
    next visible start. A start that follows no end, such as the first in a document or in an
    annotation of the scope, has a point of its own.
    """

    def __init__(self, batch: Batch, layers: Collection[str], scope: str | None) -> None:
        size = batch.offsets[-1]
        is_start, is_end = np.zeros((2, size), np.bool_)
        for stack in (batch[layer] for layer in layers):
            filled = stack.starts < stack.ends
            is_start[stack.starts[filled]] = is_end[stack.ends[filled]] = True
        starts, ends = np.append(np.flatnonzero(is_start), size), np.flatnonzero(is_end)
        bounds = [] if scope is None else [batch[scope].starts, batch[scope].ends]
        walls = np.sort(joined([np.array(batch.offsets), *bounds]))
        following = starts[starts.searchsorted(ends)]
        leads_on = walls[walls.searchsorted(ends)] > following
        is_start[following[leads_on]] = False
        unreached = np.flatnonzero(is_start)
        order = np.argsort(np.concatenate([ends, unreached]), kind="stable")
        self.offsets: Ints = np.concatenate([ends, unreached])[order]
        """Where a path that has come to each point ends."""
        self.departures: Ints = np.append(np.where(leads_on, following, NOWHERE), unreached)[order]
        """Where the edges of each point start."""
        self.can_start = self.departures != np.append(self.departures[1:], NOWHERE)
        """Of the points that share their edges, matches start only at the last."""
        self._point_at_end, self._last_point, self._first_point = np.empty((3, size), np.int32)
        self._point_at_end[ends] = np.flatnonzero(order < len(ends))
        leaving = np.flatnonzero(self.departures != NOWHERE)
        runs = np.flatnonzero(np.diff(self.departures[leaving], prepend=NOWHERE, append=size))
        self._first_point[starts[:-1]] = leaving[runs[:-1]]
        self._last_point[starts[:-1]] = leaving[runs[1:] - 1]
        self._edges: dict[Node, Edges] = {}

    def edges(self, leaf: Node, found: MatchSet) -> Edges:
        """Make an edge for each match of a leaf, from each point that leads to its start."""
        if (edges := self._edges.get(leaf)) is None:
            indexes = np.flatnonzero(found.starts < found.ends)
            sources = self._first_point[found.starts[indexes]].astype(np.int64)
            counts = self._last_point[found.starts[indexes]] - sources + 1
            if counts.max(initial=1) > 1:
                sources = np.repeat(sources - (counts.cumsum() - counts), counts)
                sources += np.arange(len(sources))
                order = np.argsort(sources, kind="stable")
                sources, indexes = sources[order], np.repeat(indexes, counts)[order]
            targets = self._point_at_end[found.ends[indexes]].astype(np.int64)
            edges = self._edges[leaf] = Edges(sources, targets, indexes)
        return edges


class VisibleLattice(Lattice):
    """The lattice of one pattern: those of the phase's points that its edges touch."""

    def __init__(self, points: VisiblePoints, leaves: Mapping[Node, MatchSet]) -> None:
        shared = {leaf: points.edges(leaf, found) for leaf, found in leaves.items()}
        is_used = np.zeros(len(points.offsets), np.bool_)
        for edges in shared.values():
            is_used[edges.sources] = is_used[edges.targets] = True
        self._points, self._used = points, np.flatnonzero(is_used)
        ranks = np.empty(len(is_used), np.int64)
        ranks[self._used] = np.arange(len(self._used))
        self.can_start = points.can_start[self._used]
        self.edges = {
            leaf: Edges(ranks[edges.sources], ranks[edges.targets], edges.indexes)
            for leaf, edges in shared.items()
        }

    def __len__(self) -> int:
        return len(self._used)

    def starts(self, points: Ints) -> Ints:
        """Return the offset of the next visible annotation at each point."""
        return self._points.departures[self._used[points]]

    def ends(self, points: Ints) -> Ints:
        """Return the end of the annotation that leads to each point."""
        return self._points.offsets[self._used[points]]
