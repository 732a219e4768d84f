"""The blocks that the lines of a PDF file make."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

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
    BULLETS,
    Grid,
    in_reading_order,
    is_code,
    with_labels,
)
from standoff_formats.documents.pdf.footnotes import Footnotes
from standoff_formats.documents.pdf.hyphens import Hyphens
from standoff_formats.documents.pdf.line_numbers import without_line_numbers
from standoff_formats.documents.pdf.lines import HEADING_SIZE, SENTENCE_END, Line
from standoff_formats.documents.pdf.running_heads import without_running_heads

ITEM = re.compile(rf"[{BULLETS}] *(?=\S)|(\d{{1,3}}[.)]|\(?(?:[a-z]|[ivx]{{2,4}}|\d\d?)\)) +(?=\S)")
SUBITEM = re.compile(r"(\d{1,2}(?:\.\d{1,2})+\.?|(?:[a-z]|[ivx]{2,4})\.) +(?=\S)")
"""A label that only counts inside a list, since prose may have it too: `1.5`, `v.`."""

CLAUSE_END = re.compile(r"(?:[.;:!?]|[;,] (?:and|or))$")
CAPTION = re.compile(r"(?:Figure|Fig\.|Table|FIGURE|TABLE|Listing) [A-Z]?\d[\d.]*[:. ]")
RUNS_ON = re.compile(r"\w[–—]")
"""A dash with no space before it has none after it: `5–10`."""

PARAGRAPH_GAP = 1.3
"""A drop to the next line that is this many times the usual one starts a paragraph."""

SHORT_LINE = 0.55
"""A line that fills less than this share of its neighbours' width was ended by its writer."""

LONGEST_HEADING = 4
LEAST_PROSE = 5
FLOATS_WITHIN = 60
"""The blocks of figures and tables across which a sentence is looked for."""


@dataclass(slots=True)
class _Prose:
    lines: list[Line]


@dataclass(slots=True)
class _Note:
    mark: str
    lines: list[Line]


Piece: TypeAlias = _Prose | _Note | Grid


def blocks_of(pages: Sequence[list[Line]]) -> list[Block]:
    """Group the lines of all pages into blocks. A page's notes follow its last paragraph."""
    sizes = Counter[float]()
    for page in pages:
        for line in page:
            sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__)
    lines = [line for page in pages for line in page]
    if not _sets_code_apart(lines):
        for line in lines:
            line.is_fixed = False
    pages = [without_line_numbers(page) for page in without_running_heads(pages, body)]
    writer = _Writer(Hyphens(line.text for page in pages for line in page), body, sizes)
    footnotes, flow = Footnotes(body), list[Line | Grid | _Note]()
    for page in pages:
        lines, notes = footnotes.take(with_labels(page))
        flow += [*in_reading_order(lines), *(_Note(*each) for each in notes)]
    return [writer.block(piece) for piece in _pieces(flow, body)]


def _sets_code_apart(lines: list[Line]) -> bool:
    """Tell whether fixed-width type means code: the prose is in another, unlike a typescript."""
    prose = [line for line in lines if len(line.text) > 50]
    return 2 * sum(line.is_fixed for line in prose) < len(prose) > LEAST_PROSE


