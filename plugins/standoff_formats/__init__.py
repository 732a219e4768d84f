"""Readers and exporters for the file formats that people have."""

from typing import TYPE_CHECKING

from standoff import hookimpl

if TYPE_CHECKING:
    from standoff import Reader


@hookimpl
def standoff_readers() -> "dict[str, Reader]":
    """Give the built-in readers."""
    from standoff_formats.documents.json import JsonLinesReader
    from standoff_formats.documents.text import TextReader
    from standoff_formats.documents.trec import TrecReader

    return {"text": TextReader(), "jsonl": JsonLinesReader(), "trec": TrecReader()}
