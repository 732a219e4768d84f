"""Web pages."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from standoff import Document, InputFile, Reader
from standoff_formats.documents.blocks import Block
from standoff_formats.documents.charsets import decode_declared, page_charset
from standoff_formats.documents.html_article import article_blocks, trafilatura
from standoff_formats.documents.html_text import PageText, parse_html
from standoff_formats.documents.rendering import render
from standoff_formats.markup import root_name

if TYPE_CHECKING:
    from lxml.html import HtmlElement


class HtmlReader(Reader):
    """The main content of a web page, without its menus, notices and footers."""

    suffixes: ClassVar[tuple[str, ...]] = (".html", ".htm", ".xhtml")

    def recognises(self, file: InputFile) -> bool:
        """Know a page that has no suffix, or a server's, by its first element."""
        return file.suffix not in (".txt", ".md", ".xml") and root_name(file).lower() == "html"

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        data = file.data()
        page = parse_html(decode_declared(data, page_charset(data), file))
        metadata = _metadata(page)
        doc = render(self.blocks(page, metadata["title"] or ""), metadata, notice=file.notice)
        if not doc.text:
            file.notice("no text was found in it. A page that scripts fill in must be saved whole.")
        yield doc

    def blocks(self, page: "HtmlElement", title: str) -> list[Block]:
        """Choose the blocks to keep."""
        return article_blocks(page, title)


class WholePageReader(HtmlReader):
    """All the text of a web page."""

    suffixes = ()

    def recognises(self, file: InputFile) -> bool:
        """Wait to be asked for."""
        return False

    def blocks(self, page: "HtmlElement", title: str) -> list[Block]:
        """Keep everything that a browser shows."""
        return PageText(page).blocks


def _metadata(page: "HtmlElement") -> dict[str, Any]:
    # The extensive search would take any year that the page mentions for its date.
    dates = {"extensive_search": False, "original_date": True}
    found = trafilatura().extract_metadata(page, date_config=dates)
    return {"title": found.title, "date": found.date, "author": found.author, "url": found.url}
