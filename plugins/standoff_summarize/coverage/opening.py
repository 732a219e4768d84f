"""The sentences that could open a summary, because they tell the main event and stand alone.

The constants were set by the overlap of the opener with the first sentences of reference summaries.
"""

import numpy as np

from standoff_summarize.budget import count_words
from standoff_summarize.coverage.options import Option, focus_of, is_one_document
from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.words import Floats

OPENERS, NEAR_BEST = 6, 0.75
"""How many sentences the search may open with, and the share of the best score that they need."""

POWER = 1.5
"""Each word's worth is raised to this, so that a few key words beat many lesser ones."""

PAD = 15
"""The words added to an opener's length, so that a full account beats a terse remark."""

DOUBT = 0.35
"""The factor on a score if the sentence assumes something, and again if it has an "also"."""

NOT_LEAD, HALVED_AT = 0.75, 10
"""The factor on the score of any sentence but a lead, and the position that halves it again."""

FADING = 0.6
"""In a single document, no other report can show what matters, so position counts for more. Each
usable sentence has this factor on the one before."""


def openers(options: list[Option], problem: Problem) -> list[int]:
    """List the options that have the most valuable content words for their length, best first."""
    content = problem.worth[problem.ngram] ** POWER * problem.is_term[problem.ngram]
    length = np.array([count_words(option.text) for option in options])
    scores = np.bincount(problem.option, content, len(options)) / (length + PAD)
    doubts = [
        option.candidate.get("adds", 0) + bool(assumes or bridges)
        for option, assumes, bridges in zip(options, problem.assumes, problem.bridges, strict=True)
    ]
    scores *= _earliness(options) * DOUBT ** np.array(doubts) * focus_of(options) ** 2
    scores = scores[np.searchsorted(problem.sentence, problem.sentence)]  # as its fullest wording
    scores[problem.follows >= 0] = -1
    best = np.argsort(-scores, kind="stable")
    best = best[scores[best] >= NEAR_BEST * scores.max()]
    sentences = list(dict.fromkeys(problem.sentence[best].tolist()))[:OPENERS]
    return [row for row in best.tolist() if problem.sentence[row] in sentences]


def _earliness(options: list[Option]) -> Floats:
    """Favour early sentences. In a single document, "This paper shows ..." counts double."""
    if not is_one_document(options):
        position = np.array([option.position for option in options])
        return np.where(position == 0, 1, NOT_LEAD / (1 + position / HALVED_AT))
    order = np.unique([option.sentence for option in options], return_inverse=True)[1]
    announces = [option.candidate.get("announces", False) for option in options]
    return np.where(announces, 2, FADING ** order.clip(0, 20))
