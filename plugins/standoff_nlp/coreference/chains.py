"""Join mentions into chains: descriptions first, then pronouns, each from left to right."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs, for_descriptions, for_pronouns
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.pair_features import FeatureSource
from standoff_nlp.coreference.ranker import Floats, fitted
from standoff_nlp.coreference.rules import (
    addressees,
    coarguments,
    continued_subjects,
    named_descriptions,
    own_possessives,
)
from standoff_nlp.coreference.syntax import Syntax, follow

STAGES = {"descriptions": for_descriptions, "pronouns": for_pronouns}
THRESHOLDS = {"descriptions": 0.3, "pronouns": 0.3}
"""The probability that a chain needs before a mention joins it. Lower links more mentions."""
BONUSES = {
    "descriptions": [(named_descriptions, 0.3)],
    "pronouns": [(continued_subjects, 0.6), (own_possessives, 0.3)],
}
"""What each rule adds to the probability of the pairs that it finds.

0.3 is enough for a link where the ranker has no better one, and 0.6 outweighs most rivals.
"""
NEGLIGIBLE = 0.02
"""A pair with a lower probability is passed over, which saves time."""


def find_chains(syntax: Syntax, mentions: Mentions) -> Ints:
    """Give each mention the row of its chain's root, a mention that stands for the whole chain."""
    source = FeatureSource(syntax, mentions)
    chains = Chains(mentions, coarguments(syntax, mentions))
    for stage, candidates in STAGES.items():
        pairs = candidates(syntax, mentions)
        if not len(pairs.anaphor):
            continue
        probabilities = fitted(stage).probabilities(source, pairs)
        for rule, bonus in BONUSES[stage]:
            probabilities += bonus * rule(syntax, mentions, pairs)
        chains.link(pairs, probabilities, THRESHOLDS[stage])
    for you, name in zip(*(rows.tolist() for rows in addressees(syntax, mentions)), strict=True):
        chains.parents[you] = chains.parents[name]
    return follow(np.array(chains.parents, np.int64))


class Chains:
    """Chains as a union-find forest. `barred` has, for each mention, one that it cannot join."""

    def __init__(self, mentions: Mentions, barred: Ints) -> None:
        self.parents: list[int] = mentions.group.tolist()
        self._genders: list[int] = mentions.stated.tolist()
        self._barred: list[int] = barred.tolist()

    def link(self, pairs: Pairs, probabilities: Floats, threshold: float) -> None:
        """Add each anaphor to the chain whose mentions have the highest total probability.

        Chains of another gender and barred ones are left out, and the rest rescaled.
        """
        kept, genders = probabilities > NEGLIGIBLE, self._genders
        columns = (
            column[kept].tolist() for column in (pairs.anaphor, pairs.antecedent, probabilities)
        )
        for anaphor, options in groupby(zip(*columns, strict=True), itemgetter(0)):
            gender, barred = genders[anaphor], self._root(self._barred[anaphor])
            totals, possible = defaultdict[int, float](float), 1.0
            for _, antecedent, probability in options:
                root = self._root(antecedent)
                if root != barred and (not gender or genders[root] in (0, gender)):
                    totals[root] += probability
                else:
                    possible -= probability
            best = max(totals, key=totals.__getitem__, default=None)
            if best is not None and totals[best] >= threshold * possible:
                self.parents[anaphor], genders[best] = best, genders[best] or gender

    def _root(self, row: int) -> int:
        while row >= 0 and self.parents[row] != row:
            row = self.parents[row]
        return row
