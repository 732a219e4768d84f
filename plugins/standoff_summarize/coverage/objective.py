"""What each wording of a sentence is worth to a summary, and its price: the least it must add.

The constants were set by cross-validated ROUGE on the tuning sets, and by reading the summaries.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from standoff_summarize.budget import WORDS_IN, Budget
from standoff_summarize.coverage.options import Option, depths_of, feature_of, is_one_document
from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.repeats import Terms
from standoff_summarize.coverage.words import NONE, Floats, Ints, Ngrams, Words, scaled, starts_run
from standoff_text import stem

Weights = Mapping[str, tuple[float, float]]
"""The `chance` and `again` of each n-gram, by its stems."""

UNIGRAM, TRIMMED_UNIGRAM = 0.7, 1.0
"""What a word is worth beside a bigram. It is more when trimming, as every cut breaks bigrams."""

KNOWN = 0.1
"""The share of its worth that an n-gram keeps if the known documents have it."""

UNLISTED = (0.002, 0.0)
"""The weights of an n-gram that has no record."""

AGAIN = 0.9
"""The most that a second use is worth beside the first."""

WORD_PRICE, UNLIMITED_WORD_PRICE = 0.06, 0.65
"""The value that each word of a sentence must add, and the same when the length counts only
sentences. The unit of prices is the mean value of one word in the ten best sentences."""

FILLER_PRICE, FULL = 4.0, 5
"""The price of each content word that a sentence has fewer than `FULL`. It keeps out the short
sentence that would be chosen only because it fits. A lead needs only two content words."""

KEY_TERMS, STRAY_PRICE = 10, 6.0
"""The price of a sentence that has none of the `KEY_TERMS` most valuable terms, and so strays
from the subject."""

REACH = 1.0
"""In a single document and a summary of n sentences, a sentence's value is halved at each step of
REACH * n ** 1.5 in its `depth`. That is 10 for 100 words and 200 for 750, so a short summary keeps
to the overview and a long one goes into the detail."""

BOILERPLATE = 0.03
"""The share of its value that a sentence keeps under a heading such as "Licence". It is below
`WORD_PRICE`, so such a sentence does not even fill spare room."""


def problem_of(
    options: list[Option],
    words: Words,
    weights: Weights,
    budget: Budget,
    known: Ngrams | None = None,
) -> Problem:
    """State what each option holds and costs.

    `words` are those of the options. `known` has the n-grams that the reader has met already.
    """
    ngrams = Ngrams.of(words, np.ones(len(words.stem), bool))
    numbers = {each: number for number, each in enumerate(words.stems)}
    chance, again = _looked_up(weights, ngrams, numbers)
    is_known = np.zeros(len(ngrams), bool)
    if known is not None:
        is_known = known.find(ngrams.first, ngrams.second) >= 0
        chance[is_known], again[is_known] = KNOWN * chance[is_known], 0
    unigram, trimming = ngrams.second == NONE, any(option.fragments for option in options)
    worth = chance * np.where(unigram, TRIMMED_UNIGRAM if trimming else UNIGRAM, 1)
    option, ngram, count = _entries(words, ngrams)

    is_term = unigram & ~words.stop[ngrams.first]
    is_key = is_term & (worth >= np.sort(worth * is_term)[-KEY_TERMS:].min())
    gains, terms, key_terms = (
        np.bincount(option, each[ngram], len(options)).astype(float)
        for each in (worth, is_term, is_key)
    )
    numeric = np.array([each[:1].isdigit() for each in words.stems])
    unmet = unigram & ~is_known
    unigram_of = dict(
        zip(ngrams.first[unmet].tolist(), np.flatnonzero(unmet).tolist(), strict=True)
    )

    @cache
    def assumed(feature: str) -> Terms:
        stems = (numbers.get(stem(word), NONE) for word in feature.split())
        return frozenset(unigram_of[each] for each in stems if each in unigram_of)

    sentence = np.array([option.sentence for option in options])
    is_lead = np.array([option.position == 0 for option in options])
    # A lead that needs an earlier sentence has none. Made to follow itself, it is never chosen.
    before = np.where(is_lead, sentence, sentence - 1)
    problem = Problem(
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
        document=words.document_of,
        follows=np.where([option.is_dependent for option in options], before, -1),
        assumes=[assumed(option.candidate.get("assumes", "")) for option in options],
        bridges=[assumed("" if known else each.candidate.get("bridges", "")) for each in options],
        facts=[option.facts for option in options],
        capacity=budget.capacity,
    )
    return replace(problem, prices=problem.prices + (1 - _shares(options, budget)) * problem.gains)


def _entries(words: Words, ngrams: Ngrams) -> tuple[Ints, Ints, Ints]:
    """Give the sparse matrix of `Problem`: each option, each n-gram in it, and its count."""
    option = words.sentence[ngrams.word]
    firsts = np.flatnonzero(starts_run(option) | starts_run(ngrams.ngram))
    count = np.diff(firsts, append=len(option)).astype(np.int32)
    order = np.argsort(option[firsts], kind="stable")
    firsts = firsts[order]
    return option[firsts], ngrams.ngram[firsts], count[order]


def _looked_up(weights: Weights, ngrams: Ngrams, numbers: Mapping[str, int]) -> Floats:
    """Give a row of each n-gram's `chance`, and one of `again`. `numbers` codes the stems."""
    absent, parts = len(numbers), (name.partition(" ") for name in weights)
    pairs = [(numbers.get(first, absent), numbers.get(last, absent)) for first, _, last in parts]
    rows = ngrams.find(*np.array(pairs, int).reshape(-1, 2).T)
    table = np.tile(UNLISTED, (len(ngrams) + 1, 1))  # the last row takes what no option holds
    table[rows] = np.reshape(list(weights.values()), (-1, 2))
    return table[:-1].T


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
    per_word = UNLIMITED_WORD_PRICE if budget.unit == "sentences" else WORD_PRICE
    prices = word * (per_word * length + FILLER_PRICE * lacking)
    return np.asarray(prices + word * STRAY_PRICE * (key_terms == 0))


def _shares(options: list[Option], budget: Budget) -> Floats:
    """Give the share of each option's value that counts: by the query, or else by its place."""
    if options[0].candidate.get("focus") is not None:
        return feature_of(options, "focus", 1)
    shares = np.where(feature_of(options, "boilerplate", 0), BOILERPLATE, 1)
    if is_one_document(options):
        reach = REACH * (budget.words / WORDS_IN["sentences"]) ** 1.5
        shares *= 0.5 ** (depths_of(options) / reach)
    return scaled(shares)
