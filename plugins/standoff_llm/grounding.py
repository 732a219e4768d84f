"""Grounding: finding where in a text each of a model's quotations stands.

Models rarely quote exactly, so three kinds of match are accepted, the strictest first:

- `exact`: the same characters.
- `normalized`: the same but for case, white space, accents, and the forms of quotation marks and
  dashes. "DON'T  take" finds "don't take".
- `approximate`: the same words in the same order, but for punctuation and articles between them,
  inflection, and one slip of spelling. "pain in left knees" finds "pain in the left knee".

No kind lets a number change or a word go missing, and a match never starts or ends inside a word.
"""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeAlias

import regex

from standoff_text import stem

Span: TypeAlias = tuple[int, int]

QUOTATION_MARK = regex.compile(r"[\p{Quotation_Mark}`´ʼ′″]")
DASH = regex.compile(r"\p{Dash}")
IGNORED = regex.compile(r"[\s\p{Cf}\u0300-\u036f]")
"""White space, invisible characters such as soft hyphens, and the accents of alphabets."""

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
"""A letter of a script in which a word ends only at a space or a mark of punctuation."""

INSIDE_WORD = regex.compile(rf"(?V1)(?<={LETTER})(?={LETTER})|(?<=\d[.,]?)(?=\d)|(?<=\d)(?=[.,]\d)")
WRAP = regex.compile(r"(?<=\p{L})-[ \r]*\n *")
"""A hyphen that breaks a word at the end of a line, which a model leaves out when it quotes."""

WORD = regex.compile(
    rf"(?V1){LETTER}+(?:{WRAP.pattern}{LETTER}+)*|\d+(?:[.,]\d+)*|[\p{{L}}\p{{S}}%]|\p{{Dash}}(?=\d)"
)
"""A word, a number, or a sign that can change a number's meaning."""

ARTICLES = frozenset({"a", "an", "the"})
SHORTEST_MISSPELT = 7
"""The letters that a word needs to be matched with a slip. Shorter words have too many
neighbours that are one letter away and mean something else."""


class Quotation(NamedTuple):
    """Words that a model claims to quote. Equal ones with one `label` get different places."""

    text: str
    label: Hashable = None


class Place(NamedTuple):
    """Where a quotation stands, and how closely it matches."""

    start: int
    end: int
    match: Literal["exact", "normalized", "approximate"]


def ground(text: str, quotations: Sequence[Quotation]) -> list[Place | None]:
    """Return the place of each quotation, or None for one that the text does not hold.

    A quotation that fits several places takes the first that is free, looking onwards from the
    one before it, since models list things in the text's order. If it is given as often as it
    occurs, each takes its own occurrence.

    >>> ground("Aspirin, then aspirin.", [Quotation("aspirin"), Quotation("aspirin")])
    [Place(start=0, end=7, match='normalized'), Place(start=14, end=21, match='exact')]
    """
    index = TextIndex(text)
    keys = [(normalized(each.text).strip('"'), each.label) for each in quotations]
    given = Counter(keys)
    free: dict[tuple[str, Hashable], list[Span]] = {}
    places: list[Place | None] = []
    cursor = 0
    for quotation, key in zip(quotations, keys, strict=True):
        wanted = quotation.text.strip()
        if key not in free:
            free[key] = index.find(wanted)
        if not (spans := free[key]):
            places.append(None)
            continue
        position = 0 if given[key] >= len(spans) else _best(text, wanted, spans, cursor)
        start, end = spans.pop(position) if len(spans) > 1 else spans[0]
        given[key] -= 1
        places.append(_place(text, wanted, start, end))
        cursor = start
    return places


def normalized(text: str) -> str:
    """Reduce a text to what a `normalized` match compares."""
    return "".join(map(_normalized_character, text))


