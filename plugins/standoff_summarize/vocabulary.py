"""The stop words and stems of a language, with no model."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

import Stemmer

SNOWBALL_CODES = {"nb": "no", "nn": "no"}
PREFIX = 5
"""The letters that stand in for a stem in a language that Snowball lacks."""

WORD = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|(?:[^\W_\u3040-\u30ff\u3400-\u9fff]|[\u0900-\u0dff])+"
)
"""A rough word, for text that has no tokens. Indic vowel signs are not letters to `re`."""


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return spaCy's stop words, read from their file because importing spaCy takes a second."""
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / language / "stop_words.py"
    return frozenset(run_path(str(path))["STOP_WORDS"] if path.exists() else ())


def stems(words: Iterable[str], language: str) -> list[str]:
    """Reduce lower-case words to their Snowball stems."""
    try:  # a stemmer of its own for each call, as threads cannot share one
        stemmer = Stemmer.Stemmer(SNOWBALL_CODES.get(language, language), 0)
    except KeyError:
        return [word[:PREFIX] if word.isalpha() else word for word in words]
    return list(stemmer.stemWords(words))


def terms(words: Iterable[str], language: str) -> list[str | None]:
    """Give the term for each word: its stem, or None for a stop word or punctuation."""
    lowered, stop = [word.lower() for word in words], stop_words(language)
    return [
        stem if word not in stop and is_word(word) else None
        for word, stem in zip(lowered, stems(lowered, language), strict=True)
    ]


def terms_in(text: str, language: str) -> list[str]:
    """Find the terms of a text that has no tokens, such as a query or a title."""
    return list(filter(None, terms(WORD.findall(text), language)))


def is_word(token: str) -> bool:
    """Tell a word or number from punctuation."""
    return token.isalnum() or any(map(str.isalnum, token))
