"""JAPE's operators on a feature or a meta-property, with the types that GATE gives them."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from standoff import StandoffError
from standoff.patterns import TEXT, Condition
from standoff_gate.jape.syntax import Literal, as_text

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SEARCH_SECONDS = 5
"""The longest that one value may take, since Java's expressions can need exponential time."""

WHITE_SPACE = re.compile(r"\s+", re.ASCII)
INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
DECIMAL = re.compile(r"\s*[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?\s*")

JAVA_CLASSES = {
    "javaLowerCase": "Lowercase",
    "javaUpperCase": "Uppercase",
    "javaWhitespace": "White_Space",
    "javaLetter": "L",
    "javaDigit": "Nd",
}
POSIX = {"Lower", "Upper", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl"}
POSIX |= {"XDigit", "Space"}
ASCII_CLASSES = {"d": "0-9", "w": "a-zA-Z0-9_", "s": r" \t\n\x0b\f\r"}
ESCAPE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\([pP])\{(\w+)\}|\\x\{(\w+)\}|\\(.)", re.DOTALL)
UNICODE_CLASSES = re.compile(r"(\(\?[a-z]*)U")


def clean_string(text: str) -> str:
    """Give `@cleanString`: each run of white space as one space, and none at either end."""
    return WHITE_SPACE.sub(" ", text).strip(" ")


META_PROPERTIES: dict[str, Callable[[str], Any]] = {
    "string": str,
    "cleanString": clean_string,
    "length": len,
}


@dataclass(frozen=True)
class Comparison(Condition):
    """A test such as `Token.length > 3`. The type of the literal decides how values compare."""

    meta: str | None = None
    """The meta-property that it tests, if it tests no feature."""
    kind: type = str
    """The type of the literal, whose text is in `values`."""

    @classmethod
    def of(cls, name: str, is_meta: bool, sign: str, value: Literal) -> "Comparison":
        """Make the test, or raise `StandoffError` if its regular expression is wrong."""
        negated, positive = sign.startswith("!"), re.sub("^!", "=", sign)
        if positive.endswith("~"):
            java_pattern(value := as_text(value))
        elif positive == "==" and (value is None or type(value) is str) and not is_meta:
            positive = "="  # the matcher looks up strings without calling `passes`
        path, meta = ((TEXT,), name) if is_meta else ((name,), None)
        text = None if value is None else as_text(value)
        return cls(path, positive, (text,), negated, meta, type(value))

    @property
    def on_text(self) -> bool:
        """Whether it tests a meta-property. A feature may be named `text` too."""
        return self.meta is not None

    def passes(self, value: Any) -> bool:
        """Test a value. One that GATE cannot compare fails, even under `!~`."""
        value = META_PROPERTIES[self.meta](value) if self.meta else value
        if self.operator == "=":
            return (value in self.values) != self.negated
        limit = self.values[0]
        if self.operator == "==":
            return self._equals(value, limit) != self.negated
        if self.operator in ORDERS:
            found, bound = self._typed(value), self._typed(limit)
            return found is not None and bound is not None and ORDERS[self.operator](found, bound)
        if value is not None and type(value) is not str:
            return False
        return java_search(limit or "", value or "", self.operator == "==~") != self.negated

    def _equals(self, value: Any, limit: str | None) -> bool:
        if self.kind is bool and type(value) in (str, bool):
            return (as_text(value).lower() == "true") == (limit == "true")
        if self.kind is float and type(value) is int:  # as a Double never equals a Long
            return False
        return (found := self._typed(value)) is not None and found == self._typed(limit)

    def _typed(self, value: Any) -> Any:
        """Read a value as the literal's type, or give None."""
        if self.kind is str:
            return value if type(value) is str else None
        form = {int: INTEGER, float: DECIMAL}.get(self.kind)
        return self.kind(value) if form and form.fullmatch(as_text(value)) else None


def java_search(expression: str, text: str, whole: bool) -> bool:
    """Tell whether a text holds a match of a Java regular expression, or with `whole` is one."""
    pattern = java_pattern(expression)
    try:
        return bool((pattern.fullmatch if whole else pattern.search)(text, timeout=SEARCH_SECONDS))
    except TimeoutError:
        raise StandoffError(
            f'the regular expression "{expression}" takes too long on "{text[:40]}"'
        ) from None


@cache
def java_pattern(expression: str) -> "regex.Pattern[str]":
    r"""Compile a Java regular expression. As there, `\w` and `\d` are ASCII without `(?U)`."""
    text, is_unicode = UNICODE_CLASSES.subn(r"\1u", expression)

    def translated(escape: re.Match[str]) -> str:
        quoted, sign, name, code, letter = escape.groups("")
        if name in POSIX and not is_unicode:
            return rf"[{'^' * (sign == 'P')}[[:{name.lower()}:]&&\p{{ASCII}}]]"
        if name:
            return rf"\{sign}{{{JAVA_CLASSES.get(name, name)}}}"
        if letter.lower() in ASCII_CLASSES and not is_unicode:
            return f"[{'^' * letter.isupper()}{ASCII_CLASSES[letter.lower()]}]"
        if letter:
            return {"z": r"\Z", "Z": r"(?=\r?\n?\Z)", "e": r"\x1b"}.get(letter, escape[0])
        return rf"\U{code:0>8}" if code else regex.escape(quoted)

    try:
        return regex.compile(ESCAPE.sub(translated, text), regex.VERSION1)
    except regex.error as error:
        raise StandoffError(f"this regular expression cannot be used: {error}") from None
