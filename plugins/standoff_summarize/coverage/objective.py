"""What each wording of a sentence is worth to a summary, and what it must give to be chosen.

The constants were set by cross-validated ROUGE on the tuning sets, and by reading the summaries.
"""

from collections.abc import Mapping, Set

import numpy as np

from standoff_summarize.budget import Budget
from standoff_summarize.coverage.options import Option, focus_of, is_one_document
from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.repeats import Terms
from standoff_summarize.coverage.words import NONE, Floats, Ngrams, Words
from standoff_text import stem

Weights = Mapping[str, tuple[float, float]]
"""The `chance` and `again` of each n-gram, by its stems."""

UNIGRAM, TRIMMED_UNIGRAM = 0.6, 1.0
"""What a word is worth beside a bigram. It is more when trimming, as every cut breaks bigrams."""

UNLISTED = (0.002, 0.0)
"""The weights of an n-gram that has no record."""

AGAIN = 0.9
"""The most that a second use is worth beside the first."""

SENTENCE_PRICE = 1.0
"""The price of any sentence. Prices are in words: what a word of the best sentences is worth."""

WORD_PRICE = 0.6
"""The price of each word, when the length counts only sentences."""

FILLER_PRICE, FULL = 4.0, 5
"""The price of each content word that a sentence has fewer than `FULL`. It keeps out the short
sentence that would be chosen only because it fits. A lead needs only two content words."""

KEY_TERMS, STRAY_PRICE = 10, 6.0
"""The price of a sentence that has none of so many most valuable terms, and so strays from the
subject."""

SINGLE_PRICE, DEEP = 0.5, 15
"""In a single document, the further price of a sentence, as a share of the best one's value. It
rises from 0 for the lead, and is half as much at position `DEEP`. Far down a document, sentences
build on what came before in ways that no rule can see."""


def problem_of(
    options: list[Option],
    words: Words,
    weights: Weights,
    budget: Budget,
    known: Set[str] = frozenset(),
) -> Problem:
    """State what each option holds and costs.

    `words` are those of the options. `known` has the stems that the reader has met already.
    """
    ngrams = Ngrams.of(words, np.ones(len(words.stem), bool))
    names = ngrams.names(words.stems)
    chance, again = np.array([weights.get(name, UNLISTED) for name in names]).T
    unigram, trimming = ngrams.second == NONE, any(option.fragments for option in options)
    worth = chance * np.where(unigram, TRIMMED_UNIGRAM if trimming else UNIGRAM, 1)
    keys = words.sentence[ngrams.word] * len(ngrams) + ngrams.ngram
    keys, count = np.unique(keys, return_counts=True)
    option, ngram = np.divmod(keys, len(ngrams))

    is_term = unigram & ~words.stop[ngrams.first]
    is_key = is_term & (worth >= np.sort(worth * is_term)[-KEY_TERMS:].min())
    gains, terms, key_terms = (
        np.bincount(option, each[ngram], len(options)).astype(float)
        for each in (worth, is_term, is_key)
    )
    numeric = np.array([each[:1].isdigit() for each in words.stems])
    numbers = {names[n]: n for n in np.flatnonzero(unigram).tolist() if names[n] not in known}

    def assumed(option: Option, feature: str) -> Terms:
        stems = map(stem, option.candidate.get(feature, "").split())
        return frozenset(numbers[each] for each in stems if each in numbers)

    sentence = np.array([option.sentence for option in options])
    is_lead = np.array([option.position == 0 for option in options])
    # A lead that needs an earlier sentence has none. Made to follow itself, it is never chosen.
    before = np.where(is_lead, sentence, sentence - 1)
    return Problem(
        option=option,
        ngram=ngram,
        count=count,
        worth=worth,
        again=np.minimum(again, AGAIN),
        is_term=is_term,
        is_figure=numeric[ngrams.first] & ~words.stop[ngrams.second],
        costs=np.array([budget.cost(option.text) for option in options]),
        prices=_prices(options, gains, words.per_sentence(), terms, key_terms, budget),
        is_lead=is_lead,
        sentence=sentence,
        follows=np.where([option.is_dependent for option in options], before, -1),
        assumes=[assumed(option, "assumes") for option in options],
        bridges=[frozenset() if known else assumed(option, "bridges") for option in options],
        facts=[option.facts for option in options],
        capacity=budget.capacity,
    )


def _prices(
    options: list[Option],
    gains: Floats,
    length: Floats,
    terms: Floats,
    key_terms: Floats,
    budget: Budget,
) -> Floats:
    """Price each option, given its value, and its numbers of words, terms and key terms."""
    word = np.sort(gains / (length + 5))[-10:].mean()
    position = np.array([option.position for option in options])
    lacking = (np.where(position == 0, 2, FULL) - terms).clip(0)
    per_word = WORD_PRICE if budget.unit == "sentences" else 0
    discount = 1 - focus_of(options)
    prices = word * (SENTENCE_PRICE + per_word * length + FILLER_PRICE * lacking)
    prices += word * STRAY_PRICE * (key_terms == 0)
    if is_one_document(options):
        prices += SINGLE_PRICE * np.sort(gains)[-5:].mean() * position / (position + DEEP)
    return np.asarray(prices + discount * gains)
