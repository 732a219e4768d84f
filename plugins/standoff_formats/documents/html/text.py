"""HTML as the blocks that a browser shows. Web pages, Markdown and mail are all read by it."""

import re
from dataclasses import dataclass

from lxml import etree, html

from standoff import StandoffError
from standoff.model import PARAGRAPH_BREAK
from standoff_formats.documents.blocks import (
    BLOCK_QUOTE,
    CODE,
    QUOTED_MAIL,
    Block,
    Cell,
    Group,
    Paragraph,
    list_item,
    note,
    table,
)
from standoff_formats.documents.equations import mathml_text
from standoff_formats.documents.html.elements import (
    cell_spans,
    field_content,
    is_highlighted,
    is_quoted_mail,
    marked,
    picture_content,
    row_group,
)
from standoff_formats.documents.html.sheets import Styles
from standoff_formats.documents.html.styles import is_hidden, is_struck, list_label
from standoff_formats.documents.inline import (
    LINE_BREAK,
    Inline,
    NoteMark,
    Unread,
    one_line,
)
from standoff_formats.documents.numbering import whole_number
from standoff_formats.documents.symbol_fonts import is_symbol_font, symbols
from standoff_formats.markup import FORBIDDEN, Element

LEVELS = {f"h{level}": level for level in range(1, 7)}
LISTS = {"ol", "ul", "menu", "dir"}
BLOCKS = {
    *LEVELS,
    *LISTS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header"),
    *("hgroup", "hr", "legend", "li", "main", "nav", "p", "pre", "section", "summary", "table"),
    *("td", "th", "tr"),
}
UNSEEN = {
    *("title", "script", "style", "template", "noscript", "noframes", "noembed"),
    *("datalist", "rp", "video", "audio", "canvas"),
}
ROLES = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
}
"""The ARIA roles that make a table of other elements."""

SIDE_BY_SIDE = {"flex", "inline-flex", "grid", "inline-grid", "table-row"}
"""The values of `display` that make a box of each child."""

MARKING = {"sup", "sub", "q", "rt", "font", "button", "textarea"}
"""The inline elements that `marked` may rewrite."""

NOTE_LINK = re.compile(r"noteref|footnote|endnote|#_?(?:ftn|edn|fn)[\d:_-]")
NOTE_MARK = re.compile(r"[\[(]?((?:note |n )?\d{1,4}|[a-z]{1,4}|[*†‡§]{1,3})[\])]?", re.IGNORECASE)
NOTE_ATTRIBUTE = "data-standoff-note"
"""Gives the mark of a note in the HTML that is made of Markdown."""

BACK_LINK = re.compile(r"[↩↑^⤴¶#🔗\ufe0e\ufe0f\s]+")
END_OF_PAGE = re.compile(rb"</html\b[^<>]*>", re.IGNORECASE)
"""Browsers show what follows this tag, and the parser would drop it."""

MAX_DEPTH = 256


def parse_html(text: str) -> html.HtmlElement:
    """Parse a page or a piece of one."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The usual lookup calls Python for each element, to give forms classes that are not needed.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    data = END_OF_PAGE.sub(b"", FORBIDDEN.sub(" ", text).encode())
    page = html.document_fromstring(data + b"<p>", parser)
    if parser.error_log.filter_from_fatals():  # the parser gave up, and dropped the rest
        raise StandoffError(
            f"its elements nest more than {MAX_DEPTH} deep, or one holds more than 10 MB"
        )
    return page


@dataclass(slots=True)
class _List:
    """An open list, with the number of its latest item."""

    type: str
    """The value of CSS's `list-style-type`, or of the attribute `type`."""

    number: int
    step: int


