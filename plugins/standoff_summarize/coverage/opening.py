"""The sentences that could open a summary, because they tell the main event and stand alone.

The constants were set by the overlap of the opener with the first sentences of reference summaries,
and those for a document's subject by reading summaries.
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

SUBJECT_TERMS, LEAD_TERMS, TOP = 3, 10, 25
"""A text's subject is so many of its most valuable terms, or so many for its lead. It is stated
before this position."""

MINOR = 0.3
"""A term with under this share of the best one's worth is no part of the subject."""

FIRST = 3
"""The usable sentences at the top of a document that may open with two subject terms."""


def subject_openers(options: list[Option], problem: Problem) -> list[int]:
    """List the wordings of the sentence that says what one document is about, if one does.

    That is a lead that defines the subject, or else what "this paper" does, a lead that names the
    subject, the subject's first definition, or one of the first sentences that is about it.
    """
    subject, wider = (problem.key_terms(count, MINOR) for count in (SUBJECT_TERMS, LEAD_TERMS))
    rows = [row for row, each in enumerate(options) if each.position < TOP or _announces(each)]
    rows = [row for row in rows if not options[row].is_dependent]
    defining = [row for row in rows if problem.defines[row] & subject]
    naming = [row for row in rows if len(subject.intersection(problem.ngrams(row))) > 1]
    leads = [row for row in rows if problem.is_lead[row] and wider & set(problem.ngrams(row))]
    early = np.unique(problem.sentence)[:FIRST]
    ranked = [
        *(row for row in leads if problem.defines[row] & wider),
        *(row for row in rows if _announces(options[row])),
        *leads,
        *(row for row in defining if not options[row].candidate.get("resumes")),
        *(row for row in naming if problem.sentence[row] in early and _stands_alone(options[row])),
    ]
    return [row for row in rows if ranked and options[row].sentence == options[ranked[0]].sentence]


def _stands_alone(option: Option) -> bool:
    leans = map(option.candidate.get, ("assumes", "bridges", "resumes", "adds"))
    return not (option.is_dependent or any(leans))


def _announces(option: Option) -> bool:
    return bool(option.candidate.get("announces"))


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
    announces = list(map(_announces, options))
    return np.where(announces, 2, FADING ** order.clip(0, 20))
