"""Stories by average linkage of content, discounted by the time between reports."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from standoff_summarize.stories.neighbours import Floats, Matrix, Rows, candidates, dots
from standoff_summarize.stories.timeline import Timeline

SAME_STORY = 0.14
"""The mean cosine from which two groups are one story."""

BELONGS = 0.17
"""The cosine with a story's centroid from which a document belongs to it."""

ADOPTED = 0.11
"""The cosine with an established story's signature from which a small group joins it."""

TIGHT = 0.5
"""Established stories join only if their link is this share of the looser one's own cohesion."""

ESTABLISHED = 4
"""The documents from which a story's cohesion can be trusted."""

NEAR_BEST = 0.95
"""In one round, a story takes in those whose link is this share of its best."""

REASSIGNMENTS = 3


def find_stories(vectors: Matrix, days: Floats) -> Rows:
    """Give each document the number of its story."""
    timeline, labels = Timeline(days), np.arange(len(days))
    while (joined := _joined(vectors, labels, timeline)).max() < labels.max():
        labels = joined
    for _ in range(REASSIGNMENTS):
        labels = _reassigned(vectors, labels, timeline)
    return _adopted(vectors, labels)


def _joined(vectors: Matrix, labels: Rows, timeline: Timeline) -> Rows:
    """Join each story to its nearest, unless that one has a much nearer story of its own."""
    means, sizes, days = _means(vectors, labels), np.bincount(labels), timeline.of_stories(labels)
    i, j = candidates(means, means)
    link = dots(means, i, means, j)
    cohesion = (sizes * _squares(means) - 1) / np.maximum(sizes - 1, 1)
    cohesion[sizes < ESTABLISHED] = 0
    allowed = (i != j) & (link >= TIGHT * np.minimum(cohesion[i], cohesion[j]))
    link *= allowed * timeline.nearness(days[i] - days[j])
    nearest, best = _best(np.r_[i, j], np.r_[j, i], np.r_[link, link], len(sizes))
    (joining,) = np.nonzero((best >= SAME_STORY) & (best >= NEAR_BEST * best[nearest]))
    graph = coo_array((best[joining], (joining, nearest[joining])), shape=(len(sizes),) * 2)
    return connected_components(graph, directed=False)[1].astype(np.intp)[labels]


def _reassigned(vectors: Matrix, labels: Rows, timeline: Timeline) -> Rows:
    """Move each document to the story, of two or more, whose other documents it is most like."""
    means, sizes = _means(vectors, labels), np.bincount(labels)
    i, j = candidates(vectors, means)
    i, j = np.r_[i, np.arange(len(labels))], np.r_[j, labels]
    own, total = labels[i] == j, sizes[j] * dots(vectors, i, means, j)
    others = sizes[j] ** 2 * _squares(means)[j] - own * (2 * total - 1)
    cosine = (sizes[j] > 1) * (total - own) / np.sqrt(np.maximum(others, 1))
    cosine *= timeline.nearness(timeline.days[i] - timeline.of_stories(labels)[j])
    nearest, best = _best(i, j, cosine, len(labels))
    return np.unique(np.where(best >= BELONGS, nearest, labels), return_inverse=True)[1]


def _adopted(vectors: Matrix, labels: Rows) -> Rows:
    """Give a small group to an established story if it uses the few terms that define that one."""
    means, sizes = _means(vectors, labels), np.bincount(labels)
    signatures = means.power(3)
    i, j = candidates(means, signatures)
    wanted = (sizes[i] < ESTABLISHED) & (sizes[j] >= ESTABLISHED)
    i, j = i[wanted], j[wanted]
    cosine = dots(means, i, signatures, j) / np.sqrt(_squares(signatures)[j])
    nearest, best = _best(i, j, cosine, len(sizes))
    return np.where(best >= ADOPTED, nearest, np.arange(len(sizes)))[labels]


def _means(vectors: Matrix, labels: Rows) -> Matrix:
    shares = 1 / np.bincount(labels)[labels]
    return csr_array((shares, (labels, np.arange(len(labels))))) @ vectors


def _squares(means: Matrix) -> Floats:
    return np.asarray(means.power(2).sum(axis=1))


def _best(i: Rows, j: Rows, scores: Floats, size: int) -> tuple[Rows, Floats]:
    """Give each `i` its `j` with the highest score, and that score."""
    order = np.argsort(-scores, kind="stable")
    rows, firsts = np.unique(i[order], return_index=True)
    nearest, best = np.arange(size), np.zeros(size)
    nearest[rows], best[rows] = j[order[firsts]], scores[order[firsts]]
    return nearest, best
