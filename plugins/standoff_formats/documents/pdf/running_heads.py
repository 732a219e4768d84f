"""The lines at the top and foot of each page that are no part of the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import TypeAlias

from standoff_formats.documents.inline import Raised
from standoff_formats.documents.pdf.lines import HEADING_SIZE, Line

SET_APART = 1.6
"""The ems between the baselines of a running head and of the text, at the least."""

STOP = re.compile(r"[.!?。！？][\"'”’)]*$")
NUMBER = re.compile(r"\d{1,9}")
PAGE_NUMBER = re.compile(
    r"(?:page )?[-–(\[ ]*(\d{1,5}|[ivxl]{1,7})[-–)\] ]*(?:(?:of|/) ?\d+)?", re.I
)
PRINT_TIME = re.compile(r"\d[\d./-]{5,9},? \d\d?[:.]\d\d")
"""The date and time with which a browser heads each page that it prints."""

DRIFT = 5
"""The points by which a running head may move from page to page, as it does in a scan."""

Places: TypeAlias = dict[Line, int]
"""The height of each line, made equal for the lines that are within `DRIFT` of one another."""


def without_running_heads(pages: Sequence[list[Line]], body: float) -> list[list[Line]]:
    """Drop the lines at the top and foot that recur in place, or that hold the page's number.

    `body` is the size of most of the type.
    """
    outer = [line for page in pages for line in _edge(page)]
    notes = {_row(line) for line in outer if _starts_note(line, pages[line.page - 1], body)}
    outer = [line for line in outer if _row(line) not in notes]
    places = _places(outer)
    edges = [  # without headings, and sentences in the type of the body
        line
        for line in outer
        if line.size < body or (line.size < HEADING_SIZE * body and not STOP.search(line.text))
    ]
    numbers = [line for line in outer if line.text.isdecimal() and line.size < 1.5 * body]
    heads = _recurring(edges, places, pages) | _on_every_page(outer, len(pages), body)
    heads |= _beside_page_numbers({*edges, *numbers}, places, len(pages))
    heads |= _added_by_browser(edges, len(pages), body)
    headed = Counter(place for _, place in {(line.page, places[line]) for line in heads})
    neighbours = Counter(map(_row, edges))
    for line in edges:
        uses = headed[places[line]]
        if number := PAGE_NUMBER.fullmatch(line.text):
            is_head = uses > 0 or (number[1] == str(line.page) and neighbours[_row(line)] == 1)
        else:  # the first page often has a head of its own, where the others have theirs
            is_in_place = abs(line.baseline - places[line]) < 1.5
            is_head = is_in_place and uses > max(2, len(pages) / 2) and line.size < body
        heads.update([line] if is_head else ())
    for page in filter(None, pages):  # text that overruns its page leaves no gap above the number
        lowest = min(page, key=lambda line: line.baseline)
        if headed[round(lowest.baseline)] and lowest.text == str(lowest.page):
            heads.add(lowest)
    return [[line for line in page if line not in heads] for page in pages]


def _places(lines: list[Line]) -> Places:
    """Move each line's height to the commonest one near it."""
    nearest: dict[int, int] = {}
    for height, _ in Counter(round(line.baseline) for line in lines).most_common():
        if height not in nearest:
            nearest = dict.fromkeys(range(height - DRIFT, height + DRIFT + 1), height) | nearest
    return {line: nearest[round(line.baseline)] for line in lines}


def _row(line: Line) -> tuple[int, int]:
    return line.page, round(line.baseline)


def _starts_note(line: Line, page: list[Line], body: float) -> bool:
    """Recognise a footnote by its mark higher up. One note a page looks like a numbered foot."""
    first = line.content[0]
    mark = first if isinstance(first, Raised) else Raised(line.text.split()[0].rstrip("."))
    if line.size >= body or len(mark.text) > 3:
        return False
    has_words = line.text != mark.text or any(
        line.is_level_with(other) and 0 < other.left - line.right < 3 * line.size for other in page
    )
    return has_words and any(
        mark in other.content[1:] for other in page if other.baseline > line.baseline + line.size
    )


