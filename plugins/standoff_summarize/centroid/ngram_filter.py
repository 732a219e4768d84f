"""Redundancy detection by n-gram overlap (Saggion and Gaizauskas 2004, section 3.1)."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Annotated, TypeAlias

from pydantic import Field, NonNegativeFloat

from standoff import Cluster, ClusterProcessor
from standoff_summarize.centroid import ranking
from standoff_summarize.centroid.selection import budget_of, select
from standoff_summarize.novelty import require_novelty
from standoff_text import is_word

NgramSets: TypeAlias = Sequence[frozenset[tuple[str, ...]]]

WEIGHTS = (0.1, 0.2, 0.3, 0.4)
"""The default weights of the overlap in 1-grams to 4-grams."""
POSTINGS = 50
"""The most sentences that the inverted index keeps for a word or bigram, to keep time linear."""


class NgramFilter(ClusterProcessor):
    """Mark the sentences that are too like a better one in the summary."""

    reads = ("Token", *ranking.RANKING_READS)
    writes = ("Sentence.covered_by",)

    weights: Annotated[tuple[NonNegativeFloat, ...], Field(min_length=1)] = WEIGHTS
    """The weight of the overlap in single words, in pairs of words, and so on."""
    threshold: Annotated[float, Field(gt=0)] = 0.1
    """The similarity, the paper's alpha, from which a sentence is a repeat."""

    def process(self, cluster: Cluster) -> None:
        """Walk the ranking as `sentence-selector` will, and note what each repeat repeats."""
        sentences, kept = ranking.sentences(cluster), CandidateSet(self.weights, self.threshold)
        words = _sentence_words(cluster)
        covered_by: dict[int, list[object]] = {}

        def is_repeat(n: int) -> bool:
            if (similar := kept.most_similar(words[n])) is not None:
                covered_by[n] = [sentences[similar]]
            return similar is not None

        require_novelty(cluster, "Sentence")
        texts = ranking.texts(cluster)
        for n in select(ranking.ranked(cluster), texts, budget_of(cluster), is_repeat):
            kept.add(n, words[n])
        ranking.set_column(cluster, "covered_by", map(covered_by.get, range(len(sentences))))


class CandidateSet:
    """The sentences taken so far, indexed by the n-grams that a repeat must share with them."""

    def __init__(self, weights: Sequence[float], threshold: float) -> None:
        self._weights, self._threshold = weights, threshold
        self._ngrams: dict[int, NgramSets] = {}
        self._postings = defaultdict[Hashable, list[int]](list)

    def add(self, number: int, words: Sequence[str]) -> None:
        """Add a sentence that the summary has taken, given its number and its words."""
        self._ngrams[number] = ngram_sets(words, len(self._weights))
        for key in self._keys(words):
            if len(self._postings[key]) < POSTINGS:
                self._postings[key].append(number)

    def most_similar(self, words: Sequence[str]) -> int | None:
        """Find the sentence that these words repeat, if any."""
        near = sorted({n for key in self._keys(words) for n in self._postings.get(key, ())})
        if not near:
            return None
        own = ngram_sets(words, len(self._weights))
        similarity = {n: ngram_similarity(own, self._ngrams[n], self._weights) for n in near}
        best = max(near, key=similarity.__getitem__)
        return best if similarity[best] >= self._threshold else None

    def _keys(self, words: Sequence[str]) -> set[Hashable]:
        if self._weights[0] > self._threshold:  # shared words alone can make a repeat
            return set(words)
        return {frozenset(words), *pairwise(words)}


def ngram_sets(words: Sequence[str], longest: int = len(WEIGHTS)) -> NgramSets:
    """Give the sets of 1-grams, 2-grams and so on."""
    shifted = [words[k:] for k in range(longest)]
    return [frozenset(zip(*shifted[:k], strict=False)) for k in range(1, longest + 1)]


def ngram_similarity(a: NgramSets, b: NgramSets, weights: Sequence[float] = WEIGHTS) -> float:
    """Give NGramSim: the weighted sum of the Jaccard overlaps of each length of n-gram."""
    total = 0.0
    for weight, first, second in zip(weights, a, b, strict=True):
        if shared := len(first & second):
            total += weight * (shared / (len(first) + len(second) - shared))
    return total


def _sentence_words(cluster: Cluster) -> list[list[str]]:
    found = []
    for doc in cluster:
        tokens = doc["Token"].texts()
        for rows in doc["Token"].slices(doc["Sentence"]):
            found.append([token.lower() for token in tokens[rows] if is_word(token)])
    return found
