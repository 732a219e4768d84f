"""HTML as the blocks that a browser shows. Web pages, Markdown and mail are all read by it."""

import re
from typing import TYPE_CHECKING

from standoff import StandoffError
from standoff.model import PARAGRAPH_BREAK
from standoff_formats.documents.blocks import (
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
from standoff_formats.documents.equations import equation_text
from standoff_formats.documents.html_styles import NO_STYLE, Styles
from standoff_formats.documents.inline import (
    LINE_BREAK,
    Inline,
    Lowered,
    NoteMark,
    Raised,
    Unread,
    inline_text,
    one_line,
)
from standoff_formats.documents.numbering import numeral, whole_number
from standoff_formats.documents.symbol_fonts import is_symbol_font, symbols
from standoff_formats.markup import FORBIDDEN, Element

if TYPE_CHECKING:
    from lxml.html import HtmlElement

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
OPENING = {*LISTS, "li", "table", "tr"}
UNSEEN = {
    *("title", "script", "style", "template", "noscript", "noframes", "noembed", "svg"),
    *("select", "datalist", "rp", "video", "audio", "canvas", "del", "s", "strike"),
}
SCRIPTS = {"sup": "super", "sub": "sub"}
MARKING = {"sup", "sub", "q", "rt", "font", "button", "textarea"}
"""The inline elements that change how their text reads."""

LIST_STYLES = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    "decimal": "1",
}
BULLETS = {"none", "disc", "circle", "square"}
QUOTE_CLASSES = {"gmail_quote", "yahoo_quoted", "protonmail_quote", "moz-cite-prefix"}
NOTE_LINK = re.compile(r"noteref|footnote|endnote|#_?(?:ftn|edn|fn)[\d:_-]")
NOTE_MARK = re.compile(r"[\[(]?((?:note |n )?\d{1,4}|[a-z]{1,4}|[*†‡§]{1,3})[\])]?", re.IGNORECASE)
NOTE_ATTRIBUTE = "data-standoff-note"
"""Gives the mark of a note in the HTML that is made of Markdown."""

BACK_LINK = re.compile(r"[↩↑^⤴¶#🔗\ufe0e\ufe0f\s]+")
MAX_DEPTH = 256


