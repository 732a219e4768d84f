"""Words, their normal forms, stems and stop words, in any language and with no model."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path
from threading import Lock

import Stemmer

SNOWBALL_CODES = {"nb": "no", "nn": "no"}
"""The languages that Snowball knows under another code."""

SNOWBALL_LOCK = Lock()
"""Two threads must not use one Snowball stemmer at once."""

PREFIX = 5
"""How many first letters stand in for a stem in a language that Snowball lacks."""

CACHED_WORDS = 1 << 15
"""How many words of each language have their stem and term kept."""

ELIDING = ("ca", "fr", "it")
"""The languages in which an apostrophe ends a word, as in "l'eau"."""

HAN_AND_KANA = r"\u3040-\u30ff\u3400-\u9fff"
COMBINING = r"\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
"""Accents and the Indic scripts, whose vowel signs are not letters to `re`."""


def split_words(text: str, language: str = "en") -> list[str]:
    """Split a text that has no `Token` layer, such as a query, as the tokenizer would.

    Punctuation is left out. "AT&T's well-known U.S. site" gives `AT&T`, `'s`, `well`, `known`,
    `U.S.` and `site`. Chinese and Japanese are cut into pairs of characters.
    """
    return _word_pattern(language in ELIDING).findall(text)


def is_word(token: str) -> bool:
    """Tell whether a token has a letter or a digit, and so is not punctuation."""
    return token.isalnum() or any(map(str.isalnum, token))


def normalize(word: str) -> str:
    """Spell a word as word lists do: in lower case, with a straight apostrophe."""
    return word.lower().replace("’", "'")


def fold(word: str) -> str:
    """Keep only letters and digits, in lower case and without accents: "O'Néill" is `oneill`."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word))).casefold()


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return spaCy's stop words for a language code, or none if it has no list."""
    spacy = find_spec("spacy")  # only the list's file is run, as importing spaCy takes a second
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / language / "stop_words.py"
    return frozenset(run_path(str(path))["STOP_WORDS"] if path.exists() else ())


def stems(words: Iterable[str], language: str) -> list[str]:
    """Give the lower-case Snowball stem of each word, and an empty string for punctuation."""
    return list(map(_stemmer(language), words))


def stem(word: str, language: str = "en") -> str:
    """Give the stem of one word: "Flooding" is `flood`. Punctuation stays as it is."""
    return _stemmer(language)(word) or word


def terms(words: Iterable[str], language: str) -> list[str | None]:
    """Give each word its index term: its stem, or None for a stop word or punctuation."""
    return list(map(_term_finder(language), words))


def terms_in(text: str, language: str) -> list[str]:
    """List the index terms of a text: "The rivers flooded" gives `river` and `flood`."""
    return list(filter(None, terms(split_words(text, language), language)))


def stems_of_forms(forms: list[str], language: str) -> list[str]:
    """Stem words that `normalize` has spelt, with no cache. It is quicker for a whole word list."""
    if (snowball := _snowball(language)) is None:
        return [form[:PREFIX] if form.isalpha() else form for form in forms]
    with SNOWBALL_LOCK:
        return list(snowball.stemWords(forms))


@cache
def _snowball(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(SNOWBALL_CODES.get(language, language), 0)
    except KeyError:
        return None


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    """Make the function that stems one word. It caches, as most words of a text recur."""

    @lru_cache(CACHED_WORDS)
    def stem_of(word: str) -> str:
        if not is_word(word):
            return ""
        form = normalize(word)
        if form[-1] == "." and form.count(".") == 1:  # the tokenizer has "inc.", and a query "inc"
            form = form[:-1]
        return stems_of_forms([form], language)[0]

    return stem_of


@cache
def _term_finder(language: str) -> Callable[[str], str | None]:
    stem_of, stop = _stemmer(language), stop_words(language)

    @lru_cache(CACHED_WORDS)
    def term_of(word: str) -> str | None:
        return None if normalize(word) in stop else stem_of(word) or None

    return term_of


@cache
def _word_pattern(eliding: bool) -> re.Pattern[str]:
    run = rf"[^\W_{HAN_AND_KANA}]++(?:[{COMBINING}]++[^\W_{HAN_AND_KANA}]*+)*+"
    clitic = r"['’](?i:s|d|m|ll|re|ve)\b"
    apostrophe = "(?!)" if eliding else rf"(?!{clitic})['’]"
    ending = r"\+\+|['’]" if eliding else r"\+\+"
    return re.compile(
        rf"""(?=[\w'’]) (?:
            [A-Za-z]++(?=[,.]?\s)                             # most words, found quickly
          | [{HAN_AND_KANA}]{{1,2}}
          | (?:[^\W\d_]\.){{2,}}(?!\w)                        # U.S.
          | [A-Za-z]{{2,6}}(?=n['’]t\b) | n['’]t\b            # do n't
          | (?<=[\w.]){clitic}
          | {run} (?:
                (?: & | {apostrophe}                          # AT&T, O'Neill
                  | (?<![a-z])\. | \.(?![A-Z])                # 3.5, Node.js
                  | (?<=\d)[,:/](?=\d) | (?<!\d)-(?=\d)       # 1,200, COVID-19
                ) {run}
            )*+ (?:{ending})?                                 # C++, l'
        )""",
        re.VERBOSE,
    )
