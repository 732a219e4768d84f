"""Web pages."""

import re
import warnings
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

import webencodings

from standoff import Document, InputFile, Reader
from standoff.io import decode
from standoff_formats.documents.blocks import Block, from_blocks
from standoff_formats.documents.html_furniture import drop_furniture, is_site_notice
from standoff_formats.documents.html_text import BLOCKS, html_blocks, mark_breaks, parse_html
from standoff_formats.markup import root_name

if TYPE_CHECKING:
    from lxml.html import HtmlElement

CHARSET = re.compile(rb"<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*=\s*[\"']?([\w:-]+)", re.I)
EXTRACTED_TAGS = {"item": "li", "list": "ul", "quote": "div", "row": "tr", "cell": "td", "lb": "br"}
"""The HTML names of the elements that trafilatura writes."""


class HtmlReader(Reader):
    """The main content of a web page, without its menus, notices and footers."""

    suffixes: ClassVar[tuple[str, ...]] = (".html", ".htm", ".xhtml")

    def recognises(self, file: InputFile) -> bool:
        """Know a page that has no suffix, or a server's, by its first element."""
        return file.suffix not in (".txt", ".md", ".xml") and root_name(file).lower() == "html"

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        page = parse_html(_decoded(file))
        metadata = _metadata(page)
        doc = from_blocks(self.blocks(page), metadata)
        if not doc.text:
            file.notice("no text was found in it. A page that scripts fill in must be saved whole.")
        yield doc

    def blocks(self, page: "HtmlElement") -> list[Block]:
        """Choose the text to keep."""
        drop_furniture(page)
        # With no links it has no menus, and with no marked content there is nothing to choose.
        is_plain = not page.xpath("//a[@href] | //main | //article")
        chosen = (not is_plain and _main_content(page)) or html_blocks(page)
        return [block for block in chosen if not is_site_notice(block)]


class WholePageReader(HtmlReader):
    """All the text of a web page."""

    suffixes = ()

    def recognises(self, file: InputFile) -> bool:
        """Wait to be asked for."""
        return False

    def blocks(self, page: "HtmlElement") -> list[Block]:
        """Keep everything that a browser shows."""
        return list(html_blocks(page))


def _decoded(file: InputFile) -> str:
    data = file.data()
    declared = CHARSET.search(data, 0, 1 << 16)
    known = webencodings.lookup(declared[1].decode()) if declared else None
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    stated = known.codec_info.name if known and not known.name.startswith("utf-16") else None
    return decode(data, file.options.encoding or stated)


def _prepare(page: "HtmlElement") -> None:
    """Guard against the ways in which trafilatura, which chooses well, can spoil a plain page."""
    mark_breaks(page)  # it runs some blocks together
    for division in page.iter("div"):  # it drops text that is in no paragraph
        if not division.attrib and not any(child.tag in BLOCKS for child in division):
            division.tag = "p"
    body = page.find("body")
    if body is not None and body.find(".//main") is None:  # it keeps lists only in marked content
        body.tag, outer = "main", page.makeelement("body")
        body.addprevious(outer)
        outer.append(body)


def _main_content(page: "HtmlElement") -> list[Block]:
    _prepare(page)
    options = _trafilatura().settings.Extractor(output_format="python", comments=False)
    options.min_extracted_size = 1  # below this it would fall back on text with no structure
    found = _trafilatura().bare_extraction(page, options=options)
    if found is None:
        return []
    for element in found.body.iter():
        heading = element.get("rend", "h2") if element.tag == "head" else None
        element.tag = heading or EXTRACTED_TAGS.get(element.tag, element.tag)
    return list(html_blocks(found.body))


def _metadata(page: "HtmlElement") -> dict[str, Any]:
    # The extensive search would take any year that the page mentions for its date.
    dates = {"extensive_search": False, "original_date": True}
    found = _trafilatura().extract_metadata(page, date_config=dates)
    return {"title": found.title, "date": found.date, "author": found.author, "url": found.url}


@cache
def _trafilatura() -> Any:
    with warnings.catch_warnings(action="ignore"):  # about its downloader, which is never used
        return import_module("trafilatura")
