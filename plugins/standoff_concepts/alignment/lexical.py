"""The paper's aligner: dependency trees, matched on the forms of their words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from standoff_concepts.alignment.candidates import PARTNERS, neighbours, pairs_of
from standoff_concepts.alignment.records import CERTAIN, Alignment
from standoff_concepts.alignment.tree_alignment import Pair, align_trees
from standoff_concepts.snippets import Snippet
from standoff_concepts.wording import spelling
from standoff_text import stem

SAME_STEM = 0.7
"""The similarity of two words with one stem but different lemmas: "hunt" and "hunting"."""


def align_lexically(snippets: Sequence[Snippet], numbers: Sequence[int]) -> Iterator[Alignment]:
    """Align each of the numbered snippets with those that share most of its terms."""
    found = neighbours([snippets[number].terms for number in numbers], PARTNERS)
    for i, j in pairs_of(found):
        a, b = numbers[i], numbers[j]
        yield from align_literally(snippets, a, b, by_form(snippets[a], snippets[b]))


def align_literally(
    snippets: Sequence[Snippet], first: int, second: int, similarity: Mapping[Pair, float]
) -> Iterator[Alignment]:
    """Yield the alignment, if there is one, in which just the aligned subtrees are shared."""
    a, b = snippets[first], snippets[second]
    subtrees = align_trees(a.tree, b.tree, similarity)
    if shared := [pair for tree in subtrees if _is_informative(a, b, tree) for pair in tree]:
        links = [(*p, round(CERTAIN * similarity[p])) for tree in subtrees for p in tree]
        sides = _marked(a, {i for i, _ in shared}), _marked(b, {j for _, j in shared})
        yield Alignment(first, second, sorted(links), *sides)


def by_form(a: Snippet, b: Snippet) -> dict[Pair, float]:
    """Measure the pairs of content words that have one lemma, or one stem."""
    by_stem = defaultdict(list)
    for j in b.tree.nodes:
        by_stem[stem(spelling(b.tree.lemmas[j]))].append(j)
    return {
        (i, j): 1.0 if a.tree.lemmas[i] == b.tree.lemmas[j] else SAME_STEM
        for i in a.tree.nodes
        for j in by_stem.get(stem(spelling(a.tree.lemmas[i])), ())
    }


def _is_informative(a: Snippet, b: Snippet, subtree: Sequence[Pair]) -> bool:
    """Tell whether a subtree relates two words, or is one under a preposition that both have."""
    i, j = subtree[0]
    whole = len(a.tree.nodes) == 1 or len(b.tree.nodes) == 1
    return whole or len(subtree) > 1 or a.tree.preposition(i) == b.tree.preposition(j) is not None


def _marked(snippet: Snippet, nodes: set[int]) -> list[int]:
    return [CERTAIN * (host in nodes) for host in snippet.tree.hosts]
