"""The layout of a concept graph, after Figure 2 of Thadani and McKeown (2008).

Snippets are circles and concepts large squares. A nugget is a small square on the edge between.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

ROW = 24
NUGGET = 10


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


def laid_out(concepts_of: Mapping[int, Sequence[int]]) -> Graph:
    """Stack the snippets in order, and put each concept near the middle of those that have it."""
    snippets, nuggets, top = {}, dict[int, list[float]](), 0.0
    for snippet, concepts in concepts_of.items():
        room = max(ROW, NUGGET * len(concepts)) + NUGGET
        snippets[snippet], top = top + room / 2, top + room
        for concept in concepts:
            nuggets.setdefault(concept, []).append(snippets[snippet])
    height = max(top, ROW * len(nuggets))
    snippets = {snippet: y * height / top for snippet, y in snippets.items()}
    order = sorted(nuggets, key=lambda concept: fmean(nuggets[concept]))
    places = {concept: (row + 0.5) * height / len(order) for row, concept in enumerate(order)}
    edges = [
        Edge(snippet, concept, snippets[snippet] + NUGGET * (row - (len(concepts) - 1) / 2))
        for snippet, concepts in concepts_of.items()
        for row, concept in enumerate(sorted(concepts, key=places.__getitem__))
    ]
    return Graph(snippets, places, edges, height)
