"""Cluster documents into stories by average linkage, discounted by the time between reports.

The thresholds are empirical. `benchmarks.accuracy_stories` measures the effect of changing one.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from standoff_summarize.stories.neighbours import Floats, Matrix, Rows, candidates, dots
from standoff_summarize.stories.timeline import Timeline

SAME_STORY = 0.14
"""Two groups are merged if the mean cosine between their documents is at least this."""

SAME_AS_CENTROID = 0.17
"""A document moves to a story if its cosine with that story's centroid is at least this."""

LARGE = 4
"""From this many documents on, a story's cohesion (the mean cosine within it) can be trusted."""

ABSORBED = 0.11
"""A small group joins a large story if its cosine with the cubed centroid is at least this."""

LEAST_LINK_SHARE = 0.5
"""Two large stories merge only if the cosine between them is this share of the lower cohesion."""

NEAR_BEST = 0.95
"""In one round, a story takes in only groups whose cosine with it is this share of its best."""

REASSIGNMENTS = 3
"""How many times the documents may move to a nearer story after the merging."""


def find_stories(vectors: Matrix, days: Floats) -> Rows:
    """Give each document the number of its story, from its unit vector and its day or NaN."""
    timeline, labels = Timeline(days), np.arange(len(days))
    while (joined := _merge_nearest(vectors, labels, timeline)).max() < labels.max():
        labels = joined
    for _ in range(REASSIGNMENTS):
        labels = _reassign(vectors, labels, timeline)
    return _absorb_small(vectors, labels)


def _merge_nearest(vectors: Matrix, labels: Rows, timeline: Timeline) -> Rows:
    """Join each story to its nearest, unless that one has a much nearer story of its own."""
    centroids, sizes, days = (
        _centroids(vectors, labels),
        np.bincount(labels),
        timeline.of_stories(labels),
    )
    i, j = candidates(centroids, centroids)
    link = dots(centroids, i, centroids, j)
    cohesion = (sizes * _squared_lengths(centroids) - 1) / np.maximum(sizes - 1, 1)
    cohesion[sizes < LARGE] = 0
    allowed = (i != j) & (link >= LEAST_LINK_SHARE * np.minimum(cohesion[i], cohesion[j]))
    link *= allowed * timeline.nearness(days[i] - days[j])
    nearest, best = _best(np.r_[i, j], np.r_[j, i], np.r_[link, link], len(sizes))
    (joining,) = np.nonzero((best >= SAME_STORY) & (best >= NEAR_BEST * best[nearest]))
    graph = coo_array((best[joining], (joining, nearest[joining])), shape=(len(sizes),) * 2)
    return connected_components(graph, directed=False)[1].astype(np.intp)[labels]


def _reassign(vectors: Matrix, labels: Rows, timeline: Timeline) -> Rows:
    """Move each document to the story, of two or more, whose other documents it is most like."""
    centroids, sizes = _centroids(vectors, labels), np.bincount(labels)
    i, j = candidates(vectors, centroids)
    i, j = np.r_[i, np.arange(len(labels))], np.r_[j, labels]
    own, total = labels[i] == j, sizes[j] * dots(vectors, i, centroids, j)
    others = sizes[j] ** 2 * _squared_lengths(centroids)[j] - own * (2 * total - 1)
    cosine = (sizes[j] > 1) * (total - own) / np.sqrt(np.maximum(others, 1))
    cosine *= timeline.nearness(timeline.days[i] - timeline.of_stories(labels)[j])
    nearest, best = _best(i, j, cosine, len(labels))
    return np.unique(np.where(best >= SAME_AS_CENTROID, nearest, labels), return_inverse=True)[1]


def _absorb_small(vectors: Matrix, labels: Rows) -> Rows:
    """Give a small group to a large story whose main terms it uses. Cubing brings those out."""
    centroids, sizes = _centroids(vectors, labels), np.bincount(labels)
    sharpened = centroids.power(3)
    i, j = candidates(centroids, sharpened)
    wanted = (sizes[i] < LARGE) & (sizes[j] >= LARGE)
    i, j = i[wanted], j[wanted]
    cosine = dots(centroids, i, sharpened, j) / np.sqrt(_squared_lengths(sharpened)[j])
    nearest, best = _best(i, j, cosine, len(sizes))
    return np.where(best >= ABSORBED, nearest, np.arange(len(sizes)))[labels]


def _centroids(vectors: Matrix, labels: Rows) -> Matrix:
    shares = 1 / np.bincount(labels)[labels]
    return csr_array((shares, (labels, np.arange(len(labels))))) @ vectors


def _squared_lengths(centroids: Matrix) -> Floats:
    return np.asarray(centroids.power(2).sum(axis=1))


def _best(i: Rows, j: Rows, scores: Floats, size: int) -> tuple[Rows, Floats]:
    """Give each `i` its `j` with the highest score, and that score."""
    order = np.argsort(-scores, kind="stable")
    rows, firsts = np.unique(i[order], return_index=True)
    nearest, best = np.arange(size), np.zeros(size)
    nearest[rows], best[rows] = j[order[firsts]], scores[order[firsts]]
    return nearest, best
