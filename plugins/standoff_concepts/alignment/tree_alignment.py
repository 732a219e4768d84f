"""Bottom-up alignment of two dependency trees (section 4.1; Barzilay and McKeown 2005)."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

from standoff_concepts.trees import Tree

Pair: TypeAlias = tuple[int, int]

OTHER_ROLE = 0.7
"""The factor on a pair of subtrees' score when the two have different roles under their parents."""

SKIPPED = 0.5
"""The factor when one tree has an extra word between the subtree and the aligned parent."""


def align_trees(a: Tree, b: Tree, similarity: Mapping[Pair, float]) -> list[list[Pair]]:
    """Return the aligned subtrees, best first, each as pairs of words. No word is used twice.

    Two subtrees score their roots' similarity plus the best matching of their children. Only the
    pairs of words in `similarity` are visited, so the work follows what the trees share.
    """
    rank = {word: place for place, word in enumerate(a.nodes)}
    offers: dict[Pair, list[tuple[float, Pair]]] = defaultdict(list)
    scores: dict[Pair, float] = {}
    below: dict[Pair, list[Pair]] = {}
    for pair in sorted(similarity, key=lambda pair: rank[pair[0]]):
        scores[pair], below[pair] = similarity[pair], []
        for worth, child in sorted(offers.get(pair, ()), reverse=True):
            if all(child[0] != i and child[1] != j for i, j in below[pair]):
                scores[pair] += worth
                below[pair].append(child)
        for parents, share in _above(a, b, pair):
            if parents in similarity:
                offers[parents].append((share * scores[pair], pair))
    return _read_out(scores, below)


def _above(a: Tree, b: Tree, pair: Pair) -> list[tuple[Pair, float]]:
    """Return the pairs of ancestors that a pair may stand under, and its worth to each."""
    first, second = a.parents.get(pair[0]), b.parents.get(pair[1])
    if first is None or second is None:
        return []
    above = [((first.head, second.head), 1.0 if first.role == second.role else OTHER_ROLE)]
    if higher := a.parents.get(first.head):
        above.append(((higher.head, second.head), SKIPPED))
    if higher := b.parents.get(second.head):
        above.append(((first.head, higher.head), SKIPPED))
    return above


def _read_out(scores: Mapping[Pair, float], below: Mapping[Pair, list[Pair]]) -> list[list[Pair]]:
    used_a: set[int] = set()
    used_b: set[int] = set()
    subtrees = []
    for root in sorted(scores, key=lambda pair: (-scores[pair], abs(pair[0] - pair[1]))):
        subtree, waiting = [], [root]
        for i, j in waiting:
            if i not in used_a and j not in used_b:
                used_a.add(i)
                used_b.add(j)
                subtree.append((i, j))
                waiting += below[i, j]
        if subtree:
            subtrees.append(subtree)
    return subtrees
