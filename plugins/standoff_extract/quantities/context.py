"""What the words around a number say about it: whether it is a quantity at all, and of what."""

import re

from standoff import Annotation, Layer
from standoff_extract.grammar.words import Words
from standoff_extract.quantities.amounts import Amount
from standoff_extract.word_lists import WORDS
from standoff_text import english

LABELS = WORDS.words("quantities.labels")
"""A bare number after one of these names something, as in `section 5`."""

WEAK_LABELS = WORDS.words("quantities.weak-labels")
"""The same, unless a plural follows: `in week 3`, but `that week 3 people left`."""

ABBREVIATED = WORDS.words("quantities.abbreviated")
LIST_LINKS = frozenset({",", "and", "or", "-", "&"})
IN_LIST = re.compile(r"[\d.,()&-]+|\w|and|or")
LIST_WORDS = 40
"""How far back a list such as `§§ 5102, 5103(a), 5107` is followed to its label."""

CALENDAR_WORDS = english("weekdays") | english("months") | {"spring", "summer", "autumn", "winter"}
OPENERS = WORDS.words("quantities.openers")
MEASURED = WORDS.words("quantities.measured")
"""Capitalised or not, these are followed by a measurement and not by a name's number."""

STREETS = WORDS.words("quantities.streets")
CITATION = re.compile(r"[A-Z][A-Za-z]{0,5} \.|([A-Z]{1,4}|So) (\d|§)|§")
"""What follows the volume of a law report: `410 U.S. 113`, `28 USC 1331`."""

REPORTER = re.compile(r"\b[A-Z] \. (\d (d|th) )?\d")
"""The end of a law report's name and its first page, in spaced words: `F . 3 d 183`."""

MONEY_WORDS = re.compile(
    r"\b(cost|pa(y|id)|worth|fine[ds]?\b|price|fund|spen[dt]|salar|wage|profit|revenue|debt|budget"
    r"|compensat|dollar|euro|sold|invest|donat|fee|loan|cash|tax|reward|damages|earn|bail|\$)"
)
WEIGHT_WORDS = re.compile(r"\b(weigh|kilo|kg|heav|ounce|tons?\b|feet|foot|tall|bomb|lift)")
YEARS = range(100, 2101)
RECENT_YEARS = range(1800, 2051)
BEFORE_YEARS = WORDS.words("quantities.before-years")
TIME_UNITS = WORDS.words("quantities.time-units")
CONTEXT_WORDS = 12
"""How many words on each side decide between pounds of money and of weight."""


def is_quantity(amount: Amount, words: Words, tokens: Layer) -> bool:
    """Tell a quantity from a year, a label, a citation, a list number or part of a code."""
    first, stop = amount.first, amount.stop
    word, before, after = words[first], words[first - 1], words[stop]
    joined_before = words.touches(first) and words.touches(first - 1) and before in "-/:._"
    if joined_before and word[0].isalnum():  # "COVID-19", but "a two-story, 12-room" is fine
        is_compound = before == "-" and amount.unit and words[first - 2].isalpha()
        if not (is_compound or (before in ":." and words[first - 2].isalpha() and amount.unit)):
            return False
    joined_after = words.touches(stop) and words.touches(stop + 1) and after in "-/:_"
    if joined_after and words[stop + 1][0].isdecimal() and amount.unit is None:
        return False
    if amount.unit is not None:
        is_glued = stop - first == 2 and words.touches(stop - 1) and len(words[stop - 1]) == 1
        names_event = word.isdecimal() and int(word) in RECENT_YEARS and words[stop - 1].istitle()
        if (is_glued and before.lower() in LABELS) or (names_event and not amount.is_money):
            return False  # "section 653m", "the 1980 Cup"
        return not _is_citation(amount, words)
    numerals = [n for n in range(first, stop) if words[n][-1].isdecimal()]
    if not numerals:
        if (
            stop - first == 1
            and word.lower() == "one"
            and (_is_plural(after) or not _modifies_noun(tokens, words, first))
        ):
            return False
        if words.lower(first, stop + 1) == ["about", "one", "of"] or words.lower(
            first - 1, stop
        ) == ["number", "one"]:
            return False
        is_label = before.lower() in LABELS or before.lower() in WEAK_LABELS
        if (
            is_label
            and stop - first == 1
            and not (after.isalpha() and _modifies_noun(tokens, words, first))
        ):
            return False  # "season four"
        return not words.is_name(first) or not word.istitle()
    if amount.scale != 1:
        return True
    if "," in words[numerals[0]]:
        return not _is_citation(amount, words) and not (
            before == "." and _follows_label(words, first, _is_plural(after))
        )
    return not (
        _is_year(amount, words, numerals[0])
        or _is_citation(amount, words)
        or _is_label(amount, words, numerals[0])
        or _numbers_a_noun(amount, words, tokens)
    )