def parse_html(text: str) -> "HtmlElement":
    """Parse a page or a piece of one."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The usual lookup calls Python for each element, to give forms classes that are not needed.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    page = html.document_fromstring(FORBIDDEN.sub(" ", text).encode() + b"<p>", parser)
    if parser.error_log.filter_from_fatals():  # the parser gave up, and dropped the rest
        raise StandoffError(
            f"its elements nest more than {MAX_DEPTH} deep, or one holds more than 10 MB"
        )
    return page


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
        self._lists: list[tuple[str, int, int]] = []  # style, next number and step
        self._tables: list[list[tuple[int, list[Cell]]]] = []  # the rows of each open table
        self._notes: dict[str, str] = {}  # the mark of each id that has been referred to
        self._children(page)
        self._end_paragraph()

    def _children(self, parent: Element) -> None:
        if text := parent.text:
            self._add(text, parent, "text")
        for child in parent:
            self._element(child)
            if text := child.tail:
                self._add(text, child, "tail")

    def _add(self, text: str, element: Element, place: str) -> None:
        if text.isspace() and not self._content:
            return
        if (length := len(text.strip())) > self._longest[0]:
            self._longest = length, element, place
        if self._keeps_lines and "\n" in text:
            first, *lines = text.split("\n")
            self._content.append(first)
            for line in lines:
                self._content += [LINE_BREAK, line]
        else:
            self._content.append(text)

    def _element(self, element: Element) -> None:
        tag = str(element.tag)
        if tag in UNSEEN:
            return
        is_bare = tag in ("p", "td") and not (len(element) or element.keys() or self._content)
        if is_bare and not self._keeps_lines:
            self._bare_block(element, tag)
            return
        style = self._styles.of(element) if (has_attributes := element.keys()) else NO_STYLE
        if (has_attributes or tag == "dialog") and _is_unseen(element, tag, style):
            return
        kept_lines = self._keeps_lines
        if style.get("white-space"):
            self._keeps_lines = style["white-space"].startswith("pre")
        if tag in BLOCKS:
            self._end_paragraph()
            outer = self.blocks, self._holder, self._level
            self.blocks, self._holder, self._level = [], element, LEVELS.get(tag, self._level)
            label = self._open(element, tag, style) if tag in OPENING else ""
            if tag == "pre":
                self._preformatted(element)
            else:
                self._children(element)
            self._end_paragraph()
            inside = self._close(element, tag, label)
            self.blocks, self._holder, self._level = outer
            self.blocks += inside
        else:
            start, content = len(self._content), self._content
            if (alone := self._stands_alone(element, tag)) is not None:
                self._content += alone
            else:
                self._children(element)
                if content is self._content and (style or tag in MARKING):
                    content[start:] = _marked(content[start:], element, tag, style)
        self._keeps_lines = kept_lines

    def _bare_block(self, element: Element, tag: str) -> None:
        """Add a paragraph or a cell that is only text, as most are, with less work."""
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
        """Start a list or a table. Return the label of a list item."""
        if tag in LISTS:
            step = -1 if element.get("reversed") is not None else 1
            first = whole_number(
                element.get("start"), len(element.findall("li")) if step < 0 else 1
            )
            default = element.get("type", "1") if tag == "ol" else ""
            self._lists.append((_list_style(style, default), first, step))
        elif tag == "table":
            self._tables.append([])
        elif tag == "tr" and self._tables:
            self._tables[-1].append((_row_group(element), []))
        elif tag == "li" and self._lists:
            kind, number, step = self._lists[-1]
            number = whole_number(element.get("value"), number)
            self._lists[-1] = kind, number + step, step
            if kind := _list_style(style, kind and element.get("type", kind)):
                return f"{numeral(number, kind)}."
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
            spans = (max(whole_number(element.get(key), 1), 1) for key in ("colspan", "rowspan"))
            cells.append(Cell(inside, tag == "th" or group < 0, *spans))
            return []
        if not inside:
            return inside
        if mark := element.get(NOTE_ATTRIBUTE) or (self._notes and self._note_mark(element)):
            return [note(inside, mark)]
        if tag == "li":
            return [list_item(inside, max(len(self._lists), 1), label)]
        if tag in ("blockquote", "div") and _is_quoted_mail(element):
            return [Group(QUOTED_MAIL, inside)]
        if tag == "pre" and (element.find("code") is not None or _is_highlighted(element)):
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
        """Keep the white space of a `<pre>`, and part its paragraphs at blank lines."""
        self._keeps_lines = False
        self._children(element)
        pieces = ["\n" if piece is LINE_BREAK else piece for piece in self._content]
        if all(isinstance(piece, str) for piece in pieces):
            longest, self._content = self._longest, []
            for text in filter(str.strip, PARAGRAPH_BREAK.split("".join(map(str, pieces)))):
                self._content, self._longest = [text], longest
                self._end_paragraph(verbatim=True)

    def _stands_alone(self, element: Element, tag: str) -> list[Inline] | None:
        """Give the content of an inline element whose children are not read as text."""
        if tag == "br":
            last = next((each for each in self._content[:-4:-1] if _shows(each, True)), None)
            if last is not LINE_BREAK or self._holder.tag == "pre":
                return [LINE_BREAK]
            self._end_paragraph()
            return []
        if tag == "a":
            return self._link(element)
        if tag == "img":
            return _picture(element, bool(self._longest[0]))
        if tag == "input":
            return _field(element)
        if tag == "math" or tag.endswith(":math"):
            return [equation_text(element)]
        if tag == "embed":  # it has no content, but the parser may put what follows inside it
            self._content.append(Unread("embedded object"))
        return [Unread("frame")] if tag in ("iframe", "frame") else None

    def _link(self, link: Element) -> list[Inline] | None:
        """Read a link to a note as its mark, and leave out a sign that only links to a place."""
        if not (target := link.get("href", "").partition("#")[2]):
            return None
        text = one_line("".join(link.itertext()))
        if BACK_LINK.fullmatch(text):
            return []
        parent = link.getparent()
        is_raised = link.find(".//sup") is not None or (parent is not None and parent.tag == "sup")
        if (mark := NOTE_MARK.fullmatch(text)) and (
            is_raised or NOTE_LINK.search(" ".join(link.values()))
        ):
            if self._longest[0]:  # one that opens its block is the note's own, and links back
                self._notes[target] = mark[1]
            return [NoteMark(mark[1])]
        return None


def _marked(
    content: list[Inline], element: Element, tag: str, style: dict[str, str]
) -> list[Inline]:
    font = (style.get("font-family") or element.get("face", "")).split(",")[0].strip("\"' ")
    if is_symbol_font(font):
        content = [symbols(each, font) if isinstance(each, str) else each for each in content]
    position = style.get("vertical-align") or SCRIPTS.get(tag)
    if position in ("super", "sub") and not any(isinstance(each, NoteMark) for each in content):
        text = inline_text(["|", *content, "|"])[1:-1]  # the bars keep the spaces at its edges
        return [Raised(text) if position == "super" else Lowered(text)]
    if position == "super":  # the brackets and commas around marks
        return [each for each in content if not isinstance(each, str) or each.strip("[](), \n")]
    if tag in ("q", "rt") and content:
        return ["“", *content, "”"] if tag == "q" else ["(", *content, ")"]
    if style.get("display") in ("block", "flex", "list-item"):
        return [LINE_BREAK, *content, LINE_BREAK]
    return [" ", *content, " "] if tag in ("button", "textarea") else content


def _is_unseen(element: Element, tag: str, style: dict[str, str]) -> bool:
    if element.get("hidden", "until-found") != "until-found":
        return True
    if tag == "dialog":
        return element.get("open") is None
    if tag == "span" and element.get("class") == "katex-html":  # it repeats the MathML before it
        return True
    if not style:
        return False
    if "line-through" in style.get("text-decoration", ""):
        return True
    is_hidden = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    # Some pages hide everything until a script has run.
    return is_hidden and tag not in ("body", "main") and not element.xpath(".//main")


def _shows(piece: Inline, breaks_too: bool = False) -> bool:
    return bool(piece.strip()) if isinstance(piece, str) else breaks_too or piece is not LINE_BREAK


def _list_style(style: dict[str, str], default: str) -> str:
    """Give the style of `numeral` that CSS asks for, or nothing for bullets."""
    for word in style.get("list-style", "").split():
        if word in LIST_STYLES or word in BULLETS:
            return LIST_STYLES.get(word, "")
    return default


def _row_group(row: Element) -> int:
    """Rank a row: the head of a table comes first and its foot last, wherever they are written."""
    parent = row.getparent()
    return 0 if parent is None else {"thead": -1, "tfoot": 1}.get(str(parent.tag), 0)


def _is_quoted_mail(element: Element) -> bool:
    classes = element.get("class", "").split()
    if element.get("type") != "cite" and QUOTE_CLASSES.isdisjoint(classes):
        return False
    before = element.getprevious()
    opening = "".join(element.itertext())[:200]
    if before is not None and before.tag not in ("br", "blockquote"):
        opening += "".join(before.itertext())[-100:]
    return "forwarded message" not in opening.lower()


def _is_highlighted(element: Element) -> bool:
    parent = element.getparent()
    names = f"{element.get('class')} {parent is not None and parent.get('class')}"
    return any(word in names for word in ("highlight", "code", "programlisting"))


def _picture(image: Element, follows_text: bool) -> list[Inline]:
    """Inside a sentence a picture is a word, such as an emoji, and its `alt` says which."""
    is_formula = "math" in image.get("class", "") or "tex" in image.get("class", "").split()
    if not is_formula and not (follows_text and (image.tail or "").strip()):
        return []
    text = image.get("alt")
    return [Unread("inline picture") if text is None else text if is_formula else f" {text} "]


def _field(field: Element) -> list[Inline]:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        is_labelled = (field.tail or "").strip() or field.get("disabled") is not None
        return [" [ ] " if field.get("checked") is None else " [x] "] if is_labelled else []
    is_text = kind in ("text", "number", "date", "email", "tel")
    return [f" {value} "] if is_text and (value := field.get("value")) else []
