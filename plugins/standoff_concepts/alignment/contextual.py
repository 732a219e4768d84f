"""The aligner that knows words by their MiniLM vectors."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from standoff_concepts.alignment.candidates import PARTNERS, neighbours, pairs_of
from standoff_concepts.alignment.embeddings import Floats
from standoff_concepts.alignment.lexical import align_literally, by_form
from standoff_concepts.alignment.network import classify
from standoff_concepts.alignment.order import DocumentOrder
from standoff_concepts.alignment.records import CERTAIN, Alignment
from standoff_concepts.alignment.sharing import (
    CounterpartEstimates,
    WeightedSnippet,
    joint_features,
    pair_features,
)
from standoff_concepts.alignment.tree_alignment import Pair
from standoff_concepts.alignment.word_links import LINKED, cosines, encode, link_chances
from standoff_concepts.snippets import Snippet
from standoff_text import Features

SHORTLIST = 40
"""How many neighbours from the index are ranked again by their vectors."""

LEAST_SCORE = 0.5
"""The least cosine, with the bonus of `_best`, for which a neighbour is aligned at all."""

WORTH_KEEPING = 0.15
"""An alignment in which no word reaches this chance of being shared is not written."""

SHORT, CLOSE = 5, 0.9
"""The trees alone decide if both have at most 5 content words, or 90% of one's are matched."""

SYNONYMS = 65
"""The similarity, in percent, from which the trees alone take two linked words to be the same."""

PRIOR_SNIPPETS = 20
"""Added to the number of snippets, so that the terms of a tiny cluster do not all look common."""

PRIOR_TOPIC = 5
"""The same for the mean vector, which in a tiny cluster would cancel all that it says."""

ROUNDS = ("rivals-1", "rivals-2")
"""The networks that revise the first estimates, one after the other."""

CACHED = 3000
"""How many snippets keep their window matrices in memory."""


class Estimate(NamedTuple):
    """For each word of a snippet, the chance that a partner shares it, and its counterpart."""

    shared: Floats
    counterparts: NDArray[np.uint8]


