"""Printing. Results go to standard output, all else to standard error, and text stays text."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u2028\u2029]")
"""What a terminal would obey rather than show."""


def safe(text: str) -> str:
    """Spell out control characters, except line ends and tabs."""
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, width: int | None = None) -> str:
    """Put a text on one line and, given a `width`, cut it to that with an ellipsis."""
    line = " ".join(text.split())
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def show(text: object = "") -> None:
    """Print a result on standard output, with control characters spelt out."""
    sys.stdout.write(safe(str(text)) + "\n")


def notice(text: object) -> None:
    """Print something that is not a result, such as a warning, on standard error."""
    sys.stdout.flush()
    sys.stderr.write(safe("\n".join(map(relative, str(text).split("\n")))) + "\n")


def relative(text: str) -> str:
    """Take the working folder off the path with which a source or a message starts."""
    with suppress(OSError):  # the folder has been deleted
        return text.removeprefix(f"{Path.cwd()}{os.sep}") if os.path.isabs(text) else text  # noqa: PTH117
    return text


def show_json(value: Any) -> None:
    """Print one line of JSON. A dataclass becomes an object, and a set a list."""
    line = orjson.dumps(value, default=sorted).decode()
    sys.stdout.write(CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right."""
    listed = list(rows)
    cells = [list(headings), *([_cell(value) for value in row] for row in listed)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(type(row[at]) in (int, float) for row in listed) for at in range(len(widths))]
    for row in cells:
        padded = zip(row, widths, numeric, strict=True)
        show("  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in padded).rstrip())


class Notices(logging.Handler):
    """Shows what the library logs."""

    def emit(self, record: logging.LogRecord) -> None:
        """Print one message."""
        notice(record.getMessage())


def _cell(value: object) -> str:
    if type(value) is int:
        return f"{value:,}"
    return "" if value is None else safe(one_line(str(value)))
