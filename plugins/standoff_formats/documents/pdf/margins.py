"""What stands around the text of a page: running heads, line numbers and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.inline import Inline, NoteMark, Raised, superscript
from standoff_formats.documents.pdf.lines import Line

HEADING_SIZE = 1.15
"""Type that is this many times the body's is a heading."""

NOTE_SIZE = 0.94
SET_APART = 1.6
"""The ems between the baselines of a running head and of the text, at the least."""

SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)]*(?: ?\d{1,3})?$")
STOP = re.compile(r"[.!?。！？][\"'”’)]*$")
NUMBER = re.compile(r"\d{1,9}")
PAGE_NUMBER = re.compile(
    r"(?:page )?[-–(\[ ]*(\d{1,5}|[ivxl]{1,7})[-–)\] ]*(?:(?:of|/) ?\d+)?", re.I
)
NOTE_MARK = re.compile(r"(\d{1,3}|[*∗†‡§]{1,3})(?:[.)]? +|(?=[A-Z][a-z]))(?=\S)")


def without_running_heads(pages: Sequence[list[Line]], body: float) -> list[list[Line]]:
    """Drop the lines at the top and foot that recur in place, or that hold the page's number."""
    edges = [
        line
        for page in pages
        for line in _edge(page)
        if line.size < HEADING_SIZE * body and (line.size < body or not STOP.search(line.text))
    ]
    heads = _recurring(edges, pages) | _beside_page_numbers(edges, len(pages))
    baselines = Counter(baseline for _, baseline in set(map(_row, heads)))
    neighbours = Counter(map(_row, edges))
    for line in edges:
        uses = baselines[round(line.baseline)]
        if number := PAGE_NUMBER.fullmatch(line.text):
            is_head = uses > 0 or (number[1] == str(line.page) and neighbours[_row(line)] == 1)
        else:  # the first page often has a head of its own, where the others have theirs
            is_head = uses > max(2, len(pages) / 2) and line.size < body
        heads.update([line] if is_head else ())
    for page in filter(None, pages):  # text that overruns its page leaves no gap above the number
        lowest = min(page, key=lambda line: line.baseline)
        if baselines[round(lowest.baseline)] and lowest.text == str(lowest.page):
            heads.add(lowest)
    return [[line for line in page if line not in heads] for page in pages]


def _row(line: Line) -> tuple[int, int]:
    return line.page, round(line.baseline)


def _recurring(edges: list[Line], pages: Sequence[list[Line]]) -> set[Line]:
    """Find the lines that a third of the pages share, or that are at the very top of three."""
    forms: defaultdict[tuple[str, int], list[Line]] = defaultdict(list)
    for line in edges:
        forms[NUMBER.sub("0", line.text), round(line.baseline)].append(line)
    found: set[Line] = set()
    for lines in forms.values():
        uses, first = len({line.page for line in lines}), lines[0]
        is_top = uses > 2 and all(
            other.baseline < first.baseline + 1 for other in pages[first.page - 1]
        )
        if (is_top or uses >= max(2, len(pages) / 3)) and _differ_by_page(lines):
            found.update(lines)
    return found


def _beside_page_numbers(edges: list[Line], pages: int) -> set[Line]:
    """Find the rows that start or end with the page's number, whatever chapter they name."""
    series: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in edges:
        words = line.text.split()
        for number in {int(word) for word in (words[0], words[-1]) if NUMBER.fullmatch(word)}:
            series[number - line.page, round(line.baseline)].append(line)
    numbered = (lines for lines in series.values() if len(lines) >= max(3, pages / 3))
    rows = {_row(line) for lines in numbered for line in lines}
    return {line for line in edges if _row(line) in rows}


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
    """Know the header or the total of a long table, which recurs on each page as a head does."""
    aligned = sum(any(abs(line.left - other.left) < 2 for other in next_row) for line in row[:3])
    return len(row) > 3 or aligned > 1


def _differ_by_page(lines: list[Line]) -> bool:
    """Tell whether each number in lines of one form is constant, or goes up with the page."""
    for numbers in zip(*(map(int, NUMBER.findall(line.text)) for line in lines), strict=True):
        offsets = Counter(number - line.page for number, line in zip(numbers, lines, strict=True))
        if len(set(numbers)) > 1 and max(offsets.values()) < max(2, len(lines) / 2):
            return False
    return True