def _pieces(flow: list[Line | Grid | _Note], body: float) -> list[Piece]:
    lines = [each for each in flow if isinstance(each, Line)]
    drops = [(a.baseline - b.baseline) / b.size for a, b in pairwise(lines) if b.size == body]
    drops = sorted(drop for drop in drops if drop > 0.8)
    leading = min(drops[len(drops) // 4], 2.4) if drops else 1.2  # the lower quartile
    pieces: list[Piece] = []
    prose: _Prose | None = None
    for each in flow:
        if not isinstance(each, Line):
            pieces.append(each)
            prose = prose if isinstance(each, _Note) else None
            continue
        if prose is None or _starts_block(prose.lines, each, leading):
            prose = None
        if each.text[0].islower() and (prose is None or CAPTION.match(prose.lines[0].text)):
            is_apart = (
                prose is None or not 0 < _drop(prose.lines[-1], each) < PARAGRAPH_GAP * leading
            )
            prose = (_interrupted(pieces, each) if is_apart else None) or prose
        if prose is None:
            pieces.append(prose := _Prose([]))
        prose.lines.append(each)
    return pieces


def _drop(before: Line, line: Line) -> float:
    """Give the ems down to a line, which are negative if it starts a page or a column."""
    return (before.baseline - line.baseline) / line.size if before.page == line.page else -1


def _starts_block(lines: list[Line], line: Line, leading: float) -> bool:
    before = lines[-1]
    drop = _drop(before, line)
    if max(before.size, line.size) >= HEADING_SIZE * min(before.size, line.size):
        return True
    is_far = drop > PARAGRAPH_GAP * leading
    if line.is_fixed and is_code([before, line]) and line.text[0] not in BULLETS:
        return is_far
    if (item := SUBITEM.match(line.text)) and any(
        each.match(lines[0].text) for each in (ITEM, SUBITEM)
    ):
        is_titled = line.text[0].isdigit() and line.text[item.end()].isupper()
        if is_titled or CLAUSE_END.search(before.text) or not _is_full(lines):
            return True
    if line.text[0].islower() and not is_far and line.text[1:2] != ")":
        return False
    if item := ITEM.match(line.text):
        is_sentence = item[1] and item[1][0].isdigit() and line.text[item.end()].isupper()
        if not item[1] or CLAUSE_END.search(before.text) or (is_sentence and not _is_full(lines)):
            return True
        if is_sentence and ITEM.match(lines[0].text):
            return True
    has_ended = bool(SENTENCE_END.search(before.text))
    if is_far:
        return has_ended or not line.text[0].islower() or not _is_full(lines)
    if drop < 0 and CAPTION.match(line.text):
        return True
    moved = drop < 0 or drop > 1.7 or line.left - before.left > line.size / 2
    hangs = len(lines) == 1 and ITEM.match(before.text) and drop > 0
    return has_ended and (
        (moved and not hangs and (drop <= 1.7 or leading < 1.7)) or _is_short(lines, line)
    )


def _is_full(lines: list[Line]) -> bool:
    """Tell whether the last line of a paragraph looks as if it wrapped."""
    last = lines[-1]
    return (
        len(last.text) > 30 and last.right > max(each.right for each in lines[-3:]) - 6 * last.size
    )


def _is_short(lines: Sequence[Line], following: Line) -> bool:
    last = lines[-1]
    width = max(each.right - each.left for each in (*lines[-3:], following))
    return last.right - last.left < SHORT_LINE * width


def _interrupted(pieces: list[Piece], line: Line) -> _Prose | None:
    """Find the sentence that a line goes on with, after a figure, a table or small print."""
    has_caption, is_small_print = False, True
    for piece in pieces[: -FLOATS_WITHIN - 1 : -1]:
        if not isinstance(piece, _Prose):
            is_small_print = is_small_print and isinstance(piece, _Note)
            continue
        last = piece.lines[-1]
        if CAPTION.match(piece.lines[0].text):
            has_caption = True
        elif last.size == line.size and len(last.text) > 30:
            is_cut = _is_full(piece.lines) and not SENTENCE_END.search(last.text)
            is_explained = has_caption or (is_small_print and _drop(last, line) < 0)
            return piece if is_cut and is_explained else None
        else:
            is_small_print = is_small_print and last.size < line.size and _drop(last, line) < 0
    return None


class _Writer:
    """Makes blocks in their final order, with a milestone wherever the page changes."""

    def __init__(self, hyphens: Hyphens, body: float, sizes: Counter[float]) -> None:
        self._hyphens = hyphens
        self._large = sorted((size for size in sizes if size >= HEADING_SIZE * body), reverse=True)
        self._page = 0
        self._indents: list[float] = []  # those of the open lists

    def block(self, piece: Piece) -> Block:
        if isinstance(piece, _Note):
            return note([Paragraph(self._content(piece.lines))], piece.mark)
        if isinstance(piece, _Prose):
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
        is_heading = first.size in self._large and len(lines) <= LONGEST_HEADING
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
        elif keeps_breaks and _is_broken(above, following):
            content.append(LINE_BREAK)
        elif not RUNS_ON.fullmatch(line.text[-2:]):
            content.append("\n")


def _is_broken(lines: list[Line], following: Line) -> bool:
    """Tell whether the writer ended a line inside a paragraph, as in an address or a form."""
    if following.text[0].islower() or _drop(lines[-1], following) < 0:
        return False
    is_list = following.text[0].isupper() and max(len(lines[-1].text), len(following.text)) <= 25
    return is_list or _is_short(lines, following)
