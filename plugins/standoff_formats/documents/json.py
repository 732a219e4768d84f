"""JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from standoff import Failure, Reader, StandoffError
from standoff.reading import Found, InputFile
from standoff_formats.documents.records import RecordReader

OBJECT_START = re.compile(r'\{\s*"[^"\n]*"\s*:')


class JsonLinesReader(Reader):
    """JSON Lines: a document on each line, or a cluster with a `documents` list."""

    suffixes = (".jsonl", ".ndjson")

    def recognises(self, file: InputFile) -> bool:
        """Know standard input by its first object."""
        return not file.suffix and bool(OBJECT_START.match(file.head))

    def read(self, file: InputFile) -> Iterator[Found]:
        """Yield what each line holds."""
        records = RecordReader(file)
        for number, line in enumerate(file.lines(), 1):
            if line and not line.isspace():
                try:
                    yield records.read(parse_json(line), "line", number)
                except StandoffError as error:
                    yield Failure(file.source, f"line {number}: {error}")


def parse_json(text: str) -> Any:
    """Parse JSON, with the lone surrogates and NaN that Python writes and strict parsers refuse."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        try:
            return json.loads(text, parse_constant=lambda _: None)
        except (ValueError, RecursionError) as error:
            raise StandoffError(f"it is not valid JSON: {error}") from None
