"""CSV in which a spreadsheet shows text as text, and never runs it as a formula."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import orjson

from standoff.model.columns import Coded

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def csv_lines(columns: Iterable[Sequence[Any] | Coded]) -> bytes:
    """Return the rows of some whole columns of JSON values, as lines of CSV in UTF-8."""
    # With all text quoted, a spreadsheet that splits on semicolons starts no cell inside it.
    lines = map(",".join, zip(*map(_fields, columns), strict=True))
    # Each is encoded alone, since one emoji would make a joined string four times as large.
    return b"\r\n".join([*map(str.encode, lines), b""])


def _fields(column: Sequence[Any] | Coded) -> Sequence[str]:
    """Spell out a column, each distinct value once."""
    if isinstance(column, Coded):
        return np.array(_fields(column.vocabulary), dtype=object)[column.codes].tolist()  # type: ignore[no-any-return]
    kinds = set(map(type, column)) - {type(None)}
    if kinds not in ({str}, {int}):  # in a set, 1 would stand for 1.0 and True as well
        return list(map(_field, column))
    spelt = {  # most text starts with a letter and has no quote, and needs no closer look
        value: f'"{value}"'
        if type(value) is str and value[:1].isalnum() and '"' not in value
        else _field(value)
        for value in set(column)
    }
    return list(map(spelt.__getitem__, column))


def _field(value: Any) -> str:
    shown = cell(value)
    return '"' + shown.replace('"', '""') + '"' if isinstance(shown, str) else repr(shown)


def cell(value: Any) -> str | int | float:
    """Keep numbers, write lists and objects as JSON, and put `'` before a would-be formula."""
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if value is None:
        return ""
    return value if type(value) in (int, float) else orjson.dumps(value).decode()
