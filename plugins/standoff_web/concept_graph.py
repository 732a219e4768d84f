"""The layout of a concept graph, after Figure 2 of Thadani and McKeown (2008).

Snippets are circles and concepts large squares. A nugget is a small square on the edge between.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

ROW = 24
NUGGET = 10
SWEEPS = 20


class Edge(NamedTuple):
    """A nugget: a snippet's words for a concept."""

    snippet: int
    concept: int
    y: float
    """The height of its small square."""


@dataclass(frozen=True)
class Graph:
    """The height of each snippet in the left column, and of each concept in the right."""

    snippets: dict[int, float]
    concepts: dict[int, float]
    edges: list[Edge]
    height: float


def untangled(concepts_of: Mapping[int, Sequence[int]]) -> dict[int, Sequence[int]]:
    """Order snippets so that those with common concepts stand close (the barycentre method)."""
    order = list(concepts_of)
    for _ in range(SWEEPS):
        middles = _middles(concepts_of, {snippet: row for row, snippet in enumerate(order)})
        places = {n: fmean(middles[concept] for concept in concepts_of[n]) for n in order}
        order.sort(key=places.__getitem__)
    return {snippet: concepts_of[snippet] for snippet in order}


def laid_out(concepts_of: Mapping[int, Sequence[int]]) -> Graph:
    """Stack the snippets in order, and put each concept near the middle of those that have it."""
    snippets, top = {}, 0.0
    for snippet, concepts in concepts_of.items():
        room = max(ROW, NUGGET * len(concepts)) + NUGGET
        snippets[snippet], top = top + room / 2, top + room
    middles = _middles(concepts_of, snippets)
    height = max(top, ROW * len(middles))
    snippets = {snippet: y * height / top for snippet, y in snippets.items()}
    order = sorted(middles, key=middles.__getitem__)
    places = {concept: (row + 0.5) * height / len(order) for row, concept in enumerate(order)}
    edges = [
        Edge(snippet, concept, snippets[snippet] + NUGGET * (row - (len(concepts) - 1) / 2))
        for snippet, concepts in concepts_of.items()
        for row, concept in enumerate(sorted(concepts, key=places.__getitem__))
    ]
    return Graph(snippets, places, edges, height)


def _middles(
    concepts_of: Mapping[int, Sequence[int]], places: Mapping[int, float]
) -> dict[int, float]:
    """Give each concept the mean place of its snippets."""
    around = defaultdict(list)
    for snippet, concepts in concepts_of.items():
        for concept in concepts:
            around[concept].append(places[snippet])
    return {concept: fmean(near) for concept, near in around.items()}