def _on_every_page(edges: list[Line], pages: int, body: float) -> set[Line]:
    """Find what three or more pages all have, even in large type or with a stop: `Acme Ltd.`.

    Large words stay on the first page, where they may be the title.
    """

    def form(line: Line) -> tuple[str, int]:
        return "" if line.text == str(line.page) else line.text, round(line.baseline)

    uses = Counter(map(form, edges))
    return {
        line
        for line in edges
        if uses[form(line)] >= max(pages, 3)
        and (line.page > 1 or line.size < HEADING_SIZE * body or line.text == "1")
    }


def _added_by_browser(edges: list[Line], pages: int, body: float) -> set[Line]:
    """Find the small rows with `1/1` and the time of printing, which one page has only once."""
    small = [line for line in edges if line.size < body]
    rows = {_row(line) for line in small if line.text == f"{line.page}/{pages}"}
    rows |= {_row(line) for line in small if rows and PRINT_TIME.match(line.text)}
    return {line for line in small if _row(line) in rows}


def _recurring(edges: list[Line], places: Places, pages: Sequence[list[Line]]) -> set[Line]:
    """Find the lines that a third of the pages share, or that are at the very top of three."""
    forms: defaultdict[tuple[str, int], list[Line]] = defaultdict(list)
    for line in edges:
        forms[NUMBER.sub("0", line.text), places[line]].append(line)
    found: set[Line] = set()
    for lines in forms.values():
        uses, first = len({line.page for line in lines}), lines[0]
        is_top = uses > 2 and all(
            other.baseline < first.baseline + 1 for other in pages[first.page - 1]
        )
        if (is_top or uses >= max(2, len(pages) / 3)) and _differ_by_page(lines):
            found.update(lines)
    return found


def _beside_page_numbers(edges: set[Line], places: Places, pages: int) -> set[Line]:
    """Find the rows that start or end with the page's number, whatever chapter they name."""
    series: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in edges:
        words = line.text.split()
        for number in {int(word) for word in (words[0], words[-1]) if NUMBER.fullmatch(word)}:
            series[number - line.page, places[line]].append(line)
    numbered = (lines for lines in series.values() if len(lines) >= max(3, pages / 3))
    rows = {(line.page, places[line]) for lines in numbered for line in lines}
    return {line for line in edges if (line.page, places[line]) in rows}


def _edge(page: list[Line]) -> Iterator[Line]:
    """Yield the lines of the top and bottom rows, up to two deep, that a gap sets apart."""
    ordered = sorted(page, key=lambda line: line.baseline)
    rows = [ordered[:1]] if page else []
    for before, line in pairwise(ordered):
        if line.is_level_with(before):
            rows[-1].append(line)
        else:
            rows.append([line])
    if len(rows) == 1:
        yield from (line for line in page if len(page) == 1 and PAGE_NUMBER.fullmatch(line.text))
        return
    gaps = [(above[0].baseline - below[0].baseline) for below, above in pairwise(rows)]
    usual = min(median(gaps), 2.4 * ordered[len(page) // 2].size) if len(gaps) > 2 else 0
    found: set[Line] = set()
    for outer, spaces in ((rows, gaps), (rows[::-1], gaps[::-1])):
        for depth, gap in enumerate(spaces[:2], 1):
            if _is_table_row(outer[depth - 1], outer[depth]):
                break
            if gap > max(SET_APART * outer[depth - 1][0].size, 1.25 * usual):
                found.update(line for row in outer[:depth] for line in row)
    yield from (line for line in page if line in found)


def _is_table_row(row: list[Line], next_row: list[Line]) -> bool:
    """Recognise the header or the total of a long table, which also recurs on each page."""
    aligned = sum(any(abs(line.left - other.left) < 2 for other in next_row) for line in row[:3])
    return len(row) > 3 or aligned > 1


def _differ_by_page(lines: list[Line]) -> bool:
    """Tell whether each number in lines of one form is constant, or goes up with the page."""
    for numbers in zip(*(map(int, NUMBER.findall(line.text)) for line in lines), strict=True):
        offsets = Counter(number - line.page for number, line in zip(numbers, lines, strict=True))
        if len(set(numbers)) > 1 and max(offsets.values()) < max(2, len(lines) / 2):
            return False
    return True
