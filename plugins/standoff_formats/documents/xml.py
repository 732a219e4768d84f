"""Any XML, TEI included, with its elements kept as annotations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml import etree

from standoff import Document, InputFile
from standoff.io import DocumentBuilder, Rows
from standoff.model import PARAGRAPH_BREAK, trimmed
from standoff_formats.annotations.sets import layer_name
from standoff_formats.documents.blocks import GAP, PAGE
from standoff_formats.documents.charsets import decode_declared, page_charset
from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.inline import is_unspaced_between, one_line, without_unspaced_wraps
from standoff_formats.documents.numbering import whole_number
from standoff_formats.documents.xml_layout import Layout, is_mixed
from standoff_formats.markup import Element, local_name, parse_xml, read_xml

HEADINGS = {"head", "title", "headline", "heading", "h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = {"p", "para", "paragraph", "div", "section", "sec", "li", "item", "lg", "sp", "tr", "row"}
SPACED = {"s", "sentence", "token", "word", "l", "br", "lb", "note", "td", "th", "cell"}
INLINE = {"w", "c", "pc", "phr", "seg", "rs", "hi", "a", "b", "i", "em", "strong", "span", *SPACED}
HEADER_FIELDS = {
    "title": "{*}fileDesc/{*}titleStmt/{*}title",
    "author": "{*}fileDesc/{*}titleStmt/{*}author",
    "date": "{*}fileDesc/{*}publicationStmt/{*}date",
}
XML_SPACE = re.compile(r"[ \t\r\n]+")


def read(file: InputFile) -> Iterator[Document]:
    """Yield the one document."""
    root = _parsed(file)
    metadata = _metadata(root)
    for header in list(root.iter("{*}teiHeader")):
        header.clear(keep_tail=True)
    flow = _Flow(Layout(root))
    flow.follow(root)
    if not flow.pieces:
        file.notice("it has no text between its tags. Attributes are features, never text.")
    text = "".join(flow.pieces)
    if breaks := flow.layers.get(layer_name("", "pb")):
        flow.layers[PAGE] = _pages(text, breaks)
    yield DocumentBuilder(flow.layers).build(text, metadata=metadata)


def _parsed(file: InputFile) -> Element:
    """Parse a file, taking its declared encoding as a browser does."""
    declaration = file.head.partition(">")[0] if file.head.startswith("<?xml") else ""
    label = page_charset(declaration.encode())
    if label is None or label.lower() == "utf-8":
        return read_xml(file)
    return parse_xml(decode_declared(file.data(), label, file).encode(), "utf-8")


class _Flow:
    """The text of a tree, with one space between words and a blank line between blocks."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.pieces: list[str] = []
        self.layers: defaultdict[str, Rows] = defaultdict(Rows, Paragraph=Rows())
        self._length = 0
        self._gap = ""
        self._is_wrap = False  # whether the gap has the end of a line in it
        self._is_in_word = False  # whether that is one of TEI's, with `break="no"`
        self._waiting: list[tuple[Rows, int]] = []  # the open elements that have no text yet
        self._block: Rows | None = None  # the layer of the paragraph or heading being written

    def follow(self, root: Element) -> None:
        # For each open element: its rows, its row, its gap, whether its children run on in a line,
        # and the layer of its text.
        stack: list[tuple[Rows, int, str, bool, str]] = [(Rows(), 0, "", False, "Paragraph")]
        gaps, roles = self._layout.gaps, self._layout.roles
        for event, element in etree.iterwalk(root, events=("start", "end")):
            if event == "start":
                if _starts_name_part(element):
                    self._gap = self._gap or " "
                name, (*_, running, kind) = local_name(element.tag), stack[-1]
                gap = gaps.get(element) or _gap_around(element, name.lower(), running, len(stack))
                kind = "Heading" if gap == GAP and name.lower() in HEADINGS else kind
                kind = "Paragraph" if name.lower() in BLOCKS else kind
                self._is_wrap |= name == "lb"
                self._is_in_word |= element.get("break") == "no"
                rows = self.layers[layer_name("", name)]
                features = {local_name(key): value for key, value in element.items()}
                row = rows.add(self._length, self._length, features)
                self._waiting.append((rows, row))
                stack.append(
                    (rows, row, gap, gap != GAP or kind == "Heading" or is_mixed(element), kind)
                )
                text = element.text
            else:
                rows, row, gap, *_ = stack.pop()
                rows.ends[row] = self._length
                if self._waiting:
                    self._waiting.pop()
                elif element in roles:
                    layer, features = roles[element]
                    self.layers[layer].add(rows.starts[row], self._length, features)
                text = element.tail
            self._gap = max(self._gap, gap, key=len)
            if text:
                self._write(text, stack[-1][4])

    def _write(self, text: str, kind: str) -> None:
        self._is_wrap |= text[0] in "\r\n"
        for place, paragraph in enumerate(PARAGRAPH_BREAK.split(text.strip(" \t\r\n"))):
            self._gap = GAP if place else self._gap or " " * (text[0] in " \t\r\n")
            if words := XML_SPACE.sub(" ", without_unspaced_wraps(paragraph)).strip(" "):
                self._append(words, kind)
        self._gap = self._gap or " " * (text[-1] in " \t\r\n")
        self._is_wrap |= text.rstrip(" \t").endswith("\n")

    def _append(self, words: str, kind: str) -> None:
        gap = self._gap if self.pieces else ""
        if gap == " " and (
            self._is_in_word
            or (self._is_wrap and is_unspaced_between(self.pieces[-1][-1], words[0]))
        ):
            gap = ""
        self._is_wrap = self._is_in_word = False
        start = self._length + len(gap)
        if self._block is None or gap == GAP:
            self._block = self.layers[kind]
            self._block.add(start, start, {})
        for rows, row in self._waiting:
            rows.starts[row] = start
        self.pieces += [gap, words]
        self._length = self._block.ends[-1] = start + len(words)
        self._gap, self._waiting = "", []


