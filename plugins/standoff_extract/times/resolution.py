"""Give each date its value, from the document's date, the tense and the dates before it."""

import datetime
import re
from calendar import monthrange
from collections.abc import Sequence
from fractions import Fraction

from standoff.model import PARAGRAPH_BREAK
from standoff_extract.times.clock import is_after_midnight, time_of_day
from standoff_extract.times.dates import MONTHS_IN, UNKNOWN, Date, nth_weekday, weekday_near
from standoff_extract.times.durations import CLOCK_UNITS, duration_value
from standoff_extract.times.expression import Expression
from standoff_extract.times.tense import Tense, Tenses
from standoff_text import skip_dateline

MONTHS_OF = {
    "Q1": (1, 3),
    "Q2": (4, 6),
    "Q3": (7, 9),
    "Q4": (10, 12),
    "H1": (1, 6),
    "H2": (7, 12),
    "SP": (3, 5),
    "SU": (6, 8),
    "FA": (9, 11),
    "WI": (12, 14),
}
"""The first and last month of each part of a year. Winter has the year in which it starts."""

MONTHS_AHEAD = {Tense.PAST: 0, Tense.UNKNOWN: 3, Tense.PRESENT: 4, Tense.FUTURE: 10}
"""How far after the document's date a month with no year may lie. Set on TimeBank and TAC 2009."""

FIRST_WEEKDAY = {Tense.PAST: -6, Tense.UNKNOWN: -4, Tense.PRESENT: -1, Tense.FUTURE: 0}
"""The first of the seven days, counted from the document's date, in which a weekday lies."""

USUAL_DAYS = 5
"""A weekday that resolves further off may have a misread tense, so its later uses ignore it."""

LEAD = 400
"""The characters at the top of a report in which it names the day of its news."""

YEARS_AHEAD = 20
"""How far after the document's date a two-digit year may lie."""

BIRTH = re.compile(r"\b(born|birth|birthday|d\.?o\.?b)\b\W*(\w{1,3}\W+)?\Z", re.IGNORECASE)
AGENCY_VERB = re.compile(r"\b(said|announced|reported)\b")

HISTORY = 5
"""A text tells of other times if it has this many years for each word such as `yesterday`."""

SENTENCE_END = re.compile(r"[a-z\d)]{2}[.!?][\"'”’]*\s+[\"`“]*[A-Z]|\n\s*\n")
NEAR = 1000
"""The most characters over which an earlier date lends its year or day."""


