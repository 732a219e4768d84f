"""The blocks of a Word document's body and notes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from standoff_formats.documents.blocks import (
    Block,
    Cell,
    Paragraph,
    list_item,
    note,
    table,
)
from standoff_formats.documents.docx.equations import equation_text
from standoff_formats.documents.docx.fields import Fields
from standoff_formats.documents.docx.numbering import Numbering, formatted
from standoff_formats.documents.docx.styles import (
    OFF,
    VAL,
    Styles,
    W,
    is_gone,
    own_properties,
    value,
)
from standoff_formats.documents.inline import LINE_BREAK, Inline, Lowered, NoteMark, Raised, Unread
from standoff_formats.documents.numbering import whole_number
from standoff_formats.documents.symbol_fonts import PRIVATE, UNKNOWN, is_symbol_font, symbols
from standoff_formats.markup import Element, local_name

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
PARAGRAPH, RUN, TEXT, TABLE = f"{W}p", f"{W}r", f"{W}t", f"{W}tbl"
PARAGRAPH_PROPERTIES, RUN_PROPERTIES = f"{W}pPr", f"{W}rPr"
SIGNS: dict[str, Inline] = {
    f"{W}tab": " ",
    f"{W}ptab": " ",
    f"{W}br": LINE_BREAK,
    f"{W}cr": LINE_BREAK,
    f"{W}noBreakHyphen": "-",
}
DRAWN = {
    "chart": "chart",
    "relIds": "diagram",
    "OLEObject": "embedded object",
    "pic": "picture",
    "imagedata": "picture",
}
"""The elements that tell what a drawing is, the most telling first."""

NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
FIRST_ROW = 0x20
"""The bit of `tblLook` that gives a table's first row the style of a header."""

LEAST_RISE = 4
"""The half-points from which text that is moved up or down is a superscript or a subscript."""


