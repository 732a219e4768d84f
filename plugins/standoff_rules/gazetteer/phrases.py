"""Find many phrases in one pass over a text, whatever its tokens are."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, compress, count
from typing import Generic, TypeAlias, TypeVar

import regex

from standoff_rules.gazetteer.visible_text import UNSPACED, VisibleText

# Naming the ASCII letters first spares most characters a look in the Unicode tables.
WORDS = regex.compile(rf"\s*+(?:[a-zA-Z[\w--{UNSPACED}]]++|\X)|\s+", regex.VERSION1)
CHARACTERS = regex.compile(r"\s*+\X|\s+")
BLANK_LINE = regex.compile(r"\n.*\n|\r[ \t]*\r|\u2029")
PLAIN_MARKS = str.maketrans("‘’“”‐‑", "''\"\"--")
ACCENTS = regex.compile(r"[\u0300-\u036f\u064b-\u0652\u0670[\p{Hebrew}&&\p{Mn}]]", regex.VERSION1)
"""Marks that writers often leave out. Indic vowel signs and Japanese voicing marks are not."""

STROKES = str.maketrans("øØłŁđĐħĦı", "oOlLdDhHi")
"""Letters with a stroke, and the dotless i, which Unicode does not take apart."""

Span: TypeAlias = tuple[int, int]
Value = TypeVar("Value")


class Phrases(Generic[Value]):
    """Finds any of many phrases in a text, each with the values that it was given.

    `Phrases([("New York", "city")]).find("in New York", {})` gives `{(3, 11): ("city",)}`. Text is
    split into pieces: a word or a punctuation mark, with the white space before it. The phrases
    form a trie over pieces, held as one dictionary whose keys are the normalised phrases and all
    their prefixes.
    """

    words = WORDS

    def __init__(
        self,
        phrases: Iterable[tuple[str, Value]],
        *,
        ignore_case: bool = False,
        ignore_accents: bool = False,
        whole_words: bool = True,
    ) -> None:
        self._split = (self.words if whole_words else CHARACTERS).findall
        self._whole_words = whole_words
        self._ignore_case, self._ignore_accents = ignore_case, ignore_accents
        self._form = lru_cache(1 << 17)(self._normalised)
        self._may_begin = lru_cache(1 << 17)(self._begins_phrase)
        self._values: dict[str, tuple[Value, ...]] = {}
        for phrase, value in phrases:
            self._add(phrase, value)

    def find(self, text: str, lemmas: Mapping[Span, str]) -> dict[Span, tuple[Value, ...]]:
        """Return the values of every match, ordered by start and then end.

        `lemmas` gives the lemma of each token's span, and the word there also matches as that.
        """
        visible = VisibleText(text)
        if visible.text == text:
            return self._find(text, lemmas)
        moved = {visible.from_original(*span): VisibleText(lemmas[span]).text for span in lemmas}
        found = self._find(visible.text, moved)
        return {visible.to_original(*span): meanings for span, meanings in found.items()}

    def _find(self, text: str, lemmas: Mapping[Span, str]) -> dict[Span, tuple[Value, ...]]:
        pieces, values, form = self._split(text), self._values, self._form
        ends = list(accumulate(map(len, pieces)))
        others = self._lemmatised(pieces, ends, lemmas)
        firsts = sorted({*compress(count(), map(self._may_begin, pieces)), *others})
        pieces.append("\n\n")  # no phrase goes on over this
        found: dict[Span, tuple[Value, ...]] = {}
        for first in firsts:
            word = pieces[first].lstrip()
            start, live = ends[first] - len(word), [(first, form(word))]
            if first in others:
                live.append((first, form(others[first].lstrip())))
            for last, key in live:  # it grows, shortest first
                if (meanings := values.get(key)) is None:
                    continue
                if meanings:
                    span = start, ends[last]
                    found[span] = _joined(found[span], meanings) if span in found else meanings
                live.append((last + 1, key + form(pieces[last + 1])))
                if last + 1 in others:
                    live.append((last + 1, key + form(others[last + 1])))
        return found

    def _add(self, phrase: str, value: Value) -> None:
        """Give a phrase one more value, unless it has an equal one."""
        if key := self._key(phrase if phrase.isascii() else VisibleText(phrase).text):
            self._values[key] = _joined(self._values[key], (value,))

    def _key(self, phrase: str) -> str:
        """Enter a phrase and its prefixes in the trie, and return its key."""
        key = ""
        for key in accumulate(map(self._normalised, self._split(" ".join(phrase.split())))):
            self._values.setdefault(key, ())
        return key

    def _lemmatised(
        self, pieces: list[str], ends: list[int], lemmas: Mapping[Span, str]
    ) -> dict[int, str]:
        """Map the index of each piece to its lemma, where that differs from the word."""
        others = {}
        for number, piece in enumerate(pieces if lemmas else ()):
            word = piece.lstrip()
            lemma = lemmas.get((ends[number] - len(word), ends[number]))
            if lemma and self._form(lemma) != self._form(word):
                others[number] = piece.removesuffix(word) + lemma
        return others

    def _begins_phrase(self, piece: str) -> bool:
        return self._normalised(piece.lstrip()) in self._values

    def _normalised(self, piece: str) -> str:
        """Return the form in which a piece is compared.

        A blank line becomes a line feed, which no phrase holds, so that no match crosses it.
        """
        word = piece.lstrip()
        gap = "" if word == piece else "\n" if BLANK_LINE.search(piece) else " "
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word).translate(PLAIN_MARKS)
            if self._ignore_accents:
                word = without_accents(word)
        return gap + (word.casefold() if self._ignore_case else word)


def without_accents(word: str) -> str:
    """Turn `Zürich` into `Zurich`, and `Tromsø` into `Tromso`."""
    bare = ACCENTS.sub("", unicodedata.normalize("NFD", word)).translate(STROKES)
    return unicodedata.normalize("NFC", bare) or word


def _joined(values: tuple[Value, ...], more: tuple[Value, ...]) -> tuple[Value, ...]:
    return values + tuple(value for value in more if value not in values)
