"""How common words are in general use, by Robyn Speer's wordfreq (its data: CC BY-SA 4.0)."""

import gzip
import math
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from standoff_text.words import stems_of_forms

RAREST_FREQUENCY = 1e-6
"""The frequency at which wordfreq's small lists end. An unlisted word is taken to have it."""

DOCUMENT_LENGTH = 500
"""The number of words in a typical news report."""


@cache
def word_frequencies(language: str) -> Mapping[str, float]:
    """Give each lower-case word's share of all words. Empty for a language that has no list."""
    import msgpack  # type: ignore[import-untyped]

    # Importing wordfreq takes ten times as long as reading its list. The list is a header, and
    # then the words of each frequency, in steps of a centibel down from 1.
    package = find_spec("wordfreq")
    assert package and package.origin
    path = Path(package.origin).with_name("data") / f"small_{language}.msgpack.gz"
    if not (language.isalpha() and path.is_file()):
        return {}
    _, *bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))
    frequencies: dict[str, float] = {}
    for step, words in enumerate(bands):
        frequencies |= dict.fromkeys(words, 10 ** (-step / 100))
    return frequencies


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
    for stem, share in zip(stems_of_forms(list(words), language), words.values(), strict=True):
        shares[stem] = shares.get(stem, 0.0) + share
    return shares
