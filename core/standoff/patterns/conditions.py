"""The conditions in square brackets, such as `pos=NOUN`, and how each type of value compares."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from standoff.errors import StandoffError
from standoff.patterns.periods import period_of, seconds_of

TEXT = "text"
"""The feature that stands for an annotation's covered text."""

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TRUTHS = {"true": True, "false": False}
INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
MISWRITTEN = re.compile(
    r"(?i)\d\d?[/.-](\d\d?[/.-])?\d{4}|\d\d?/\d\d?/\d\d|\d{4}-(\d|\d\d?-\d\d?)|\d{1,3}(,\d{3})+"
    r"|(\d+\w* )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\S* (\d+\S* )?\d{4}"
)
"""Limits such as `01/02/2020`, `March 2020` or `1,000`, which would sort wrongly as strings.

Others, such as the season `2020-21` or `ISO 9001`, are strings like any other.
"""


@dataclass(frozen=True)
class Condition:
    """A test of one feature. `pos=NOUN|VERB` passes if either of its values does."""

    path: tuple[str, ...]
    """The feature, after any references that lead to it, as in `head.lemma`."""

    operator: str
    values: tuple[str | None, ...]
    """As they were written, since the feature's type decides how they are read."""

    negated: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the compiled comparison, which cannot be sent to a worker."""
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    @property
    def on_text(self) -> bool:
        """Whether it tests the covered text, and not a feature."""
        return self.path[-1] == TEXT

    def passes(self, value: Any) -> bool:
        """Test a feature's value, None if it is missing. A list is tested by its items."""
        found = any(map(self.compare, value)) if type(value) is list else self.compare(value)
        return found != self.negated

    @cached_property
    def compare(self) -> Callable[[Any], bool]:
        """The comparison of one value."""
        if self.operator == "=":
            typed = {(type(value) is bool, value) for value in self.equals}
            return lambda value: _is_scalar(value) and (type(value) is bool, value) in typed
        tests = [
            _searcher(text) if self.operator == "~" else _orderer(self.operator, text)
            for text in self.values
            if text is not None
        ]
        return tests[0] if len(tests) == 1 else lambda value: any(test(value) for test in tests)

    @property
    def equals(self) -> list[str | float | bool | None]:
        """Every stored value that `=` accepts: `n=3` takes the number and the string."""
        readings = [
            reading
            for text in filter(None, self.values)
            for reading in (_number(text), TRUTHS.get(text))
            if reading is not None
        ]
        return [*self.values, *readings]


def own_features(layer: str, path: Sequence[str]) -> Sequence[str]:
    """Return the features at the start of a path that are known to be this layer's.

    Only the data says where a reference leads, except that a token's `head` is a token. So
    `head.lemma` gives both features for `Token`, and only `head` for `Mention`.
    """
    heads = 0
    while layer.rpartition("/")[2] == "Token" and heads < len(path) and path[heads] == "head":
        heads += 1
    return path[: heads + 1]


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


def _number(value: Any) -> float | None:
    if type(value) is not str:
        return value if type(value) in (int, float) else None
    if INTEGER.fullmatch(value):
        return int(value)
    return float(value) if NUMBER.fullmatch(value) else None


def _orderer(sign: str, text: str) -> Callable[[Any], bool]:
    """Compare as the limit is written: as a number, a date, a duration or else a string."""
    holds, number, seconds = ORDERS[sign], _number(text), seconds_of(text)
    # As a limit, 2024 is both a number and a year. 199 is only a number, and not the 1990s.
    period = period_of(text) if number is None or len(text) == len("2024") else None
    if number is None and period is None and MISWRITTEN.fullmatch(text):
        raise StandoffError("write a date as 2020-02-01 or 2020-02, and a number as 1000")

    def passes(value: Any) -> bool:
        if number is not None and (found := _number(value)) is not None:
            return bool(holds(found, number))
        if type(value) is not str:
            return False
        if period is not None:
            return (when := period_of(value)) is not None and when.compares(sign, period)
        if seconds is not None:
            return (length := seconds_of(value)) is not None and holds(length, seconds)
        return number is None and holds(value, text)

    return passes


def _searcher(expression: str) -> Callable[[Any], bool]:
    """Compile with Rust's engine, which takes linear time where `re` may take exponential."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        schema = core_schema.str_schema(pattern=expression, regex_engine="rust-regex")
        search = SchemaValidator(schema).isinstance_python
    except SchemaError as error:
        cause = str(error).splitlines()[-1].strip().rpartition("rror: ")[2]
        raise StandoffError(f"this regular expression cannot be used: {cause}") from None
    return lambda value: type(value) in (str, int, float) and search(str(value))
