"""Stricter rules for one document and for reviews, where a wrong choice shows more than in news.

Several reports of an event introduce its names many times over, and agree on what matters. One
document introduces each name once. Reviews give a few opinions in many wordings. The constants
were set by reading summaries.
"""

from dataclasses import replace

import numpy as np

from standoff import Cluster
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.options import Option
from standoff_summarize.coverage.problem import Problem
from standoff_text import split_words

REVIEWS, REVIEW_SENTENCES = 10, 3
"""So many documents, of which most have at most so many sentences, are taken for reviews."""

TOPIC = 0.3
"""The share of the reviews' sentences from which a term is their topic, and may come up again."""

ASIDE_PRICE = 0.5
"""The price, as a share of its value, of a sentence that shares no term with the opening one. It
is half as much with one term. A sentence from before the opening one pays it again."""

REACH = 10
"""A sentence so many summaries' lengths after the opening one pays half of `ASIDE_PRICE` more."""

NEXT, NEXT_BONUS = 2, 0.15
"""So many sentences after the opening one go on from it, and gain this share of their value."""


def is_reviews(cluster: Cluster) -> bool:
    """Tell whether a cluster is of many short texts, such as reviews or comments."""
    sizes = [len(doc["Candidate"]) for doc in cluster]
    return len(sizes) >= REVIEWS and bool(np.median(sizes) <= REVIEW_SENTENCES)


def with_each_point_once(problem: Problem, options: list[Option]) -> Problem:
    """Make repeats of any two sentences that share a term besides the topic, or that praise."""
    is_point = problem.is_term & (np.bincount(problem.ngram) < TOPIC * len(options))
    facts = []
    for row, option in enumerate(options):
        points = [str(ngram) for ngram in problem.ngrams(row) if is_point[ngram]]
        praises = not cues("praising").isdisjoint(split_words(option.text.lower(), "en"))
        facts.append([*problem.facts[row], *points, *(["praise"] if praises else [])])
    return replace(problem, facts=facts)


def with_all_introduced(problem: Problem, options: list[Option]) -> Problem:
    """Make each sentence of one document wait for all that it `presumes` or `resumes`.

    A word that no earlier sentence has is explained by the sentence before.
    """
    first = np.full(len(problem.worth), np.inf)
    np.minimum.at(first, problem.ngram, problem.sentence[problem.option])
    assumes, follows = list(problem.assumes), problem.follows.copy()
    for row, option in enumerate(options):
        met = frozenset(word for word in problem.presumes[row] if first[word] < option.sentence)
        assumes[row] |= met
        unmet = problem.presumes[row] - met
        if option.position and follows[row] < 0 and (unmet or option.candidate.get("resumes")):
            follows[row] = option.sentence - 1
    can_open = (follows < 0).any()
    return replace(problem, assumes=assumes, follows=follows if can_open else problem.follows)


def with_asides_priced(problem: Problem, opener: int) -> Problem:
    """Charge the sentences that are far from the opening one, or have little to do with it."""
    in_opener = np.isin(problem.ngram, problem.ngrams(opener)) & problem.is_term[problem.ngram]
    shared = np.bincount(problem.option, in_opener, len(problem.costs))
    after = problem.sentence - problem.sentence[opener]
    far = after.clip(0) / (after.clip(0) + REACH * problem.capacity / problem.costs.mean())
    share = ASIDE_PRICE * ((1 - shared / 2).clip(0) + far + (after < 0))
    share[(after >= 0) & (after <= NEXT)] = -NEXT_BONUS
    return replace(problem, prices=problem.prices + share * problem.gains)
