"""A PDF file, from its pages to a document."""

from collections.abc import Iterator
from threading import Lock
from typing import Any

import pypdfium2

from standoff import Document, InputFile, StandoffError
from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.pdf.blocks import blocks_of
from standoff_formats.documents.pdf.pages import page_lines
from standoff_formats.documents.rendering import render
from standoff_formats.documents.symbol_fonts import UNKNOWN

PDFIUM = Lock()
"""PDFium must not be called from two threads at once."""

METADATA = ("Title", "Author", "CreationDate")


def read(file: InputFile) -> Iterator[Document]:
    """Yield the one document."""
    try:
        with PDFIUM, pypdfium2.PdfDocument(file.data()) as pdf:
            if has_form := pdf.get_formtype() != pypdfium2.raw.FORMTYPE_NONE:
                pdf.init_forms()
            pages = [page_lines(_page(pdf, at, has_form), at + 1) for at in range(len(pdf))]
            stated = {key: pdf.get_metadata_value(key) for key in METADATA}
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        cause = "it needs a password" if locked else "it is damaged, or is not a PDF file"
        raise StandoffError(cause) from None
    if not any(pages):
        raise StandoffError("it has no text. If it is a scan, run OCR on it first.")
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
        file.notice(f"these pages have no text, and may be scans: {', '.join(blank)}")
    unknown = sorted({line.page for page in pages for line in page if UNKNOWN in line.text})
    if unknown:
        file.notice(
            f"its fonts do not say what some signs are. They read as {UNKNOWN}, on these pages:"
            f" {', '.join(map(str, unknown))}"
        )
    date = iso_date(stated["CreationDate"].removeprefix("D:")[:8])
    metadata = {"title": stated["Title"], "author": stated["Author"], "date": date}
    yield render(blocks_of(pages), metadata)


def _page(pdf: Any, index: int, has_form: bool) -> Any:
    """Load a page, with what has been typed into its form as part of its text."""
    if has_form:
        page = pdf[index]
        page.flatten()
        page.close()
    return pdf[index]
