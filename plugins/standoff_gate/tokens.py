"""GATE's tokens, which follow from the Unicode categories of their characters."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
import regex

from standoff import Coded
from standoff.model import Ints, frozen_ints

FEATURES = {
    "Token": ("string", "length", "kind", "orth", "type", "subkind", "symbolkind", "position"),
    "SpaceToken": ("string", "length", "kind"),
}
UPPER, LOWER = r"(?:\p{Lu}\p{Mn}*+)", r"(?:\p{Ll}\p{Mn}*+)"

OTHER_TOKENS = {
    r"[\p{Lo}\p{Mc}\p{Mn}]++": {"kind": "word", "type": "other"},
    r"\p{Nd}++|\p{No}++": {"kind": "number"},
    r"\p{Zs}": {"kind": "space"},
    r"\p{Cc}": {"kind": "control"},
    r"[\p{Sk}\p{Sm}\p{So}]": {"kind": "symbol"},
    r"\p{Sc}": {"kind": "symbol", "symbolkind": "currency"},
    r"[\p{Pd}\p{Cf}]": {"kind": "punctuation", "subkind": "dashpunct"},
    r"[\p{Pc}\p{Po}]": {"kind": "punctuation"},
    r"[\p{Ps}\p{Pi}]": {"kind": "punctuation", "position": "startpunct"},
    r"[\p{Pe}\p{Pf}]": {"kind": "punctuation", "position": "endpunct"},
}
"""All but the words that have case. A character that fits nothing here is in no token."""


class Tokens(NamedTuple):
    """One layer's annotations."""

    starts: Ints
    ends: Ints
    columns: Mapping[str, Coded]


def tokens(text: str, english: bool, split_hyphens: bool) -> dict[str, Tokens]:
    """Split a text into the layers `Token` and `SpaceToken`."""
    pieces = _splitter(english, split_hyphens).findall(text)
    numbers = dict(zip(dict.fromkeys(pieces), count()))
    codes = np.fromiter(map(numbers.__getitem__, pieces), np.int64, len(pieces))
    lengths = np.fromiter(map(len, numbers), np.int64, len(numbers))[codes]
    ends = lengths.cumsum()
    described = [_described(piece, english, split_hyphens) for piece in numbers]
    layers = {}
    for layer, features in FEATURES.items():
        is_own = np.array([name == layer for name, _ in described], np.bool_)
        own, rows = [one for name, one in described if name == layer], is_own[codes]
        own_codes = frozen_ints((is_own.cumsum() - 1)[codes[rows]])
        columns = {name: Coded(own_codes, [one.get(name) for one in own]) for name in features}
        layers[layer] = Tokens((ends - lengths)[rows], ends[rows], columns)
    return layers


def _words(split_hyphens: bool) -> list[tuple[str, dict[str, str]]]:
    """Give the shapes of words. Where several fit, an earlier one is at least as long.

    A word keeps its hyphens until its case changes: `well-known`, but `Anglo-` and `Saxon`.
    """
    dash, joiner = ("(?!)", "(?!)") if split_hyphens else (r"\p{Pd}", r"[\p{Pd}\p{Cf}]")
    final_capitals = "(?!)" if split_hyphens else f"{UPPER}++"
    rest = f"(?:{UPPER}|{LOWER}|{joiner})*+"
    shapes = [
        ("mixedCaps", f"{LOWER}++{UPPER}{rest}"),  # iPhone
        ("lowercase", f"{LOWER}(?:{LOWER}|{joiner})*+"),
        ("mixedCaps", f"{UPPER}{dash}*+{UPPER}(?:{UPPER}|{joiner})*+{LOWER}{rest}"),  # CDs
        ("mixedCaps", f"{UPPER}{LOWER}++(?:(?:{UPPER}++{LOWER}++)++|{final_capitals})"),  # McCoy
        ("allCaps", f"{UPPER}(?:{UPPER}|{joiner})++"),
        ("upperInitial", f"{UPPER}(?:{LOWER}(?:{LOWER}|{joiner})*+)?"),
    ]
    return [(shape, {"kind": "word", "orth": orth}) for orth, shape in shapes]


def _english(split_hyphens: bool) -> list[tuple[str, dict[str, str]]]:
    """Give the tokens that English makes of several others, or of part of one."""
    end = r"(?![\p{Lu}\p{Ll}\p{Mn}])" if split_hyphens else r"(?![\p{Lu}\p{Ll}\p{Mn}\p{Pd}\p{Cf}])"
    clitic = "'(?:[dmsNST]|ll|re|ve|til|[Ee]m|[Cc]ause)|[Cc]'mon|[Oo]'clock|[Mm]a'am"
    return [
        (f"(?:{clitic}){end}|'n'", {"kind": "word", "orth": "apostrophe"}),
        (rf"(?=\p{{Nd}})\p{{Nd}}++(?:(?<=1)st|(?<=2)nd|(?<=3)rd|th){end}", {"kind": "word"}),
        (f"n't{end}", {"kind": "word", "orth": "lowercase"}),
        (f"N'T{end}", {"kind": "word", "orth": "uppercase"}),
        (r"\r\n|\n\r", {"kind": "control"}),
    ]


@cache
def _shapes(
    english: bool, split_hyphens: bool
) -> list[tuple["regex.Pattern[str]", dict[str, str]]]:
    shapes = [*(_english(split_hyphens) if english else ()), *_words(split_hyphens)]
    return [(regex.compile(shape), one) for shape, one in [*shapes, *OTHER_TOKENS.items()]]


@cache
def _splitter(english: bool, split_hyphens: bool) -> "regex.Pattern[str]":
    """Compile an expression that matches each token in turn, or else a single character."""
    commonest = r" |(?!(?i:cannot))[A-Z]?[a-z]++(?=[ ,.])"
    before_not = r"[a-zA-Z]{1,20}?(?=(?:n't|N'T)\b)|(?i:can(?=not\b(?!-)))" if english else "(?!)"
    shapes = [pattern.pattern for pattern, _ in _shapes(english, split_hyphens)]
    return regex.compile("|".join([commonest, before_not, *shapes, "(?s:.)"]))


@lru_cache(1 << 16)
def _described(piece: str, english: bool, split_hyphens: bool) -> tuple[str, dict[str, str]]:
    """Return the layer and the features of a piece of text."""
    for pattern, features in _shapes(english, split_hyphens):
        if pattern.fullmatch(piece):
            layer = "SpaceToken" if features["kind"] in ("space", "control") else "Token"
            return layer, {"string": piece, "length": str(len(piece)), **features}
    is_word = piece.isascii() and piece.isalpha()  # what `n't` left of a word with odd capitals
    odd = {"string": piece, "length": str(len(piece)), "kind": "word", "orth": "mixedCaps"}
    return ("Token", odd) if is_word else ("", {})
