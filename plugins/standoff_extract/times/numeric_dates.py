"""Dates in digits alone, where `03/04/2024` may put the day or the month first."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

from standoff_extract.times.dates import Date
from standoff_extract.times.expression import Expression

Order: TypeAlias = Literal["auto", "day-first", "month-first"]
Readings: TypeAlias = dict[str, dict[str, str]]


def readings(written: str) -> Readings:
    """Give the fields of each date that some digits could be, by the order that it assumes."""
    parts = re.split("[-/.]", written)
    candidates: Readings
    if len(parts[0]) == 4:
        candidates = {"any": dict(zip(("year", "month", "day"), parts, strict=False))}
    elif len(parts) == 2 and len(parts[1]) == 4:
        candidates = {"any": {"month": parts[0], "year": parts[1]}}
    else:
        year = "year" if len(parts[-1]) == 4 else "short-year"
        candidates = {
            "month-first": dict(zip(("month", "day", year), parts, strict=False)),
            "day-first": dict(zip(("day", "month", year), parts, strict=False)),
        }
        if parts[1:] and int(parts[0]) == int(parts[1]):
            candidates = {"any": candidates["day-first"]}
    return {order: fields for order, fields in candidates.items() if _date(fields).exists()}


def document_order(expressions: Sequence[Expression], written: Date) -> Order:
    """Return the order that a document's dates show, or `auto` if they show none or both.

    A date shows an order if it exists in no other, as `25/03/2024`. Failing that, it does if just
    one of its readings is the document's own date, or is written out elsewhere in the document.
    """
    numeric = [readings(each.fields["numeric"]) for each in expressions if "numeric" in each]
    shown = {order for each in numeric if len(each) == 1 for order in each} - {"any"}
    if numeric and not shown:
        known = {written, *(_date(each.fields) for each in expressions if "day" in each)}
        for each in numeric:
            shown |= {order for order, fields in each.items() if _date(fields) in known} - {"any"}
    if len(shown) != 1:
        return "auto"
    return "day-first" if "day-first" in shown else "month-first"


def _date(fields: dict[str, str]) -> Date:
    return Date(*(int(fields[name]) if name in fields else None for name in Date._fields))
