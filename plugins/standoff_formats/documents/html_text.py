"""The text of HTML, in the blocks that a browser would show."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from standoff import StandoffError
from standoff_formats.documents.blocks import CELL_GAP, Block
from standoff_formats.markup import FORBIDDEN, Element

if TYPE_CHECKING:
    from lxml.html import HtmlElement

LEVELS = {f"h{level}": level for level in range(1, 7)}
UNSEEN = {"head", "title", "script", "style", "template", "noscript", "svg", "select", "iframe"}
BLOCKS = {
    *LEVELS,
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main"),
    *("nav", "ol", "p", "pre", "section", "summary", "table", "tr", "ul"),
}
INLINE_GAPS = {"br": " ", "td": CELL_GAP, "th": CELL_GAP}
MAX_DEPTH = 256
BREAK = "\u241e"
"""Stands in a text for the start of a block whose element may be taken away."""


def parse_html(text: str) -> "HtmlElement":
    """Parse a page or a piece of one."""
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = html.document_fromstring(FORBIDDEN.sub(" ", text).encode() + b"<p>", parser)
    if parser.error_log.filter_from_fatals():  # the parser gave up, and dropped the rest
        raise StandoffError(
            f"its elements nest more than {MAX_DEPTH} deep, or one holds more than 10 MB"
        )
    return page


def html_blocks(root: Element) -> Iterator[Block]:
    """Yield the paragraphs, headings, list items and table rows below an element."""
    pieces: list[str] = []
    level = None
    for element, place, gap, new_level in _texts(root):
        if gap == BREAK:
            yield from (Block(text, level) for text in "".join(pieces).split(BREAK))
            pieces, level, gap = [], new_level, ""
        text = getattr(element, place)
        pieces += [gap, text.replace("\n\n", BREAK) if element.tag == "pre" else text]
    yield from (Block(text, level) for text in "".join(pieces).split(BREAK))


def mark_breaks(root: Element) -> None:
    """Write `BREAK` where each block starts, and a space where a line does."""
    for element, place, gap, _ in list(_texts(root)):
        if gap in (BREAK, " "):
            setattr(element, place, gap + getattr(element, place))


def _texts(root: Element) -> Iterator[tuple[Element, Literal["text", "tail"], str, int | None]]:
    """Yield where each visible text is, what parts it from the last, and its heading level."""
    from lxml import etree

    gap, level, walk = BREAK, None, etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, starting = str(element.tag), event == "start"
        if tag in BLOCKS or (starting and tag == "br" and gap == " "):
            gap = BREAK
        elif starting and gap != BREAK and tag in INLINE_GAPS:
            gap = INLINE_GAPS[tag]
        if tag in LEVELS:
            level = LEVELS[tag] if starting else None
        text = element.text if starting else element.tail
        if starting and (tag in UNSEEN or element.get("hidden") is not None):
            walk.skip_subtree()
        elif text and not (gap and text.isspace()):
            yield element, "text" if starting else "tail", gap, level
            gap = ""
