"""Text that stands side by side: the columns of a page, and tables.

The order of drawing is nearly always the order of reading, so it is only changed where
neighbouring lines are drawn across a gap that runs down the page.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import median
from typing import TypeAlias

from standoff_formats.documents.pdf.lines import WIDE_GAP, Line

Grid: TypeAlias = list[list[list[Line]]]
"""A table: its rows, their cells, and the lines of each cell."""

Column: TypeAlias = list[float]
"""A left and a right edge."""

BULLETS = "•▪◦●○■□‣⁃·➢❖◆✓∙"
LABEL = re.compile(rf"[{BULLETS}*–—o-]|[(\[]?(?:\d{{1,3}}(?:\.\d+)*[.)\]]?|(?:\w|[ivx]+)[.)\]])")
WORD = re.compile("[a-z]{2}[ijlmrtw][a-z]|[ijlmrtw][a-z]{3}|[0-9][.-][0-9]{2}")
TALLEST_CELL = 10
"""The ems by which a cell may start above the last line of the one before."""

TALLEST_FIRST_CELL = 5
"""The lines by which a row's first cell may run on below the others."""

ROW_GAP = 3.2
"""The ems, down from one baseline to the next, that end a table or a stretch of columns."""

LINE_GAP = 1.4
"""The same for the lines of one cell."""

SHORTEST_PROSE = 18
"""The characters in a line of the narrowest column of prose."""


def is_code(lines: list[Line]) -> bool:
    """Tell whether lines are in type of fixed width. Digits alone do not show it: they all are."""
    return all(line.is_fixed for line in lines) and any(WORD.search(line.text) for line in lines)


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
            arranged, used = _arranged(lines[start:end], columns)
            found += [*_rejoined(lines[done:start]), *arranged]
            done = start + used
            place = max(place, done)
    return [*found, *_rejoined(lines[done:])]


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
        crossed = _crossed(columns, line)
        if end > second:
            beside = lines[end - 1 : end + 2 : 2]
            is_alone = not any(line.is_level_with(other) for other in beside)
            is_heading = line.size > 1.15 * max(lines[start].size, lines[second].size)
            # A cell in the middle of its row is lower than the first line of the next.
            row_top = max(
                each.baseline
                for each in lines[end : end + 2]
                if each is line or line.right < each.left
            )
            is_far = row_top <= lowest - ROW_GAP * line.size or line.baseline >= top + 2 * line.size
            if is_far or (is_alone and (len(crossed) > 1 or is_heading)):
                return end, sorted(columns)
        _widen(columns, crossed, line)
        lowest = min(lowest, line.baseline)
    return len(lines), sorted(columns)


def _crossed(columns: list[Column], line: Line) -> list[Column]:
    return [column for column in columns if column[0] <= line.right and line.left <= column[1]]


def _widen(columns: list[Column], crossed: list[Column], line: Line) -> None:
    if not crossed:
        columns.append([line.left, line.right])
    elif len(crossed) == 1:
        crossed[0][:] = min(crossed[0][0], line.left), max(crossed[0][1], line.right)


def _column_of(line: Line, columns: list[Column]) -> int:
    return next((at for at, column in enumerate(columns) if line.left <= column[1]), 0)


def _arranged(lines: list[Line], columns: list[Column]) -> tuple[list[Line | Grid], int]:
    """Read side-by-side text as columns, as a table or as drawn. Say how many lines that takes."""
    places = [_column_of(line, columns) for line in lines]
    stacks: list[list[Line]] = [[] for _ in columns]
    for line, place in zip(lines, places, strict=True):
        stacks[place].append(line)
    tall = [stack for stack in stacks if len(stack) > 1]
    turns = sum(one != other for one, other in pairwise(places))
    if len(tall) > 1 and turns > min(map(len, tall)) and all(map(_is_prose, tall)):
        return [line for stack in stacks for line in _rejoined(stack)], len(lines)
    if (end := _end_of_rows(lines, places)) < len(lines):
        return _arranged(lines[:end], columns)
    if not is_code(lines) and (grid := _grid(lines)):
        lowest = min(line.baseline for cell in grid[-1] for line in cell)
        return [grid], sum(line.baseline >= lowest for line in lines)
    first_row = next(_rows(lines))
    if len(first_row) > TALLEST_FIRST_CELL:  # columns in their own order, perhaps above a table
        lines = first_row
    return [*_rejoined(lines)], len(lines)


def _end_of_rows(lines: list[Line], places: list[int]) -> int:
    """Count the lines up to a paragraph that stands wholly in the first column, with no cells."""
    end, alone = 0, list[int]()
    for row in _rows(lines):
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


