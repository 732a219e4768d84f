"""Join mentions into chains: descriptions first, then pronouns, each from left to right."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter

import numpy as np

from standoff.model.columns import Ints
from standoff_nlp.coreference.candidates import Pairs, for_descriptions, for_pronouns
from standoff_nlp.coreference.features import Evidence
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.ranker import Floats, fitted
from standoff_nlp.coreference.syntax import Syntax, follow

STAGES = {"descriptions": for_descriptions, "pronouns": for_pronouns}
ENOUGH = {"descriptions": 0.35, "pronouns": 0.25}
"""The probability that a chain needs before a mention joins it."""
NEGLIGIBLE = 0.02


def find_chains(syntax: Syntax, mentions: Mentions) -> Ints:
    """Give each mention the row of one that stands for its whole chain."""
    evidence, chain = Evidence(syntax, mentions), mentions.group
    for stage, candidates in STAGES.items():
        pairs = candidates(syntax, mentions)
        if len(pairs.anaphor):
            shares = fitted(stage).probabilities(evidence, pairs)
            chain = link(chain, mentions.stated, pairs, shares, ENOUGH[stage])
    return chain


def link(chain: Ints, stated: Ints, pairs: Pairs, shares: Floats, enough: float) -> Ints:
    """Add each anaphor to the chain whose mentions are likeliest, unless their genders differ."""
    shared = np.zeros_like(stated)
    np.maximum.at(shared, chain, stated)
    roots, genders = chain.tolist(), shared.tolist()
    kept = shares > NEGLIGIBLE
    columns = (column[kept].tolist() for column in (pairs.anaphor, pairs.antecedent, shares))
    for anaphor, options in groupby(zip(*columns, strict=True), itemgetter(0)):
        gender, totals = genders[anaphor], defaultdict[int, float](float)
        for _, antecedent, share in options:
            root = roots[antecedent]
            while roots[root] != root:
                root = roots[root]
            if not gender or genders[root] in (0, gender):
                totals[root] += share
        best = max(totals, key=totals.__getitem__, default=None)
        if best is not None and totals[best] >= enough:
            roots[anaphor], genders[best] = best, genders[best] or gender
    return follow(np.array(roots))
