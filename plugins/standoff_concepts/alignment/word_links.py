"""Which words of two snippets correspond, from their vectors, neighbours and trees."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from standoff_concepts.alignment.embeddings import Floats, unit
from standoff_concepts.alignment.network import network
from standoff_concepts.alignment.tree_alignment import align_trees
from standoff_concepts.snippets import Snippet

SIMILAR = 0.45
"""The cosine from which two words enter the alignment of the trees."""

LINKED = 0.65
"""The chance from which two words count as linked."""

SHARPNESS = 12
STEM = 4
NEIGHBOURS = (
    (-1, -1),
    (1, 1),
    (-2, -2),
    (2, 2),
    (-1, 0),
    (1, 0),
    (0, -1),
    (0, 1),
    (-1, 1),
    (1, -1),
)
FURTHER = ((-1, -2), (-2, -1), (1, 2), (2, 1))
KINDS = (("VERB", "AUX"), ("NOUN", "PROPN"), ("ADP", "PART", "SCONJ"), ("DET",), ("PUNCT",))


@dataclass(frozen=True, slots=True)
class Encoded:
    """A snippet as arrays, with a row for each word."""

    snippet: Snippet
    vectors: NDArray[np.float16]
    gist: Floats
    """The vector of the whole snippet."""
    forms: NDArray[np.int64]
    """Hashes of the word, its lemma, its first letters, its part of speech and its dependency."""
    traits: Floats
    """Whether it is a content word, and of each of `KINDS`."""
    heads: NDArray[np.int64]
    hosts: NDArray[np.int64]

    @classmethod
    def of(cls, snippet: Snippet, vectors: Floats) -> "Encoded":
        """Join a parsed snippet with its words' vectors."""
        assert snippet.parse is not None
        lemmas, pos, _, deps, heads = snippet.parse
        words, hosts = [word.lower() for word in snippet.words], snippet.tree.hosts
        columns = (words, lemmas, [word[:STEM] for word in words], pos, deps)
        traits = [[hosts[i] == i, *(tag in kind for kind in KINDS)] for i, tag in enumerate(pos)]
        return cls(
            snippet,
            unit(vectors).astype(np.float16),
            unit(vectors.mean(0)),
            np.array([list(map(hash, column)) for column in columns]),
            np.array(traits, np.float32),
            np.array([word if head < 0 else head for word, head in enumerate(heads)]),
            np.array([word if host < 0 else host for word, host in enumerate(hosts)]),
        )


def cosines(a: Encoded, b: Encoded) -> Floats:
    """Return the similarity of each word of `a` to each word of `b`."""
    return a.vectors.astype(np.float32) @ b.vectors.astype(np.float32).T


def link_chances(a: Encoded, b: Encoded, cosine: Floats) -> Floats:
    """Return the chance that each word of `a` is linked to each word of `b`."""
    return network("links")(link_features(a, b, cosine))


def link_features(a: Encoded, b: Encoded, cosine: Floats) -> Floats:
    """Describe every pair of words, in an array of shape (words of a, words of b, features)."""
    n, m = cosine.shape
    same = a.forms[:, :, None] == b.forms[:, None, :]
    similar = np.maximum(cosine, same[1] * np.float32(0.6))
    best_a, best_b = similar.max(1, keepdims=True), similar.max(0, keepdims=True)
    sharp = np.exp(SHARPNESS * similar)
    to_b, to_a = sharp / sharp.sum(1, keepdims=True), sharp / sharp.sum(0, keepdims=True)
    soft = np.sqrt(to_b * to_a)
    padded = np.zeros((n + 4, m + 4), np.float32)
    padded[2:-2, 2:-2] = soft
    padded[1, 1] = padded[-2, -2] = 1  # the two starts correspond, and so do the two ends
    around = [padded[2 + i : 2 + i + n, 2 + j : 2 + j + m] for i, j in NEIGHBOURS + FURTHER]
    under_a, under_b = (np.eye(len(x.heads), dtype=np.float32)[x.heads] for x in (a, b))
    run = similar + 0.3 * (around[0] + around[1]) + 0.15 * (around[2] + around[3])
    places_a, places_b = np.arange(n)[:, None], np.arange(m)
    near_a, near_b = (np.exp(-abs(p - p.T) / 3) for p in (places_a, places_b[:, None]))
    planes = [
        *(cosine, similar - best_a, similar - best_b, to_b, to_a, soft, *same, *around),
        *(run - run.max(1, keepdims=True), run - run.max(0, keepdims=True)),
        *(soft[a.heads][:, b.heads], soft[a.heads], soft[:, b.heads], under_a.T @ soft @ under_b),
        *(soft[a.hosts][:, b.hosts], near_a @ soft @ near_b, abs(places_a / n - places_b / m)),
        *(soft.max(1, keepdims=True), soft.max(0, keepdims=True), best_a.mean() + best_b.mean()),
        *_subtrees(a, b, similar),
        *a.traits.T[:, :, None],
        *b.traits.T[:, None, :],
    ]
    features = np.empty((len(planes), n, m), np.float32)
    for row, plane in zip(features, planes, strict=True):
        row[...] = plane
    return features.transpose(1, 2, 0)


def _subtrees(a: Encoded, b: Encoded, similar: Floats) -> Floats:
    """Mark the pairs that the tree alignment links, and those in a subtree of several words."""
    nodes = similar * a.traits[:, :1] * b.traits[:, 0]
    rows, columns = np.nonzero(nodes > SIMILAR)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    similarity = dict(zip(pairs, nodes[rows, columns].tolist(), strict=True))
    marks = np.zeros((2, *similar.shape), np.float32)
    for subtree in align_trees(a.snippet.tree, b.snippet.tree, similarity):
        for i, j in subtree:
            marks[0, i, j], marks[1, i, j] = 1, 1 - 1 / len(subtree)
    return marks
