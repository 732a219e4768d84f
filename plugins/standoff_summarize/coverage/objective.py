"""Turn sentences and n-gram weights into a search problem, and decide how it may open."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from standoff_summarize.budget import Budget, count_words
from standoff_summarize.coverage.options import Option
from standoff_summarize.coverage.search import Problem
from standoff_summarize.coverage.words import NONE, Ngrams, Words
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

PAD = 10
MIX = 0


def problem_of(options: list[Option], words: Words, weights: Weights, budget: Budget) -> Problem:
    """State what each option holds and costs. `words` are those of the options."""
    ngrams = Ngrams.of(words, np.ones(len(words.stem), bool))
    listed = [weights.get(name, UNLISTED) for name in ngrams.names(words.stems)]
    chance, again = np.array(listed).T
    unigram = ngrams.second == NONE
    worth = chance * np.where(unigram, UNIGRAM, 1)
    keys = words.sentence[ngrams.word] * len(ngrams) + ngrams.ngram
    keys, count = np.unique(keys, return_counts=True)
    option, ngram = np.divmod(keys, len(ngrams))

    length = words.per_sentence()
    density = np.bincount(option, worth[ngram], len(options)) / (length + 5)
    ordinary = np.sort(density)[-10:].mean()
    prices = ordinary * (SENTENCE_PRICE + (budget.unit == "sentences") * WORD_PRICE * length)
    sentence = np.array([option.sentence for option in options])
    return Problem(
        option,
        ngram,
        count,
        worth,
        np.minimum(again, AGAIN),
        unigram & ~words.stop[ngrams.first],
        np.array([budget.cost(option.text) for option in options]),
        prices,
        ordinary,
        sentence,
        np.where([option.leans for option in options], sentence - 1, -1),
        budget.capacity,
    )


def best_opener(options: list[Option], problem: Problem) -> int:
    """Find the option that best says what happened and stands alone."""
    content = problem.worth[problem.ngram] * (problem.is_term[problem.ngram] + MIX)
    length = np.array([count_words(option.text) for option in options])
    scores = np.bincount(problem.option, content, len(options)) / (length + PAD)
    for row, option in enumerate(options):
        if option.candidate["adds"] or (option.candidate["assumes"] and not option.leads):
            scores[row] *= ASSUMING
        if not option.leads:
            scores[row] *= NOT_LEAD
    return int(np.where(problem.follows < 0, scores, -1).argmax())


def after_opener(problem: Problem, options: list[Option], opener: int) -> Problem:
    """Raise the price of each sentence that assumes what the opener does not tell."""
    told = set(WORD.findall(options[opener].text.lower()))
    assumed = (WORD.findall(option.candidate["assumes"] or "") for option in options)
    strange = np.array([not told.issuperset(words) for words in assumed])
    return replace(problem, prices=problem.prices + STRANGER_PRICE * problem.ordinary * strange)
