"""Turn sentences and n-gram weights into a search problem, and decide how it may open."""

from collections.abc import Mapping

import numpy as np

from standoff_summarize.budget import Budget, count_words
from standoff_summarize.coverage.options import Option
from standoff_summarize.coverage.search import Problem
from standoff_summarize.coverage.words import NONE, Floats, Ngrams, Words
from standoff_text import split_words

Weights = Mapping[str, tuple[float, float]]
"""The `chance` and `again` of each n-gram."""

UNIGRAM, TRIMMED_UNIGRAM = 0.5, 1.0
"""What a word is worth beside a bigram. It is more when trimming, as every cut breaks bigrams."""

UNLISTED = (0.002, 0.0)
"""The weights of an n-gram that has no record."""

AGAIN = 0.9
"""The most that a second use is worth beside the first."""

SENTENCE_PRICE = 1
"""The ordinary words' worth that a sentence must give, so that scraps do not fill the last gap."""

STRANGER_PRICE = 4
"""The same, for a sentence that assumes a name or thing that the opener does not mention."""

EMPTY_PRICE = 4
"""The same, for a sentence with only one word of content, which seldom tells anything."""

WORD_PRICE = 0.6
"""The same for each word, when the length counts only sentences."""

OPENERS, NEAR_BEST = 5, 0.88
"""How many sentences may open, and the part of the best one's score that they need."""

PAD = 20
"""The words added to an opener's length, so that a full account beats a terse remark."""

DOUBT = 0.35
"""What an opener's score is multiplied by if it is no lead, and if it takes something as known."""


def problem_of(options: list[Option], words: Words, weights: Weights, budget: Budget) -> Problem:
    """State what each option holds and costs. `words` are those of the options."""
    ngrams = Ngrams.of(words, np.ones(len(words.stem), bool))
    chance, again = np.array([weights.get(name, UNLISTED) for name in ngrams.names(words.stems)]).T
    unigram, trimming = ngrams.second == NONE, any(option.fragments for option in options)
    worth = chance * np.where(unigram, TRIMMED_UNIGRAM if trimming else UNIGRAM, 1)
    keys = words.sentence[ngrams.word] * len(ngrams) + ngrams.ngram
    keys, count = np.unique(keys, return_counts=True)
    option, ngram = np.divmod(keys, len(ngrams))

    length, gains = words.per_sentence(), np.bincount(option, worth[ngram], len(options))
    ordinary = np.sort(gains / (length + 5))[-10:].mean()
    prices = ordinary * (SENTENCE_PRICE + (budget.unit == "sentences") * WORD_PRICE * length)
    is_term = unigram & ~words.stop[ngrams.first]
    prices += ordinary * EMPTY_PRICE * (np.bincount(option, is_term[ngram], len(options)) < 2)
    numeric = np.array([stem[:1].isdigit() for stem in words.stems])
    sentence = np.array([option.sentence for option in options])
    verbs = [option.candidate.get("verb", "") for option in options]
    leads = np.array([option.leads for option in options])
    # A lead that leans has nothing to follow, so it waits for itself and is never chosen.
    before = sentence - ~leads
    return Problem(
        option=option,
        ngram=ngram,
        count=count,
        worth=worth,
        again=np.minimum(again, AGAIN),
        is_term=is_term,
        is_figure=numeric[ngrams.first] & ~words.stop[ngrams.second],
        costs=np.array([budget.cost(option.text) for option in options]),
        prices=prices + (1 - _focus(options)) * gains,
        ordinary=ordinary,
        verb=np.unique(["", *verbs], return_inverse=True)[1][1:] - 1,
        leads=leads,
        sentence=sentence,
        follows=np.where([option.leans for option in options], before, -1),
        capacity=budget.capacity,
    )


def openings(options: list[Option], problem: Problem) -> dict[int, Floats]:
    """Find the options that best say what happened and stand alone, the best first.

    Each comes with the price of every option after it, which is higher for one that assumes what
    the opener does not tell.
    """
    content = problem.worth[problem.ngram] * problem.is_term[problem.ngram]
    length = np.array([count_words(option.text) for option in options])
    scores = np.bincount(problem.option, content, len(options)) / (length + PAD)
    assumed = [split_words(option.candidate.get("assumes", "")) for option in options]
    doubts = [
        option.candidate.get("adds", 0) + (not option.leads) * (1 + bool(words))
        for option, words in zip(options, assumed, strict=True)
    ]
    scores *= DOUBT ** np.array(doubts) * _focus(options) ** 2
    scores = scores[np.searchsorted(problem.sentence, problem.sentence)]  # as its fullest wording
    scores[problem.follows >= 0] = -1
    best = np.argsort(-scores, kind="stable")
    best = best[scores[best] >= NEAR_BEST * scores.max()]
    sentences = list(dict.fromkeys(problem.sentence[best].tolist()))[:OPENERS]

    def prices(opener: Option) -> Floats:
        told = set(split_words(opener.text.lower()))
        strange = np.array([not told.issuperset(words) for words in assumed])
        return np.asarray(problem.prices + STRANGER_PRICE * problem.ordinary * strange)

    return {
        row: prices(options[row]) for row in best.tolist() if problem.sentence[row] in sentences
    }


def _focus(options: list[Option]) -> Floats:
    return np.array([option.candidate.get("focus", 1) for option in options], float)
