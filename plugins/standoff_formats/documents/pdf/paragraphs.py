"""Which lines make one paragraph.

The signs are a change of type size, a wider gap, an indent, a label, and above all a line that
stops although the next word would have fitted on it. A line that starts in lower case nearly always
continues the one before.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from standoff_formats.documents.inline import is_unspaced_between
from standoff_formats.documents.pdf.columns import BULLETS, is_code
from standoff_formats.documents.pdf.footnotes import Note
from standoff_formats.documents.pdf.lines import CAPTION, HEADING_SIZE, SENTENCE_END, Line
from standoff_formats.documents.pdf.tables import Grid

ITEM = re.compile(rf"[{BULLETS}] *(?=\S)|(\d{{1,3}}[.)]|\(?(?:[a-z]|[ivx]{{2,4}}|\d\d?)\)) +(?=\S)")
SUBITEM = re.compile(r"(\d{1,2}(?:\.\d{1,2})+\.?|(?:[a-z]|[ivx]{2,4})\.) +(?=\S)")
"""A label that only counts inside a list, since prose may have it too: `1.5`, `v.`."""

DASHED = re.compile("[-–*\ufffd] ")
"""A sign that may be a bullet. It stays in the text, since it may also be a minus."""

CLAUSE_END = re.compile(r"(?:[.;:!?]|[;,] (?:and|or))$")
LEADER = re.compile(r"\. ?\. ?(?:\d{1,4}|\. ?\. ?[ivxl]{1,5})$")
"""The dots and the page number that end an entry in a table of contents."""

PARAGRAPH_GAP = 1.3
"""A drop to the next line that is this many times the usual one starts a paragraph."""

SHORT_LINE = 0.55
"""A line that fills less than this share of its neighbours' width was ended by its writer."""

RAGGED = 3
"""The ems that a wrapped line may leave free, besides those that the next word would take."""

FLOATS_WITHIN = 60
"""The blocks of figures and tables across which a sentence is looked for."""


@dataclass(slots=True)
class Prose:
    """The lines of a paragraph, a heading, a list item or a listing."""

    lines: list[Line]


Piece: TypeAlias = Prose | Note | Grid


