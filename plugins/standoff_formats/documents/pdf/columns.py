"""Text that stands side by side: the columns of a page, and tables.

The order of drawing is nearly always the order of reading, so it is only changed where
neighbouring lines are drawn across a gap that runs down the page.
"""

import re
from itertools import pairwise, takewhile
from statistics import median
from typing import cast

from standoff_formats.documents.pdf.lines import (
    CAPTION,
    HEADING_SIZE,
    SENTENCE_END,
    WIDE_GAP,
    Line,
)
from standoff_formats.documents.pdf.tables import (
    Column,
    Grid,
    column_of,
    crossed_columns,
    drawn_rows,
    table_of,
    widen,
)

BULLETS = "•▪◦●○■□‣⁃·➢❖◆✓∙"
LABEL = re.compile(rf"[{BULLETS}*–—o-]|[(\[]?(?:\d{{1,3}}(?:\.\d+)*[.)\]]?|(?:\w|[ivx]+)[.)\]])")
UNEVEN = re.compile("[a-z]{2}[ijlmrtw][a-z]|[ijlmrtw][a-z]{3}|[0-9][.-][0-9]{2}")
"""Characters that would differ in width, if the type were proportional."""

TALLEST_CELL = 10
"""The ems by which a cell may start above the last line of the one before."""

TALLEST_FIRST_CELL = 5
"""The lines by which a row's first cell may run on below the others."""

ROW_GAP = 3.2
"""The ems, down from one baseline to the next, that end a table or a stretch of columns."""

SHORTEST_PROSE = 18
"""The characters in a line of the narrowest column of prose."""


def is_code(lines: list[Line]) -> bool:
    """Tell whether lines are in fixed-width type. Digits alone are of equal width in any font."""
    return all(line.is_fixed for line in lines) and any(UNEVEN.search(line.text) for line in lines)


def with_labels(lines: list[Line]) -> list[Line]:
    """Join a bullet or an item's number to the text beside it, unless they start a wider row."""
    joined: list[Line] = []
    for place, line in enumerate(lines):
        label = joined[-1] if joined else None
        if label and len(label.text) < 10 and label.is_level_with(line) and label.left < line.left:
            starts_row = len(joined) < 2 or not joined[-2].is_level_with(label)
            ends_row = place + 1 == len(lines) or not lines[place + 1].is_level_with(line)
            has_words = any(map(str.isalpha, line.text)) and line.left - label.right < 5 * line.size
            is_item = LABEL.fullmatch(label.text) and starts_row and ends_row and has_words
            if is_item or label.text in BULLETS:
                label.extend(line)
                continue
        joined.append(line)
    return joined


def in_reading_order(lines: list[Line]) -> list[Line | Grid]:
    """Put columns one after the other, make tables, and join the other lines of one baseline."""
    found: list[Line | Grid] = []
    done = place = 0
    while (place := place + 1) < len(lines):
        if place > done and (start := _start_of_row(lines, place, done)) is not None:
            end, columns = _extent(lines, start, place)
            links = _runs_on(lines, start, columns, -1) + _runs_on(lines, end - 1, columns, 1)
            arranged, used = _arranged(lines[start:end], columns, links)
            found += [*_rejoined(lines[done:start]), *arranged]
            done = start + used
            place = max(place, done)
    return [*found, *_rejoined(lines[done:])]


def carry_over(page: list[Line | Grid], following: list[Line | Grid]) -> None:
    """Move a page's last column to the next page, if the one before it runs on there.

    That is so for two passages side by side. They are told from the columns of a newspaper in
    that a sentence would else break off at the first column's foot, and resume where one ends.
    """
    lines, next_lines = _lines_until_table(page[::-1])[::-1], _lines_until_table(following)
    if not (tops := _column_tops(lines)) or not next_lines or not next_lines[0].text[0].islower():
        return
    foot, moved = lines[tops[-1] - 1], lines[tops[-1] :]
    is_cut = not SENTENCE_END.search(foot.text) and moved[0].text[0].isupper()
    if not is_cut or not _are_aligned(foot, next_lines[0]) or _has_caption(moved):
        return
    ends = [at for at, line in enumerate(next_lines, 1) if SENTENCE_END.search(line.text)]
    if not SENTENCE_END.search(moved[-1].text):  # then it too must resume, beside the first
        ends = [
            top
            for top in _column_tops(next_lines)[:1]
            if top in ends and next_lines[top].text[0].islower()
            if _are_aligned(moved[-1], next_lines[top]) and not _has_caption(next_lines[:top])
        ]
    if ends:
        following[ends[0] : ends[0]] = moved
        del page[-len(moved) :]


def _lines_until_table(flow: list[Line | Grid]) -> list[Line]:
    return cast("list[Line]", list(takewhile(lambda each: isinstance(each, Line), flow)))


def _column_tops(lines: list[Line]) -> list[int]:
    """Give the indices of the lines that start a column to the right of the line before."""
    return [
        at
        for at, (foot, top) in enumerate(pairwise(lines), 1)
        if top.left > foot.right and top.baseline > foot.baseline and top.page == foot.page
    ]


def _are_aligned(line: Line, other: Line) -> bool:
    return line.size == other.size and abs(line.left - other.left) < 2 * line.size


