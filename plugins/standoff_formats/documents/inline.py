"""The marks that can stand in a line of text, and how every format's marks become characters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any, TypeAlias


@dataclass(slots=True)
class Raised:
    """A superscript."""

    text: str


@dataclass(slots=True)
class Lowered:
    """A subscript."""

    text: str


@dataclass(slots=True)
class NoteMark:
    """The number or sign that refers to a footnote or an endnote."""

    text: str


@dataclass(slots=True)
class LineBreak:
    """The end of a line that the writer ended. A line that merely wraps ends in white space."""


@dataclass(slots=True)
class Milestone:
    """The start of a page or a cue, which runs to the next milestone whatever the blocks."""

    layer: str
    features: dict[str, Any]


@dataclass(slots=True)
class Unread:
    """Something that is seen here and cannot be read as text, such as "picture"."""

    kind: str


Inline: TypeAlias = str | Raised | Lowered | NoteMark | LineBreak | Milestone | Unread

LINE_BREAK = LineBreak()
MILESTONE = "\0"
"""Keeps the place of a milestone in rendered text. No reader lets a NUL through."""

WRAP = re.compile(r"([^\x00-\xff])[ \t]*+[\r\n][ \t\r\n]*+(?=\0?([^\x00-\xff]))")
UNSPACED = (
    (0x2E80, 0x312F),
    (0x3190, 0x9FFF),
    (0xF900, 0xFAFF),
    (0xFF00, 0xFF9F),
    (0x20000, 0x3FFFF),
)
"""Chinese and Japanese characters and punctuation. Korean puts spaces between its words."""

SHARED_MARKS = "“”‘’…—"
"""The punctuation that they share with other scripts."""

SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
SIGNS = re.compile(r"[*∗†‡§¶#®™©°′″'’,.]+")
"""Signs that mean the same whether they are raised or not, and so are written as they are."""

ORDINAL_ENDING = re.compile(r"st|nd|rd|th|er|re|[eè]me|nde?", re.IGNORECASE)
CITATION = re.compile(r"(?:\d{1,3}|[a-z])(?: ?[,–-] ?(?:\d{1,3}|[a-z]))*")
BEFORE_CITATION = re.compile(r"(?:[^\W\d_]{3}|\d{3}|[$£€¥][\d.,]+\w?|[.,;:!?%”’\"。，])\Z")
"""The end of a word, a sum of money or a clause. A raised number after it is not a power."""

TAKES_POWER = re.compile(
    r"\b(?:sin|cos|tan|log|sec|min|m?mol|inch|mile|yard|met(?:er|re)|rad|[cC]hi|10+)\Z"
)
"""The exceptions: functions, units and powers of ten."""

OPERAND = re.compile(r"[+−-]?[\w.]+|.")
PHRASE = re.compile(r"\w{2} \w{2}")


def inline_text(content: Iterable[Inline]) -> str:
    """Render a block's content. White space collapses, and only a `LineBreak` gives a new line.

    >>> inline_text(["10", Raised("6"), " cells", NoteMark("1"), "."])
    '10⁶ cells [1].'
    """
    lines: list[str] = []
    pieces: list[str] = []
    after_mark = False
    for piece in _joined_scripts(content):
        if isinstance(piece, str):
            pieces.append(" " + piece if after_mark and piece[0].isalnum() else piece)
            after_mark = False
        elif isinstance(piece, Raised):
            pieces.append(superscript(piece.text, "".join(pieces[-2:])[-20:]))
            after_mark = pieces[-1].startswith(" ")
        elif isinstance(piece, Lowered):
            pieces.append(subscript(piece.text))
        elif isinstance(piece, NoteMark):
            pieces.append(f" [{one_line(piece.text)}]")
            after_mark = True
        elif isinstance(piece, Milestone):
            pieces.append(MILESTONE)
        elif isinstance(piece, LineBreak):
            lines.append(unwrapped("".join(pieces)))
            pieces = []
    lines.append(unwrapped("".join(pieces)))
    text = "\n".join(filter(None, lines))
    return text.replace(MILESTONE + " ", MILESTONE)


def unwrapped(text: str) -> str:
    """Put text on one line. A wrap in Chinese or Japanese leaves no space."""
    return " ".join((text if text.isascii() else without_unspaced_wraps(text)).split())


def without_unspaced_wraps(text: str) -> str:
    """Remove the line ends between Chinese or Japanese characters, and leave the others."""
    return WRAP.sub(_wrap, text) if "\n" in text or "\r" in text else text


def is_unspaced_between(before: str, after: str) -> bool:
    """Tell whether a line that wraps between these two characters is Chinese or Japanese."""
    sides = [any(low <= ord(side) <= high for low, high in UNSPACED) for side in (before, after)]
    return all(sides) or (any(sides) and (before in SHARED_MARKS or after in SHARED_MARKS))


def _wrap(found: re.Match[str]) -> str:
    return found[1] if is_unspaced_between(found[1], found[2]) else found[0]


def one_line(text: str) -> str:
    """Reduce each run of white space to one space, and drop it at the edges."""
    return " ".join(text.split())


def superscript(text: str, before: str = "") -> str:
    """Write raised text that follows `before`: `10⁶`, `10^0.5`, `1st`, and a citation `Lund ¹²`.

    A citation is set off by a space but stays raised, in case it is a power after all.
    """
    if len(text) == 1 and text in SUPERSCRIPTS and not BEFORE_CITATION.search(before[-12:]):
        return SUPERSCRIPTS[text]  # the usual case, found quickly
    words, after = one_line(text), " " * text[-1:].isspace()
    is_ordinal = before[-1:].isdigit() and ORDINAL_ENDING.fullmatch(words)
    if not words or is_ordinal or SIGNS.fullmatch(words):
        return text
    if words in ("TM", "tm"):
        return "™" + after
    if words[0] + words[-1] == "[]":  # such as [citation needed]
        return f" {words}{after}"
    if PHRASE.search(words):
        return f" {words} "
    is_citation = CITATION.fullmatch(words) and BEFORE_CITATION.search(before)
    if is_citation and not TAKES_POWER.search(before):
        return " " + "".join(SUPERSCRIPTS.get(sign, sign) for sign in words) + after
    return " " * text[0].isspace() + script(words, SUPERSCRIPTS, "^") + after


@lru_cache(maxsize=1024)
def subscript(text: str) -> str:
    """Write lowered text: `H₂O`, `HbA_1c`."""
    words = one_line(text)
    if not words or PHRASE.search(words):
        return f" {words} " if words else text
    return " " * text[0].isspace() + script(words, SUBSCRIPTS, "_") + " " * text[-1].isspace()


def script(text: str, forms: dict[str, str], operator: str) -> str:
    """Use Unicode's raised or lowered `forms` if each character has one, and else `operator`."""
    if not text or SIGNS.fullmatch(text):
        return text
    tight = text.replace(" ", "") if not re.search(r"\w \w", text) else text
    if all(sign in forms or sign == "," for sign in tight):
        return "".join(forms.get(sign, sign) for sign in tight)
    return operator + (text if OPERAND.fullmatch(text) else f"({text})")


def _joined_scripts(content: Iterable[Inline]) -> list[Inline]:
    """Join the pieces of a superscript, since formats cut a run of text anywhere."""
    joined: list[Inline] = []
    for kind, pieces in groupby(filter(None, content), type):
        if kind is Raised or kind is Lowered:
            joined.append(kind("".join(getattr(piece, "text", "") for piece in pieces)))
        elif kind is str:
            joined.append("".join(map(str, pieces)))
        else:
            joined += pieces
    return joined
