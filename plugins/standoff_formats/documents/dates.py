"""Dates as people write them, in ISO 8601 where that takes no guess."""

import re
from datetime import date, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache

MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(MONTHS.split(), 1) for length in (3, 4, 9)
}
PARTIAL = re.compile(r"[12]\d{3}(-(0[1-9]|1[0-2]))?")
MAIL = re.compile(
    r"(\w{3,9},? +)?\d\d?[ -]+[A-Za-z]{3,9}[ -]+\d\d(\d\d)? +\d\d?:\d\d(?!.*[AaPp][Mm]).*"
)
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
TIME = re.compile(r",? +\d\d?:\d\d.*")
LONGEST = 100


@lru_cache(maxsize=4096)
def iso_date(written: str) -> str | None:
    """Return the date, with its time if that is given in a standard form; None if it is unclear."""
    written = written.strip()
    if PARTIAL.fullmatch(written):
        return written
    if len(written) > LONGEST:
        return None
    if written.isdigit() and len(written) != 8:  # a count of seconds can look like a date and time
        return None
    for parse in (date.fromisoformat, datetime.fromisoformat, _mail_date, _calendar_date):
        try:
            return parse(written).isoformat()
        except (ValueError, OverflowError):
            continue
    return None


def _mail_date(written: str) -> datetime:
    return parsedate_to_datetime(written if MAIL.fullmatch(written) else "")


def _calendar_date(written: str) -> date:
    """Read a day, a month and a four-digit year, if only one order of them makes a date."""
    first, second, third = re.findall(r"\d+|[a-z]+", WEEKDAY.sub("", TIME.sub("", written.lower())))
    if len(first) == 4 and first.isdigit():
        return date(int(first), MONTH_NUMBERS.get(second) or int(second), int(third))
    if len(third) != 4:
        raise ValueError(written)
    if first in MONTH_NUMBERS:
        return date(int(third), MONTH_NUMBERS[first], int(second))
    if second in MONTH_NUMBERS:
        return date(int(third), MONTH_NUMBERS[second], int(first))
    month, day = sorted((int(first), int(second)))
    if month != day <= 12:
        raise ValueError(written)
    return date(int(third), month, day)