def in_paragraphs(flow: Sequence[Line | Grid | Note], body: float) -> list[Piece]:
    """Group the lines into paragraphs. `body` is the size of most of the type."""
    lines = [each for each in flow if isinstance(each, Line)]
    drops = [(a.baseline - b.baseline) / b.size for a, b in pairwise(lines) if b.size == body]
    drops = sorted(drop for drop in drops if drop > 0.8)
    leading = min(drops[len(drops) // 4], 2.4) if drops else 1.2  # the lower quartile, in ems
    pieces: list[Piece] = []
    prose: Prose | None = None
    for each in flow:
        if not isinstance(each, Line):
            pieces.append(each)
            prose = prose if isinstance(each, Note) else None
            continue
        if prose and _starts_block(prose.lines, each, leading, body):
            prose = None
        if each.text[0].islower() and (prose is None or CAPTION.match(prose.lines[0].text)):
            is_apart = not (prose and 0 < _drop(prose.lines[-1], each) < PARAGRAPH_GAP * leading)
            prose = (_interrupted(pieces, each) if is_apart else None) or prose
        if prose is None:
            pieces.append(prose := Prose([]))
        prose.lines.append(each)
    return pieces


def is_broken(lines: list[Line], following: Line) -> bool:
    """Tell whether the writer ended a line inside a paragraph, as in an address or a form."""
    if following.text[0].islower() or _drop(lines[-1], following) < 0:
        return False
    is_list = following.text[0].isupper() and max(len(lines[-1].text), len(following.text)) <= 25
    return is_list or _is_short(lines, following)


def _drop(before: Line, line: Line) -> float:
    """Give the ems down to a line, which are negative if it starts a page or a column."""
    return (before.baseline - line.baseline) / line.size if before.page == line.page else -1


def _starts_block(lines: list[Line], line: Line, leading: float, body: float) -> bool:
    """Tell whether a line starts a new block, or continues the one that has `lines` so far."""
    before = lines[-1]
    drop = _drop(before, line)
    is_far = drop > PARAGRAPH_GAP * leading
    if (larger := max(before.size, line.size)) >= HEADING_SIZE * min(before.size, line.size):
        # A paragraph may hold words in smaller type, such as a citation, that fill most of a line.
        is_next = 0 < drop * line.size < PARAGRAPH_GAP * leading * larger
        is_wrap = is_next and _is_full(lines) and not _has_room(lines, line)
        is_heading = larger >= HEADING_SIZE * body
        return is_heading or not is_wrap or bool(SENTENCE_END.search(before.text))
    if line.is_fixed and is_code([before, line]) and line.text[0] not in BULLETS:
        return is_far
    if _starts_item(lines, line) or LEADER.search(before.text[-16:]):
        return True
    if line.text[0].islower():
        return is_far and (bool(SENTENCE_END.search(before.text)) or not _is_full(lines))
    if is_far:
        return True
    if SENTENCE_END.search(before.text):
        hangs = len(lines) == 1 and (ITEM.match(before.text) or DASHED.match(before.text))
        is_indented = not hangs and line.left - before.left > line.size / 2
        return drop < 0 or is_indented or drop > 1.7 > leading or _has_room(lines, line)
    if drop < 0:
        is_ended = line.text[0].isupper() and (_is_short(lines, line) or _is_title(lines))
        return is_ended or bool(CAPTION.match(line.text))
    return (
        _is_title(lines)
        and line.text[0].isupper()
        and len(line.text) > 50
        and _is_short(lines, line)
    )


def _is_title(lines: list[Line]) -> bool:
    """Tell whether a paragraph is so far one line that is too short to have wrapped."""
    return len(lines) == 1 and len(lines[0].text) <= 30 and not ITEM.match(lines[0].text)


def _starts_item(lines: list[Line], line: Line) -> bool:
    """Tell whether a line opens with a label, and not with a number or a dash of its sentence."""
    first, before = lines[0], lines[-1]
    if item := ITEM.match(line.text):
        if not item[1]:  # a bullet
            return True
        if CLAUSE_END.search(before.text):
            return True
        if item[1][0].isdigit() and line.text[item.end()].isupper():
            previous = f"{int(item[1][:-1]) - 1}{item[1][-1]}"  # `3.` for `4.`
            is_outdented = ITEM.match(first.text) and line.left < before.left - 1
            return bool(first.text.startswith(previous) or is_outdented or not _is_full(lines))
    if (item := SUBITEM.match(line.text)) and (ITEM.match(first.text) or SUBITEM.match(first.text)):
        is_titled = line.text[0].isdigit() and line.text[item.end()].isupper()
        return bool(is_titled or CLAUSE_END.search(before.text) or not _is_full(lines))
    if DASHED.match(line.text):
        is_sibling = first.text[:2] == line.text[:2] and abs(line.left - first.left) < 1
        return bool(is_sibling or CLAUSE_END.search(before.text))
    return False


def _has_room(lines: list[Line], following: Line) -> bool:
    """Tell whether the next word would have fitted on a paragraph's last line."""
    last, word = lines[-1], following.text.split(None, 1)[0]
    letters = 1 if is_unspaced_between(word[0], word[0]) else len(word)  # Chinese wraps anywhere
    needed = (following.right - following.left) * letters / len(following.text)
    margin = max(each.right for each in (*lines[-3:], following))
    return margin - last.right > needed + RAGGED * last.size or _is_short(lines, following)


def _is_full(lines: list[Line]) -> bool:
    """Tell whether the last line of a paragraph looks as if it wrapped."""
    last, margin = lines[-1], max(each.right for each in lines[-3:])
    return len(last.text) > 30 and last.right > margin - 6 * last.size


def _is_short(lines: Sequence[Line], following: Line) -> bool:
    last = lines[-1]
    width = max(each.right - each.left for each in (*lines[-3:], following))
    return last.right - last.left < SHORT_LINE * width


def _interrupted(pieces: list[Piece], line: Line) -> Prose | None:
    """Find the paragraph that a line continues, before a figure, a table or small print."""
    has_caption, is_small_print = False, True
    for piece in pieces[: -FLOATS_WITHIN - 1 : -1]:
        if not isinstance(piece, Prose):
            is_small_print = is_small_print and isinstance(piece, Note)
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
