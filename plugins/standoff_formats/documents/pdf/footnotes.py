"""The notes at the foot of a page, and the marks that refer to them."""

import re
from typing import NamedTuple

from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.inline import Inline, NoteMark, Raised, superscript
from standoff_formats.documents.pdf.lines import SENTENCE_END, Line

NOTE_SIZE = 0.94
"""The type of a note is at most this share of the body's size."""

NOTE_MARK = re.compile(r"(\d{1,3}|[*∗†‡§]{1,3})(?:[.)]? +|(?=[A-Z][a-z]))(?=\S)")


class Note(NamedTuple):
    """A footnote. Its lines may run on to the next page."""

    mark: str
    lines: list[Line]


class Footnotes:
    """Takes the notes off each page in turn: the small type at its foot, from the first mark on."""

    def __init__(self, body: float) -> None:
        self._largest = NOTE_SIZE * body
        self._last = Note("", [])

    def take(self, page: list[Line]) -> tuple[list[Line], list[Note]]:
        """Return the other lines, and the notes that start on the page."""
        large = [line for line in page if line.size > self._largest and not line.text.isdigit()]
        large.sort(key=lambda line: line.baseline)
        foot = [
            line
            for line in (page if large else ())
            if line.size <= self._largest and not any(_is_below(each, line) for each in large)
        ]
        is_open = bool(self._last.lines) and not SENTENCE_END.search(self._last.lines[-1].text)
        is_open = is_open and bool(foot) and self._last.lines[-1].page == foot[0].page - 1
        notes, taken = [], set()
        for line in foot:
            if mark := self._mark(line, page):
                self._last = Note(mark, [])
                notes.append(self._last)
            if notes or (is_open and line.size == self._last.lines[-1].size):
                self._last.lines.append(line)
                taken.add(line)
        rest = [line for line in page if line not in taken]
        for mark, _ in notes:
            _refer_to(mark, rest)
        return rest, notes

    def _mark(self, line: Line, page: list[Line]) -> str | None:
        """Take the mark off a line that starts a note, and return it.

        A number that is not raised counts only if it is the next in turn, or the page cites it.
        """
        first = line.content[0]
        if isinstance(first, Raised) and len(first.text) <= 3 and len(line.content) > 1:
            line.content, line.text = line.content[1:], line.text[len(first.text) :].lstrip()
            return first.text
        found = NOTE_MARK.match(line.text)
        if not found or not isinstance(first, str) or len(line.text.split()) < 3:
            return None
        mark, rest, last = found[1], line.text[found.end() :], self._last.mark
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
