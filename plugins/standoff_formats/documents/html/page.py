"""A saved web page as a document."""

from collections.abc import Callable, Iterator

from lxml.html import HtmlElement

from standoff import Document, InputFile
from standoff_formats.documents.blocks import Block
from standoff_formats.documents.charsets import decode_declared, page_charset
from standoff_formats.documents.html.article import article_blocks, page_metadata
from standoff_formats.documents.html.text import PageText, parse_html
from standoff_formats.documents.rendering import render


def read_article(file: InputFile) -> Iterator[Document]:
    """Yield the main content of a page."""
    yield _document(file, article_blocks)


def read_all(file: InputFile) -> Iterator[Document]:
    """Yield all the text that a browser shows for a page."""
    yield _document(file, lambda page, _: PageText(page).blocks)


def _document(file: InputFile, blocks: Callable[[HtmlElement, str], list[Block]]) -> Document:
    data = file.data()
    page = parse_html(decode_declared(data, page_charset(data), file))
    metadata = page_metadata(page)
    doc = render(blocks(page, metadata["title"] or ""), metadata, notice=file.notice)
    if not doc.text:
        file.notice("no text was found in it. A page that scripts fill in must be saved whole.")
    return doc