class TextIndex:
    """A text in the forms that quotations are sought in."""

    def __init__(self, text: str) -> None:
        self._text = text
        forms = list(map(_normalized_character, text))
        self._normalized = "".join(forms)
        self._offsets = [offset for offset, form in enumerate(forms) for _ in form]

    def find(self, quotation: str) -> list[Span]:
        """Return every place of a quotation in text order, by the strictest search that has any."""
        wanted = normalized(quotation)
        return (
            list(self._normalized_matches(wanted))
            or list(self._normalized_matches(wanted.strip('"')))
            or self._approximate_matches(quotation)
        )

    def _normalized_matches(self, wanted: str) -> Iterator[Span]:
        text, found = self._text, self._normalized.find(wanted) if wanted else -1
        while found >= 0:
            start, end = self._offsets[found], self._offsets[found + len(wanted) - 1] + 1
            while end < len(text) and unicodedata.combining(text[end]):
                end += 1
            if not (INSIDE_WORD.match(text, start) or INSIDE_WORD.match(text, end)):
                yield start, end
            found = self._normalized.find(wanted, found + 1)

    def _approximate_matches(self, quotation: str) -> list[Span]:
        wanted = [self._stem_in_text(word) for word, _ in _words(quotation)]
        if not wanted:
            return []
        stems, spans, size = self._stems, self._spans, len(wanted)
        return [
            (spans[first][0], spans[first + size - 1][1])
            for first in self._positions.get(wanted[0], ())
            if stems[first : first + size] == wanted
        ]

    def _stem_in_text(self, word: str) -> str:
        """Return a word's stem or, if the text lacks that, the stem of its one near spelling."""
        if stem(word) in self._positions or len(word) < SHORTEST_MISSPELT or not word.isalpha():
            return stem(word)
        # Prefixes make opposites (abduction, typical), so the first two letters must be right.
        near = regex.compile(rf"{word[:2]}(?:{word[2:]}){{e<=1}}")
        stems = {stem(other) for other in self._vocabulary[word[:2]] if near.fullmatch(other)}
        return stems.pop() if len(stems) == 1 else word

    @cached_property
    def _words(self) -> list[tuple[str, Span]]:
        return list(_words(self._text))

    @cached_property
    def _stems(self) -> list[str]:
        return [stem(word) for word, _ in self._words]

    @cached_property
    def _spans(self) -> list[Span]:
        return [span for _, span in self._words]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, word_stem in enumerate(self._stems):
            positions[word_stem].append(position)
        return dict(positions)

    @cached_property
    def _vocabulary(self) -> defaultdict[str, set[str]]:
        """The text's words, by their first two letters."""
        words = defaultdict(set)
        for word, _ in self._words:
            words[word[:2]].add(word)
        return words


def _words(text: str) -> Iterator[tuple[str, Span]]:
    for found in WORD.finditer(text):
        # A capital A may be a name, as in "vitamin A".
        if found[0] == "A" or found[0].lower() not in ARTICLES:
            yield normalized(WRAP.sub("", found[0])), found.span()


def _best(text: str, wanted: str, spans: Sequence[Span], cursor: int) -> int:
    """Choose the next exact occurrence from `cursor` on, wrapping round, or else the next."""
    first = bisect_left(spans, (cursor,))
    onwards = ((first + step) % len(spans) for step in range(len(spans)))
    return next((n for n in onwards if text[slice(*spans[n])] == wanted), first % len(spans))


def _place(text: str, wanted: str, start: int, end: int) -> Place:
    if text[start:end] == wanted:
        return Place(start, end, "exact")
    is_same = normalized(text[start:end]).strip('"') == normalized(wanted).strip('"')
    return Place(start, end, "normalized" if is_same else "approximate")


@cache
def _normalized_character(character: str) -> str:
    if QUOTATION_MARK.match(character):
        return '"'
    if DASH.match(character):
        return "-"
    # Compatibility forms would undo ligatures, but also make 10⁶ equal 106.
    form: Literal["NFD", "NFKD"] = "NFD" if character.isnumeric() else "NFKD"
    return IGNORED.sub("", unicodedata.normalize(form, character).casefold())
