"""Files of decisions: JSON Lines, with a `standoff.Correction` on each line."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO
from pathlib import Path

import orjson

from standoff.errors import StandoffError
from standoff.io.folders import source_of
from standoff.io.reading import decode
from standoff.store.corrections import Correction, CorrectionError
from standoff.store.protocol import Store

EXPORTED_TABLE = re.compile(r'"?document"?[,;\t]"?source"?[,;\t]')
"""The start of a file from `export --format csv`, even after a spreadsheet has saved it."""


def holds_decisions(path: Path, encoding: str | None = None) -> bool:
    """Tell a file of decisions from annotated files, by its first line or else by its name."""
    if str(path) == "-" or path.is_dir():
        return str(path) == "-"
    try:
        line = StringIO(decode(path.read_bytes(), encoding).lstrip(), newline=None).readline()
    except StandoffError:
        line = ""
    if EXPORTED_TABLE.match(line):
        raise StandoffError(
            f"{path}: an exported table cannot be read back. Edit an export in another format,"
            " such as doccano or brat, or give JSON Lines of decisions."
        )
    try:
        first = orjson.loads(line)
    except orjson.JSONDecodeError:
        return path.suffix.lower() in (".jsonl", ".ndjson")
    keys = first.keys() if isinstance(first, dict) else set()
    return "action" in keys or {"document", "layer"} <= keys


def read_decisions(path: Path, encoding: str | None = None) -> Iterator[tuple[str, Correction]]:
    """Yield a place, such as `fixes.jsonl:3`, and a decision for each line of a file or of `-`."""
    try:
        text = decode(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes(), encoding)
    except StandoffError as error:
        raise StandoffError(f"{path}: {error}") from None
    for number, line in enumerate(StringIO(text, newline=None), 1):
        try:
            if line.strip():
                yield f"{path}:{number}", Correction.from_json(orjson.loads(line))
        except orjson.JSONDecodeError as error:
            raise StandoffError(f"{path}:{number}: it is no line of JSON: {error.msg}") from None
        except StandoffError as error:
            raise StandoffError(f"{path}:{number}: {error}") from None


def correct_at(
    store: Store, decisions: Sequence[tuple[str, Correction]], dry_run: bool = False
) -> list[Correction]:
    """Record the decisions of `read_decisions`. An error names the place of the one at fault."""
    try:
        return store.correct([_with_file(each) for _, each in decisions], dry_run)
    except CorrectionError as error:
        raise StandoffError(f"{decisions[error.index][0]}: {error}") from None


def _with_file(decision: Correction) -> Correction:
    """Let `news/a.txt` name a document by its file, as it does in every command."""
    name = str(decision.document)
    is_file = not decision.source and os.path.isfile(name)  # noqa: PTH113
    return replace(decision, source=source_of(name)) if is_file else decision
