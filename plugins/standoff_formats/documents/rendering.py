"""The one place where blocks become a text and its layers."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from standoff import Document, StandoffError
from standoff.io import DocumentBuilder, Rows
from standoff_formats.documents.blocks import (
    CELL,
    GAP,
    LIST_ITEM,
    NOTE,
    Block,
    Cell,
    Group,
    Paragraph,
    Table,
)
from standoff_formats.documents.inline import (
    MILESTONE,
    Milestone,
    Unread,
    inline_text,
    superscript,
    unwrapped,
)

MAX_COLUMNS = 1000
CELL_FEATURES = ("table", "row", "column", "header", "is_header")
LINE_OF_CELL = re.compile(r"([^\n]*)(\n*)(?=\0?(.?))")
"""A line, the line ends after it, and the first character of the next."""


def render(
    blocks: Iterable[Block],
    metadata: Mapping[str, Any],
    id: str = "",
    notice: Callable[[str], None] | None = None,
) -> Document:
    """Make a document, with a blank line between blocks. Metadata that is empty is left out.

    `notice` is told of whatever the blocks mark as `Unread`.
    """
    writer = _Writer()
    writer.write(blocks)
    text, layers = "".join(writer.pieces), writer.layers
    if writer.cells:
        starts, ends, *columns = map(list, zip(*writer.cells, strict=True))
        layers[CELL] = Rows(starts, ends, columns=dict(zip(CELL_FEATURES, columns, strict=True)))
    if writer.unread and notice:
        notice(unread_message(writer.unread))
    known = {key: value for key, value in metadata.items() if value not in (None, "", [])}
    if "Heading" in layers and layers["Heading"].starts[0] == 0:
        known.setdefault("title", unwrapped(text[: layers["Heading"].ends[0]]))
    return DocumentBuilder(layers).build(text, id=id, metadata=known)


def unread_message(kinds: Counter[str]) -> str:
    """Say what was not read: `these were not read: 2 pictures, 1 chart`."""
    counted = (f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in kinds.items())
    return f"these were not read: {', '.join(counted)}"


class _Writer:
    """The text so far, and the annotations on it."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._paragraphs = Rows()
        self.layers: defaultdict[str, Rows] = defaultdict(Rows, Paragraph=self._paragraphs)
        self.cells: list[tuple[Any, ...]] = []  # the start, end and `CELL_FEATURES` of each
        self.unread = Counter[str]()
        self._length = 0
        self._tables = 0
        self._labels: list[Group] = []  # the open groups whose label is not yet written
        self._milestones = deque[Milestone]()  # those of the text that is about to be written
        self._running: Rows | None = None  # the layer of the last milestone

    def write(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                self._write_paragraph(block)
            elif isinstance(block, Table):
                self._write_table(block)
            else:
                self._write_group(block)

    def _write_paragraph(self, paragraph: Paragraph) -> None:
        if not (text := self._text(paragraph)):
            return
        start = self._start_block()
        if self._labels or self._milestones or self._running is not None:
            self._append(self._labelled(text))
        else:
            self.pieces.append(text)
            self._length += len(text)
        if paragraph.level:
            self.layers["Heading"].add(start, self._length, {"level": paragraph.level})
        else:
            self._paragraphs.starts.append(start)
            self._paragraphs.ends.append(self._length)

    def _write_group(self, group: Group) -> None:
        before, own = self._length, len(group.blocks)
        if group.layer == LIST_ITEM:  # an item ends where the list inside it starts
            own = next((at for at, each in enumerate(group.blocks) if _is_item(each)), own)
        if group.label:
            self._labels.append(group)
        self.write(group.blocks[:own])
        if self._length > before:
            start = before + len(GAP) * (before > 0)
            self.layers[group.layer].add(start, self._length, group.features)
        self.write(group.blocks[own:])
        if self._labels and self._labels[-1] is group:
            self._labels.pop()

    def _write_table(self, table: Table) -> None:
        """Write each row as a paragraph, with a bar between cells, empty ones included."""
        headers: dict[int, str] = {}
        before = self._length
        for row, placed in enumerate(grid(table), 1):
            cells = [(column, cell, self._cell_text(cell.blocks)) for column, cell in placed]
            if not (filled := [cell.is_header for _, cell, text in cells if text]):
                continue
            self._tables += self._length == before
            heads_columns = all(filled) and (len(cells) > 1 or not headers)
            start, line, last = self._start_block(), self._labelled(""), 1
            milestones = 0
            for column, cell, text in cells:
                line += " |" * (column - last) if line else ("| " * (column - last)).rstrip()
                last = column
                if not text:
                    continue
                line += f" {text}" if line else text
                if MILESTONE in text:
                    milestones += text.count(MILESTONE)
                    text = text.replace(MILESTONE, "")
                if heads_columns:
                    headers.update(dict.fromkeys(range(column, column + cell.columns), text))
                header = None if heads_columns else headers.get(column)
                end = start + len(line) - milestones
                place = self._tables, row, column
                self.cells.append((end - len(text), end, *place, header, cell.is_header))
            self._append(line)
            self._paragraphs.starts.append(start)
            self._paragraphs.ends.append(self._length)

    def _cell_text(self, blocks: list[Block]) -> str:
        """Put a cell on one line, with a semicolon between its blocks and its lines."""
        if len(blocks) == 1 and isinstance(blocks[0], Paragraph):
            text = self._text(blocks[0])
        else:
            text = GAP.join(self._cell_parts(blocks))
        return LINE_OF_CELL.sub(_with_separator, text) if "\n" in text else text

    def _cell_parts(self, blocks: list[Block]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, Paragraph):
                parts = [self._text(block)]
            elif isinstance(block, Group):
                text = GAP.join(self._cell_parts(block.blocks))
                parts = [text and f"{block.label} {text}".lstrip()]
            else:
                rows = ([self._cell_text(cell.blocks) for cell in row] for row in block.rows)
                parts = [", ".join(cells) for cells in rows if any(cells)]
            yield from filter(None, parts)

    def _text(self, paragraph: Paragraph) -> str:
        try:
            text = "".join(paragraph.content)  # type: ignore[arg-type]
            return text.strip() if paragraph.verbatim else unwrapped(text)
        except TypeError:  # it has marks, as few paragraphs do
            marks = [piece for piece in paragraph.content if not isinstance(piece, str)]
        self.unread.update(mark.kind for mark in marks if isinstance(mark, Unread))
        self._milestones += [mark for mark in marks if isinstance(mark, Milestone)]
        return inline_text(paragraph.content)

    def _labelled(self, text: str) -> str:
        """Put the waiting labels before a text. A note's label replaces a mark that opens it."""
        while self._labels:
            group, rest = self._labels.pop(), text.lstrip(MILESTONE)
            opening = text[: len(text) - len(rest)]
            if group.layer == NOTE:
                mark = group.features["mark"]
                own = (group.label, f"{mark}. ", superscript(mark) if mark.isalnum() else mark)
                rest = next((rest[len(each) :] for each in own if rest.startswith(each)), rest)
            text = f"{opening}{group.label} {rest.lstrip()}".rstrip()
        return text

    def _start_block(self) -> int:
        if self._length:
            self.pieces.append(GAP)
            self._length += len(GAP)
        return self._length

    def _append(self, text: str) -> None:
        """Add text, starting a page or a cue at each `MILESTONE` and extending the open one."""
        for place, piece in enumerate(text.split(MILESTONE)):
            if place:
                milestone = self._milestones.popleft()
                self._running = self.layers[milestone.layer]
                self._running.add(self._length, self._length, milestone.features)
            self.pieces.append(piece)
            if self._running is not None and piece.strip():
                self._running.ends[-1] = self._length + len(piece.rstrip())
            self._length += len(piece)


def _is_item(block: Block) -> bool:
    return isinstance(block, Group) and block.layer == LIST_ITEM


def _with_separator(found: re.Match[str]) -> str:
    """End a cell's line with a semicolon, or with a space if it has punctuation or runs on."""
    line, gap, following = found.groups()
    runs_on = line[-1:] in ".,;:!?-/&。" or (gap == "\n" and following.islower())
    return line + ("" if not gap else " " if runs_on else "; ")


def grid(table: Table) -> Iterator[list[tuple[int, Cell]]]:
    """Yield each row's cells with their columns, from 1. A cell may span in from above."""
    taken_until: dict[int, int] = {}
    for row, cells in enumerate(table.rows):
        placed, column = [], 1
        for cell in cells:
            while taken_until.get(column, 0) > row:
                column += 1
            if column > MAX_COLUMNS:
                raise StandoffError(f"a table in it has more than {MAX_COLUMNS:,} columns")
            cell.columns = min(cell.columns, MAX_COLUMNS)
            placed.append((column, cell))
            if cell.rows > 1:
                spanned = range(column, column + cell.columns)
                taken_until.update(dict.fromkeys(spanned, row + cell.rows))
            column += cell.columns
        yield placed
