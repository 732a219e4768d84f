"""Dates and durations, as ISO 8601 and TIMEX3 write them, in forms that can be compared."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

UNKNOWN_YEAR = "XXXX"
STAND_IN_YEAR = 2004
"""Takes the place of an unknown year. It has both a 29 February and a week 53."""

MONTHS = {
    "Q1": (1, 3), "Q2": (4, 3), "Q3": (7, 3), "Q4": (10, 3), "H1": (1, 6), "H2": (7, 6),
    "WI": (0, 3), "SP": (3, 3), "SU": (6, 3), "FA": (9, 3), "XX": (1, 12),
}  # fmt: skip
"""The first month and the length of each named part of a year. Month 0 is the December before."""

DECADE = re.compile(r"([0-9]{3})X?|([0-9]{2})XX")
DATE = re.compile(
    rf"""(?P<year>[0-9]{{4}}|{UNKNOWN_YEAR})
    (?: -W(?P<week>[0-9]{{2}}) (?:-(?P<weekday>[1-7]|WE))?
      | -(?P<month>[0-9]{{2}}|{"|".join(MONTHS)}) (?:-(?P<day>[0-9]{{2}}|XX))? )?
    (?: [T ] (?: (?P<clock>[0-9]{{2}}(?::[0-9]{{2}}){{0,2}}) (?:[.,][0-9]+)? (?:Z|[+-][0-9:]+)?
               | MO|MI|AF|EV|NI|DT ) )?""",
    re.VERBOSE,
)
DAY = 86_400
YEAR = 365.25 * DAY
DATE_UNITS = {
    "ML": 1000 * YEAR, "CE": 100 * YEAR, "DE": 10 * YEAR, "Y": YEAR, "Q": YEAR / 4,
    "M": YEAR / 12, "W": 7 * DAY, "D": DAY,
}  # fmt: skip
CLOCK_UNITS = {"H": 3600, "M": 60, "S": 1}
AMOUNT = r"([0-9]+(?:\.[0-9]+)?)"
DURATION = re.compile(
    rf"P(?=.*[0-9])(?P<date>(?:{AMOUNT}(?:{'|'.join(DATE_UNITS)}))*)"
    rf"(?:T(?P<clock>(?:{AMOUNT}[HMS])+))?"
)


class Period(NamedTuple):
    """The time that a date stands for: `2024-03` is from 1 March up to, not including, 1 April."""

    start: datetime
    end: datetime
    has_year: bool = True

    def compares(self, operator: str, limit: "Period") -> bool:
        """Tell whether all of this period is `<`, `<=`, `>=` or `>` another."""
        if self.has_year != limit.has_year:
            return False
        return {
            "<": self.end <= limit.start,
            "<=": self.end <= limit.end,
            ">=": self.start >= limit.start,
            ">": self.start >= limit.end,
        }[operator]


@lru_cache(maxsize=1 << 14)
def period_of(text: str) -> Period | None:
    """Read a date such as `2024-03-15`, `2024-W11`, `2024-Q1` or `199X`. Time zones are ignored."""
    try:
        if found := DECADE.fullmatch(text):
            years = 10 if found[1] else 100
            return Period(*_months(int(found[1] or found[2]) * years, 1, 12 * years))
        if found := DATE.fullmatch(text):
            has_year = found["year"] != UNKNOWN_YEAR
            return Period(
                *_bounds(found, int(found["year"]) if has_year else STAND_IN_YEAR), has_year
            )
    except (ValueError, OverflowError):  # such as a thirteenth month
        pass
    return None


def seconds_of(text: str) -> float | None:
    """Read a duration such as `P3D` or `PT1H30M`. A month is a twelfth of 365.25 days."""
    if not (found := DURATION.fullmatch(text)):
        return None
    return sum(
        float(amount) * units[unit]
        for part, units in ((found["date"], DATE_UNITS), (found["clock"] or "", CLOCK_UNITS))
        for amount, unit in re.findall(rf"{AMOUNT}([A-Z]+)", part)
    )


def _bounds(found: re.Match[str], year: int) -> tuple[datetime, datetime]:
    month, day, weekday = found["month"] or "XX", found["day"] or "XX", found["weekday"]
    if found["week"]:
        first, days = (1, 7) if not weekday else (6, 2) if weekday == "WE" else (int(weekday), 1)
        start = date.fromisocalendar(year, int(found["week"]), first)
    elif month in MONTHS:
        return _months(year, *MONTHS[month])
    elif day == "XX":
        return _months(year, date(year, int(month), 1).month, 1)
    else:
        start, days = date(year, int(month), int(day)), 1
    midnight = datetime(start.year, start.month, start.day)
    if not found["clock"] or days > 1:
        return midnight, midnight + timedelta(days)
    fields = list(zip(map(int, found["clock"].split(":")), CLOCK_UNITS.values(), strict=False))
    moment = midnight + timedelta(seconds=sum(count * unit for count, unit in fields))
    return moment, moment + timedelta(seconds=fields[-1][1])


def _months(year: int, first: int, count: int) -> tuple[datetime, datetime]:
    start, end = (divmod(12 * year + month - 1, 12) for month in (first, first + count))
    return datetime(start[0], start[1] + 1, 1), datetime(end[0], end[1] + 1, 1)
