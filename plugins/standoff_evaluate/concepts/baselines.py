"""The random and spectral-clustering baselines of Thadani and McKeown (2008, section 6.3)."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from standoff_evaluate.concepts.pyramids import Nuggets, Pyramid
from standoff_evaluate.concepts.scores import (
    MAPPING_THRESHOLD,
    Prediction,
    Scores,
    link_scores,
    repeated,
    score,
)
from standoff_text import cosines, terms_in, tfidf_vectors

RUNS = 100
HOMOGENEITIES = tuple(step / 40 for step in range(1, 40))
"""The settings of the clustering: the least mean cosine between the members of a cluster."""

Matrix = NDArray[np.float64]


def random_baseline(pyramids: Sequence[Pyramid]) -> Scores:
    """Give the best of many runs of random graphs, shaped like the true ones."""
    chance = Random(0)
    units = [repeated(list(map(pyramid.nuggets, pyramid.units))) for pyramid in pyramids]
    sizes = [len(pyramid.snippets) for pyramid in pyramids]
    runs = []
    for _ in range(RUNS):
        links = [_random_links(true, size, chance) for true, size in zip(units, sizes, strict=True)]
        runs.append(Scores(*map(fmean, zip(*links, strict=True))))
    return max(runs, key=lambda scores: scores.link_f1)


def _random_links(units: Sequence[Nuggets], snippets: int, chance: Random) -> tuple[float, ...]:
    concepts: list[Nuggets] = [
        {snippet: set() for snippet in chance.sample(range(snippets), len(chance.choice(units)))}
        for _ in units
    ]
    mapping = [
        [chance.randrange(len(units))] if chance.random() > MAPPING_THRESHOLD else [] for _ in units
    ]
    return link_scores(concepts, units, mapping)


def clustering_baselines(pyramids: Sequence[Pyramid]) -> list[Scores]:
    """Score each setting. A cluster is a concept, and its longest sentence alone is kept."""
    hierarchies = []
    for pyramid in pyramids:
        alike = _cosines([pyramid.text[start:end] for start, end in pyramid.snippets])
        hierarchies.append(list(_partitions(alike, np.arange(len(alike)), 0.0)))
    sweep = []
    for least in HOMOGENEITIES:
        predictions = []
        for pyramid, hierarchy in zip(pyramids, hierarchies, strict=True):
            chosen = [members for above, own, members in hierarchy if above < least <= own]
            clusters = [[pyramid.snippets[member] for member in members] for members in chosen]
            removed = [s for c in clusters for s in sorted(c, key=lambda s: s[0] - s[1])[1:]]
            predictions.append(Prediction(clusters, removed))
        sweep.append(score(pyramids, predictions))
    return sweep


def _cosines(texts: Sequence[str]) -> Matrix:
    vectors = tfidf_vectors([terms_in(text, "en") for text in texts])
    return np.array([cosines(vectors, vector) for vector in vectors])


def _partitions(
    alike: Matrix, members: NDArray[np.int64], above: float
) -> Iterator[tuple[float, float, list[int]]]:
    """Yield every cluster of a recursive normalised cut (Shi and Malik 2000).

    A cluster's homogeneity is the mean cosine of its members. Each is yielded as the greatest
    homogeneity of the clusters that hold it, its own, and its members.
    """
    if len(members) < 2:
        return
    weights = alike[np.ix_(members, members)] + 1e-6  # so that the graph is connected
    np.fill_diagonal(weights, 0)
    own = float(weights.sum() / (len(members) * (len(members) - 1)))
    yield above, own, members.tolist()
    degrees = weights.sum(1)
    vectors = np.linalg.eigh(weights / np.sqrt(np.outer(degrees, degrees)))[1]
    order = np.argsort(vectors[:, -2] / np.sqrt(degrees))

    def normalised_cut(size: int) -> float:
        left, right = order[:size], order[size:]
        cut = weights[np.ix_(left, right)].sum()
        return float(cut / degrees[left].sum() + cut / degrees[right].sum())

    for side in np.split(order, [min(range(1, len(members)), key=normalised_cut)]):
        yield from _partitions(alike, members[side], max(above, own))
