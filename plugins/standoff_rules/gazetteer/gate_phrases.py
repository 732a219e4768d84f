"""Phrases found as GATE's gazetteer finds them."""

from collections.abc import Mapping

import regex

from standoff_rules.gazetteer.phrases import Phrases, Span, Value, without_accents

LETTER = r"[a-zA-Z\p{L}\p{Mn}\p{Mc}]"
is_letter = regex.compile(LETTER).match


class GatePhrases(Phrases[Value]):
    """A match is any that has no letter on either side: `p` in `245p`, but not `$` in `US$`.

    Any run of white space equals any other, and no other two characters are equal, except as
    `ignore_case` and `ignore_accents` say.
    """

    words = regex.compile(rf"\s*+(?:{LETTER}++|\S)|\s+")

    def find(self, text: str, lemmas: Mapping[Span, str]) -> dict[Span, tuple[Value, ...]]:
        """Return every match, by start and then end."""
        found = self._find(text, lemmas)
        if not self._whole_words:
            return found
        return {
            (start, end): meanings
            for (start, end), meanings in found.items()
            if not (is_letter(text, end) or (start and is_letter(text, start - 1)))
        }

    def _add(self, phrase: str, value: Value) -> None:
        if (key := self._key(phrase)) and value not in self._values[key]:
            self._values[key] += (value,)

    def _normalised(self, piece: str) -> str:
        word = piece.lstrip()
        gap = "" if word == piece else " " if word else "\n"
        word = without_accents(word) if self._ignore_accents else word
        return gap + (word.casefold() if self._ignore_case else word)
