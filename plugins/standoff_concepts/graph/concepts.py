"""From pairwise alignments to the concepts of a whole cluster.

The constants are factors of the `threshold`. `benchmarks.accuracy_dedupe` measures their effect.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from standoff_concepts.alignment.records import CERTAIN, Alignment
from standoff_concepts.alignment.tree_alignment import Pair
from standoff_concepts.graph.concept_graph import ConceptGraph, Nuggets, nearest
from standoff_concepts.snippets import Snippet, originals
from standoff_concepts.trees import CORE, IS, Tree

WordsBySnippet: TypeAlias = dict[int, frozenset[int]]
"""A finished concept: the words of its nugget in each snippet."""

DOUBTFUL = 0.5
"""A word outside an intersection, but at least this likely to be shared, splits no concept."""

AGREEMENT = 0.85
"""Two groups of nuggets become one concept if their words are this likely shared, on average."""

MEMBERSHIP = 0.62
"""A word stays in a concept if the other snippets there are this likely to share it, on average."""


def build_concepts(
    snippets: Sequence[Snippet], alignments: Sequence[Alignment], threshold: float
) -> list[WordsBySnippet]:
    """Return the irreducible concepts. A word enters an intersection at the chance `threshold`."""
    firsts, least = originals(snippets), CERTAIN * threshold
    alignments = [found for found in alignments if firsts[found.a] != firsts[found.b]]
    shared: dict[int, dict[int, Sequence[int]]] = defaultdict(dict)
    for a, b, _, a_shared, b_shared in alignments:
        shared[a][b], shared[b][a] = a_shared, b_shared
    graph = ConceptGraph(snippets, lambda x, y: _agreement(x, y, shared) >= AGREEMENT * least)
    for found in sorted(alignments, key=lambda found: -max(found.a_shared) - max(found.b_shared)):
        sides = (found.a_shared, found.b_shared)
        doubtful = [{w for w, chance in enumerate(s) if chance >= DOUBTFUL * least} for s in sides]
        graph.add(found.a, found.b, _intersection(snippets, found, least), doubtful)
    cores = _reassign_words(
        snippets, [c.nuggets for c in graph.concepts], shared, MEMBERSHIP * least
    )
    return _with_function_words(snippets, _with_copies(snippets, firsts, cores))


def _intersection(snippets: Sequence[Snippet], found: Alignment, least: float) -> list[Pair]:
    """Pair up the shared content words. One with no link goes with its nearest linked neighbour."""
    left = [i for i in snippets[found.a].tree.nodes if found.a_shared[i] >= least]
    right = [j for j in snippets[found.b].tree.nodes if found.b_shared[j] >= least]
    if not left or not right:
        return []
    links = [(i, j) for i, j, _ in found.links if i in left and j in right]
    links = links or [(left[-1], right[-1])]
    to_b, to_a = dict(links), {j: i for i, j in links}
    links += [(i, to_b[nearest(i, to_b)]) for i in left if i not in to_b]
    return links + [(to_a[nearest(j, to_a)], j) for j in right if j not in to_a]


def _agreement(x: Nuggets, y: Nuggets, shared: Mapping[int, Mapping[int, Sequence[int]]]) -> float:
    """Average, over every two snippets of two groups, how surely they share their nuggets."""
    x, y = sorted((x, y), key=len)
    total = sum(
        sum(shared[a][b][i] for i in x[a]) / len(x[a])
        + sum(shared[b][a][j] for j in y[b]) / len(y[b])
        for a in x
        for b in shared[a]
        if b in y
    )
    return total / (2 * len(x) * len(y))


def _reassign_words(
    snippets: Sequence[Snippet],
    concepts: Sequence[Nuggets],
    shared: Mapping[int, Mapping[int, Sequence[int]]],
    least: float,
) -> list[WordsBySnippet]:
    """Move each word to the concept of its snippet whose other snippets most surely share it.

    While the graph grows, a nugget's bounds come from whichever pair was taken first.
    """
    held = defaultdict(list)
    for index, nuggets in enumerate(concepts):
        for number in nuggets:
            held[number].append(index)
    settled: list[WordsBySnippet] = [{} for _ in concepts]
    for number, own in held.items():
        votes = {k: [shared[number][b] for b in shared[number] if b in concepts[k]] for k in own}
        for word in snippets[number].tree.nodes:
            gain, _, best = max(
                (
                    sum(vote[word] for vote in votes[k]) - least * (len(concepts[k]) - 1),
                    word in concepts[k][number],
                    k,
                )
                for k in own
            )
            if gain > 0:
                settled[best][number] = settled[best].get(number, frozenset()) | {word}
    return [concept for concept in settled if len(concept) > 1]


def _with_copies(
    snippets: Sequence[Snippet], firsts: Sequence[int], concepts: list[WordsBySnippet]
) -> list[WordsBySnippet]:
    """Give exact copies the nuggets of their original, and one more concept for its other words."""
    copies = defaultdict(list)
    for number, first in enumerate(firsts):
        copies[first].append(number)
    rest = {n: frozenset(snippets[n].tree.nodes) for n, same in copies.items() if len(same) > 1}
    concepts = [{n: words for n, words in c.items() if n in copies} for c in concepts]
    for concept in concepts:
        for number in concept.keys() & rest.keys():
            rest[number] -= concept[number]
    concepts += [{number: words} for number, words in rest.items() if words]
    spread = [{copy: words for n, words in c.items() for copy in copies[n]} for c in concepts]
    return sorted((c for c in spread if len(c) > 1), key=lambda c: (min(c), min(c[min(c)])))


def _with_function_words(
    snippets: Sequence[Snippet], cores: list[WordsBySnippet]
) -> list[WordsBySnippet]:
    """Give each nugget its function words, and its predicates the arguments that all share."""
    held = defaultdict(list)
    for core in cores:
        for number, words in core.items():
            held[number].append(words)
    concepts = []
    for core in cores:
        wanted = {n: set(_arguments(snippets[n].tree, words)) for n, words in core.items()}
        terms = [{snippets[n].tree.lemmas[i] for i in core[n] | wanted[n]} for n in core]
        common = set.intersection(*terms)
        concept = {}
        for number, words in core.items():
            tree = snippets[number].tree
            borrowed = {word for word in wanted[number] if tree.lemmas[word] in common}
            borrowed -= {word for other in held[number] if other <= borrowed for word in other}
            served = (word for word, host in enumerate(tree.hosts) if host in words)
            concept[number] = _trimmed(snippets[number], borrowed.union(served))
        concepts.append(concept)
    return concepts


def _arguments(tree: Tree, words: Collection[int]) -> Iterator[int]:
    """Yield the arguments of the predicates among some words, names in full."""
    for head, role, word in tree.edges:
        predicate, argument = (word, head) if role == IS else (head, word)
        if role in CORE and predicate in words and argument not in words:
            parts = (edge.word for edge in tree.edges if edge.head == argument)
            yield from (argument, *(tree.names & tree.arguments).intersection(parts))


def _trimmed(snippet: Snippet, words: set[int]) -> frozenset[int]:
    """Drop the punctuation that does not stand between two words of a nugget."""
    plain = {w for w in words if snippet.tree.hosts[w] == w or snippet.words[w][-1].isalnum()}
    return frozenset(w for w in words if w in plain or (w - 1 in plain and w + 1 in plain))
