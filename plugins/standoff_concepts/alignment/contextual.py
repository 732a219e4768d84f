"""The aligner that knows words by their MiniLM vectors."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from standoff_concepts.alignment.candidates import PARTNERS, neighbours, pairs_of
from standoff_concepts.alignment.embeddings import Floats, encoder
from standoff_concepts.alignment.lexical import align_literally, by_form
from standoff_concepts.alignment.network import network
from standoff_concepts.alignment.order import Order
from standoff_concepts.alignment.records import CERTAIN, SYNONYMS, Alignment
from standoff_concepts.alignment.sharing import Echoes, Weighed, pair_features, rival_features
from standoff_concepts.alignment.tree_alignment import Pair
from standoff_concepts.alignment.word_links import LINKED, Encoded, cosines, link_chances
from standoff_concepts.snippets import Snippet
from standoff_concepts.wording import grouped

SHORTLIST = 40
"""How many neighbours from the index are ranked again by their vectors."""

PROMISING = 0.5
"""The least merit for which a neighbour is aligned at all."""

WORTH_KEEPING = 0.15
"""An alignment in which no word reaches this chance of being shared is not written."""

SHORT, CLOSE = 5, 0.9
"""Two snippets of so few content words, or with such a share of one matched, need no guessing."""

RELATED = 0.5
"""The cosine in context from which two different words are compared out of context too."""

PRIOR_SNIPPETS = 20
"""Keeps every term of a tiny cluster from looking common."""

PRIOR_TOPIC = 5
"""Keeps all that a tiny cluster says from being taken for its topic."""

ROUNDS = ("rivals-1", "rivals-2")
REMEMBERED = 3000


class Verdict(NamedTuple):
    """For each word of a snippet, the chance that a partner shares it, and its counterpart."""

    shared: Floats
    counterparts: NDArray[np.uint8]


class Comparison:
    """The promising pairs among some snippets, and what the networks read about them."""

    def __init__(self, snippets: Sequence[Snippet]) -> None:
        self.encoded = [Encoded.of(s, encoder().encode(s.words)) for s in snippets]
        self.gists = np.array([encoded.gist for encoded in self.encoded])
        frequency = Counter(term for snippet in snippets for term in set(snippet.terms))
        shares = {term: n / (len(snippets) + PRIOR_SNIPPETS) for term, n in frequency.items()}
        encoded, size = self.encoded, len(snippets) + PRIOR_TOPIC
        topic = np.sum([e.vectors.mean(0, np.float32) for e in encoded], 0) / size
        self.weighed = lru_cache(REMEMBERED)(lambda n: Weighed.of(encoded[n], shares, topic))
        self.order = Order([s.document for s in snippets], self.gists - self.gists.sum(0) / size)
        shortlists = neighbours([snippet.terms for snippet in snippets], SHORTLIST)
        self.pairs = pairs_of(self._best(*found) for found in enumerate(shortlists))
        self.links: dict[Pair, list[tuple[int, int, int]]] = {}

    def pairwise(self) -> Iterator[tuple[Pair, Floats, NDArray[np.uint8]]]:
        """Link each pair. Yield it both ways, with its words' features and counterparts."""
        for i, j in self.pairs:
            a, b = self.weighed(i), self.weighed(j)
            cosine = cosines(a.encoded, b.encoded)
            chances = link_chances(a.encoded, b.encoded, cosine)
            self.links[i, j] = [
                (x, y, _sameness(a.encoded.snippet, x, b.encoded.snippet, y, cosine[x, y]))
                for x, y in np.argwhere(chances > LINKED).tolist()
            ]
            for pair, x, y, alike, linked in (
                ((i, j), a, b, cosine, chances),
                ((j, i), b, a, cosine.T, chances.T),
            ):
                features = pair_features(x, y, alike, linked, self.order.features(*pair))
                yield pair, features, (alike + linked).argmax(1).astype(np.uint8)

    def rivalry(self, verdicts: Mapping[Pair, Verdict]) -> Iterator[tuple[Pair, Floats]]:
        """Yield each pair both ways, with its words' features in the light of all verdicts."""
        partners = defaultdict(list)
        for i, j in verdicts:
            partners[i].append(j)
        own = {i: np.array([verdicts[i, j].shared for j in js]) for i, js in partners.items()}
        for i, others in partners.items():
            theirs = {j: own[j][:, verdicts[i, j].counterparts] for j in others}
            echoes, near = self._echoes(i, theirs, partners), self.order.nearness([i, *others])
            features = rival_features(self.weighed(i), own[i], echoes, near, self.gists[others])
            yield from zip(((i, j) for j in others), features, strict=True)

    def revised(self, verdicts: Mapping[Pair, Verdict], name: str) -> dict[Pair, Verdict]:
        """Let the network of one round judge every word again."""
        return {
            pair: verdicts[pair]._replace(shared=network(name)(features))
            for pair, features in self.rivalry(verdicts)
        }

    def _echoes(
        self, i: int, theirs: Mapping[int, Floats], partners: Mapping[int, list[int]]
    ) -> Echoes:
        """Sort the verdicts of each partner's own partners on the counterparts of `i`'s words."""
        rows, owners = {j: row for row, j in enumerate(theirs)}, self.order.documents
        shape = len(rows), len(self.encoded[i].vectors)
        back, at_home, anywhere = np.zeros((3, *shape), np.float32)
        onward = np.zeros((len(rows), *shape), np.float32)
        for j, row in rows.items():
            for k, verdict in zip(partners[j], theirs[j], strict=True):
                if k in rows:
                    onward[row, rows[k]] = verdict
            thirds = np.array(partners[j]) != i
            [back[row]] = theirs[j][~thirds]
            at_home[row] = theirs[j][thirds & (owners[partners[j]] == owners[i])].max(0, initial=0)
            anywhere[row] = theirs[j][thirds].max(0, initial=0)
        return Echoes(back, at_home, anywhere, onward)

    def _best(self, number: int, shortlist: list[int]) -> list[int]:
        """Rank by the snippets' vectors, with a bonus for the first few places in the index."""
        merit = self.gists[shortlist] @ self.gists[number] + 0.3 / (2 + np.arange(len(shortlist)))
        best = np.argsort(-merit, kind="stable")[:PARTNERS]
        return [shortlist[place] for place in best if merit[place] >= PROMISING]


def align_in_context(snippets: Sequence[Snippet], numbers: Sequence[int]) -> Iterator[Alignment]:
    """Align each of the numbered snippets with those that are most like it."""
    comparison = Comparison([snippets[number] for number in numbers])
    verdicts = {
        pair: Verdict(network("pair")(features), counterparts)
        for pair, features, counterparts in comparison.pairwise()
    }
    for name in ROUNDS:
        verdicts = comparison.revised(verdicts, name)
    for i, j in comparison.pairs:
        a, b, links = snippets[numbers[i]], snippets[numbers[j]], comparison.links.pop((i, j))
        chances = verdicts[i, j].shared, verdicts[j, i].shared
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


def _sameness(a: Snippet, x: int, b: Snippet, y: int, cosine: float) -> int:
    """Measure two linked words apart from their context, which makes even opposites look alike."""
    first, second = a.tree.lemmas[x], b.tree.lemmas[y]
    if first == second or a.words[x].lower() == b.words[y].lower():
        return CERTAIN
    if (first, second) in grouped("synonyms"):
        return SYNONYMS
    if cosine < RELATED or not _are_nodes(a, x, b, y):
        return 0
    return round(CERTAIN * encoder().likeness(first, second))
