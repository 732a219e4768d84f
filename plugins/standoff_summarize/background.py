"""How common words are in general use, by Robyn Speer's wordfreq (its data: CC BY-SA 4.0)."""

import math
from collections.abc import Iterable, Mapping
from functools import cache

from standoff_summarize.vocabulary import stems

RAREST = 1e-6
"""The frequency at which wordfreq's small lists end."""

DOCUMENT_LENGTH = 500
"""The words of a typical document."""


@cache
def word_frequencies(language: str) -> Mapping[str, float]:
    """Give each lower-case word's share of all words. Empty for a language that has no list."""
    import wordfreq

    if language not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(language, "small")


@cache
def stem_frequencies(language: str) -> Mapping[str, float]:
    """Give each stem's share of all words."""
    words = word_frequencies(language)
    shares: dict[str, float] = {}
    for stem, share in zip(stems(words, language), words.values(), strict=True):
        shares[stem] = shares.get(stem, 0.0) + share
    return shares


def general_idfs(terms: Iterable[str], language: str) -> list[float]:
    """Estimate inverse document frequencies, as if words fell into documents at random."""
    shares = stem_frequencies(language)
    expected = (DOCUMENT_LENGTH * shares.get(term, RAREST) for term in terms)
    return [-math.log(-math.expm1(-count)) for count in expected]
