"""Word documents."""

import re
from collections.abc import Iterator, Mapping
from io import BytesIO

from standoff import Document, InputFile, Reader, StandoffError
from standoff.io import MAX_BYTES
from standoff_formats.documents.blocks import CELL_GAP, Block, from_blocks
from standoff_formats.markup import Element

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SIGNS = {f"{WORD}{name}": " " for name in ("tab", "br", "cr")} | {f"{WORD}noBreakHyphen": "-"}
SUPERSEDED = (f"{WORD}del", f"{WORD}moveFrom", "{*}Fallback")
"""Tracked deletions, and the second copy of a text box that is kept for old versions of Word."""

HEADING_STYLE = re.compile(r"title|heading (\d)", re.IGNORECASE)


class DocxReader(Reader):
    """The body of a Word document, with tracked changes accepted."""

    suffixes = (".docx",)

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        from zipfile import BadZipFile, ZipFile

        import docx
        from lxml import etree

        data = BytesIO(file.data())
        try:
            if sum(entry.file_size for entry in ZipFile(data).infolist()) > MAX_BYTES:
                raise StandoffError(f"it unpacks to more than the limit of {MAX_BYTES >> 20} MB")
            word = docx.Document(data)
        except (BadZipFile, KeyError, ValueError, etree.XMLSyntaxError):
            raise StandoffError("it is damaged, needs a password, or is not a DOCX file") from None
        styles = {
            style.style_id: HEADING_STYLE.fullmatch(style.name or "") for style in word.styles
        }
        levels = {id: int(style[1] or 1) for id, style in styles.items() if style}
        etree.strip_elements(word.element.body, *SUPERSEDED)
        metadata = {}
        # Asked for properties that a file lacks, the library makes some up.
        if "docProps/core.xml" in ZipFile(data).namelist():
            stated = word.core_properties
            date = stated.created and stated.created.date()
            metadata = {"title": stated.title, "author": stated.author, "date": date}
        yield from_blocks(_blocks(word.element.body, levels), metadata)


def _blocks(parent: Element, levels: Mapping[str, int]) -> Iterator[Block]:
    for element in parent:
        if element.tag == f"{WORD}tr":
            cells = ([block.text for block in _blocks(cell, {})] for cell in element)
            yield Block(CELL_GAP.join(filter(None, (" ".join(cell).strip() for cell in cells))))
            continue
        if element.tag == f"{WORD}p":
            style = element.find(f"{WORD}pPr/{WORD}pStyle")
            level = None if style is None else levels.get(style.get(f"{WORD}val", ""))
            yield Block("".join(_words(element)), level)
        yield from _blocks(element, levels)


def _words(parent: Element) -> Iterator[str]:
    """Yield the text of a paragraph, but not of the text boxes that are anchored in it."""
    for element in parent:
        if element.tag == f"{WORD}t":
            yield element.text or ""
        elif element.tag != f"{WORD}p":
            yield SIGNS.get(str(element.tag), "")
            yield from _words(element)
