"""PDF, whose paragraphs and headings have to be told from where its lines stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import hypot
from threading import Lock
from typing import Any, NamedTuple

from standoff import Document, InputFile, Reader, StandoffError
from standoff_formats.documents.blocks import Block, from_blocks
from standoff_formats.documents.dates import iso_date

LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")
HYPHENS = "\x02\ufffe"
"""What PDFium puts for a hyphen that breaks a word at the end of a line."""

SENTENCE_END = re.compile(r"[.!?:][\"'”’)]*$")
LIST_ITEM = re.compile(r"[•▪◦] |\d{1,2}[.)] [A-Z]")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
HEADING_SIZE = 1.15
PARAGRAPH_GAP = 1.3
PDFIUM = Lock()
"""PDFium must not be called from two threads at once."""


class Line(NamedTuple):
    """A line of a page. Lengths are in points, and `baseline` grows up the page."""

    text: str
    left: float
    baseline: float
    size: float


class PdfReader(Reader):
    """The text of a PDF file, without its running heads and page numbers."""

    suffixes = (".pdf",)

    def recognises(self, file: InputFile) -> bool:
        """Know it by its signature."""
        return file.head.startswith("%PDF-")

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        import pypdfium2

        try:
            with PDFIUM, pypdfium2.PdfDocument(file.data()) as pdf:
                pages, stated = [_lines(page) for page in pdf], pdf.get_metadata_dict()
        except pypdfium2.PdfiumError as error:
            locked = "password" in str(error).lower()
            cause = "it needs a password" if locked else "it is damaged, or is not a PDF file"
            raise StandoffError(cause) from None
        if not any(pages):
            raise StandoffError("it has no text. If it is a scan, run OCR on it first.")
        if blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
            file.notice(f"these pages have no text, and may be scans: {', '.join(blank)}")
        date = iso_date(stated["CreationDate"].removeprefix("D:")[:8])
        metadata = {"title": stated["Title"], "author": stated["Author"], "date": date}
        yield from_blocks(paragraphs(without_running_heads(pages)), metadata)


def without_running_heads(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """Join pages, without the first and last lines that recur in place but for a number."""

    def form(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.baseline)

    edges = [{*page[:2], *page[-2:]} if len(page) > 1 else set() for page in pages]
    uses = Counter(form(line) for edge in edges for line in edge)
    return [
        line
        for page, edge in zip(pages, edges, strict=True)
        for line in page
        if line not in edge
        or uses[form(line)] < max(2, len(pages) / 3)
        or SENTENCE_END.search(line.text)
    ]


def paragraphs(lines: Sequence[Line]) -> Iterator[Block]:
    """Group lines into paragraphs. Those in large type are headings, ranked by their size."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    large = sorted((size for size in sizes if size >= HEADING_SIZE * body), reverse=True)
    drops = [(a.baseline - b.baseline) / b.size for a, b in pairwise(lines) if b.size == body]
    drops = sorted(drop for drop in drops if drop > 0.8)
    leading = min(drops[len(drops) // 4], 2.4) if drops else 1.2  # the lower quartile
    pieces = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        pieces.append(line.text[:-1] if line.text[-1] in HYPHENS else line.text + " ")
        if following is None or _starts_block(line, following, leading):
            level = min(large.index(line.size) + 1, 6) if line.size in large else None
            yield Block("".join(pieces), level)
            pieces = []


def _starts_block(before: Line, line: Line, leading: float) -> bool:
    drop = (before.baseline - line.baseline) / line.size
    if max(before.size, line.size) >= HEADING_SIZE * min(before.size, line.size):
        return True
    if line.text[0].islower():
        return False
    if drop > PARAGRAPH_GAP * leading or LIST_ITEM.match(line.text):
        return True
    moved = drop < 0 or drop > 1.7 or line.left - before.left > line.size / 2
    return moved and bool(SENTENCE_END.search(before.text)) and (drop <= 1.7 or leading < 1.7)


def _lines(page: Any) -> list[Line]:
    from ctypes import c_double

    from pypdfium2 import raw

    sheet, lines = page.get_textpage(), []
    # Read by character, since a range of text leaves some out and would not keep their places.
    codes = (raw.FPDFText_GetUnicode(sheet, place) for place in range(sheet.count_chars()))
    characters = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    for found in LINE.finditer(characters):
        words = found[0].rstrip()
        middle = found.start() + len(words[: len(words) // 2 + 1].rstrip()) - 1
        raw.FPDFText_GetCharOrigin(sheet, middle, x, y)
        raw.FPDFText_GetMatrix(sheet, middle, matrix)
        size = raw.FPDFText_GetFontSize(sheet, middle) * hypot(matrix.c, matrix.d)
        text = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        left = sheet.get_charbox(found.start())[0]
        lines.append(Line(text.translate(LIGATURES), left, y.value, round(abs(size), 1) or 1))
    page.close()
    return lines