def _gap_around(element: Element, name: str, running: bool, depth: int) -> str:
    """Give what separates an element from its neighbours: a blank line, a space or nothing.

    `running` tells whether the element is inside running text.
    """
    if name in BLOCKS or (name in HEADINGS and (depth <= 2 or not running)):
        return GAP
    if name in SPACED and element.get("break") != "no":
        return " "
    return "" if running or name in INLINE else GAP


def _starts_name_part(element: Element) -> bool:
    """Recognise `<surname>Lee</surname><given-names>Ann</given-names>`, which has no space."""
    before = element.getprevious()
    if before is None or before.tail or not (element.text or "")[:1].isupper():
        return False
    is_field = INLINE.isdisjoint(local_name(each.tag).lower() for each in (before, element))
    return is_field and (before.text or "")[-1:].islower()


def _pages(text: str, breaks: Rows) -> Rows:
    """Make a page of the text from each of TEI's page beginnings to the next."""
    pages, ends = Rows(), [*breaks.starts[1:], len(text)]
    for place, (start, end) in enumerate(zip(breaks.starts, ends, strict=True)):
        if text[start:end].strip():
            number = whole_number(breaks.features[place].get("n"), place + 1)
            pages.add(*trimmed(text, start, end), {"number": number})
    return pages


def _metadata(root: Element) -> dict[str, Any]:
    header = root.find("{*}teiHeader")
    places = {"title": "{*}title", "date": "{*}date"} if header is None else HEADER_FIELDS
    found = {key: (root if header is None else header).find(path) for key, path in places.items()}
    metadata: dict[str, Any] = {
        key: element.get("when") or one_line("".join(element.itertext()))
        for key, element in found.items()
        if element is not None
    }
    metadata["date"] = iso_date(metadata.get("date", ""))
    metadata["language"] = root.get("{http://www.w3.org/XML/1998/namespace}lang")
    return {key: value for key, value in metadata.items() if value}