class Comparison:
    """The promising pairs among some snippets, and what the networks read about them."""

    def __init__(self, snippets: Sequence[Snippet]) -> None:
        self.encoded = list(encode(snippets))
        self.embeddings = np.array([encoded.embedding for encoded in self.encoded])
        frequency = Counter(term for snippet in snippets for term in set(snippet.terms))
        shares = {term: n / (len(snippets) + PRIOR_SNIPPETS) for term, n in frequency.items()}
        encoded, size = self.encoded, len(snippets) + PRIOR_TOPIC
        topic = np.sum([e.vectors.mean(0, np.float32) for e in encoded], 0) / size
        self.weighted = lru_cache(CACHED)(lambda n: WeightedSnippet.of(encoded[n], shares, topic))
        self.order = DocumentOrder(
            [s.document for s in snippets], self.embeddings - self.embeddings.sum(0) / size
        )
        shortlists = neighbours([snippet.terms for snippet in snippets], SHORTLIST)
        self.pairs = pairs_of(self._best(*found) for found in enumerate(shortlists))
        self.links: dict[Pair, list[tuple[int, int, int]]] = {}

    def pairwise(self) -> Iterator[tuple[Pair, Features, NDArray[np.uint8]]]:
        """Link each pair. Yield it both ways, with its words' features and counterparts."""
        for i, j in self.pairs:
            a, b = self.weighted(i), self.weighted(j)
            cosine = cosines(a.encoded, b.encoded)
            chances = link_chances(a.encoded, b.encoded, cosine)
            self.links[i, j] = [
                (x, y, _word_similarity(a.encoded.snippet, x, b.encoded.snippet, y, cosine[x, y]))
                for x, y in np.argwhere(chances > LINKED).tolist()
            ]
            for pair, x, y, alike, linked in (
                ((i, j), a, b, cosine, chances),
                ((j, i), b, a, cosine.T, chances.T),
            ):
                features = pair_features(x, y, alike, linked, self.order.features(*pair))
                yield pair, features, (alike + linked).argmax(1).astype(np.uint8)

    def joint_features(
        self, estimates: Mapping[Pair, Estimate]
    ) -> Iterator[tuple[list[Pair], Features]]:
        """Yield each snippet's pairs, and features with a row for each pair and a column a word."""
        partners = defaultdict(list)
        for i, j in estimates:
            partners[i].append(j)
        own = {i: np.array([estimates[i, j].shared for j in js]) for i, js in partners.items()}
        for i, others in partners.items():
            theirs = {j: own[j][:, estimates[i, j].counterparts] for j in others}
            counterparts = self._counterpart_estimates(i, theirs, partners)
            near = self.order.nearness([i, *others])
            features = joint_features(
                self.weighted(i), own[i], counterparts, near, self.embeddings[others]
            )
            yield [(i, j) for j in others], features

    def revised(self, estimates: Mapping[Pair, Estimate], name: str) -> dict[Pair, Estimate]:
        """Let the network of one round judge every word again."""
        return {
            pair: estimates[pair]._replace(shared=shared)
            for pairs, features in self.joint_features(estimates)
            for pair, shared in zip(pairs, classify(name, features), strict=True)
        }

    def _counterpart_estimates(
        self, i: int, theirs: Mapping[int, Floats], partners: Mapping[int, list[int]]
    ) -> CounterpartEstimates:
        """Sort the estimates of each partner's own partners on the counterparts of `i`'s words."""
        rows, owners = {j: row for row, j in enumerate(theirs)}, self.order.documents
        shape = len(rows), len(self.encoded[i].vectors)
        back, same_document, anywhere = np.zeros((3, *shape), np.float32)
        onward = np.zeros((len(rows), *shape), np.float32)
        for j, row in rows.items():
            for k, estimate in zip(partners[j], theirs[j], strict=True):
                if k in rows:
                    onward[row, rows[k]] = estimate
            thirds = np.array(partners[j]) != i
            [back[row]] = theirs[j][~thirds]
            same_document[row] = theirs[j][thirds & (owners[partners[j]] == owners[i])].max(
                0, initial=0
            )
            anywhere[row] = theirs[j][thirds].max(0, initial=0)
        return CounterpartEstimates(back, same_document, anywhere, onward)

    def _best(self, number: int, shortlist: list[int]) -> list[int]:
        """Rank by the snippets' vectors, with a bonus for the first few places in the index."""
        bonus = 0.3 / (2 + np.arange(len(shortlist)))
        scores = self.embeddings[shortlist] @ self.embeddings[number] + bonus
        best = np.argsort(-scores, kind="stable")[:PARTNERS]
        return [shortlist[place] for place in best if scores[place] >= LEAST_SCORE]


def align_in_context(snippets: Sequence[Snippet], numbers: Sequence[int]) -> Iterator[Alignment]:
    """Align each of the numbered snippets with those that are most like it."""
    comparison = Comparison([snippets[number] for number in numbers])
    estimates = {
        pair: Estimate(classify("pair", features), counterparts)
        for pair, features, counterparts in comparison.pairwise()
    }
    for name in ROUNDS:
        estimates = comparison.revised(estimates, name)
    for i, j in comparison.pairs:
        a, b, links = snippets[numbers[i]], snippets[numbers[j]], comparison.links.pop((i, j))
        chances = estimates[i, j].shared, estimates[j, i].shared
        exact = {(x, y): same / CERTAIN for x, y, same in links if same >= SYNONYMS}
        exact = {(x, y): same for (x, y), same in exact.items() if _are_nodes(a, x, b, y)}
        sizes = len(a.tree.nodes), len(b.tree.nodes)
        if exact and (max(sizes) <= SHORT or len(exact) >= CLOSE * min(sizes) >= 2):
            yield from align_literally(snippets, numbers[i], numbers[j], by_form(a, b) | exact)
        elif max(side.max() for side in chances) >= WORTH_KEEPING:
            sides = (np.rint(CERTAIN * side).astype(int).tolist() for side in chances)
            yield Alignment(numbers[i], numbers[j], links, *sides)


def _are_nodes(a: Snippet, x: int, b: Snippet, y: int) -> bool:
    return a.tree.hosts[x] == x and b.tree.hosts[y] == y


def _word_similarity(a: Snippet, x: int, b: Snippet, y: int, cosine: float) -> int:
    """Give two forms of one word 100, and any others their cosine in percent."""
    same = a.tree.lemmas[x] == b.tree.lemmas[y] or a.words[x].lower() == b.words[y].lower()
    return CERTAIN if same else min(CERTAIN - 1, max(0, round(CERTAIN * cosine)))