def _has_caption(lines: list[Line]) -> bool:
    return any(CAPTION.match(line.text) for line in lines)


def _start_of_row(lines: list[Line], place: int, earliest: int) -> int | None:
    """If a line stands beside the one before, give the first line of what it stands beside."""
    before, line = lines[place - 1], lines[place]
    rise = (line.baseline - before.baseline) / line.size
    if line.left - before.right < WIDE_GAP * line.size or not -0.9 < rise < TALLEST_CELL:
        return None
    start = place - 1
    while start > earliest and lines[start - 1].right < line.left:
        if not before.baseline < lines[start - 1].baseline < line.baseline + line.size / 2:
            break
        start -= 1
    return start


def _extent(lines: list[Line], start: int, second: int) -> tuple[int, list[Column]]:
    """Follow side-by-side text down the page. Return where it ends, and its columns."""
    columns: list[Column] = []
    top = lowest = max(lines[start].baseline, lines[second].baseline)
    for end in range(start, len(lines)):
        line = lines[end]
        crossed = crossed_columns(columns, line)
        if end > second:
            beside = lines[end - 1 : end + 2 : 2]
            is_alone = not any(line.is_level_with(other) for other in beside)
            is_heading = line.size > HEADING_SIZE * max(lines[start].size, lines[second].size)
            # A cell in the middle of its row is lower than the first line of the next.
            row_top = max(
                each.baseline
                for each in lines[end : end + 2]
                if each is line or line.right < each.left
            )
            is_far = row_top <= lowest - ROW_GAP * line.size or line.baseline >= top + 2 * line.size
            if is_far or (is_alone and (len(crossed) > 1 or is_heading)):
                return end, sorted(columns)
        widen(columns, crossed, line)
        lowest = min(lowest, line.baseline)
    return len(lines), sorted(columns)


def _runs_on(lines: list[Line], edge: int, columns: list[Column], step: int) -> bool:
    """Tell whether a sentence runs between side-by-side text and a line across its columns.

    `edge` is the index of its first or last line, and `step` leads from there to the other line.
    """
    if not 0 <= edge + step < len(lines):
        return False
    above, below = lines[min(edge, edge + step)], lines[max(edge, edge + step)]
    is_next = above.size == below.size and 0 < above.baseline - below.baseline < 1.7 * below.size
    is_across = len(crossed_columns(columns, lines[edge + step])) > 1
    return is_next and is_across and not SENTENCE_END.search(above.text) and len(above.text) > 8


def _arranged(
    lines: list[Line], columns: list[Column], links: int
) -> tuple[list[Line | Grid], int]:
    """Read side-by-side text as columns, as a table or as drawn. Say how many lines that takes.

    `links` counts its ends at which a sentence `_runs_on`. Prose with such a link is one passage
    that flows down both sides of a box or a picture.
    """
    places = [column_of(line, columns) for line in lines]
    stacks: list[list[Line]] = [[] for _ in columns]
    for line, place in zip(lines, places, strict=True):
        stacks[place].append(line)
    tall = [stack for stack in stacks if len(stack) > 1]
    turns = sum(one != other for one, other in pairwise(places))
    if len(tall) > 1 and turns > min(map(len, tall)) and all(map(_is_prose, tall)):
        parts = [lines] if links else stacks
        return [line for part in parts for line in _rejoined(part)], len(lines)
    if (end := _end_of_rows(lines, places)) < len(lines):
        return _arranged(lines[:end], columns, 0)
    if not is_code(lines) and (grid := table_of(lines)):
        lowest = min(line.baseline for cell in grid[-1] for line in cell)
        return [grid], sum(line.baseline >= lowest for line in lines)
    first_row = next(drawn_rows(lines))
    if len(first_row) > TALLEST_FIRST_CELL:  # columns in their own order, perhaps above a table
        lines = first_row
    return [*_rejoined(lines)], len(lines)


def _end_of_rows(lines: list[Line], places: list[int]) -> int:
    """Count the lines up to a paragraph that stands wholly in the first column, with no cells."""
    end, alone = 0, list[int]()
    for row in drawn_rows(lines):
        alone = [*alone, end] if len(row) == 1 and not places[end] else []
        if len(alone) > TALLEST_FIRST_CELL and alone[0]:
            return alone[0]
        end += len(row)
    return end


def _is_prose(stack: list[Line]) -> bool:
    """Tell whether lines fill their column, and run on from one to the next."""
    widths = [line.right - line.left for line in stack]
    length = median(len(line.text.encode()) for line in stack)
    run_on = sum(line.text[0].isalpha() and not line.text[0].isupper() for line in stack[1:])
    has_stop = any(mark in line.text for line in stack for mark in ".,。，")
    is_full = length >= SHORTEST_PROSE and median(widths) > 0.7 * max(widths)
    return (
        is_full and run_on >= 0.3 * (len(stack) - 1) and (has_stop or length > 2 * SHORTEST_PROSE)
    )


def _rejoined(lines: list[Line]) -> list[Line]:
    """Join the lines that follow one another on one baseline."""
    joined: list[Line] = []
    for line in lines:
        if joined and joined[-1].is_level_with(line) and line.left > joined[-1].left:
            joined[-1].extend(line)
        else:
            joined.append(line)
    return joined