class Body:
    """Reads a document's parts, which are given by name: `document`, `styles`, `footnotes`..."""

    def __init__(self, parts: Mapping[str, Element]) -> None:
        self._parts = parts
        self._styles = Styles(parts.get("styles"))
        self._numbering = Numbering(parts.get("numbering"), self._styles)
        self._marks: dict[str, dict[str, str]] = {kind: {} for kind in NOTE_FORMATS}
        self._counted = dict.fromkeys(NOTE_FORMATS, 0)
        self._fields = Fields()
        self._last_section = parts["document"].find(f"{W}body/{W}sectPr")

    def blocks(self) -> list[Block]:
        """Return the body, and after it the notes that it refers to."""
        found = self._blocks(self._parts["document"])
        for kind, marks in self._marks.items():
            part = self._parts.get(f"{kind}s")
            notes = {} if part is None else {each.get(f"{W}id"): each for each in part}
            for id, mark in list(marks.items()):
                if id in notes:
                    found.append(note(self._blocks(notes[id]), mark))
        return found

    def _blocks(self, parent: Element) -> list[Block]:
        found: list[Block] = []
        carried: list[Inline] = []  # the text before a paragraph mark that is deleted
        for element in _within(parent, PARAGRAPH, TABLE, f"{W}altChunk"):
            if element.tag == PARAGRAPH:
                carried = self._paragraph(element, carried, found)
                continue
            found += [Paragraph(carried)] if carried else []
            carried = []
            is_table = element.tag == TABLE
            found += self._table(element) if is_table else [Paragraph([Unread("embedded file")])]
        return [*found, Paragraph(carried)] if carried else found

    def _paragraph(
        self, element: Element, content: list[Inline], found: list[Block]
    ) -> list[Inline]:
        """Add a paragraph, which starts with `content`, and its text boxes to `found`.

        If its paragraph mark is deleted, return its content instead, to be joined to the next.
        """
        holder = element[0] if len(element) and element[0].tag == PARAGRAPH_PROPERTIES else None
        own = own_properties(holder)
        style = self._styles.properties(own.get("pStyle", ""))
        boxes: list[Block] = []
        self._runs(element, style, content, boxes)
        self._fields.end_paragraph()
        if holder is not None:
            mark = style | own_properties(holder.find(RUN_PROPERTIES))
            # A hidden mark after words that are seen makes a run-in heading, which has a number.
            if is_gone(mark, ("del", "moveFrom") if content else ("del", "moveFrom", "vanish")):
                found += boxes
                return content
        properties = style | own
        level = whole_number(properties.get("outlineLvl"), 9) + 1  # 10 is body text
        block: Block = Paragraph(content, level if 0 < level < 10 else 0)
        if item := self._numbering.next_item(properties):
            if not content and item[1] and element.find(f".//{TEXT}") is None:
                content.append(item[1])  # a number alone, as in the first column of a table
            else:
                block = list_item([block], *item)
        found += [block, *boxes] if content else boxes
        return []

    def _runs(
        self, parent: Element, style: dict[str, str], content: list[Inline], boxes: list[Block]
    ) -> None:
        for element in parent:
            tag = element.tag
            if tag == RUN:
                self._run(element, style, content, boxes)
            elif tag in (f"{MATH}oMath", f"{MATH}oMathPara"):
                gap = " " * (tag != f"{MATH}oMath")
                content.append(gap + equation_text(element) + gap)
            elif tag != PARAGRAPH_PROPERTIES:  # a link, an insertion, a field or another wrapper
                if tag == f"{W}fldSimple" and next(element.iter(TEXT, f"{W}sym"), None) is None:
                    content += self._fields.drawn(element.get(f"{W}instr", ""))
                self._runs(element, style, content, boxes)

    def _run(
        self, run: Element, style: dict[str, str], content: list[Inline], boxes: list[Block]
    ) -> None:
        properties, is_seen = style, not (style and is_gone(style))
        for element in run:
            tag = str(element.tag)
            if tag == RUN_PROPERTIES:
                if own := own_properties(element):
                    properties = style | self._styles.properties(own.get("rStyle", "")) | own
                    is_seen = not is_gone(properties)
            elif tag == f"{W}fldChar":
                shown = self._fields.follow(element)
                content += shown if is_seen else []
            elif tag == f"{W}instrText":
                self._fields.add_code(element.text or "")
            elif not is_seen or self._fields.in_code:
                continue
            elif tag == TEXT:
                text = element.text or ""
                content += _shown(text, properties) if properties or not text.isascii() else [text]
            elif tag in SIGNS:
                content.append(SIGNS[tag])
            elif tag == f"{W}sym":
                sign = chr(max(int(element.get(f"{W}char", "20"), 16), 0x20))
                content += _shown(sign, properties | {"font": element.get(f"{W}font", "")})
            elif tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
                content.append(NoteMark(self._mark(element, run)))
                if element.get(f"{W}customMarkFollows", "0") not in OFF:
                    return
            elif tag == f"{W}ruby":
                for name, opening, closing in (("rubyBase", "", ""), ("rt", "(", ")")):
                    content.append(opening)
                    for part in element.iterchildren(W + name):
                        self._runs(part, style, content, boxes)
                    content.append(closing)
            elif len(element):
                content += [*_emoji(element), *_unread(element)]
                boxes += _drawn_words(element)
                for box in _within(element, f"{W}txbxContent"):
                    boxes += self._blocks(box)

    def _mark(self, reference: Element, run: Element) -> str:
        kind = local_name(reference.tag).removesuffix("Reference")
        if reference.get(f"{W}customMarkFollows", "0") not in OFF:
            mark = run.findtext(TEXT, "").strip() or "*"
        else:
            settings = self._note_settings(kind)
            start = whole_number(value(settings, f"{kind}Pr/numStart"), 1)
            format = value(settings, f"{kind}Pr/numFmt", NOTE_FORMATS[kind])
            mark = formatted(start + self._counted[kind], format)
            self._counted[kind] += 1
        return self._marks[kind].setdefault(reference.get(f"{W}id", ""), mark)

    def _note_settings(self, kind: str) -> Element | None:
        """Give what says how notes are numbered: the last section, or else the whole document."""
        section = self._last_section
        has_own = section is not None and section.find(f"{W}{kind}Pr") is not None
        return section if has_own else self._parts.get("settings")

    def _table(self, element: Element) -> list[Block]:
        rows: list[list[Cell]] = []
        for row in _within(element, f"{W}tr"):
            is_header = value(row, "trPr/tblHeader", "0") not in OFF
            skipped = whole_number(value(row, "trPr/gridBefore"), 0)
            cells = [Cell([], columns=skipped)] if skipped > 0 else []
            for cell in _within(row, f"{W}tc"):
                span = next(cell.iterchildren(f"{W}tcPr"), None)
                columns = max(whole_number(value(span, "gridSpan"), 1), 1)
                cells.append(Cell(self._blocks(cell), is_header, columns))
            rows.append(cells)
        if len(rows) > 1 and _styles_first_row(element) and all(map(_is_label, rows[0])):
            for each in rows[0]:
                each.is_header = True
        return table(rows)


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the outermost elements with these tags, through whatever wraps them."""
    for element in parent:
        if element.tag in tags:
            yield element
        else:
            yield from _within(element, *tags)


def _shown(text: str, properties: dict[str, str]) -> list[Inline]:
    """Give a run's text as its font and position show it."""
    font, unread = properties.get("font", ""), 0
    if is_symbol_font(font) or (text and max(text) >= chr(PRIVATE.start)):
        text = symbols(text, font)
        unread = text.count(UNKNOWN)
    position, rise = properties.get("vertAlign"), whole_number(properties.get("position"), 0)
    piece: Inline = text
    if position == "superscript" or (rise >= LEAST_RISE and len(text) <= 3):
        piece = Raised(text)
    elif position == "subscript" or (rise <= -LEAST_RISE and len(text) <= 3):
        piece = Lowered(text)
    return [piece, *[Unread("symbol")] * unread]


def _emoji(alternatives: Element) -> list[Inline]:
    """Read the signs that Word saves as a `symEx`, with the plain character only as a fallback."""
    signs = alternatives.iterfind("{*}Choice/{*}symEx")
    codes = (code for sign in signs for key, code in sign.items() if local_name(key) == "char")
    return [chr(int(code, 16)) for code in codes]


def _drawn_words(drawing: Element) -> list[Block]:
    """Read WordArt, and the text of shapes that were pasted from a slide."""
    texts = [each.get("string", "") for each in drawing.iter("{*}textpath")]
    texts += [
        "".join(each.itertext(f"{DRAWING}t", with_tail=False))
        for each in drawing.iter(f"{DRAWING}p")
    ]
    return [Paragraph([text]) for text in texts if text]


def _unread(drawing: Element) -> list[Inline]:
    names = {local_name(each.tag) for each in drawing.iter(*(f"{{*}}{name}" for name in DRAWN))}
    return next(([Unread(kind)] for name, kind in DRAWN.items() if name in names), [])


def _styles_first_row(table: Element) -> bool:
    if (look := table.find(f"{W}tblPr/{W}tblLook")) is None:
        return False
    stated = look.get(f"{W}firstRow")
    return stated not in OFF if stated else bool(int(look.get(VAL, "0"), 16) & FIRST_ROW)


def _is_label(cell: Cell) -> bool:
    """Tell whether a cell is short enough to head a column."""
    return len(cell.blocks) <= 2 and all(isinstance(each, Paragraph) for each in cell.blocks)
