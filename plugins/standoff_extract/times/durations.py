"""The TIMEX3 values of durations and sets."""

from fractions import Fraction

from standoff_extract.times.clock import both_halves_of_day, time_of_day
from standoff_extract.times.expression import Expression

LETTERS = {
    "year": "Y",
    "quarter": "Q",
    "month": "M",
    "week": "W",
    "day": "D",
    "hour": "H",
    "minute": "M",
    "second": "S",
}
"""The units in the order in which ISO 8601 writes them."""

CLOCK_UNITS = ("hour", "minute", "second")
MULTIPLES = {"fortnight": (2, "week"), "decade": (10, "year"), "century": (100, "year")}
VAGUE_MULTIPLES = {"fortnight": "PXW", "decade": "PXDE", "century": "PXCE"}
SUBUNITS = {
    "year": (12, "month"),
    "day": (24, "hour"),
    "hour": (60, "minute"),
    "minute": (60, "second"),
}


def duration_value(expression: Expression) -> str:
    """Write a length of time: `P2Y6M` for `two and a half years`, `PXD` for `a few days`."""
    counts: dict[str, Fraction] = {}
    for count, unit in expression.lengths:
        if "vague" in expression:
            return VAGUE_MULTIPLES.get(unit) or f"P{'T' * (unit in CLOCK_UNITS)}X{LETTERS[unit]}"
        factor, unit = MULTIPLES.get(unit, (1, unit))
        counts[unit] = counts.get(unit, 0) + (Fraction(1) if count is None else count) * factor
    for unit, (factor, smaller) in SUBUNITS.items():
        rest = counts.get(unit, Fraction()) % 1 * factor
        if rest and rest.denominator == 1:
            counts[smaller] = counts.get(smaller, 0) + rest
            if whole := counts.pop(unit) // 1:
                counts[unit] = Fraction(whole)
    parts = {
        unit: f"{float(counts[unit]):.12g}{LETTERS[unit]}" for unit in LETTERS if unit in counts
    }
    days = "".join(part for unit, part in parts.items() if unit not in CLOCK_UNITS)
    clock = "".join(part for unit, part in parts.items() if unit in CLOCK_UNITS)
    return f"P{days}T{clock}" if clock else f"P{days or 'XX'}"


def set_value(expression: Expression) -> str:
    """Write what recurs: `P1W` for `weekly`, `XXXX-WXX-4T09:00` for `Thursdays at 9 am`."""
    if expression.lengths:
        return duration_value(expression)
    fields = expression.fields
    part = time_of_day(next(iter(both_halves_of_day(expression)), expression))
    if "weekday" in fields:
        return f"XXXX-WXX-{fields['weekday']}{part}"
    if "month" in fields:
        return f"XXXX-{int(fields['month']):02}" + (
            f"-{day:02}" if (day := expression.number("day")) else ""
        )
    if "period" in fields:
        return "XXXX-WXX-WE" if fields["period"] == "WE" else f"XXXX-{fields['period']}"
    return f"XXXX-XX-XX{part}"