class PageText:
    """Reads the blocks of a parsed page, and remembers where each paragraph's text came from."""

    def __init__(self, page: Element) -> None:
        self.blocks: list[Block] = []
        self.holders: dict[Paragraph, Element] = {}
        """The nearest block element around each paragraph."""

        self.longest: dict[Paragraph, tuple[Element, str]] = {}
        """Where each paragraph's longest piece of text is: an element's `text` or its `tail`."""

        self._styles = Styles(page)
        self._content: list[Inline] = []
        self._longest: tuple[int, Element, str] = (0, page, "text")
        self._holder = page
        self._level = 0
        self._keeps_lines = False
        self._symbol_font = ""
        self._lists: list[_List] = []
        self._tables: list[list[tuple[int, list[Cell]]]] = []  # the rows of each open table
        self._notes: dict[str, str] = {}  # the mark of each id that has been referred to
        self._children(page)
        self._end_paragraph()

    def _children(self, parent: Element, are_boxes: bool = False) -> None:
        """Read an element's content. Children that `are_boxes` get a space between them."""
        if text := parent.text:
            self._add(text, parent, "text")
        for child in parent:
            if are_boxes and self._content:
                self._content.append(" ")
            self._element(child)
            if text := child.tail:
                self._add(" " + text if are_boxes else text, child, "tail")

    def _add(self, text: str, element: Element, place: str) -> None:
        if text.isspace() and not self._content:
            return
        if (length := len(text.strip())) > self._longest[0]:
            self._longest = length, element, place
        if self._symbol_font:
            text = symbols(text, self._symbol_font)
        if self._keeps_lines and "\n" in text:
            self._content += _with_line_breaks(text)
        else:
            self._content.append(text)

    def _element(self, element: Element) -> None:
        tag = str(element.tag)
        if tag in UNSEEN:
            if element.get("type", "").startswith("math/tex"):  # MathJax draws it
                self._content.append(element.text or "")
            return
        style = self._styles.of(element)
        is_bare = tag in ("p", "td") and not (style or len(element) or element.keys())
        if is_bare and not (self._content or self._keeps_lines or self._symbol_font):
            self._bare_block(element, tag)
            return
        if tag in ("div", "span"):
            tag = ROLES.get(element.get("role", ""), tag)
        if is_struck(tag, style) or is_hidden(element, tag, style):
            self._keep_place(element, tag, style)
            return
        inherited = self._keeps_lines, self._symbol_font
        if style.get("white-space"):
            self._keeps_lines = style["white-space"].startswith("pre")
        if fonts := style.get("font-family") or (tag == "font" and element.get("face")):
            font = fonts.split(",")[0].strip("\"' ")
            self._symbol_font = font if is_symbol_font(font) else ""
        if tag in BLOCKS and not (tag in ("div", "p") and style.get("display") == "inline"):
            self._block(element, tag, style)
        elif (replacement := self._replacement(element, tag)) is not None:
            self._content += replacement
        else:
            start, content = len(self._content), self._content
            self._children(element, style.get("display") in SIDE_BY_SIDE)
            if content is self._content and (style or tag in MARKING):
                content[start:] = marked(content[start:], tag, style)
        self._keeps_lines, self._symbol_font = inherited

    def _block(self, element: Element, tag: str, style: dict[str, str]) -> None:
        self._end_paragraph()
        outer = self.blocks, self._holder, self._level
        self.blocks, self._holder, self._level = [], element, LEVELS.get(tag, self._level)
        label = self._open(element, tag, style)
        if tag == "pre":
            self._preformatted(element)
        else:
            self._children(element, style.get("display") in SIDE_BY_SIDE)
        self._end_paragraph()
        inside = self._close(element, tag, label)
        self.blocks, self._holder, self._level = outer
        self.blocks += inside

    def _keep_place(self, element: Element, tag: str, style: dict[str, str]) -> None:
        """Count a hidden or struck cell or list item, unless a browser leaves no room for it."""
        if style.get("display") == "none" or element.get("hidden") is not None:
            return
        if tag == "li":
            self._open(element, tag, style)
        elif tag in ("td", "th") and self._tables:
            self._open_row()[1].append(Cell([], tag == "th", *cell_spans(element)))

    def _bare_block(self, element: Element, tag: str) -> None:
        """Add a paragraph or a cell that holds only text. This is a quick path for `_block`."""
        blocks = self.blocks
        if tag == "td" and self._tables:
            group, cells = self._open_row()
            cells.append(Cell(blocks := [], group < 0))
        if (text := element.text) and not text.isspace():
            blocks.append(paragraph := Paragraph([text], self._level))
            self.holders[paragraph], self.longest[paragraph] = element, (element, "text")

    def _open_row(self) -> tuple[int, list[Cell]]:
        rows = self._tables[-1]
        if not rows:
            rows.append((0, []))
        return rows[-1]

    def _end_paragraph(self, verbatim: bool = False) -> None:
        if not self._content:
            return
        paragraph = Paragraph(self._content, self._level, verbatim)
        length, element, place = self._longest
        if length or any(_shows(piece) for piece in self._content):
            self.blocks.append(paragraph)
            self.holders[paragraph] = self._holder
        if length:
            self.longest[paragraph] = element, place
        self._content, self._longest = [], (0, element, place)

    def _open(self, element: Element, tag: str, style: dict[str, str]) -> str:
        """Start a list, an item, a table or a row. Return the label of an item."""
        if tag in LISTS:
            step = -1 if element.get("reversed") is not None else 1
            first = whole_number(
                element.get("start"), len(element.findall("li")) if step < 0 else 1
            )
            default = element.get("type", "1") if tag == "ol" else "disc"
            self._lists.append(_List(style.get("list-style") or default, first - step, step))
        elif tag == "table":
            self._tables.append([])
        elif tag == "tr" and self._tables:
            self._tables[-1].append((row_group(element), []))
        elif tag == "li" and self._lists:
            open_list = self._lists[-1]
            open_list.number = whole_number(element.get("value"), open_list.number + open_list.step)
            kind = style.get("list-style") or element.get("type") or open_list.type
            return list_label(kind, style, [each.number for each in self._lists])
        return ""

    def _close(self, element: Element, tag: str, label: str) -> list[Block]:
        """Return what an element makes of the blocks inside it."""
        inside = self.blocks
        if tag in LISTS:
            self._lists.pop()
        elif tag == "table":
            rows = sorted(self._tables.pop(), key=lambda row: row[0])
            if element.get("role") in ("presentation", "none"):
                return inside + [each for _, row in rows for cell in row for each in cell.blocks]
            inside = inside + table([cells for _, cells in rows])
        elif tag in ("td", "th") and self._tables:
            group, cells = self._open_row()
            cells.append(Cell(inside, tag == "th" or group < 0, *cell_spans(element)))
            return []
        if not inside:
            return inside
        if mark := element.get(NOTE_ATTRIBUTE) or (self._notes and self._note_mark(element)):
            return [note(inside, mark)]
        if tag == "li":
            return [list_item(inside, max(len(self._lists), 1), label)]
        if tag in ("blockquote", "div") and is_quoted_mail(element):
            return [Group(QUOTED_MAIL, inside)]
        if tag == "blockquote":
            return [Group(BLOCK_QUOTE, inside)]
        if tag == "pre" and (element.find("code") is not None or is_highlighted(element)):
            return [Group(CODE, inside)]
        return inside

    def _note_mark(self, element: Element) -> str | None:
        """Give the mark of the note that a block is: it has the id, or opens with the anchor."""
        names, first = [element.get("id")], element
        while len(first) and not (first.text or "").strip() and first[0].tag not in BLOCKS:
            first = first[0]
            names += [first.get("id"), first.get("name")]
        if element.tag in LEVELS or element.tag in ("section", "body"):
            return None
        return next((self._notes.pop(name) for name in names if name in self._notes), None)

    def _preformatted(self, element: Element) -> None:
        """Keep the white space of a `<pre>`, and start a paragraph at each blank line."""
        self._keeps_lines = False
        self._children(element)
        pieces = ["\n" if piece is LINE_BREAK else piece for piece in self._content]
        if not all(isinstance(piece, str) for piece in pieces):  # with marks, only its lines stay
            self._content = [each for piece in pieces for each in _with_line_breaks(piece)]
            return
        longest, self._content = self._longest, []
        for text in filter(str.strip, PARAGRAPH_BREAK.split("".join(map(str, pieces)))):
            self._content, self._longest = [text], longest
            self._end_paragraph(verbatim=True)

    def _replacement(self, element: Element, tag: str) -> list[Inline] | None:
        """Give what an element such as `<img>` reads as, or None if its children are its text."""
        if tag == "br":  # a second one in a row ends the paragraph
            recent = self._content[:-4:-1]
            last = next((each for each in recent if each is LINE_BREAK or _shows(each)), None)
            if last is not LINE_BREAK or self._holder.tag == "pre":
                return [LINE_BREAK]
            self._end_paragraph()
            return []
        if tag == "a":
            return self._link(element)
        if tag == "img":
            return picture_content(element, bool(self._longest[0]), self._is_in_table_of_data())
        if tag == "svg":
            return [] if element.find(".//text") is None else [Unread("drawing")]
        if tag == "select":
            return [f" {each.text or ''} " for each in element.iterfind(".//option[@selected]")]
        if tag == "input":
            return field_content(element)
        if tag == "math" or tag.endswith(":math"):
            return [mathml_text(element)]
        if tag == "embed":  # it has no content, but the parser may put what follows inside it
            self._content.append(Unread("embedded object"))
        return [Unread("frame")] if tag in ("iframe", "frame") else None

    def _is_in_table_of_data(self) -> bool:
        """Tell whether text now goes into a cell of a table that opens with headers."""
        rows = self._tables[-1] if self._tables and self._holder.tag == "td" else []
        return bool(rows) and any(cell.is_header for cell in rows[0][1][:2])

    def _link(self, link: Element) -> list[Inline] | None:
        """Read a link to a note as its mark, and leave out a sign that only links to a place."""
        target = link.get("href", "").partition("#")[2]
        if not target and link.find("sup") is None and next(link.iterancestors()).tag != "sup":
            return None
        text = one_line("".join(link.itertext()))
        if target and BACK_LINK.fullmatch(text):
            return []
        if not (mark := NOTE_MARK.fullmatch(text)):
            return None
        # A link that is only partly raised, such as 10<sup>6</sup>, is not a mark.
        raised = "".join(text for each in link.iter("sup") for text in each.itertext())
        is_raised = mark[1] in raised or next(link.iterancestors()).tag == "sup"
        if not (is_raised or NOTE_LINK.search(" ".join(link.values()))):
            return None
        if target and self._longest[0]:  # a mark that opens its block links back from the note
            self._notes[target] = mark[1]
        return [NoteMark(mark[1])]


def _shows(piece: Inline) -> bool:
    """Tell whether a piece is more than white space or a line break."""
    return bool(piece.strip()) if isinstance(piece, str) else piece is not LINE_BREAK


def _with_line_breaks(piece: Inline) -> list[Inline]:
    if not isinstance(piece, str):
        return [piece]
    pieces: list[Inline] = [each for line in piece.split("\n") for each in (LINE_BREAK, line)]
    return pieces[1:]
