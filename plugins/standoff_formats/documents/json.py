"""JSON and JSON Lines."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from standoff import Failure, InputFile, StandoffError
from standoff.io import Found
from standoff_formats.documents.records import RecordReader
from standoff_formats.json_values import parse_json


def read(file: InputFile) -> Iterator[Found]:
    """Yield the records of a JSON file. JSON Lines often goes by the suffix `.json` too."""
    return read_lines(file) if _has_object_a_line(file) else _read_whole(file)


def read_lines(file: InputFile) -> Iterator[Found]:
    """Yield the record on each line. A file that opens with a lone `{` or a `[` is plain JSON."""
    records, first = RecordReader(file), file.head.partition("\n")[0].rstrip()
    if first == "{" or first.startswith("["):
        yield from _read_whole(file)
        return
    for number, line in enumerate(file.lines(), 1):
        if not line.isspace():
            try:
                yield records.read(parse_json(line.lstrip("\ufeff")), "line", number)
            except StandoffError as error:
                yield Failure(file.source, f"line {number}: {error}")


def _has_object_a_line(file: InputFile) -> bool:
    lines = list(islice(filter(None, map(str.rstrip, file.lines())), 2))
    return len(lines) == 2 and all(line[0] == "{" and line[-1] == "}" for line in lines)


def _read_whole(file: InputFile) -> Iterator[Found]:
    value, records = parse_json(file.text()), RecordReader(file)
    if isinstance(value, dict) and not _is_record(value, records):
        # A web service's answer wraps its records: {"status": "ok", "articles": [...]}.
        lists = [each for each in value.values() if isinstance(each, list) and each]
        value = lists[0] if len(lists) == 1 and isinstance(lists[0][0], dict) else value
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield records.read(record, "record", number)


def _is_record(value: dict[str, Any], records: RecordReader) -> bool:
    """Tell whether an object is itself a document, a cluster or a task of Label Studio's."""
    return records.has_text(value) or "documents" in value or isinstance(value.get("data"), dict)
