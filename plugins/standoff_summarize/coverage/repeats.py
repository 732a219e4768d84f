"""When a reader would take one sentence of a summary for a repeat of another.

These tests are loose on purpose. A wrong "yes" only makes the summary choose another sentence.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from standoff_summarize.coverage.words import Flags, Floats, Ints

Terms = frozenset[int]

OVERLAP = 0.5
"""The share of the shorter sentence's terms from which two sentences are repeats."""

LEAD_OVERLAP = 0.35
"""The same for two leads, which often tell one event in different words."""

GIST = 1.2
"""Two sentences are paraphrases if their n shared terms have over GIST / sqrt(n) of the weight of
the lighter one: 85% for two terms, and 60% for four. That catches "A surge flooded Arden overnight"
beside "Arden woke up flooded by the surge"."""

FEWEST = 4
"""The shared terms below which a sentence must be wholly contained to be a repeat."""

NEAREST = 200
"""The most sentences that the index gives for one term, to keep time linear."""


def is_repeat(shared: Any, shorter: Any, shared_facts: Any, leads: Any = False) -> Any:
    """Tell which pairs of sentences are repeats, given a number or an array for each measure.

    `shared` counts their common terms, `shorter` the terms of the shorter one, and `shared_facts`
    their common facts or figures ("400 homes"), with one of which three terms are enough.
    """
    alike = (shared >= np.where(leads, LEAD_OVERLAP, OVERLAP) * shorter) & (
        shared >= np.minimum(FEWEST, shorter)
    )
    return (alike & (shared > 0)) | ((shared_facts > 0) & (shared >= 3))


def same_gist(shared: Floats, weight: Floats) -> Flags:
    """Find paraphrases: they change the minor words, and keep those that a summary most wants.

    Both matrices have a row and a column for each sentence: the terms in common, and their weight.
    """
    lighter = np.minimum.outer(weight.diagonal(), weight.diagonal())
    return np.asarray(weight * np.sqrt(shared) > GIST * lighter)


class SentenceIndex:
    """Finds the sentences that share a sentence's rarer terms, without comparing every pair."""

    def __init__(self, frequency: Ints) -> None:
        self._frequency: list[int] = frequency.tolist()
        self._holders: dict[int, list[Terms]] = defaultdict(list)
        self._facts: dict[Terms, frozenset[str]] = {}

    def add(self, terms: Terms, facts: Iterable[str]) -> None:
        """Remember a sentence."""
        if terms not in self._facts:
            self._facts[terms] = frozenset(facts)
            for term in terms:
                self._holders[term].append(terms)

    def near(self, terms: Terms) -> Iterable[Terms]:
        """Give the sentences that have one of the rarer half of these terms, as any repeat must."""
        if terms in self._facts:
            return [terms]
        rarer = sorted(terms, key=self._frequency.__getitem__)[: len(terms) // 2 + 1]
        return dict.fromkeys(other for term in rarer for other in self._holders[term][:NEAREST])

    def repeated(self, terms: Terms, figures: Terms, facts: Iterable[str]) -> bool:
        """Tell whether a sentence repeats one that was added. Its `figures` are among its terms."""
        others = list(self.near(terms))
        same = np.array([len(figures & other) for other in others])
        shared = np.array([len(terms & other) for other in others]) - same
        shorter = np.minimum(list(map(len, others)), len(terms)) - same
        retold = np.array([not self._facts[other].isdisjoint(facts) for other in others], int)
        return bool(is_repeat(shared, shorter, same + retold).any())
