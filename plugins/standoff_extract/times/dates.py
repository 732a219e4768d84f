"""Dates of which any part may be unknown, their arithmetic, and their TIMEX3 form."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
UNKNOWN = {
    "day": "XXXX-XX-XX",
    "week": "XXXX-WXX",
    "fortnight": "XXXX-WXX",
    "month": "XXXX-XX",
    "quarter": "XXXX-QX",
    "year": "XXXX",
    "decade": "XXX",
    "century": "XX",
}
"""The value of a date of each granularity when there is nothing to count from."""

ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?![\d/.])")
LEAP_YEAR = 2000


class Date(NamedTuple):
    """A year, month and day, each of which may be None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    @classmethod
    def parse(cls, written: object) -> "Date":
        """Read the start of an ISO 8601 date. Anything else gives a date with no known part."""
        found = ISO.match(str(written))
        parsed = cls(*(int(part) if part else None for part in found.groups())) if found else cls()
        return parsed if parsed.exists() else cls()

    @classmethod
    def of(cls, day: date) -> "Date":
        """Convert a whole date."""
        return cls(day.year, day.month, day.day)

    def exists(self) -> bool:
        """Tell whether the calendar has such a date."""
        if self.year == 0 or not (self.month is None or 1 <= self.month <= 12):
            return False
        days = monthrange(self.year or LEAP_YEAR, self.month or 1)[1]
        return self.day is None or 1 <= self.day <= days

    def whole(self) -> date | None:
        """Return it as a `date`, if all its parts are known."""
        if self.year and self.month and self.day and self.exists():
            return date(self.year, self.month, self.day)
        return None

    def shifted(self, count: int, unit: str) -> "Date":
        """Move by some units. Finer parts, and those that cannot be told, are lost."""
        if unit in DAYS_IN:
            day = self.whole()
            ordinal = day.toordinal() + count * DAYS_IN[unit] if day else 0
            return (
                Date.of(date.fromordinal(ordinal)) if 0 < ordinal < date.max.toordinal() else Date()
            )
        in_years = MONTHS_IN[unit] >= 12
        if self.year is None or not (self.month or in_years):
            return Date()
        year, month = divmod(self.year * 12 + (self.month or 1) - 1 + count * MONTHS_IN[unit], 12)
        return Date(year, None if in_years else month + 1) if 0 < year <= 9999 else Date()

    def value(self, unit: str) -> str:
        """Write it to the granularity of a unit: `2024-03-04`, `2024-W10`, `2024-Q1`, `202`."""
        year = f"{self.year:04}" if self.year else "XXXX"
        month, day = (f"{part:02}" if part else "XX" for part in (self.month, self.day))
        match unit:
            case "day":
                return f"{year}-{month}-{day}"
            case "month":
                return f"{year}-{month}"
            case "quarter" if self.month:
                return f"{year}-Q{(self.month + 2) // 3}"
            case "week" | "fortnight" if whole := self.whole():
                return "{:04}-W{:02}".format(*whole.isocalendar())
            case "year" | "decade" | "century":
                return year[: len(UNKNOWN[unit])]
        return UNKNOWN[unit]


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> int:
    """Return the day of the month of, say, its second Tuesday. An `nth` of -1 means the last."""
    first, days = monthrange(year, month)
    day = 1 + (weekday - 1 - first) % 7
    return day + 7 * ((days - day) // 7 if nth < 0 else nth - 1)


def weekday_near(day: date, weekday: int, earliest: int) -> Date:
    """Return the first such weekday that is at least `earliest` days after a day."""
    try:
        start = day + timedelta(earliest)
        return Date.of(start + timedelta((weekday - start.isoweekday()) % 7))
    except OverflowError:
        return Date()
