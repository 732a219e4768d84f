"""Which words of two snippets correspond, from their vectors, neighbours and trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from standoff_concepts.alignment.embeddings import MINILM, Floats, unit
from standoff_concepts.alignment.network import classify, named
from standoff_concepts.alignment.tree_alignment import align_trees
from standoff_concepts.snippets import Snippet
from standoff_text import Features

SIMILAR = 0.45
"""The cosine from which two words enter the alignment of the trees."""

LINKED = 0.65
"""The chance from which two words count as linked."""

SHARPNESS = 12
"""The inverse temperature of the softmax that turns cosines into soft links."""

PREFIX = 4
"""How many first letters two words must share to count as nearly the same."""

OFFSETS = (
    *((-1, -1), (1, 1), (-2, -2), (2, 2), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, 1), (1, -1)),
    *((-1, -2), (-2, -1), (1, 2), (2, 1)),
)
"""The neighbouring pairs whose soft links are features, as steps in each of the two snippets."""

ENCODED_AT_ONCE = 500
"""How many snippets have their vectors in full precision at a time, which bounds the memory."""

FORMS = ("word", "lemma", "prefix", "part of speech", "dependency")
WORD_CLASSES = {
    "verb": ("VERB", "AUX"),
    "noun": ("NOUN", "PROPN"),
    "particle": ("ADP", "PART", "SCONJ"),
    "determiner": ("DET",),
    "punctuation": ("PUNCT",),
}
CLASS_NAMES = ("content word", *WORD_CLASSES)


@dataclass(frozen=True, slots=True)
class EncodedSnippet:
    """A snippet as arrays, with a row for each word."""

    snippet: Snippet
    vectors: NDArray[np.float16]
    embedding: Floats
    """The vector of the whole snippet."""
    forms: NDArray[np.int64]
    """A row of hashes for each of `FORMS`."""
    classes: Floats
    """Whether each word is in each of `CLASS_NAMES`."""
    heads: NDArray[np.int64]
    hosts: NDArray[np.int64]

    @classmethod
    def of(cls, snippet: Snippet, vectors: Floats) -> "EncodedSnippet":
        """Join a parsed snippet with its words' vectors."""
        assert snippet.parse is not None
        parse, hosts = snippet.parse, snippet.tree.hosts
        prefixes = [word[:PREFIX] for word in parse.words]
        columns = (parse.words, parse.lemmas, prefixes, parse.pos, parse.deps)
        classes = [
            [hosts[word] == word, *(pos in members for members in WORD_CLASSES.values())]
            for word, pos in enumerate(parse.pos)
        ]
        return cls(
            snippet,
            unit(vectors).astype(np.float16),
            unit(vectors.mean(0)),
            np.array([list(map(hash, column)) for column in columns]),
            np.array(classes, np.float32),
            np.array(parse.heads),
            np.array([word if host < 0 else host for word, host in enumerate(hosts)]),
        )


def encode(snippets: Sequence[Snippet]) -> Iterator[EncodedSnippet]:
    """Give each parsed snippet its words' vectors."""
    for first in range(0, len(snippets), ENCODED_AT_ONCE):
        batch = snippets[first : first + ENCODED_AT_ONCE]
        yield from map(EncodedSnippet.of, batch, MINILM.word_vectors([s.words for s in batch]))


def cosines(a: EncodedSnippet, b: EncodedSnippet) -> Floats:
    """Return the similarity of each word of `a` to each word of `b`."""
    return a.vectors.astype(np.float32) @ b.vectors.astype(np.float32).T


def link_chances(a: EncodedSnippet, b: EncodedSnippet, cosine: Floats) -> Floats:
    """Return the chance that each word of `a` is linked to each word of `b`."""
    return classify("links", link_features(a, b, cosine))


def link_features(a: EncodedSnippet, b: EncodedSnippet, cosine: Floats) -> Features:
    """Describe every pair of words. Each feature has a row for each word of `a`."""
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
    around = [padded[2 + i : 2 + i + n, 2 + j : 2 + j + m] for i, j in OFFSETS]
    under_a, under_b = (np.eye(len(x.heads), dtype=np.float32)[x.heads] for x in (a, b))
    run = similar + 0.3 * (around[0] + around[1]) + 0.15 * (around[2] + around[3])
    places_a, places_b = np.arange(n)[:, None], np.arange(m)
    near_a, near_b = (np.exp(-abs(p - p.T) / 3) for p in (places_a, places_b[:, None]))
    return {
        "cosine": cosine,
        "margin to a's best": similar - best_a,
        "margin to b's best": similar - best_b,
        "softmax over b": to_b,
        "softmax over a": to_a,
        "soft link": soft,
        **named("same {}", FORMS, same),
        **named("soft link at {}", OFFSETS, around),
        "run's margin to a's best": run - run.max(1, keepdims=True),
        "run's margin to b's best": run - run.max(0, keepdims=True),
        "soft link of the heads": soft[a.heads][:, b.heads],
        "soft link of a's head": soft[a.heads],
        "soft link of b's head": soft[:, b.heads],
        "soft links of the children": under_a.T @ soft @ under_b,
        "soft link of the hosts": soft[a.hosts][:, b.hosts],
        "soft links nearby": near_a @ soft @ near_b,
        "difference in place": abs(places_a / n - places_b / m),
        "a's best soft link": soft.max(1, keepdims=True),
        "b's best soft link": soft.max(0, keepdims=True),
        "mean best cosine": best_a.mean() + best_b.mean(),
        **named("{}", ("trees align them", "size of their subtree"), _subtrees(a, b, similar)),
        **named("a is {}", CLASS_NAMES, a.classes.T[:, :, None]),
        **named("b is {}", CLASS_NAMES, b.classes.T[:, None, :]),
    }


def _subtrees(a: EncodedSnippet, b: EncodedSnippet, similar: Floats) -> Floats:
    """Mark the pairs that the tree alignment links, and those in a subtree of several words."""
    nodes = similar * a.classes[:, :1] * b.classes[:, 0]
    rows, columns = np.nonzero(nodes > SIMILAR)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    similarity = dict(zip(pairs, nodes[rows, columns].tolist(), strict=True))
    marks = np.zeros((2, *similar.shape), np.float32)
    for subtree in align_trees(a.snippet.tree, b.snippet.tree, similarity):
        for i, j in subtree:
            marks[0, i, j], marks[1, i, j] = 1, 1 - 1 / len(subtree)
    return marks
