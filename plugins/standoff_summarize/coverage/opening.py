"""The sentences that could open a summary, because they tell the main event and stand alone.

The constants were set by the overlap of the opener with the first sentences of reference summaries.
"""

import numpy as np

from standoff_summarize.budget import count_words
from standoff_summarize.coverage.objective import Weights
from standoff_summarize.coverage.options import Option, depths_of, feature_of, is_one_document
from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.words import Floats
from standoff_text import terms

OPENERS, NEAR_BEST = 6, 0.7
"""How many sentences the search may open with, and the share of the best score that they need."""

HANDICAP = 0.1
"""What a weaker opener costs the summary: this, times its shortfall from the best score as a
share, times the value of the best opener."""

POWER = 1.5
"""Each word's worth is raised to this power, so that a few key words beat many lesser ones."""

PAD = 15
"""The words added to an opener's length, so that a full account beats a terse remark."""

ANY_CLAUSE, SUBJECT, VERB = 0.6, 0.5, 0.6
"""A score is multiplied by ANY_CLAUSE + SUBJECT * the worth of the main clause's subject + VERB *
that of its verb. So "An airliner crashed near Athens" beats "The government ruled out an attack
after an airliner crashed near Athens", which has the same key words but tells of a reaction."""

DOUBT = 0.35
"""The factor on a score if the sentence assumes something, and again if it has an "also"."""

NOT_LEAD, HALVED_AT = 0.7, 10
"""The factor on the score of any sentence but a lead, and the position that halves it again."""

FADING = 0.6
"""In a single document, the factor on a score for each step of `depth`."""

BOILERPLATE = 1e-6
"""The factor on the score of a sentence under a heading such as "Licence"."""


def openers(options: list[Option], problem: Problem, weights: Weights) -> dict[int, float]:
    """Give the options that could open the summary, best first, each with its handicap."""
    content = (problem.worth * problem.is_term)[problem.ngram] ** POWER
    length = np.array([count_words(option.text) for option in options])
    scores = np.bincount(problem.option, content, len(options)) / (length + PAD)
    doubts = feature_of(options, "adds", 0) + [
        bool(assumes or bridges)
        for assumes, bridges in zip(problem.assumes, problem.bridges, strict=True)
    ]
    scores *= _main_clauses(options, weights) * _earliness(options) * DOUBT**doubts
    if options[0].candidate.get("focus") is None:
        scores *= BOILERPLATE ** feature_of(options, "boilerplate", 0)
    else:
        scores *= feature_of(options, "focus", 1) ** 2
    scores = scores[np.searchsorted(problem.sentence, problem.sentence)]  # as its fullest wording
    scores[problem.follows >= 0] = -1
    best = np.argsort(-scores, kind="stable")
    best = best[scores[best] >= NEAR_BEST * scores.max()]
    sentences = list(dict.fromkeys(problem.sentence[best].tolist()))[:OPENERS]
    best = best[np.isin(problem.sentence[best], sentences)]
    handicaps = HANDICAP * problem.gains[best[0]] * (1 - scores[best] / (scores.max() or 1))
    return dict(zip(best.tolist(), handicaps.tolist(), strict=True))


def _main_clauses(options: list[Option], weights: Weights) -> Floats:
    """Score how far each option's main clause, and not some lesser one, holds the key words."""

    def worth(option: Option, role: str) -> float:
        found = terms(option.candidate.get(role, "").split(), "en")
        return max((weights[term][0] for term in found if term and term in weights), default=0)

    scores = [SUBJECT * worth(each, "subject") + VERB * worth(each, "verb") for each in options]
    return np.asarray(np.add(ANY_CLAUSE, scores))


def _earliness(options: list[Option]) -> Floats:
    """Favour the reports' leads or, in a single document, what is least deep."""
    if is_one_document(options):
        return np.asarray(FADING ** depths_of(options).clip(0, 40))
    position = np.array([option.position for option in options])
    return np.where(position == 0, 1, NOT_LEAD / (1 + position / HALVED_AT))
