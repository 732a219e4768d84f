"""From the lines of all pages to the document's blocks."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from standoff_formats.documents.blocks import (
    CODE,
    PAGE,
    Block,
    Cell,
    Group,
    Paragraph,
    Table,
    list_item,
    note,
)
from standoff_formats.documents.inline import LINE_BREAK, Inline, Milestone
from standoff_formats.documents.pdf.columns import (
    carry_over,
    in_reading_order,
    is_code,
    with_labels,
)
from standoff_formats.documents.pdf.footnotes import Footnotes, Note
from standoff_formats.documents.pdf.hyphens import Hyphens
from standoff_formats.documents.pdf.line_numbers import without_line_numbers
from standoff_formats.documents.pdf.lines import HEADING_SIZE, Line
from standoff_formats.documents.pdf.paragraphs import (
    ITEM,
    SUBITEM,
    Piece,
    Prose,
    in_paragraphs,
    is_broken,
)
from standoff_formats.documents.pdf.running_heads import without_running_heads

CLOSED_DASH = re.compile(r"\w[–—]")
"""A dash with no space before it has none after it either, as in `5–10`."""

MOST_HEADING_LINES = 4
MOST_HEADING_TEXT = 600
"""With more characters on a page, a size is that of its prose, however large it is."""

LEAST_PROSE_LINES = 6


def blocks_of(pages: Sequence[list[Line]]) -> list[Block]:
    """Group the lines of all pages into blocks. A page's notes follow its last paragraph."""
    lines = [line for page in pages for line in page]
    page_sizes = list(map(_sizes, pages))
    [(body, _)] = sum(page_sizes, Counter[float]()).most_common(1)
    if not _sets_code_apart(lines):
        for line in lines:
            line.is_fixed = False
    pages = [without_line_numbers(page) for page in without_running_heads(pages, body)]
    writer = _Writer(Hyphens(line.text for page in pages for line in page), body, page_sizes)
    footnotes = Footnotes(body)
    texts, notes = zip(*(footnotes.take(with_labels(page)) for page in pages), strict=True)
    ordered = list(map(in_reading_order, texts))
    for page, following in pairwise(ordered):
        carry_over(page, following)
    flow = [each for text, foot in zip(ordered, notes, strict=True) for each in (*text, *foot)]
    return [writer.block(piece) for piece in in_paragraphs(flow, body)]


def _sizes(lines: list[Line]) -> Counter[float]:
    """Count the characters in each size of type."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return sizes


def _sets_code_apart(lines: list[Line]) -> bool:
    """Tell whether fixed-width type means code. It does not if most of the prose is in it."""
    prose = [line for line in lines if len(line.text) > 50]
    return len(prose) >= LEAST_PROSE_LINES and 2 * sum(line.is_fixed for line in prose) < len(prose)


class _Writer:
    """Makes blocks in their final order, with a milestone wherever the page changes."""

    def __init__(self, hyphens: Hyphens, body: float, page_sizes: list[Counter[float]]) -> None:
        self._hyphens = hyphens
        self._page_sizes = page_sizes
        sizes = set[float]().union(*page_sizes)
        self._large = sorted((size for size in sizes if size >= HEADING_SIZE * body), reverse=True)
        self._page = 0
        self._indents: list[float] = []  # those of the open lists

    def block(self, piece: Piece) -> Block:
        if isinstance(piece, Note):
            return note([Paragraph(self._content(piece.lines))], piece.mark)
        if isinstance(piece, Prose):
            return self._paragraph(piece.lines)
        has_header = all(any(map(str.isalpha, line.text)) for cell in piece[0] for line in cell)
        return Table(
            [
                [Cell([Paragraph(self._content(cell))], has_header and not at) for cell in row]
                for at, row in enumerate(piece)
            ]
        )

    def _paragraph(self, lines: list[Line]) -> Block:
        first = lines[0]
        if len(lines) > 1 and is_code(lines):
            return Group(CODE, [Paragraph(self._content(lines, keeps_breaks=True))])
        is_heading = first.size in self._large and len(lines) <= MOST_HEADING_LINES
        is_heading = (
            is_heading and self._page_sizes[first.page - 1][first.size] <= MOST_HEADING_TEXT
        )
        level = min(self._large.index(first.size) + 1, 6) if is_heading else 0
        item = ITEM.match(first.text) or (SUBITEM.match(first.text) if self._indents else None)
        if level or not item or not str(opening := first.content[0]).startswith(item[0].rstrip()):
            self._indents = []
            return Paragraph(self._content(lines, not level), level)
        first.content[0] = str(opening)[len(item[0].rstrip()) :]
        self._indents = [each for each in self._indents if each < first.left - 3] + [first.left]
        paragraph = Paragraph(self._content(lines))
        return list_item([paragraph], len(self._indents), item[1] or "")

    def _content(self, lines: list[Line], keeps_breaks: bool = False) -> list[Inline]:
        content: list[Inline] = []
        for place, line in enumerate(lines):
            if place:
                self._end_line(content, lines[max(place - 3, 0) : place], line, keeps_breaks)
            if line.page != self._page:
                self._page = line.page
                content.append(Milestone(PAGE, {"number": line.page}))
            content += line.content
        return content

    def _end_line(
        self, content: list[Inline], above: list[Line], following: Line, keeps_breaks: bool
    ) -> None:
        line, last = above[-1], content[-1]
        if keeps_breaks and line.is_fixed and following.is_fixed:
            content.append(LINE_BREAK)
        elif isinstance(last, str) and last.endswith(("-", "‐", "\xad")):
            is_soft = last[-1] == "\xad"
            joint = "" if is_soft else self._hyphens.joint(line.text[:-1], following.text)
            content[-1] = last[:-1] + joint
        elif keeps_breaks and is_broken(above, following):
            content.append(LINE_BREAK)
        elif not CLOSED_DASH.fullmatch(line.text[-2:]):
            content.append("\n")
