"""Join mentions into chains: descriptions first, then pronouns, each from left to right."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs, for_descriptions, for_pronouns
from standoff_nlp.coreference.evidence import Evidence
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.ranker import Floats, fitted
from standoff_nlp.coreference.sieves import coarguments, renamings
from standoff_nlp.coreference.syntax import Syntax, follow

STAGES = {"descriptions": for_descriptions, "pronouns": for_pronouns}
ENOUGH = {"descriptions": 0.3, "pronouns": 0.3}
"""The probability that a chain needs before a mention joins it."""
NEGLIGIBLE = 0.02


def find_chains(syntax: Syntax, mentions: Mentions) -> Ints:
    """Give each mention the row of one that stands for its whole chain."""
    evidence, chains = Evidence(syntax, mentions), Chains(mentions, coarguments(syntax, mentions))
    for stage, candidates in STAGES.items():
        pairs = candidates(syntax, mentions)
        if not len(pairs.anaphor):
            continue
        shares = fitted(stage).probabilities(evidence, pairs)
        if candidates is for_descriptions:
            shares += ENOUGH[stage] * renamings(syntax, mentions, pairs)
        chains.link(pairs, shares, ENOUGH[stage])
    return follow(np.array(chains.parents, np.int64))


class Chains:
    """A forest of mentions. Each root knows its chain's gender."""

    def __init__(self, mentions: Mentions, barred: Ints) -> None:
        self.parents: list[int] = mentions.group.tolist()
        self._genders: list[int] = mentions.stated.tolist()
        self._barred: list[int] = barred.tolist()

    def link(self, pairs: Pairs, shares: Floats, enough: float) -> None:
        """Add each anaphor to the chain whose mentions are likeliest, of those it may join."""
        kept, genders = shares > NEGLIGIBLE, self._genders
        columns = (column[kept].tolist() for column in (pairs.anaphor, pairs.antecedent, shares))
        for anaphor, options in groupby(zip(*columns, strict=True), itemgetter(0)):
            gender, barred = genders[anaphor], self._root(self._barred[anaphor])
            totals, possible = defaultdict[int, float](float), 1.0
            for _, antecedent, share in options:
                root = self._root(antecedent)
                if root != barred and (not gender or genders[root] in (0, gender)):
                    totals[root] += share
                else:
                    possible -= share
            best = max(totals, key=totals.__getitem__, default=None)
            if best is not None and totals[best] >= enough * possible:
                self.parents[anaphor], genders[best] = best, genders[best] or gender

    def _root(self, row: int) -> int:
        while row >= 0 and self.parents[row] != row:
            row = self.parents[row]
        return row