def settle_ambiguity(amount: Amount, words: Words, tokens: Layer) -> None:
    """Decide what the rules cannot: `5 pounds`, `5m people`, `went up to 5`, `over 10 years`."""
    first, stop = amount.first, amount.stop
    if amount.unit == "pound" and not _are_pounds_money(amount, words):
        amount.unit, amount.is_money = "lb", False
    may_be_millions = amount.unit == words[stop - 1] == "m" and words.touches(stop - 1)
    if may_be_millions and _is_plural(words[stop]) and not words[stop].endswith("wards"):
        amount.unit, amount.value = None, amount.value * 10**6
        amount.upper = amount.upper and amount.upper * 10**6
    opening, before = words[first].lower(), words[first - 1].lower()
    spans_time = opening == "over" and amount.unit in TIME_UNITS and before not in (
        *("for", "in", "of", "just", "well", "is", "was", "are", "were", "aged", "took", "little"),
    )  # fmt: skip
    moves = opening == "up" and before in ("go", "goes", "went", "gone", "add", "adds", "added")
    is_preposition = (  # "fall under two headings"
        opening in ("under", "over", "about", "above", "below", "around")
        and amount.unit is None
        and amount.value < 10
        and _modifies_noun(tokens, words, first + 1)
        and (token := _token(tokens, words, first)) is not None
        and token.get("dep") == "prep"
    )
    spans_time &= words[stop] not in ("after", "before", "ago", "later", "earlier", "old")
    if spans_time or is_preposition or (moves and words[first + 1] == "to"):
        amount.first, amount.bound = first + 1 + moves, None


def _are_pounds_money(amount: Amount, words: Words) -> bool:
    if words[amount.stop] == "of" or (words[amount.stop - 2] == "-" and amount.value < 10**5):
        return False
    for distance in range(CONTEXT_WORDS):  # the nearest cue decides
        near = f"{words[amount.first - 1 - distance]} {words[amount.stop + distance]}".lower()
        if WEIGHT_WORDS.search(near) or MONEY_WORDS.search(near):
            return not WEIGHT_WORDS.search(near)
    return amount.value >= 10**6


def _token(tokens: Layer, words: Words, index: int) -> Annotation | None:
    row = int(tokens.starts.searchsorted(words.span(index, index + 1)[0]))
    return tokens[row] if row < len(tokens) else None


def _modifies_noun(tokens: Layer, words: Words, index: int) -> bool:
    """Tell `one child` from `one of them` and `one may ask`. Without a parse, say no."""
    token = _token(tokens, words, index)
    if token is None or token.get("dep") != "nummod":
        return False
    return bool(tokens.links("head")[token.ordinal] > token.ordinal)


def _numbers_a_noun(amount: Amount, words: Words, tokens: Layer) -> bool:
    """Tell whether the parse joins a whole number to the noun before it: `chromosome 17`."""
    first, before = amount.first, words[amount.first - 1]
    if not (words[first].isdecimal() and before.isalpha()) or before.lower() in MEASURED:
        return False
    if _is_plural(words[amount.stop]) or words[amount.stop] == "-" or words.starts_line(first):
        return False
    noun = _token(tokens, words, first - 1)
    if noun is None or noun.get("tag") not in ("NN", "NNS") or noun.ordinal + 1 == len(tokens):
        return False
    heads = tokens.links("head")
    return bool(heads[noun.ordinal + 1] == noun.ordinal or noun.get("dep") in ("compound", "nmod"))


def _is_plural(word: str) -> bool:
    ends_so = word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3
    return word.islower() and (ends_so or word in ("people", "men", "women", "children", "staff"))


def _is_year(amount: Amount, words: Words, numeral: int) -> bool:
    written, before = words[numeral], words[numeral - 1].lower()
    if not written.isdecimal() or int(written) not in YEARS:
        return False
    counts = _is_plural(words[amount.stop])
    if len(written) == 4:
        is_recent = int(written) in RECENT_YEARS and int(written) % 100 != 0
        return is_recent or not counts or before in BEFORE_YEARS
    dates = before == "of" and words[numeral - 2].lower() in CALENDAR_WORDS
    dates |= before in ("in", "since", "until") and not words[amount.stop].isalpha()
    return dates and not counts and not words[numeral - 2][-1:].isdecimal()


def _is_citation(amount: Amount, words: Words) -> bool:
    """Tell the volume of a report, which could pass for a number or even `5 U.` or `3 L.`."""
    last, stop = amount.stop - 1, amount.stop
    if amount.unit is not None:
        is_initial = len(words[last]) == 1 and words[last].isupper() and words[stop] == "."
        cites = words[amount.first - 1].lower() in (".", ";", "*", "see", "also", "generally")
        return is_initial and (cites or words.touches(stop + 1) or words[stop + 1] == "Ed")
    if words.starts_line(stop) or not CITATION.match(f"{words[stop]} {words[stop + 1]}"):
        return False
    return any(word[0].isdecimal() or word in "§_" for word in words.lower(stop + 1, stop + 9))