class Resolver:
    """Resolves the dates of one document, which must be given in text order."""

    def __init__(
        self, text: str, written: Date, tenses: Tenses, expressions: Sequence[Expression]
    ) -> None:
        self.text, self.written, self.tenses = text, written, tenses
        self.earlier, self.earlier_end = Date(), 0
        """The latest date of which the year is known, and where its expression ends."""
        self.cited, self.cited_end = Date(), 0
        """The same for a year in brackets, which dates only what follows in its sentence."""
        self.quarter = written.shifted(-1, "quarter")
        """The quarter that a financial report is about: the first named, or else the last ended."""
        self.quarter_is_named = False
        self.weekdays: dict[int, Date] = {}
        """The day that each weekday meant when it was last used."""
        self.local_weekday: int | None = None
        """The weekday where the report was written, if that is a day after its date."""
        self.years = [int(each.fields["year"]) for each in expressions if "year" in each]
        self.is_history = len(self.years) > max(2, HISTORY * sum(map(_is_about_today, expressions)))
        """Whether it tells of other times, so that `in May` follows the year last named."""

    def value(self, expression: Expression) -> str:
        """Return the TIMEX3 value of a date or a time of day."""
        date, value = self._date(expression)
        if (days := expression.number("days")) is not None:  # "the day before Christmas"
            date = date.shifted(days, "day")
            value = date.value("day")
        looks_back = "from" in expression and expression.fields["shift"].startswith("-")
        is_cited = date.month is None and self.text.startswith((")", ";", "]"), expression.end)
        names_a_time = date.year is not None or value == UNKNOWN["day"]
        if names_a_time and is_cited:
            self.cited, self.cited_end = date, expression.end
        elif names_a_time and not looks_back and "era" not in expression:
            self.earlier, self.earlier_end = date, expression.end
        if "whole-week" in expression:
            return date.value("week")
        if is_after_midnight(expression):
            value = date.shifted(1, "day").value("day")
        return value + time_of_day(expression)

    def counts_ahead(self, expression: Expression) -> bool:
        """Tell whether a duration names a date, as in `we will meet in two weeks`."""
        start, end, lengths = expression.start, expression.end, expression.lengths
        if expression.fields != {"type": "DURATION"} or self.text[start - 4 : start] != " in ":
            return False
        if len(lengths) != 1 or lengths[0][1] in CLOCK_UNITS or self.written.day is None:
            return False
        if self.text.startswith("the", start) or "-" in self.text[start : end + 1]:
            return False  # "in the next two weeks", "in a two-week trial"
        return self.tenses.at(start, end) is Tense.FUTURE

    def _date(self, expression: Expression) -> tuple[Date, str]:
        fields = expression.fields
        era = fields.get("era", "")
        if "century" in fields:
            return Date(), f"{era}{int(fields['century']):02}"
        if "decade" in fields:
            return Date(), f"{fields['decade']:>4}".replace("  ", "19")[:3]
        if "reported-quarter" in fields or (self.quarter_is_named and _is_year_ago(expression)):
            return Date(), self._reported_quarter(expression).value("quarter")
        date = Date(self._year(expression), expression.number("month"), expression.number("day"))
        anchor = self._anchor(expression)
        shift = expression.number("shift")
        if expression.lengths:
            count, unit = _whole_units(*expression.lengths[0])
            anchor = anchor.shifted(count * (shift or 0), unit)
            if "weekday" in fields and (day := anchor.whole()):
                anchor = weekday_near(day, int(fields["weekday"]), 1 - day.isoweekday())
                return anchor, anchor.value("day")
            if not (date.month or "period" in fields):
                is_week = unit in ("week", "fortnight")
                return Date(*anchor[:2]) if is_week else anchor, anchor.value(unit)
            date = date._replace(year=anchor.year)
        elif date.year is None and "short-year" not in fields:
            if date.month or fields.get("period", "WE") != "WE":
                date = date._replace(year=self._missing_year(expression, date, anchor, shift))
                date = _fitting_weekday(date, expression.number("weekday"))
            else:
                return self._day(expression, date, anchor, shift)
        date, value = self._calendar_date(expression, date)
        if date.year is None and "short-year" in fields:
            value = f"XX{fields['short-year']}{value[4:]}"
        return date, era + value

    def _reported_quarter(self, expression: Expression) -> Date:
        """Find `the latest quarter`, `the quarter ended July 31` or the same `a year earlier`."""
        self.quarter_is_named = True
        year = expression.number("year")
        if month := expression.number("month"):
            year = year or self._missing_year(expression, Date(None, month), self.written, None)
            self.quarter = Date(year, month).shifted(-1, "month")  # the middle of its three
            return self.quarter
        quarter = self.quarter._replace(year=year or self.quarter.year)
        return quarter.shifted(4 * int(expression.fields["shift"]), "quarter")

    def _calendar_date(self, expression: Expression, date: Date) -> tuple[Date, str]:
        fields = expression.fields
        if (period := fields.get("period")) in MONTHS_OF:
            if period[0] == "Q" and not self.quarter_is_named and date.year == self.written.year:
                self.quarter, self.quarter_is_named = Date(date.year, MONTHS_OF[period][0]), True
            return date, f"{date.value('year')}-{period}"
        if "nth" in fields and "weekday" in fields and date.month:
            weekday, nth = int(fields["weekday"]), int(fields["nth"])
            date = date._replace(day=date.year and nth_weekday(date.year, date.month, weekday, nth))
        elif "last-day" in fields and date.month and (date.year or date.month != 2):
            date = date._replace(day=monthrange(date.year or 1, date.month)[1])
        elif date.day is None:
            return date, date.value("month" if date.month else "year")
        date = date if date.exists() else date._replace(day=None)
        return date, date.value("day")

    def _year(self, expression: Expression) -> int | None:
        """Give the year that an expression states. Two digits need some date to give a century."""
        if (short := expression.number("short-year")) is None:
            return expression.number("year")
        if not (reference := self.written.year or max(self.years, default=0)):
            return None
        latest = reference + (0 if is_birthday(self.text, expression) else YEARS_AHEAD)
        return latest - (latest - short) % 100

    def _anchor(self, expression: Expression) -> Date:
        """Choose the date to count from: the document's, or for `the next day` an earlier one."""
        if "from" not in expression:
            return self.written
        is_cited_last = self.cited_end > self.earlier_end
        if is_cited_last and not SENTENCE_END.search(self.text, self.cited_end, expression.start):
            return self.cited
        if self.is_history or self.written.year is None:
            return self.earlier if expression.start - self.earlier_end <= NEAR else Date()
        if _is_year_ago(expression) and not self._follows(expression, SENTENCE_END):
            return self.written
        return self.earlier if self.earlier_end else self.written

    def _missing_year(
        self, expression: Expression, date: Date, anchor: Date, shift: int | None
    ) -> int | None:
        """Find the year of `March 4`, `last summer` or `the third quarter`."""
        is_retold = date.day and self._goes_on_from_old_day(expression)
        if shift is None and (self.is_history or self.written.year is None or is_retold):
            if self.earlier.year and self._follows(expression, PARAGRAPH_BREAK):
                wraps = (date.month or 12) + 6 < (self.earlier.month or 0)  # December, then January
                return self.earlier.year + wraps
            if self.is_history and self.written.year not in self.years:
                return None
        if anchor.year is None or anchor.month is None:
            return anchor.year if not shift else None
        first, last = MONTHS_OF.get(expression.fields.get("period", ""), (date.month or 1,) * 2)
        now = anchor.month
        if shift == 0:
            return anchor.year - (now + 12 <= last)
        if shift:  # the latest that is over, or the first that has not begun
            return anchor.year + ((now - last - 1) // 12 if shift < 0 else (now - first) // 12 + 1)
        tense = self.tenses.at(expression.start, expression.end)
        ahead = MONTHS_AHEAD[tense]
        if tense is Tense.FUTURE and first != last:  # "will report a third-quarter loss"
            ahead = 12 - (last - first) - 3
        return anchor.year + (now + ahead - first) // 12

    def _goes_on_from_old_day(self, expression: Expression) -> bool:
        """Tell whether a past event follows a full date of long ago in the same paragraph."""
        year, now = self.earlier.year, self.written.year
        if not (year and now and self.earlier.day and year < now - 1):
            return False
        is_near = self._follows(expression, PARAGRAPH_BREAK)
        return is_near and self.tenses.at(expression.start, expression.end) is Tense.PAST

    def _day(
        self, expression: Expression, date: Date, anchor: Date, shift: int | None
    ) -> tuple[Date, str]:
        """Find the day of `Friday`, `the weekend`, `the 15th` or `10 a.m.`."""
        weekday = 6 if "period" in expression else expression.number("weekday")
        if date.day:
            month = self.earlier if self._follows(expression, PARAGRAPH_BREAK) else anchor
            date = month._replace(day=date.day)
            date = date if date.exists() else Date(day=date.day)
        elif weekday is None:
            goes_on = self.earlier.day and self._follows(expression, PARAGRAPH_BREAK)
            date = self.earlier if goes_on or self.is_history else anchor
            date = date if date.day else Date()
        elif today := anchor.whole():
            date = self._weekday(expression, today, weekday, shift)
        elif "period" not in expression:
            return Date(), f"XXXX-WXX-{weekday}"
        return date, f"{date.value('week')}-WE" if "period" in expression else date.value("day")

    def _weekday(
        self, expression: Expression, today: datetime.date, weekday: int, shift: int | None
    ) -> Date:
        """Follow `last` or `next`, or else the tense, or else an earlier use of that weekday."""
        if shift:
            return weekday_near(today, weekday, -7 if shift < 0 else 1)
        tense = self.tenses.at(expression.start, expression.end)
        if tense is Tense.UNKNOWN and shift == 0:
            tense = Tense.PRESENT
        # Agencies date reports in UTC, so "said Friday" may open one that is dated Thursday.
        opens = not self.weekdays and expression.start < LEAD and _is_news(self.text, expression)
        if opens and tense is Tense.PAST and weekday == today.isoweekday() % 7 + 1:
            self.local_weekday = weekday
        if weekday == self.local_weekday:
            tense = Tense.FUTURE
        if tense in (Tense.UNKNOWN, Tense.PRESENT) and weekday in self.weekdays:
            return self.weekdays[weekday]
        date = weekday_near(today, weekday, FIRST_WEEKDAY[tense])
        if (day := date.whole()) and abs((day - today).days) <= USUAL_DAYS:
            self.weekdays[weekday] = date
        return date

    def _follows(self, expression: Expression, boundary: re.Pattern[str]) -> bool:
        """Tell whether the latest date stands shortly before, with no boundary between."""
        if not self.earlier_end or expression.start - self.earlier_end > NEAR:
            return False
        return not boundary.search(self.text, max(self.earlier_end - 2, 0), expression.start + 1)


def loose_value(expression: Expression) -> tuple[str, str] | None:
    """Give the type and value of what names no date: `years ago`, `two hours later`."""
    if not expression.lengths:
        return None
    if expression.lengths[0][1] in CLOCK_UNITS or "working" in expression:
        return "DURATION", duration_value(expression)
    count, unit = _whole_units(*expression.lengths[0])
    is_prehistoric = unit == "year" and count > 2000
    if "vague" not in expression and not is_prehistoric:
        return None
    if "from" in expression:
        return "DURATION", duration_value(expression)
    return "DATE", "PAST_REF" if (expression.number("shift") or 0) < 0 else "FUTURE_REF"


def is_birthday(text: str, expression: Expression) -> bool:
    """Tell whether a date follows a word such as `born` or `DOB`."""
    return bool(BIRTH.search(text, max(expression.start - 30, 0), expression.start))


def _is_news(text: str, weekday: Expression) -> bool:
    """Tell whether a text opens as news does: with a dateline, a statement, or `left Friday`."""
    is_bare = not text[: weekday.start].rstrip().lower().endswith(("on", "since", "of", "from"))
    return is_bare or skip_dateline(text[:LEAD]) > 0 or bool(AGENCY_VERB.search(text, 0, LEAD))


def _fitting_weekday(date: Date, weekday: int | None) -> Date:
    """Move a guessed year by one if `Friday 10 January` is a Friday only in that one."""
    if date.year is None or weekday is None:
        return date
    near = (
        date._replace(year=date.year + step) for step in (0, -1, 1) if date.year + step < 10_000
    )
    return next((d for d in near if (day := d.whole()) and day.isoweekday() == weekday), date)


def _is_about_today(expression: Expression) -> bool:
    """Tell whether it counts from the day of writing, as `Friday` and `last week` do."""
    if "shift" in expression:
        return "from" not in expression
    return "weekday" in expression and "month" not in expression


def _is_year_ago(expression: Expression) -> bool:
    """Tell whether it is `a year ago` or `a year earlier`, with which reports compare figures."""
    return expression.lengths == [(Fraction(1), "year")] and expression.fields.get("shift") == "-1"


def _whole_units(count: Fraction | None, unit: str) -> tuple[int, str]:
    """Turn `two and a half years` into 30 months, and `three decades` into 30 years."""
    if count is None:
        return 1, unit
    if unit in ("decade", "century"):
        return round(count * MONTHS_IN[unit] / 12), "year"
    if count.denominator > 1 and unit in MONTHS_IN:
        return round(count * MONTHS_IN[unit]), "month"
    return round(count), unit
