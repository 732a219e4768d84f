"""JSON and JSON Lines."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar

from standoff import Failure, InputFile, Reader, StandoffError
from standoff.io import Found
from standoff_formats.annotations.labelled.label_studio import CONFIGURATION
from standoff_formats.documents.records import RecordReader
from standoff_formats.json_values import parse_json

OBJECT_START = re.compile(r'\{\s*(?!"%|"annotation_sets")"[^"\n]*"\s*:')
LIST_START = re.compile(r"\[\s*" + OBJECT_START.pattern)


class JsonLinesReader(Reader):
    """JSON Lines: a document on each line, or a cluster with a `documents` list."""

    suffixes: ClassVar[tuple[str, ...]] = (".jsonl", ".ndjson")

    def recognises(self, file: InputFile) -> bool:
        """Know standard input by its first object."""
        return not file.suffix and bool(OBJECT_START.match(file.head))

    def read(self, file: InputFile) -> Iterator[Found]:
        """Yield what each line holds. A file whose first line is not whole is one JSON value."""
        records, first = RecordReader(file), file.head.partition("\n")[0].rstrip()
        if first == "{" or first.startswith("["):
            yield from _read_value(parse_json(file.text()), records)
            return
        for number, line in enumerate(file.lines(), 1):
            if not line.isspace():
                try:
                    yield records.read(parse_json(line.lstrip("\ufeff")), "line", number)
                except StandoffError as error:
                    yield Failure(file.source, f"line {number}: {error}")


class JsonReader(JsonLinesReader):
    """JSON: a document, a cluster, or a list of them."""

    suffixes: ClassVar[tuple[str, ...]] = (".json",)

    def recognises(self, file: InputFile) -> bool:
        """Know standard input by its list of objects."""
        return not file.suffix and bool(LIST_START.match(file.head))

    def read(self, file: InputFile) -> Iterator[Found]:
        """Yield what it holds. JSON Lines often goes by this suffix too."""
        if _has_object_a_line(file):
            return super().read(file)
        return _read_value(parse_json(file.text()), RecordReader(file))


class LabelledJsonReader(JsonReader):
    """The JSON reader under the name of an annotation tool. Records are told by their shape."""

    suffixes = ()

    def recognises(self, file: InputFile) -> bool:
        """Leave that to the JSON readers."""
        return False

    def accompanies(self, file: InputFile) -> bool:
        """Pass over the configuration that is exported for Label Studio."""
        return file.name.endswith(CONFIGURATION) and file.head.startswith("<View")


def _has_object_a_line(file: InputFile) -> bool:
    lines = list(islice(filter(None, map(str.rstrip, file.lines())), 2))
    return len(lines) == 2 and all(line[0] == "{" and line[-1] == "}" for line in lines)


def _read_value(value: Any, records: RecordReader) -> Iterator[Found]:
    is_task = isinstance(value, dict) and isinstance(value.get("data"), dict)  # Label Studio's
    if (
        isinstance(value, dict)
        and not is_task
        and "documents" not in value
        and not records.has_text(value)
    ):
        # A web service's answer wraps its records: {"status": "ok", "articles": [...]}.
        lists = [each for each in value.values() if isinstance(each, list) and each]
        value = lists[0] if len(lists) == 1 and isinstance(lists[0][0], dict) else value
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield records.read(record, "record", number)
