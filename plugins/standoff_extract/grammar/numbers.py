"""The value of a number, from the fields that `common.grammar` sets on its words."""

import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from standoff_extract.grammar.matcher import Field

COMMON = Path(__file__).with_name("common.grammar")

NUMBER = r"\d+(\.\d+|/[1-9]\d*)?"
NUMBER_FIELDS = {"add": NUMBER, "scale": NUMBER, "point": "", "group": r"\d{3}"}
"""The fields that make a number: `two hundred and five` is add=2 scale=100 add=5."""

CALENDAR_FIELDS = {
    "month": "[1-9]|1[0-2]",
    "day": r"[1-9]|[12]\d|3[01]|nth",
    "nth": r"-1|\d{1,3}",
    "year": r"\d{1,4}",
    "hour": r"[01]?\d|2[0-4]",
    "clock": r"([01]?\d|2[0-4]):[0-5]\d",
    "meridiem": "am|pm",
    "era": "BC",
}
"""The other fields of `common.grammar`."""

CONTINENTAL = re.compile(r"[\d.]+,\d\d?|\d+(\.\d{3}){2,}")
"""A numeral with a decimal comma, or with full stops between its thousands."""

NOT_DIGITS = re.compile(r"[,'\s]")


def numeral(written: str) -> Fraction:
    """Read digits such as `1,200.5`, `1.200,5` or `3/4`."""
    if written.isdecimal():
        return Fraction(int(written))
    if CONTINENTAL.fullmatch(written):
        written = written.replace(".", "").replace(",", ".")
    return Fraction(NOT_DIGITS.sub("", written))


def number(fields: Iterable[Field]) -> Fraction | None:
    """Combine the `add` and `scale` fields. None if there are none.

    A scale multiplies all that stands between it and the last larger scale, so that
    `two million three hundred thousand` is 2 * 1,000,000 + 3 * 100 * 1,000.
    """
    parts: list[tuple[Fraction, Fraction | int]] = []
    decimals = None
    for name, value, _ in fields:
        if name == "point":
            decimals = 0
        elif name == "add" and decimals is not None:
            decimals += 1
            parts.append((numeral(value) / 10**decimals, 0))
        elif name == "add" and value == "1/2" and parts and parts[-1][1] not in (0, 100):
            parts.append((Fraction(parts[-1][1], 2), 0))  # "a million and a half"
        elif name == "group" and parts:  # the 250 and 000 of "1 250 000"
            parts.append((parts.pop()[0] * 1000 + numeral(value), 0))
        elif name == "add":
            parts.append((numeral(value), 0))
        elif name == "scale":
            scale, scaled = numeral(value), []
            while parts and parts[-1][1] <= scale:
                scaled.append(parts.pop()[0])
            parts.append((scale * (sum(scaled) if scaled else 1), scale))
    if len(parts) < 2:
        return parts[0][0] if parts else None
    return sum((value for value, _ in parts), Fraction())
