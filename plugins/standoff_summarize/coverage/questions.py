"""Whether a query asks a question, and which sentences answer it.

The thresholds were set on half of XQuAD's English questions, and by asking questions of news
reports that are on the subject and lack the answer.
"""

import re
from collections.abc import Sequence

import numpy as np

from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.query_models import answer_checker, reranker
from standoff_summarize.coverage.surface import is_question
from standoff_summarize.coverage.words import Floats
from standoff_text import split_words

SENTENCE_END = re.compile(r"(?:[?？؟]|\b[a-z]{4,}\.)\s+[^\sa-z]")

RELEVANT = -8.5
"""The reranker's logit below which a sentence is too far from the question to be checked."""

CHECKED = 0.5
"""The share of the sentences, best by the reranker first, that the slower checker reads."""

CHECKER_SHARE = 2 / 3
"""The checker's share in the mean of the two models' logits. Its sigmoid is an answer's score."""

FIRST_ANSWER, FURTHER_ANSWER = -2.5, 0.0
"""The mean logit that the best sentence needs, and that any other needs."""

SURE = 0.73
"""The score, from 0 to 1, below which the best answer comes with a notice. Four fifths of the
questions whose answering sentence was taken out fall below it, and a tenth of the right answers."""

MARGIN = 4.0
"""How far a further answer's mean logit may lie below the best."""


def asks_one_question(query: str) -> bool:
    """Tell "When will it open?" from a topic, and from a brief of several sentences."""
    first = "".join(split_words(query.lower())[:1])
    asks = is_question(query.strip()) or first in cues("questioning")
    return asks and not is_brief(query)


def is_brief(query: str) -> bool:
    """Tell whether a query has several sentences, and so asks for all sides of a subject."""
    return bool(SENTENCE_END.search(query))


def answer_scores(question: str, sentences: Sequence[str]) -> Floats:
    """Score English sentences as answers, from 0 to 1. One that is no answer gets 0."""
    pairs = [(question, sentence) for sentence in sentences]
    relevance = reranker().score_pairs(pairs, logits=True)[:, 0]
    best = np.argsort(-relevance, kind="stable")[: max(4, int(CHECKED * len(pairs)))]
    best = best[relevance[best] > RELEVANT]
    scores = np.zeros(len(pairs))
    if len(best):
        checked = answer_checker().score_pairs([pairs[row] for row in best], logits=True)[:, 0]
        logits = CHECKER_SHARE * checked + (1 - CHECKER_SHARE) * relevance[best]
        further = logits > max(FURTHER_ANSWER, logits.max() - MARGIN)
        further[logits.argmax()] = logits.max() > FIRST_ANSWER
        scores[best] = further / (1 + np.exp(-logits))
    return scores