def _is_label(amount: Amount, words: Words, numeral: int) -> bool:
    """Tell whether bare digits name or number something, and count nothing."""
    first, stop = amount.first, amount.stop
    written, before, after = words[numeral], words[first - 1], words[stop]
    counts = _is_plural(after) and not words.starts_block(stop)
    if len(written) > 4 and written.isdecimal() and not written.endswith("00"):
        return not counts  # a postcode or a serial number
    if amount.upper is not None and (len(written), len(words[stop - 1])) == (3, 4):
        return not written.endswith("0")  # a telephone number
    if amount.bound:
        return False
    if _is_marker(amount, words):
        return True
    if any(words[n].lower() in STREETS and words[n].istitle() for n in (stop + 1, stop + 2)):
        return after[:1].isupper()
    if before[-1:].isdecimal() and not words.starts_line(first) and not after.islower():
        return True  # the rest of a number that has spaces in it
    return _follows_label(words, first, counts)


def _is_marker(amount: Amount, words: Words) -> bool:
    """Tell the number of a list item, paragraph, heading, page, footnote or reference."""
    first, stop = amount.first, amount.stop
    before, after = words[first - 1], words[stop]
    if (
        (before in ("+", "^") and words.touches(first) and words[stop][:1].isdecimal())
        or before == "["
        or after == "]"
        or (after == "(" and words.touches(stop))
    ):
        return True
    if after == ")" and words[first].isdecimal():
        opens = "(" in words.lower(first - CONTEXT_WORDS, first - 1)
        return before == "(" or (not opens and len(words[first]) < 3)
    if after == "." and words[stop + 1].islower() and len(words[first]) == 1:
        return True
    if words[first - 2] == "." and before in ("”", '"') and after[:1].isupper():
        return True
    if words.touches(first) and before in (".", ",", '"', "”", ")"):
        return before != "." or not after.islower()
    if "\t" in words.gaps[first] or "\t" in words.gaps[stop]:
        return False  # a cell of a table
    if after == "(" and words[first].isdecimal() and before in (",", "and", "."):
        inside = words.lower(stop + 1, stop + 6)  # "2 (fraud)" or a cited page, "59 (1924)"
        return words[stop + 1].islower() or any(len(w) == 4 and w.isdecimal() for w in inside)
    ends_sentence = before in (".", "?", "!") and words[first - 2].lower() not in ("approx", "ca")
    starts_item = words.starts_line(first) and after in (".", ")")
    if not (words.starts_block(first) or ends_sentence or starts_item):
        return words.starts_line(first) and words.starts_line(stop)
    return words.starts_line(stop) or not (after.islower() or after in ("-", "("))


def _follows_label(words: Words, first: int, counts: bool) -> bool:
    """Look back, over any list of numbers, for a name or a word such as `section`."""
    index = first - 1
    if not counts and words[index] in LIST_LINKS and not words[index - 1][1:].isalpha():
        while index > first - LIST_WORDS and IN_LIST.fullmatch(words[index]):
            index -= 1
        listed = words.lower(index + 1, first)
        if not any(map(str.isdecimal, listed)) and "§" not in words[index]:
            return False
        if REPORTER.search(" ".join(words.texts[index + 1 : first])):
            return True
        if len(listed[0]) == 4 and words[index].lower() in CALENDAR_WORDS:
            return False
        index += listed[:1] == ["."]
    index -= words[index] == ":" and words[index - 1].lower() in ("number", "no", "id", "ref")
    word = words[index]
    if word == "[":
        return True
    if words.starts_block(index + 1):
        return False
    if word == "." and words.touches(index):  # "Fig. 3", "123 F. Supp. 456"
        word = words[index - 1]
        return word.lower() in ABBREVIATED or (not counts and word[:1].isupper() and len(word) < 5)
    if word in ("d", "th") and words.touches(index):  # "F.2d 113"
        return words[index - 2] == "." or words[index - 2].isupper()
    if word == "at":  # the page of a citation
        cited = words[index - 1] in (",", ".", "d") or words[index - 1].isdecimal()
        return cited and not (words[first + 1].islower() and words[first + 2] != ".")
    if word.lower() in LABELS or (word.lower() in WEAK_LABELS and (word.istitle() or not counts)):
        return True
    if counts or word == word.lower() or (word.isupper() and "." in words[first]):
        return False
    if word.lower() in CALENDAR_WORDS or word.lower() in MEASURED:
        return False
    return (
        words.is_name(index)
        or word[0].islower()
        or not (words[first + 1].islower() or word.lower() in OPENERS)
    )
