"""CSV in which a spreadsheet shows text as text, and never runs it as a formula."""

import csv
import re
from collections.abc import Iterable
from typing import IO, Any

import orjson

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def write_rows(stream: IO[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write rows of JSON values. Open a file for this with `newline=""`."""
    # With all text quoted, a spreadsheet that splits on semicolons starts no cell inside it.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(cell, row) for row in rows)


def cell(value: Any) -> str | int | float:
    """Keep numbers, write lists and objects as JSON, and put `'` before a would-be formula."""
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if value is None:
        return ""
    return value if type(value) in (int, float) else orjson.dumps(value).decode()
