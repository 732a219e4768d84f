"""Numbers that point somewhere: citations, list items, footnotes and the like."""

import re

from standoff_extract.grammar.words import Words
from standoff_extract.quantities.amounts import Amount

AFTER_VOLUME = re.compile(r"[A-Z][A-Za-z]{0,5} \.|([A-Z]{1,4}|So) (\d|§)|§")
"""The two words that follow the volume of a law report: `410 U.S. 113`, `28 USC 1331`."""

REPORT_WORDS = 15
"""How many words and full stops may stand between a volume and its page."""

BEFORE_CITATION = frozenset({".", ";", "*", "see", "also", "generally"})
BRACKET_REACH = 12
"""How many words back an opening bracket is sought."""


def is_volume(amount: Amount, words: Words) -> bool:
    """Tell whether an amount is the volume of a law report, as in `410 U.S. 113` or `3 L. Ed.`."""
    last, stop = amount.stop - 1, amount.stop
    if amount.unit is not None:
        is_initial = len(words[last]) == 1 and words[last].isupper() and words[stop] == "."
        cites = words[amount.first - 1].lower() in BEFORE_CITATION
        return is_initial and (cites or words.touches(stop + 1) or words[stop + 1] == "Ed")
    if words.starts_line(stop) or not AFTER_VOLUME.match(f"{words[stop]} {words[stop + 1]}"):
        return False
    return any(
        word[0].isdecimal() or word in "§_" for word in words.lower(stop + 1, stop + REPORT_WORDS)
    )


def is_cited_page(amount: Amount, words: Words) -> bool:
    """Tell whether a number is a cited page, as in `F.2d 113`, `Id. at 922` and `, 59 (1924)`."""
    first, stop = amount.first, amount.stop
    before, earlier = words[first - 1], words[first - 2]
    if before in ("d", "th") and words.touches(first - 1):
        return words[first - 3] == "." or words[first - 3].isupper()
    if before == "at":
        cites = earlier in (",", ".", "d") or earlier.isdecimal()
        return cites and not (words[stop].islower() and words[stop + 1] != ".")
    if words[stop] == "(" and words[first].isdecimal() and before in (",", "and", "."):
        inside = words.lower(stop + 1, stop + 6)
        return words[stop + 1].islower() or any(len(w) == 4 and w.isdecimal() for w in inside)
    return False


def is_marker(amount: Amount, words: Words) -> bool:
    """Tell whether a number labels a list item, paragraph, heading, page, note or reference."""
    first, stop = amount.first, amount.stop
    before, after = words[first - 1], words[stop]
    if before == "[" or after == "]" or (after == "(" and words.touches(stop)):  # [6], 9(b)
        return True
    if after == ")" and words[first].isdecimal():  # (2), 2)
        is_opened = "(" in words.lower(first - BRACKET_REACH, first - 1)
        return before == "(" or (not is_opened and len(words[first]) < 3)
    if after == "." and words[stop + 1].islower() and len(words[first]) == 1:  # 2. the second
        return True
    if _is_footnote(amount, words):
        return True
    is_in_table = "\t" in words.gaps[first] or "\t" in words.gaps[stop]
    return not is_in_table and _heads_a_passage(amount, words)


def _is_footnote(amount: Amount, words: Words) -> bool:
    """Tell whether a number follows a closing mark: `the end.4 Then`, `the end." 4 Then`."""
    first = amount.first
    before, after = words[first - 1], words[amount.stop]
    if words[first - 2] == "." and before in ("”", '"') and after[:1].isupper():
        return True
    if not words.touches(first):
        return False
    return before in (",", '"', "”", ")") or (before == "." and not after.islower())


def _heads_a_passage(amount: Amount, words: Words) -> bool:
    """Tell whether a number is alone on its line, or before a passage of which it is no part."""
    first, stop = amount.first, amount.stop
    before, after = words[first - 1], words[stop]
    follows_sentence = before in (".", "?", "!") and words[first - 2].lower() != "ca"
    starts_item = words.starts_line(first) and after in (".", ")")
    if words.starts_block(first) or follows_sentence or starts_item:
        return words.starts_line(stop) or not (after.islower() or after in ("-", "("))
    return words.starts_line(first) and words.starts_line(stop)
