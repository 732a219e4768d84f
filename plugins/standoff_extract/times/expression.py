"""What the words of a time expression say, before its context is taken into account."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from standoff_extract.grammar.matcher import Field, Match
from standoff_extract.grammar.numbers import CALENDAR_FIELDS, NUMBER_FIELDS, number
from standoff_extract.grammar.words import Words
from standoff_extract.times.lookalikes import is_lookalike

UNITS = (
    *("second", "minute", "hour", "day", "week", "fortnight"),
    *("month", "quarter", "year", "decade", "century"),
)
"""The units of time, the smallest first."""

FIELDS = {
    **NUMBER_FIELDS,
    **CALENDAR_FIELDS,
    "type": "DATE|TIME|DURATION|SET",
    "value": r"\S+",
    "mod": "[A-Z_]+",
    "freq": r"\d+",
    "unit": "|".join(UNITS),
    "shift": r"-?\d{1,3}",
    "days": r"-?\d{1,3}",
    "minutes": r"-?[1-5]?\d",
    "from": "earlier",
    "weekday": "[1-7]",
    "period": "Q[1-4]|H[12]|SP|SU|FA|WI|WE",
    "part": "MO|AF|EV|NI",
    "decade": r"\d{3}0",
    "century": r"\d\d|nth",
    "short-year": r"\d\d",
    "numeric": r"\d+",
    **dict.fromkeys(["range", "vague", "working", "reported-quarter"], ""),
    **dict.fromkeys(["year-in-words", "hour-in-words", "whole-week", "last-day"], ""),
}
"""The fields that a rule may set, each with a regular expression for its values."""

SHARED_IN_RANGE = ("type", "year", "month", "meridiem", "vague")
"""What one side of a range takes from the other: `3-5 March 2024`, `9 to 11 am`."""


@dataclass(slots=True)
class Expression:
    """A span of the text, with its fields. `lengths` holds the counts and units of a duration."""

    start: int
    end: int
    fields: dict[str, str]
    lengths: list[tuple[Fraction | None, str]] = field(default_factory=list)

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def number(self, name: str) -> int | None:
        """Return a field that holds a whole number, or None."""
        return int(self.fields[name]) if name in self.fields else None


def expressions(match: Match, words: Words) -> Iterator[Expression]:
    """Yield the expression that a match holds, or the two ends of a range."""
    if is_lookalike(match, words):
        return
    sides = [_read(side, words) for side in match.split("range")]
    if len(sides) == 2 and not _complete_range(*sides):
        del sides[1]
    elif len(sides) == 1 and _is_two_durations(sides[0]):
        sides = [_read(side, words) for side in _split_durations(match, words)]
    yield from sides


def _is_two_durations(expression: Expression) -> bool:
    """Tell `2 weeks and 3 months` from `3 months and 2 weeks`, whose units get smaller."""
    ranks = [UNITS.index(unit) for _, unit in expression.lengths if unit]
    return len(ranks) == 2 and ranks[0] <= ranks[1]


def _split_durations(match: Match, words: Words) -> tuple[Match, Match]:
    stop = start = 1 + next(each.word for each in match.fields if each.name == "unit")
    while words[start].lower() in (",", "and"):
        start += 1
    kind = [each for each in match.fields if each.name == "type"]
    first = [each for each in match.fields if each.word < stop]
    return Match(match.first, stop, first + kind), match._replace(first=start)


def _read(match: Match, words: Words) -> Expression:
    fields: dict[str, str] = {}
    lengths: list[tuple[Fraction | None, str]] = []
    digits: list[Field] = []
    for each in match.fields:
        name, value, word = each
        if word < match.first:  # set by the context
            continue
        if name in NUMBER_FIELDS:
            digits.append(each)
        elif name == "unit":
            lengths.append((number(digits), value))
            digits = []
        elif name == "nth" and name in fields:  # "twenty" and "first"
            fields[name] = str(int(fields[name]) + int(value))
        elif name == "numeric" and name in fields:
            fields[name] += f"-{value}"
        else:
            fields[name] = value
    if (rest := number(digits)) is not None:
        if "year-in-words" in fields:
            fields["year"] = f"{fields.pop('century', '')}{int(rest):02}"
        elif "hour-in-words" in fields:
            fields["hour"] = str(int(rest))
        elif lengths:  # "an hour and a half"
            lengths[-1] = (lengths[-1][0] or 0) + rest, lengths[-1][1]
        else:  # the first side of "two to three weeks"
            lengths.append((rest, ""))
    if fields.get("day") == "nth":
        fields["day"] = fields.pop("nth", "1")
    if fields.get("century") == "nth":
        fields["century"] = str(int(fields.pop("nth", "1")) - 1)
    elif "century" in fields:
        fields["century"] = fields["century"][:2]  # "the 1800s"
    return Expression(*words.span(match.first, _stop(match, words)), fields, lengths)


def _stop(match: Match, words: Words) -> int:
    """Leave out a full stop that also ends the text or a line."""
    ends_line = words[match.stop - 1] == "." and words.starts_line(match.stop)
    return match.stop - (ends_line and len(words[match.stop - 2]) > 1)


def _complete_range(first: Expression, second: Expression) -> bool:
    """Give each side what it lacks. Tell whether the second is a later time than the first."""
    if "short-year" in second and (year := first.number("year")):
        later = year + (int(second.fields.pop("short-year")) - year) % 100
        second.fields["year"] = str(later)
        if later % 100 <= 12 and later - year > 12:  # 2024-03 is a month
            first.end, first.fields["month"] = second.end, str(later % 100 or 1)
        return 0 < later - year < 80 and "month" not in first
    shares_year, shares_meridiem = "year" not in first, "meridiem" not in first
    for name in SHARED_IN_RANGE:
        for side, other in ((first, second), (second, first)):
            if name in other:
                side.fields.setdefault(name, other.fields[name])
    if "month" in first and "shift" in second:  # "May and June last year"
        first.fields, first.lengths = second.fields | first.fields, second.lengths
    elif first.lengths and second.lengths:
        first.lengths = [(first.lengths[0][0], second.lengths[0][1])]
    if shares_year and "year" in first and _month(first) > _month(second):
        first.fields["year"] = str(int(first.fields["year"]) - 1)
    if shares_meridiem and "meridiem" in first and _hour(first) > _hour(second):  # "11 to 1 pm"
        first.fields["meridiem"] = "am" if second.fields["meridiem"] == "pm" else "pm"
    return True


def _month(expression: Expression) -> int:
    return expression.number("month") or 0


def _hour(expression: Expression) -> int:
    written = expression.fields.get("hour") or expression.fields.get("clock", "0")
    return int(written.replace(".", ":").partition(":")[0]) % 12