def without_line_numbers(page: list[Line]) -> list[Line]:
    """Drop the numbers that count the lines in a margin, but not those of items or of rows."""
    numbers = [line for line in page if len(line.text) <= 4 and line.text.isdecimal()]
    if len(numbers) < 2 or len(numbers) == len(page):
        return page
    counted = set(numbers)
    others = [line for line in page if line not in counted]
    long = [line for line in others if len(line.text) > 20] or others
    left, right = min(line.left for line in long), max(line.right for line in long)
    for margin in (
        [line for line in numbers if line.right < left],
        [line for line in numbers if line.left > right],
    ):
        if _count_lines(sorted(margin, key=lambda line: -line.baseline), others):
            dropped = set(margin)
            page = [line for line in page if line not in dropped]
    return page


def _count_lines(numbers: list[Line], text: list[Line]) -> bool:
    steps = {int(below.text) - int(above.text) for above, below in pairwise(numbers)}
    if len(steps) != 1 or (step := steps.pop()) not in (1, 5, 10) or len(numbers) * step < 3:
        return False
    top, bottom = numbers[0].baseline + 2, numbers[-1].baseline - 2
    beside = [line for line in text if bottom < line.baseline < top]
    rows = len({round(line.baseline / 3) for line in beside})
    expected = step * (len(numbers) - 1) + 1
    if not beside or rows > 1.25 * expected or (step > 1 and rows < 0.6 * expected):
        return False  # they number paragraphs, or are values
    if step == 1 and rows < 0.8 * expected:
        return True  # pleading paper, which numbers its blank lines too
    prose = [line for line in beside if len(line.text) > 25]
    run_on = sum(line.text[0].islower() for line in prose)
    return len(prose) >= 0.5 * len(beside) and run_on >= 0.2 * len(prose)


class Footnotes:
    """Takes the notes off each page in turn: the small type at its foot, from the first mark on."""

    def __init__(self, body: float) -> None:
        self._largest = NOTE_SIZE * body
        self._last: tuple[str, list[Line]] = ("", [])

    def take(self, page: list[Line]) -> tuple[list[Line], list[tuple[str, list[Line]]]]:
        """Return the other lines, and the mark and lines of each note that starts on the page."""
        large = [line for line in page if line.size > self._largest and not line.text.isdigit()]
        large.sort(key=lambda line: line.baseline)
        foot = [
            line
            for line in (page if large else ())
            if line.size <= self._largest and not any(_is_below(each, line) for each in large)
        ]
        is_open = bool(self._last[1]) and not SENTENCE_END.search(self._last[1][-1].text)
        is_open = is_open and bool(foot) and self._last[1][-1].page == foot[0].page - 1
        notes, taken = [], set()
        for line in foot:
            if mark := self._mark(line, page):
                self._last = mark, []
                notes.append(self._last)
            if notes or (is_open and line.size == self._last[1][-1].size):
                self._last[1].append(line)
                taken.add(line)
        rest = [line for line in page if line not in taken]
        for mark, _ in notes:
            _refer_to(mark, rest)
        return rest, notes

    def _mark(self, line: Line, page: list[Line]) -> str | None:
        """Take the mark off a line that starts a note. A number on the line must be expected."""
        first = line.content[0]
        if isinstance(first, Raised) and len(first.text) <= 3 and len(line.content) > 1:
            line.content, line.text = line.content[1:], line.text[len(first.text) :].lstrip()
            return first.text
        found = NOTE_MARK.match(line.text)
        if not found or not isinstance(first, str) or len(line.text.split()) < 3:
            return None
        mark, rest, last = found[1], line.text[found.end() :], self._last[0]
        if mark.isdigit():
            is_next = int(mark) == (int(last) + 1 if last.isdecimal() else 1)
            is_cited = any(Raised(mark) in other.content for other in page)
            if not (is_next or is_cited) or not rest[0].isupper() or iso_date(line.text):
                return None
        elif mark == "§":
            return None
        line.content[0], line.text = first[found.end() :], rest
        return mark


def _is_below(line: Line, other: Line) -> bool:
    """Tell whether a line is level with another or lower, and in the same column."""
    right = max(other.right, other.left + 10 * line.size)  # a short line still has its column
    return line.baseline < other.baseline + 1 and line.left < right and line.right > other.left


def _refer_to(mark: str, lines: list[Line]) -> None:
    """Make the superscript that refers to a note a `NoteMark`, and leave powers as they are."""
    found: list[tuple[list[Inline], int]] = [
        (line.content, at)
        for line in lines
        for at, piece in enumerate(line.content)
        if at and piece == Raised(mark)
    ]
    for content, at in found:
        before = content[at - 1]
        if len(found) == 1 or (isinstance(before, str) and superscript(mark, before)[0] == " "):
            content[at] = NoteMark(mark)
