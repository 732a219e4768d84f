"""Find many phrases in one pass over a text, whatever its tokens are."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Generic, TypeAlias, TypeVar

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts without spaces between words, in which a match may start at any character."""

# Naming the ASCII letters first spares most characters a look in the Unicode tables.
WORDS = regex.compile(rf"\s*+(?:[a-zA-Z[\w\u00ad--{UNSPACED}]]++|\X)|\s+", regex.VERSION1)
CHARACTERS = regex.compile(r"\s*+\X|\s+")
BLANK_LINE = regex.compile(r"\n.*\n|\r[ \t]*\r|\u2029")
PLAIN_MARKS = str.maketrans("‘’“”‐‑", "''\"\"--", "\u00ad")

Span: TypeAlias = tuple[int, int]
Value = TypeVar("Value")


class Phrases(Generic[Value]):
    """Phrases with values, as a trie over pieces.

    A piece is a word or a mark, with the white space before it. The trie is one flat dictionary:
    its keys are the phrases and all their beginnings.
    """

    def __init__(self, *, ignore_case: bool, whole_words: bool) -> None:
        self._split = (WORDS if whole_words else CHARACTERS).findall
        self._ignore_case = ignore_case
        self._form = lru_cache(1 << 17)(self._normalised)
        self._values: dict[str, tuple[Value, ...]] = {}

    def add(self, phrase: str, value: Value) -> None:
        """Give a phrase one more value, unless it has an equal one."""
        key = ""
        for key in accumulate(map(self._normalised, self._split(phrase.strip()))):
            self._values.setdefault(key, ())
        if key:
            self._values[key] = _joined(self._values[key], (value,))

    def find(self, text: str, lemmas: Mapping[Span, str]) -> dict[Span, tuple[Value, ...]]:
        """Return every match, by start and then end. A word also matches as its span's lemma."""
        pieces, values = self._split(text), self._values
        ends = list(accumulate(map(len, pieces)))
        readings = [pieces, _lemmatised(pieces, ends, lemmas)] if lemmas else [pieces]
        forms = [[*map(self._form, reading), "\n"] for reading in readings]
        live = {
            (first, first, key)
            for reading in forms
            for first, key in enumerate(map(str.lstrip, reading))
            if key in values
        }
        matches = []
        while live:
            matches += [match for match in live if values[match[2]]]
            live = {
                (first, last + 1, key)
                for reading in forms
                for first, last, stem in live
                if (key := stem + reading[last + 1]) in values
            }
        found: dict[Span, tuple[Value, ...]] = {}
        for first, last, key in sorted(matches):
            span = ends[first] - len(pieces[first].lstrip()), ends[last]
            found[span] = _joined(found[span], values[key]) if span in found else values[key]
        return found

    def _normalised(self, piece: str) -> str:
        """Make equal what reads alike. No phrase holds a line feed, so none spans a blank line."""
        word = piece.lstrip()
        gap = "" if word == piece else "\n" if BLANK_LINE.search(piece) else " "
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word).translate(PLAIN_MARKS)
        return gap + (word.casefold() if self._ignore_case else word)


def _lemmatised(pieces: list[str], ends: list[int], lemmas: Mapping[Span, str]) -> Iterator[str]:
    for piece, end in zip(pieces, ends, strict=True):
        word = piece.lstrip()
        yield piece.removesuffix(word) + (lemmas.get((end - len(word), end)) or word)


def _joined(values: tuple[Value, ...], more: tuple[Value, ...]) -> tuple[Value, ...]:
    return values + tuple(value for value in more if value not in values)
