"""Readers and exporters for the file formats that people have."""

from typing import TYPE_CHECKING

from standoff import hookimpl

if TYPE_CHECKING:
    from standoff import Reader


@hookimpl
def standoff_readers() -> "dict[str, Reader]":
    """Give the built-in readers."""
    from standoff_formats import archives
    from standoff_formats.documents import (
        csv,
        docx,
        email,
        html,
        json,
        markdown,
        pdf,
        text,
        trec,
        xml,
    )

    return {
        "text": text.TextReader(),
        "markdown": markdown.MarkdownReader(),
        "html": html.HtmlReader(),
        "html-all": html.WholePageReader(),
        "xml": xml.XmlReader(),
        "pdf": pdf.PdfReader(),
        "docx": docx.DocxReader(),
        "email": email.EmailReader(),
        "csv": csv.CsvReader(),
        "json": json.JsonReader(),
        "jsonl": json.JsonLinesReader(),
        "trec": trec.TrecReader(),
        "compressed": archives.CompressedReader(),
        "zip": archives.ZipReader(),
        "tar": archives.TarReader(),
    }
