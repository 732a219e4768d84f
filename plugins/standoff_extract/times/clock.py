"""The time of day that an expression gives."""

from dataclasses import replace

from standoff_extract.times.expression import Expression

DOUBTFUL_HOURS = {**dict.fromkeys("123456", ("pm", "am")), "7": ("am", "pm")}
"""The hours that have two readings if no zero leads them, with the likelier first."""

DAWN = 6
"""The hour at which the night ends."""


def time_of_day(expression: Expression) -> str:
    """Write the end of a TIMEX3 value: `T19:30`, `TEV` for an evening, or nothing."""
    fields = expression.fields
    hour, rest = _as_written(expression)
    if not hour:
        return f"T{fields['part']}" if "part" in fields else ""
    if minutes := expression.number("minutes"):  # "half past two", "a quarter to six"
        return "T{:02}:{:02}".format(*divmod((60 * _hour(expression) + minutes) % (24 * 60), 60))
    return f"T{_hour(expression):02}:{rest}"


def both_halves_of_day(expression: Expression) -> list[Expression]:
    """Read `at 3:00` as an afternoon and as a morning. Give nothing if the hour is clear."""
    fields = expression.fields
    hour, rest = _as_written(expression)
    if hour not in DOUBTFUL_HOURS or ":" in rest or fields.keys() & {"meridiem", "part"}:
        return []
    return [replace(expression, fields=fields | {"meridiem": m}) for m in DOUBTFUL_HOURS[hour]]


def is_after_midnight(expression: Expression) -> bool:
    """Tell whether a time lies on the day after the one named, as `1 am last night` does."""
    is_night = expression.fields.get("part") == "NI"
    return is_night and bool(_as_written(expression)[0]) and _hour(expression) < DAWN


def _as_written(expression: Expression) -> tuple[str, str]:
    """Split `7.30`, `7:30:15`, `0730` or `7` into the hour and the rest."""
    clock = expression.fields.get("clock") or expression.fields.get("hour", "")
    if clock.isdecimal():
        return clock[:2], clock[2:] or "00"
    hour, _, rest = clock.replace(".", ":").partition(":")
    return hour, rest


def _hour(expression: Expression) -> int:
    """Give the hour on the 24-hour clock."""
    hour, part = int(_as_written(expression)[0]), expression.fields.get("part", "")
    usual = {"MO": "am", "AF": "pm", "EV": "pm", "NI": "pm" if DAWN <= hour < 12 else "am"}
    meridiem = expression.fields.get("meridiem") or usual.get(part)
    return hour % 12 + 12 * (meridiem == "pm") if meridiem and hour <= 12 else hour
