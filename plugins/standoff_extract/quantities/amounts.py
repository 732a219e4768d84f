"""The value and unit of a quantity, from the fields that its rules set."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from unicodedata import normalize

from standoff_extract.grammar.matcher import Match
from standoff_extract.grammar.numbers import CALENDAR_FIELDS, NUMBER, NUMBER_FIELDS, number
from standoff_extract.grammar.words import Words
from standoff_extract.word_lists import WORDS

FIELDS = {
    **NUMBER_FIELDS,
    **CALENDAR_FIELDS,
    "unit": r"\S+",
    "currency": r"[A-Z]{3}|[a-z]+",
    "bound": "about|more-than|less-than|at-least|at-most",
    "range": "to|between|list|margin",
    "divide": r"[1-9]\d*",
    "power": "[23]",
    "inches": NUMBER,
    "exponent": r"\d\d?",
    "pair": r"\d+/\d+",
    **dict.fromkeys(["negative", "per", "each", "cents", "negative-exponent"], ""),
}
"""The fields that a rule may set, each with a regular expression for its values."""

CHANGES = WORDS.words("quantities.changes")
"""After these, `from 5 to 10` tells of a change, and is two quantities."""

RANGES = WORDS.words("quantities.ranges")
ALIKE = 5
"""The largest ratio of two numbers in a list, or a change, that share a unit."""

CHANGE_REACH = 10
"""How many words back a verb of change is sought."""


@dataclass(slots=True)
class Amount:
    """A quantity, on the words from `first` up to `stop`."""

    first: int
    stop: int
    value: Fraction
    unit: str | None = None
    is_money: bool = False
    upper: Fraction | None = None
    bound: str | None = None
    margin: Fraction | None = None
    scale: Fraction | int = 1
    """What its last scale and its unit multiply by, which the start of a range may leave out."""
    unit_follows: bool = False


def amounts(match: Match, words: Words) -> Iterator[Amount]:
    """Yield the quantity that a match holds, or two if what looked like a range is none."""
    sides = [_read(side, words) for side in match.split("range")]
    if len(sides) < 2 or sides[0] is None or sides[1] is None:
        yield from filter(None, sides)
        return
    low, high = sides[0], sides[1]
    link = words[low.stop].lower()
    if any(field[:2] == ("range", "list") for field in match.fields):
        yield from _listed(low, high)
        return
    if link == "±":
        with_unit = low if low.unit else high
        yield replace(
            low, stop=high.stop, margin=high.value, unit=with_unit.unit, is_money=with_unit.is_money
        )
        return
    if link == "and":
        low.first += 1  # "between"
    is_change = link == "to" and _tells_of_change(words, low.first)
    if link == "to" and words[low.first - 1].lower() in CHANGES and _is_far_below(low, high):
        yield from (low, high)  # "fell 3 to 97"
        return
    stated_twice = low.unit is not None and low.unit_follows
    if low.unit is None and (high.unit_follows or high.unit is None):
        low.unit, low.is_money = high.unit, high.is_money
    elif high.unit is None and not stated_twice:
        high.unit, high.is_money = low.unit, low.is_money
    # "$5 to $10 million" shares its scale, and "500 to 1 million" does not.
    fits_scale = low.value * high.scale < high.value * (ALIKE if is_change else 1) or high.scale < 1
    if low.scale == 1 and not stated_twice and low.unit == high.unit and fits_scale:
        low.value *= high.scale
    if low.unit == high.unit and low.value < high.value and not is_change:
        first = match.first if link == "and" else low.first
        yield replace(low, first=first, stop=high.stop, upper=high.value)
    elif link != "-" or low.unit or high.unit:  # "won 3-1" holds no quantity
        yield from (low, high)


def _is_far_below(low: Amount, high: Amount) -> bool:
    return low.value * ALIKE * (high.scale if low.scale == 1 else 1) < high.value


def _listed(first: Amount, second: Amount) -> tuple[Amount, Amount]:
    """Share the unit in `nine or ten months`, if the values are alike and the first is no year."""
    value = first.value * (second.scale if first.scale == 1 else 1)
    shares = second.unit_follows or (second.unit is None and second.scale > 1)
    if shares and value < second.value < value * ALIKE and not 1800 < value < 2100:
        first = replace(first, value=value, unit=second.unit, is_money=second.is_money)
    return first, second


def _read(match: Match, words: Words) -> Amount | None:
    fields = match.fields
    names = {field.name: field for field in fields}
    if "cents" in names:  # "ten dollars and fifty cents"
        cut = [field.name for field in fields].index("currency")
        whole, cents = number(fields[:cut]), number(fields[cut:])
        value = (whole or Fraction()) + (cents or Fraction()) / 100
    elif "pair" in names:
        value = Fraction(names["pair"].value.partition("/")[0])
    elif "exponent" in names:
        exponent = int(normalize("NFKC", names["exponent"].value))  # it may be raised: 10⁶
        exponent *= -1 if "negative-exponent" in names else 1
        value = (number(fields) or 1) * Fraction(10) ** exponent
    elif (found := number(fields)) is not None:
        value = found
    else:
        return None
    amount = Amount(match.first, match.stop, value)
    if "inches" in names:
        amount.value += Fraction(names["inches"].value) / 12
    if "scale" in names:
        amount.scale = Fraction(names["scale"].value)
    if "divide" in names:
        amount.value /= int(names["divide"].value)
        amount.scale = Fraction(amount.scale, int(names["divide"].value))
    if "bound" in names:
        amount.bound = names["bound"].value
    if "negative" in names:
        sign = names["negative"].word
        if _is_minus(words, sign):
            amount.value = -amount.value
        elif sign == match.first:
            amount.first += 1
    if "currency" in names:
        currencies = [field.value for field in fields if field.name == "currency"]
        amount.unit, amount.is_money = min(currencies), True  # a code sorts before a name
        amount.unit_follows = names["currency"].word == match.stop - 1
    elif "unit" in names:
        amount.unit, amount.unit_follows = _unit(match), True
    return amount


def _unit(match: Match) -> str:
    """Join the symbols of a compound unit: `mg/kg/day`, `kg/m2`."""
    parts, powers = [""], [""]
    for name, value, _ in match.fields:
        if name == "per":
            parts.append("")
            powers.append("")
        elif name == "unit":
            parts[-1] = value
        elif name == "power":
            powers[-1] = value
    if any(field.name == "each" for field in match.fields):  # "11 x 10^9/L"
        parts[0] = f"/{parts[0]}"
    return "/".join(part + power for part, power in zip(parts, powers, strict=True))


def _is_minus(words: Words, index: int) -> bool:
    """Tell a minus sign from a hyphen, a dash, a bullet and `plus or minus`."""
    if words[index] != "-":
        return words[index - 1].lower() != "or"
    opens = not words.touches(index) or words[index - 1] in "([=:<>~$€£"
    return opens and words.touches(index + 1)


def _tells_of_change(words: Words, first: int) -> bool:
    before = words.lower(first - CHANGE_REACH, first)
    if before[-1:] != ["from"] or RANGES.intersection(before):
        return False
    return not CHANGES.isdisjoint(before)