def _grid(lines: list[Line]) -> Grid | None:
    """Make a table of the lines up to the last row of several cells, if there are two such."""
    rows = list(_rows(lines))
    columns: list[Column] = []
    for row in sorted((row for row in rows if len(row) > 1), key=len, reverse=True):
        for line in row:
            _widen(columns, _crossed(columns, line), line)
    columns.sort()
    if _is_loose_prose([row for row in rows if len(row) > 1], columns):
        return None
    grid: Grid = []
    for row in rows if len(columns) > 1 else ():
        cells: list[list[Line]] = [[] for _ in columns]
        for line in row:
            for part in _values(line, _crossed(columns, line)):
                cells[_column_of(part, columns)].append(part)
        if grid and _continues(cells, grid[-1], columns):
            for above, cell in zip(grid[-1], cells, strict=True):
                above += cell
        else:
            grid.append(cells)
    while grid and not any(grid[-1][1:]):
        grid.pop()
    full = [row for row in grid if sum(map(bool, row)) > 1]
    widest_gap = max((right[0] - left[1] for left, right in pairwise(columns)), default=0)
    # Two loose lines of prose may happen to have their wide spaces one above the other.
    if len(full) < 2 or (len(full) == 2 and widest_gap < 1.5 * lines[0].size):
        return None
    return _under_headers(grid)


def _is_loose_prose(rows: list[list[Line]], columns: list[Column]) -> bool:
    """Know justified lines whose stretched spaces only look like the gaps between cells."""
    is_ragged = any(len(_crossed(columns, line)) > 1 for row in rows for line in row)
    is_word, prose = str.isalpha if is_ragged else str.islower, 0
    for row in rows:
        initials = [word[0] for line in row for word in line.text.split()]
        widest = max(after.left - line.right for line, after in pairwise(row))
        is_wordy = len(initials) > 6 and 2 * sum(map(is_word, initials)) > len(initials)
        prose += is_wordy and widest < 3 * row[0].size and all(map(row[0].is_level_with, row))
    return 2 * prose >= len(rows) if is_ragged else prose == len(rows)


def _values(line: Line, crossed: list[Column]) -> list[Line]:
    """Part numbers that stand too close to have been told apart, one for each column."""
    values = (
        line.text.split()
        if len(crossed) > 1 and all(isinstance(each, str) for each in line.content)
        else []
    )
    if len(values) != len(crossed) or not values or not all(each[-1].isdigit() for each in values):
        return [line]
    return [
        replace(line, content=[value], text=value, left=left, right=right)
        for value, (left, right) in zip(values, crossed, strict=True)
    ]


def _rows(lines: list[Line]) -> Iterator[list[Line]]:
    """Part the lines wherever all that follows is lower than all that went before."""
    baselines = [line.baseline for line in lines]
    highest_after = list(accumulate(baselines[::-1], max))[::-1]
    start = 0
    for end, lowest in enumerate(accumulate(baselines, min), 1):
        if end == len(lines) or highest_after[end] < lowest - 0.7 * lines[end].size:
            yield lines[start:end]
            start = end


def _continues(cells: list[list[Line]], above: list[list[Line]], columns: list[Column]) -> bool:
    """Tell whether a row is only the wrapped lines of cells in the row above."""
    if sum(map(bool, cells)) >= sum(map(bool, above)):
        return False
    for cell, before, (_, edge) in zip(cells, above, columns, strict=True):
        if not cell:
            continue
        if not before or before[-1].baseline - cell[0].baseline > LINE_GAP * cell[0].size:
            return False
        last, line = before[-1], cell[0]
        words = len(last.text.split())
        room = (len(line.text.split()[0]) + 1) * line.size * 0.6
        runs_on = line.text[0].islower() and (words > 1 or last.text.endswith("-"))
        if not runs_on and not (words > 3 and last.right + room > edge and not cells[0]):
            return False
    return True


def _under_headers(grid: Grid) -> Grid:
    """Join a column that has only a header to a neighbour that has none: they align differently."""
    header, *rows = grid
    for place in range(len(header) - 1, 0, -1):
        for head, data in ((place - 1, place), (place, place - 1)):
            if header[head] and not header[data] and not any(row[head] for row in rows):
                for row in grid:
                    row[place - 1 : place + 1] = [row[place - 1] + row[place]]
                return _under_headers(grid)
    return grid


def _rejoined(lines: list[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        if joined and joined[-1].is_level_with(line) and line.left > joined[-1].left:
            joined[-1].extend(line)
        else:
            joined.append(line)
    return joined
