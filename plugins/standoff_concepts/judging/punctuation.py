"""Which punctuation only shapes a sentence, and which is part of what it says.

The comma of `On Monday, it rained` may come or go. The signs in `x != 0`, `-5`, `5"` and `(4.2)`
are compared as words are.
"""

import re
from collections.abc import Sequence

from standoff_text import Parse

QUOTATION_MARKS = re.compile(r"[\"'`‘’“”„«»]+")
SEPARATORS = re.compile(r"[,;:•]+")
STOPS = re.compile(r"[.!…]+")
DASH = re.compile(r"[-‐‑–—_]+")
BRACKETS = {"(": ")", "[": "]"}


def plain_punctuation(parse: Parse) -> frozenset[int]:
    """Return the positions of the punctuation that carries no information."""
    words = parse.words
    plain = {w for w in range(len(words)) if _is_plain(parse, w)}
    opened: list[int] = []
    for w, text in enumerate(words):
        if text in BRACKETS:
            opened.append(w)
        elif opened and text == BRACKETS[words[opened[-1]]]:
            start = opened.pop()  # around words, but not in `(4.2)` or `[x]`
            if any(word.isalpha() and len(word) > 1 for word in words[start:w]):
                plain |= {start, w}
    return frozenset(plain)


def is_quotation_mark(words: Sequence[str], w: int) -> bool:
    """Tell whether a token quotes, unlike the inches of `5"` and the sign that `(")` displays."""
    if not QUOTATION_MARKS.fullmatch(words[w]):
        return False
    before, after = _neighbours(words, w)
    is_prime = before[-1:].isdigit() and not any(map(QUOTATION_MARKS.fullmatch, words[:w]))
    return not is_prime and BRACKETS.get(before) != after


def touches_previous(parse: Parse, w: int) -> bool:
    """Tell whether no space stands before a token."""
    return bool(parse.starts) and w > 0 and parse.starts[w] == parse.ends[w - 1]


def _is_plain(parse: Parse, w: int) -> bool:
    words = parse.words
    before, after = _neighbours(words, w)
    is_displayed = QUOTATION_MARKS.fullmatch(before) and before == after  # the separator is ","
    if SEPARATORS.fullmatch(words[w]):
        return not is_displayed
    if STOPS.fullmatch(words[w]):  # but not in `ls .` or `x != 0`
        closes = after in ("", ")", "]") or is_quotation_mark(words, w + 1)
        parts = closes or (touches_previous(parse, w) and not touches_previous(parse, w + 1))
        return parts and not is_displayed
    if DASH.fullmatch(words[w]):
        return not (is_displayed or _may_be_minus(parse, w))
    return is_quotation_mark(words, w)


def _neighbours(words: Sequence[str], w: int) -> tuple[str, str]:
    return words[w - 1] if w else "", words[w + 1] if w + 1 < len(words) else ""


def _may_be_minus(parse: Parse, w: int) -> bool:
    """Tell whether a dash stands before a number or a variable, and is no hyphen as in `F-16`."""
    before, after = _neighbours(parse.words, w)
    is_number = "".join(parse.words[w + 1 : w + 3]).lstrip("$€£.")[:1].isdigit()
    is_variable = len(after) == 1 and after.isalpha() and after not in "ai"
    return (is_number or is_variable) and not (touches_previous(parse, w) and before.isalpha())
