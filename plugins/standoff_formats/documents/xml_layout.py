"""What TEI, JATS, DocBook and XHTML mark up that changes how their text reads.

The tree is rewritten so that its text reads as a page would show it. A name such as `del` or
`note` only counts in running text, since in a file of data it may mean anything.
"""

import re
from functools import cache
from itertools import chain
from typing import Any

from standoff_formats.documents.blocks import CELL, GAP, LIST_ITEM, NOTE, Cell, Table, list_item
from standoff_formats.documents.equations import mathml_text
from standoff_formats.documents.inline import one_line, subscript, superscript
from standoff_formats.documents.numbering import numeral, whole_number
from standoff_formats.documents.rendering import grid
from standoff_formats.markup import Element, local_name

RAISED = {"sup", "super", "superscript"}
LOWERED = {"sub", "subscript"}
STRUCK = {"del", "strike", "strikethrough", "overstrike", "line-through", "display:none"}
STYLE = re.compile(r"line-through|display:none|\bsuper\b|\bsub\b")
SUPERSEDED = {"sic", "abbr", "orig"}
"""The alternatives in TEI's `choice` that give way to the editor's reading."""

LISTS = {"list", "ol", "ul", "orderedlist", "itemizedlist"}
ITEMS = {"item", "li", "listitem", "list-item"}
NUMBERED = {"ol", "orderedlist", "ordered", "numbered", "order"}
CELLS = {"td", "th", "cell", "entry"}
HOLDS_TEXT = {"td", "th", "cell", "li", "subst", "s", "title", "article-title", "head"}
WRAPPERS = {
    *("xref", "ref", "a", "span", "hi"),
    *("b", "bold", "strong", "i", "italic", "em", "emphasis"),
}
"""Elements that only mark words of the running text that they are in."""

NUMERALS = {"alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"} | {
    "loweralpha": "a",
    "upperalpha": "A",
    "lowerroman": "i",
    "upperroman": "I",
    **{each: each for each in "aAiI"},
}
"""The styles of numbering in JATS, DocBook and XHTML."""


class Layout:
    """Rewrites a tree, and says which of its elements are notes, items and cells."""

    def __init__(self, root: Element) -> None:
        self.roles: dict[Element, tuple[str, dict[str, Any]]] = {}
        """The layer and features of each element that is one of these."""

        self.gaps: dict[Element, str] = {}
        """The white space around each element for which its name does not decide that."""

        self._is_mixed = cache(is_mixed)
        for formula in _named(root, "math"):
            if _named(formula, "mi", "mn", "mo", "mtext"):  # in data, it may be a school subject
                _replace_content(formula, mathml_text(formula))
                for copy in formula.xpath("../*[local-name() = 'tex-math']"):  # JATS has both
                    _leave_out(copy)
        # DocBook's entries for the index, and TEI's running heads, are not in the text as printed.
        for each in _named(root, "indexterm", *(["fw"] if _named(root, "pb") else [])):
            _leave_out(each)
        for each in _named(root, "break"):
            self.gaps[each] = " "
        for each in root.findall(".//*[@style]"):
            self._restyle(each)
        for each in _named(root, "xref"):
            _set_off_citation(each)
        for element in _named(root, *RAISED, *LOWERED, *STRUCK, "hi", "emphasis", "choice"):
            if element.get("style") is None:
                self._restyle(element)
        for each in _named(root, *LISTS):
            self._number_items(each)
        tables = (rows for each in _named(root, "table", "informaltable") if (rows := _rows(each)))
        for number, rows in enumerate(tables, 1):
            self._write_table(rows, number)
        for each in _named(root, "fn"):
            self.roles[each] = NOTE, {"mark": each.findtext("{*}label")}
        notes = filter(self._in_sentence, _named(root, "note", "footnote", "fn"))
        for number, each in enumerate(notes, 1):
            self._move_to_end(each, each.get("n") or each.findtext("{*}label") or str(number), root)

    def _in_sentence(self, element: Element) -> bool:
        parent = element.getparent()
        return parent is not None and (self._is_mixed(parent) or _name(parent) == "s")

    def _in_text(self, element: Element) -> bool:
        """Tell whether an element is in a sentence, a cell or a title, where names mean styles."""
        parent = element.getparent()
        if parent is None or self._is_mixed(parent):
            return parent is not None
        if _name(parent) in WRAPPERS:
            return self._in_text(parent)
        return _name(parent) in HOLDS_TEXT

    def _restyle(self, element: Element) -> None:
        """Rewrite an element that is struck, raised or lowered, or a choice between readings."""
        name = _name(element)
        looks = {name, *(element.get("rend") or element.get("role") or "").split()}
        looks.add(element.get("rendition", "").lstrip("#"))
        looks.update(STYLE.findall(element.get("style", "").replace(" ", "")))
        if name == "choice":
            superseded = [child for child in element if _name(child) in SUPERSEDED]
            for child in superseded if len(superseded) < len(element) else ():
                _leave_out(child)
        elif looks & STRUCK and self._in_text(element):
            _leave_out(element)
        elif looks & (RAISED | LOWERED) and self._in_text(element):
            text = "".join(element.itertext())
            if any(_name(child) in ("xref", "ref") for child in element):
                _put_before(element, " [")
                element.tail = "]" + (element.tail or "")
            elif looks & LOWERED:
                _replace_content(element, subscript(text))
            else:
                _replace_content(element, superscript(text, _text_before(element)))

    def _number_items(self, parent: Element) -> None:
        kinds = {
            _name(parent),
            *(parent.get(key) for key in ("type", "rend", "list-type", "numeration")),
        }
        style = next((NUMERALS[kind] for kind in kinds if kind in NUMERALS), "")
        level = 1 + sum(_name(each) in LISTS for each in parent.iterancestors())
        items = (child for child in parent if _name(child) in ITEMS)
        for number, item in enumerate(items, whole_number(parent.get("start"), 1)):
            is_numbered = (style or kinds & NUMBERED) and item.find("{*}label") is None
            label = f"{item.get('n', numeral(number, style)).rstrip('.')}." if is_numbered else ""
            _open_with(item, label)
            self.gaps[item] = GAP
            self.roles[item] = LIST_ITEM, list_item([], level, label).features

    def _write_table(self, rows: list[list[Element]], table: int) -> None:
        """Put a bar between the cells of each row, and keep the row on one line."""
        headers: dict[int, str] = {}
        placed = grid(Table([[_cell(each) for each in row] for row in rows]))
        for number, (row, cells) in enumerate(zip(rows, placed, strict=True), 1):
            heads_columns, last = all(cell.is_header for _, cell in cells), 1
            for element, (column, cell) in zip(row, cells, strict=True):
                _put_before(element, " | " * (column - last))
                last = column
                self.gaps[element] = " "
                for block in _named(element, "p", "para", "div", "table", "tr", "row", *ITEMS):
                    self.gaps[block] = " "
                header = None if heads_columns else headers.get(column)
                features = {"table": table, "row": number, "column": column, "header": header}
                self.roles[element] = CELL, {**features, "is_header": cell.is_header}
                if heads_columns and (text := one_line("".join(element.itertext()))):
                    headers.update(dict.fromkeys(range(column, column + cell.columns), text))

    def _move_to_end(self, element: Element, mark: str, root: Element) -> None:
        """Take a note out of its sentence, and leave its mark there."""
        tail = element.tail or ""
        _put_before(element, f" [{mark}]{' ' * tail[:1].isalnum()}{tail}")
        element.tail = None
        root.append(element)
        if element.find("{*}label") is None:
            _open_with(element, f"[{mark}]")
        self.gaps[element] = GAP
        self.roles[element] = NOTE, {"mark": mark}


