"""Turn sentences and n-gram weights into a search problem, and decide how it may open."""

from collections.abc import Mapping

import numpy as np

from standoff_summarize.budget import Budget, count_words
from standoff_summarize.coverage.options import Option
from standoff_summarize.coverage.search import Problem
from standoff_summarize.coverage.words import NONE, Floats, Ngrams, Words
from standoff_summarize.vocabulary import WORD

Weights = Mapping[str, tuple[float, float]]
"""The `chance` and `again` of each n-gram."""

UNIGRAM = 0.5
"""What a word is worth beside a bigram of the same chance."""

UNLISTED = (0.002, 0.0)
"""The weights of an n-gram that has no record."""

AGAIN = 0.9
"""The most that a second use is worth beside the first."""

SENTENCE_PRICE = 1
"""The ordinary words' worth that a sentence must give, so that scraps do not fill the last gap."""

WORD_PRICE = 0.6
"""The part of a word's ordinary worth that it must give when only sentences are counted."""

STRANGER_PRICE = 3
"""The same, for a sentence that assumes a name or thing that the opener does not mention."""

NOT_LEAD, ASSUMING = 0.6, 0.6
"""What an opener's score is multiplied by if it is not a lead, or takes something as known."""

OPENERS = 5
NEAR_BEST = 0.8
PAD = 10
AGAIN_TERM = AGAIN_PAIR = 0.9
OFF_TOPIC = 0.5
ENOUGH = 0.3
MIX = 0


def problem_of(options: list[Option], words: Words, weights: Weights, budget: Budget) -> Problem:
    """State what each option holds and costs. `words` are those of the options."""
    ngrams = Ngrams.of(words, np.ones(len(words.stem), bool))
    listed = [weights.get(name, UNLISTED) for name in ngrams.names(words.stems)]
    chance, again = np.array(listed).T
    unigram = ngrams.second == NONE
    content = ~words.stop[ngrams.second]
    worth = chance * np.where(unigram, UNIGRAM, 1)
    keys = words.sentence[ngrams.word] * len(ngrams) + ngrams.ngram
    keys, count = np.unique(keys, return_counts=True)
    option, ngram = np.divmod(keys, len(ngrams))

    relevance = _focus(options)
    length = words.per_sentence()
    density = np.bincount(option, worth[ngram], len(options)) / (length + 5)
    ordinary = np.sort(density)[-10:].mean()
    prices = ordinary * (SENTENCE_PRICE + (budget.unit == "sentences") * WORD_PRICE * length)
    prices += (1 - relevance) * np.bincount(option, worth[ngram], len(options))
    sentence = np.array([option.sentence for option in options])
    return Problem(
        option,
        ngram,
        count,
        worth,
        np.minimum(
            again,
            np.where(
                unigram & words.stop[ngrams.first], AGAIN, np.where(unigram, AGAIN_TERM, AGAIN_PAIR)
            ),
        ),
        unigram & ~words.stop[ngrams.first],
        np.array([stem[:1].isdigit() for stem in words.stems])[ngrams.first] & content,
        np.array([budget.cost(option.text) for option in options]),
        prices,
        ordinary,
        sentence,
        np.where([option.leans for option in options], sentence - 1, -1),
        budget.capacity,
    )


def openings(options: list[Option], problem: Problem) -> dict[int, Floats]:
    """Find the options that best say what happened and stand alone, the best first.

    Each comes with the price of every option after it, which is higher for one that assumes what
    the opener does not tell.
    """
    content = problem.worth[problem.ngram] * (problem.is_term[problem.ngram] + MIX)
    length = np.array([count_words(option.text) for option in options])
    scores = (
        np.bincount(problem.option, content, len(options)) / (length + PAD) * _focus(options) ** 2
    )
    assumed = [WORD.findall(option.candidate["assumes"] or "") for option in options]
    for row, option in enumerate(options):
        if option.candidate["adds"] or (assumed[row] and not option.leads):
            scores[row] *= ASSUMING
        if not option.leads:
            scores[row] *= NOT_LEAD
    scores[problem.follows >= 0] = -1
    best = np.argsort(-scores, kind="stable")
    best = best[scores[best] >= NEAR_BEST * scores.max()]
    best = best[
        np.isin(problem.sentence[best], list(dict.fromkeys(problem.sentence[best]))[:OPENERS])
    ]

    def prices(opener: Option) -> Floats:
        told = set(WORD.findall(opener.text.lower()))
        strange = np.array([not told.issuperset(words) for words in assumed])
        return problem.prices + STRANGER_PRICE * problem.ordinary * strange

    return {row: prices(options[row]) for row in best.tolist()}


def _focus(options: list[Option]) -> Floats:
    """Give the part of each option's worth that counts, given a query or person.

    The fewer sentences are relevant, the more the user is asking for them and not for the topic.
    """
    relevance = np.array([option.candidate.get("relevance", 0) for option in options], float)
    if not relevance.any():
        return np.ones(len(options))
    met = np.minimum(relevance / ENOUGH, 1)
    return np.asarray(1 - (1 - met) * (1 - met.mean()) ** OFF_TOPIC)
