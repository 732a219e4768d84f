"""How common words are in general use, by Robyn Speer's wordfreq (its data: CC BY-SA 4.0)."""

import math
from collections.abc import Iterable, Mapping
from functools import cache

from standoff_text.words import stems

RAREST_FREQUENCY = 1e-6
"""The frequency at which wordfreq's small lists end. An unlisted word is taken to have it."""

DOCUMENT_LENGTH = 500
"""The number of words in a typical news report."""


@cache
def word_frequencies(language: str) -> Mapping[str, float]:
    """Give each lower-case word's share of all words. Empty for a language that has no list."""
    import wordfreq

    if language not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(language, "small")


def general_idfs(terms: Iterable[str], language: str) -> list[float]:
    """Estimate the inverse document frequency of each stem in the language at large.

    Words are taken to fall into documents at random, so no collection is needed.
    """
    shares = _stem_frequencies(language)
    expected = (DOCUMENT_LENGTH * shares.get(term, RAREST_FREQUENCY) for term in terms)
    return [-math.log(-math.expm1(-count)) for count in expected]


@cache
def _stem_frequencies(language: str) -> Mapping[str, float]:
    words = word_frequencies(language)
    shares: dict[str, float] = {}
    for stem, share in zip(stems(words, language), words.values(), strict=True):
        shares[stem] = shares.get(stem, 0.0) + share
    return shares
