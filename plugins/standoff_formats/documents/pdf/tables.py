"""Tables, made of lines that stand in rows and columns. Ruled lines are not looked at."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import median
from typing import TypeAlias

from standoff_formats.documents.pdf.lines import Line

Row: TypeAlias = list[list[Line]]
"""The lines of each cell of a row."""

Grid: TypeAlias = list[Row]

Column: TypeAlias = list[float]
"""The left and the right edge of a column."""

LINE_GAP = 1.4
"""The most ems from one baseline to the next within a cell."""

NUMBER = re.compile(r"[^\w]*\d[\d\W]*")


def table_of(lines: list[Line]) -> Grid | None:
    """Make a table of the lines up to the last row of several cells, if there are two such rows."""
    rows = list(drawn_rows(lines))
    columns: list[Column] = []
    for row in sorted((row for row in rows if len(row) > 1), key=len, reverse=True):
        for line in row:
            widen(columns, crossed_columns(columns, line), line)
    columns.sort()
    if len(columns) < 2 or _is_loose_prose([row for row in rows if len(row) > 1], columns):
        return None
    cut = [part for row in rows for part in _cut_between_numbers(_cells(row, columns))]
    gaps = [_gap(above, row) for above, row in pairwise(cut) if row[0] and any(row[1:])]
    row_gap, grid = median(gaps) if gaps else 0, cut[:1]
    for cells in cut[1:]:
        if _continues(cells, grid[-1], columns, row_gap):
            for above, cell in zip(grid[-1], cells, strict=True):
                above += cell
        else:
            grid.append(cells)
    while grid and not any(grid[-1][1:]):
        grid.pop()
    full = [row for row in grid if sum(map(bool, row)) > 1]
    widest_gap = max(right[0] - left[1] for left, right in pairwise(columns))
    # Two loose lines of prose may happen to have their wide spaces one above the other.
    if len(full) < 2 or (len(full) == 2 and widest_gap < 1.5 * lines[0].size):
        return None
    return _under_headers(grid)


def _cells(row: list[Line], columns: list[Column]) -> Row:
    cells: Row = [[] for _ in columns]
    for line in row:
        for part in _values(line, crossed_columns(columns, line)):
            cells[column_of(part, columns)].append(part)
    return cells


def _cut_between_numbers(cells: Row) -> Grid:
    """Cut a row in which a cell has a number on each line. It is several rows, drawn as one."""
    numbers = max(
        (cell for cell in cells if all(NUMBER.fullmatch(line.text) for line in cell)),
        key=len,
        default=[],
    )
    tops = sorted({line.baseline + line.size / 2 for line in numbers}, reverse=True)[1:]
    if not tops or any(one.is_level_with(other) for one, other in pairwise(numbers)):
        return [cells]
    rows: Grid = [[[] for _ in cells] for _ in range(len(tops) + 1)]
    for column, cell in enumerate(cells):
        for line in cell:
            rows[sum(line.baseline < top for top in tops)][column].append(line)
    return rows


def _gap(above: Row, row: Row) -> float:
    """Give the points from the last baseline of one row down to the first of the next."""
    lowest = min(line.baseline for cell in above for line in cell)
    return lowest - max(line.baseline for cell in row for line in cell)


def _is_loose_prose(rows: list[list[Line]], columns: list[Column]) -> bool:
    """Recognise justified lines whose stretched spaces only look like the gaps between cells."""
    is_ragged = any(len(crossed_columns(columns, line)) > 1 for row in rows for line in row)
    is_word, prose = str.isalpha if is_ragged else str.islower, 0
    for row in rows:
        initials = [word[0] for line in row for word in line.text.split()]
        widest = max(after.left - line.right for line, after in pairwise(row))
        is_wordy = len(initials) > 6 and 2 * sum(map(is_word, initials)) > len(initials)
        prose += is_wordy and widest < 3 * row[0].size and all(map(row[0].is_level_with, row))
    return 2 * prose >= len(rows) if is_ragged else prose == len(rows)


def _values(line: Line, crossed: list[Column]) -> list[Line]:
    """Split numbers that stand too close to have been told apart, one for each column."""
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


def drawn_rows(lines: list[Line]) -> Iterator[list[Line]]:
    """Split the lines wherever all that are drawn later are lower than all those before."""
    baselines = [line.baseline for line in lines]
    highest_after = list(accumulate(baselines[::-1], max))[::-1]
    start = 0
    for end, lowest in enumerate(accumulate(baselines, min), 1):
        if end == len(lines) or highest_after[end] < lowest - 0.7 * lines[end].size:
            yield lines[start:end]
            start = end


def _continues(cells: Row, above: Row, columns: list[Column], row_gap: float) -> bool:
    """Tell whether a row is only the wrapped lines of cells in the row above.

    `row_gap` is the table's usual `_gap`. Lines of one cell are often closer than that.
    """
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
        is_close = last.baseline - line.baseline < 0.9 * row_gap and not NUMBER.fullmatch(line.text)
        is_full = words > 3 and last.right + room > edge and not cells[0]
        if not (runs_on or is_close or is_full):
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


def crossed_columns(columns: list[Column], line: Line) -> list[Column]:
    """Give the columns that a line overlaps."""
    return [column for column in columns if column[0] <= line.right and line.left <= column[1]]


def widen(columns: list[Column], crossed: list[Column], line: Line) -> None:
    """Widen the one column that a line has `crossed`, or add a column if it crosses none."""
    if not crossed:
        columns.append([line.left, line.right])
    elif len(crossed) == 1:
        crossed[0][:] = min(crossed[0][0], line.left), max(crossed[0][1], line.right)


def column_of(line: Line, columns: list[Column]) -> int:
    """Give the index of the column in which a line starts."""
    return next((at for at, column in enumerate(columns) if line.left <= column[1]), 0)
