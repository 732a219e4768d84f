"""Settle from the context what the grammar cannot: `5 pounds`, `5m people`, `over 10 years`."""

import re
from itertools import takewhile

from standoff_extract.grammar.words import Words
from standoff_extract.quantities.amounts import Amount
from standoff_extract.quantities.parse import Parse
from standoff_extract.word_lists import WORDS

MONEY_WORDS = re.compile(
    r"\b(cost|pa(y|id)|worth|fine[ds]?\b|price|fund|spen[dt]|salar|wage|profit|revenue|debt|budget"
    r"|compensat|dollar|euro|sold|invest|donat|fee|loan|cash|tax|reward|damages|earn|bail"
    r"|expensive|cheap|charge|bill|\$)|£"
)
WEIGHT_WORDS = re.compile(r"weigh|\b(kilo|kg|heav|ounce|tons?\b|feet|foot|tall|bomb|lift)")
CUE_REACH = 12
"""How many words on each side decide between pounds of money and of weight."""

TIME_UNITS = WORDS.words("quantities.time-units")
BEFORE_BOUND = WORDS.words("quantities.before-over-as-bound")
AFTER_BOUND = WORDS.words("quantities.after-over-as-bound")
"""With a length of time, `over` means `more than` only beside these: `for over 10 years`."""

AFTER_DISTANCE = ("wards", "hurdles", "races", "heats", "finals", "runners")
"""The endings of words that look like plurals, and follow metres: `the 400m hurdles`."""

SLOWEST_LINE = 1200
"""From this number on, `bps` means bits per second and not basis points."""

OPPOSITES = {"more-than": "at-most", "less-than": "at-least"}
NEGATIONS = frozenset(
    {"not", "never", "cannot", "neither", "nor", "t"}
)  # the last is the end of "don't"
CLAUSE_WORDS = frozenset({"and", "but", "that", "if", "when", "whether", "only", "until", "for"})

PREPOSITIONS = frozenset({"under", "over", "about", "above", "below", "around"})
VERBS_WITH_UP = frozenset({"go", "goes", "went", "gone", "add", "adds", "added"})


def settle_ambiguity(amount: Amount, words: Words, parse: Parse) -> None:
    """Correct an amount's unit and bound by the words around it."""
    if amount.unit == "pound" and not _are_pounds_money(amount, words):
        amount.unit, amount.is_money = "lb", False
    if _is_m_millions(amount, words, parse):
        amount.unit, amount.value = None, amount.value * 10**6
        amount.upper = amount.upper and amount.upper * 10**6
    elif amount.unit == "m" and words[amount.first - 1] == "h" and words.touches(amount.stop - 1):
        amount.unit = "min"  # "1h 30m"
    if amount.unit == "bp" and words[amount.stop - 1] == "bps" and amount.value >= SLOWEST_LINE:
        amount.unit = "bit/s"
    if amount.unit == "dollar" and _follows_country(amount, words):
        amount.unit, amount.first = "XXX", amount.first - 1
    if amount.bound and (length := _false_bound(amount, words, parse)):
        amount.first, amount.bound = amount.first + length, None
    if amount.bound in OPPOSITES and _is_negated(amount, words):
        amount.bound = OPPOSITES[amount.bound]


def _follows_country(amount: Amount, words: Words) -> bool:
    """Tell whether letters that the grammar does not know make `$` another currency: `J$20`."""
    letters, first = words[amount.first - 1], amount.first
    return (
        words[first] == "$" and words.touches(first) and letters[:1].isupper() and not letters[3:]
    )


def _is_negated(amount: Amount, words: Words) -> bool:
    """Tell whether a negation governs a bound, as in `must not weigh more than 5 kg`."""
    before = [word for word in words.lower(amount.first - 3, amount.first) if word != "be"]
    near = reversed(before[-2:])  # the negation, and at most one verb
    clause = takewhile(lambda word: word.isalpha() and word not in CLAUSE_WORDS, near)
    return not NEGATIONS.isdisjoint(clause) and before[0] != "why"


def _are_pounds_money(amount: Amount, words: Words) -> bool:
    """Follow the nearest cue. With none, only millions of pounds are money."""
    is_attribute = words[amount.stop - 2] == "-" and amount.value < 10**5  # "a 500-pound bear"
    if is_attribute or words[amount.stop] == "of":
        return False
    for distance in range(CUE_REACH):
        near = f"{words[amount.first - 1 - distance]} {words[amount.stop + distance]}".lower()
        if WEIGHT_WORDS.search(near) or MONEY_WORDS.search(near):
            return not WEIGHT_WORDS.search(near)
    return amount.value >= 10**6


def _is_m_millions(amount: Amount, words: Words, parse: Parse) -> bool:
    """Tell `5m people` from `ran 100m` and `100m northwards`."""
    stop = amount.stop
    is_attached = amount.unit == words[stop - 1] == "m" and words.touches(stop - 1)
    is_distance = amount.value >= 1000 or words[stop].endswith(AFTER_DISTANCE)
    return is_attached and parse.is_plural(stop) and not is_distance


def _false_bound(amount: Amount, words: Words, parse: Parse) -> int:
    """Count the opening words that only look like a bound."""
    first = amount.first
    before, opening = words[first - 1].lower(), words[first].lower()
    if opening in ("<", ">"):  # "<one line of text>"
        return int(words[first + 1].islower())
    if opening == "up":  # "went up to 5"
        return 2 if before in VERBS_WITH_UP else 0
    if opening == "over" and amount.unit in TIME_UNITS:  # "repaid over 10 years"
        return int(before not in BEFORE_BOUND and words[amount.stop] not in AFTER_BOUND)
    if opening in PREPOSITIONS and amount.unit is None and 1 <= amount.value < 10:
        has_object = parse.modified_tag(first + 1) or words[amount.stop] == "of"
        return int(bool(has_object) and parse.dep(first) == "prep")  # "falls under two headings"
    return 0