def is_mixed(element: Element) -> bool:
    """Tell whether an element is running text, in which children mark words."""
    texts = chain([element.text], (child.tail for child in element))
    return local_name(element.tag) in ("p", "para") or any(text and text.strip() for text in texts)


def _name(element: Element) -> str:
    return local_name(element.tag)


def _named(root: Element, *names: str) -> list[Element]:
    return list(root.iterdescendants(*(f"{{*}}{name}" for name in names)))


def _rows(table: Element) -> list[list[Element]]:
    """Give the cells of each row of a table, but not of the tables inside it."""
    rows = []
    for child in table:
        if _name(child) in ("tr", "row"):
            rows.append([cell for cell in child if _name(cell) in CELLS])
        elif _name(child) in ("tgroup", "thead", "tbody", "tfoot"):
            rows += _rows(child)
    return [row for row in rows if row]


def _cell(element: Element) -> Cell:
    around = [element, *list(element.iterancestors())[:2]]
    is_header = any(
        _name(each) in ("th", "thead") or each.get("role") == "label" for each in around
    )
    columns = whole_number(element.get("colspan") or element.get("cols"), 1)
    rows = whole_number(element.get("rowspan") or element.get("rows"), 1)
    return Cell([], is_header, max(columns, 1), rows + whole_number(element.get("morerows"), 0))


def _set_off_citation(link: Element) -> None:
    """Write `cells [12]` for a JATS link to a reference or a note that touches the word before."""
    parent, text = link.getparent(), "".join(link.itertext())
    is_mark = (
        link.get("ref-type") in ("bibr", "fn", "table-fn") and text.isalnum() and len(text) < 4
    )
    is_joined = link.find("{*}sup") is not None or _text_before(link)[-1:].isalnum()
    if is_mark and is_joined and parent is not None and _name(parent) not in RAISED:
        _replace_content(link, text)
        _put_before(link, " [")
        link.tail = "]" + (link.tail or "")


def _replace_content(element: Element, text: str) -> None:
    del element[:]
    element.text = text


def _leave_out(element: Element) -> None:
    """Take an element's words out of the text. They stay as a feature of its empty annotation."""
    element.set("omitted", one_line("".join(element.itertext())))
    _replace_content(element, "")


def _text_before(element: Element) -> str:
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return (previous.tail or "".join(previous.itertext()))[-20:]
    if parent is not None and not parent.text and _name(parent) in WRAPPERS:
        return _text_before(parent)
    return "" if parent is None else (parent.text or "")[-20:]


def _put_before(element: Element, text: str) -> None:
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        previous.tail = (previous.tail or "") + text
    elif parent is not None:
        parent.text = (parent.text or "") + text


def _open_with(element: Element, label: str) -> None:
    """Put a label before the first words of an element, inside the paragraph that holds them."""
    while len(element) and not (element.text or "").strip() and _name(element[0]) in ("p", "para"):
        element = element[0]
    if label:
        element.text = f"{label} {(element.text or '').lstrip()}"
