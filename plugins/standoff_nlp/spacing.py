"""A text as its reader sees it: without invisible characters, and with the spaces it lacks.

Tokens and sentences are found in this form, and then given the offsets of the original.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from standoff.model import Ints
from standoff_nlp.sentences.conventions import conventions

INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
"""The soft hyphen, the spaces of no width and the marks of direction."""

TIGHT_STOP = re.compile(r"[.!?](?<=\w[\w)].)[!?]*(?=[^\W\d])")
PLAIN_WORDS = re.compile(
    r"""["'“‘(]?(?:\d{4}|(?:[^\W\d_]|['’-])+)\)?(?:(?:\.|[!?]+)(?:[^\W\d_]|['’-])+)+[,.!?]*"""
)
"""Words that only stops part, as opposed to an address, a path or a line of code."""

FIRST_WORD = re.compile(r"[^\W\d_]+")
TIGHT_NOTE = re.compile(r"[.,;!?](?=\[\d{1,3}\])")
TIGHT_BULLET = re.compile(r"(?:^|[\r\n])[ \t]*[-–+](?=[^\W\d]{2}|[AI] )")
RAISED = "⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠ"
RAISED_NOTE = re.compile(rf"[{RAISED}](?<![{RAISED}˒⁻].)")
BEFORE_NOTE = re.compile(r"""(?:[^\W\d]{4}|[A-Z][a-z]{2}|[$£€][\d,.]+|[.,;:!?%]["'”’)]?)$""")
"""What a raised mark is a note to, and not a power of, as it is in `km²` and `10⁶`."""

LONGEST_RUN = 80
"""The most characters between spaces that are taken for words that were run together."""


class Respaced(NamedTuple):
    """A changed text, and where each of its characters came from: None if nothing changed."""

    text: str
    origins: Ints | None

    def starts(self, offsets: Ints) -> Ints:
        """Move the starts of spans to the original text."""
        return offsets if self.origins is None else self.origins[offsets]

    def ends(self, offsets: Ints) -> Ints:
        """Move the ends of spans that are not empty to the original text."""
        return offsets if self.origins is None else self.origins[offsets - 1] + 1


def respaced(text: str, language: str) -> Respaced:
    """Drop invisible characters, and part `return!It`, `-Fever` and `in 2019.⁴` with a space."""
    origins = None
    if not text.isascii() and (hidden := [each.start() for each in INVISIBLE.finditer(text)]):
        origins, text = np.delete(np.arange(len(text)), hidden), INVISIBLE.sub("", text)
    if gaps := sorted(set(_missing_spaces(text, language))):
        origins = np.arange(len(text)) if origins is None else origins
        origins = np.insert(origins, gaps, origins[gaps])
        text = " ".join(text[a:b] for a, b in zip([0, *gaps], [*gaps, None], strict=True))
    return Respaced(text, origins)


def _missing_spaces(text: str, language: str) -> Iterator[int]:
    for stop in TIGHT_STOP.finditer(text):
        if _joins_sentences(text, stop, language):
            yield stop.end()
    if "[" in text:
        yield from (stop.end() for stop in TIGHT_NOTE.finditer(text))
    if "\n" in text or "\r" in text or text[:1] in "-–+":
        yield from (bullet.end() for bullet in TIGHT_BULLET.finditer(text))
    if not text.isascii():
        for mark in RAISED_NOTE.finditer(text):
            if BEFORE_NOTE.search(text[max(0, mark.start() - LONGEST_RUN) : mark.start()]):
                yield mark.start()


def _joins_sentences(text: str, stop: re.Match[str], language: str) -> bool:
    """Tell `room.the bed` and `sister.My train` from `example.org`, `os.path` and `Mr.Lee`."""
    before = text[max(0, stop.start() - LONGEST_RUN) : stop.start()].rsplit(None, 1)[-1]
    after, *rest = text[stop.end() : stop.end() + LONGEST_RUN].split(None, 1)
    word = FIRST_WORD.match(after)
    if not word or not PLAIN_WORDS.fullmatch(before + stop[0] + after) or before.startswith("www"):
        return False
    if stop[0] != ".":
        return word[0].istitle() or word[0] in conventions(language).openers
    lists = conventions(language)
    is_opener = word[0].lower() in lists.openers or (language == "en" and word[0] in ("I", "A"))
    is_domain = word[0].islower() and len(word[0]) == 2 and word[0] not in ("we", "he")
    return bool(rest) and is_opener and not is_domain and not lists.lists(before)
