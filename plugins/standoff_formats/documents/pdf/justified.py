"""The lines of justified text whose spaces are stretched as wide as the gaps between cells."""

from collections.abc import Iterator
from itertools import pairwise

from standoff_formats.documents.pdf.lines import Line

WIDEST_SPACE = 7.0
"""The ems to which a narrow column may stretch a space."""

SAME_GAP = 0.12
"""The ems by which the spaces of one line may differ, since glyphs overhang."""

IN_LINE = 0.6
"""The points within which two edges are one above the other."""


def with_stretched_spaces(lines: list[Line]) -> list[Line]:
    """Join the words that stand equally far apart, and not under or over those of other rows."""
    rows: list[list[Line]] = []
    for line in lines:
        if rows and line.left > rows[-1][-1].right and line.is_level_with(rows[-1][-1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    joined: list[Line] = []
    for place, row in enumerate(rows):
        if len(row) == 1:
            joined += row
            continue
        near = [*rows[max(place - 2, 0) : place], *rows[place + 1 : place + 3]]
        for first, *rest in _evenly_spaced(row):
            if rest and _is_justified([first, *rest], near, joined[-1] if joined else None):
                for word in rest:
                    first.extend(word)
                rest = []
            joined += [first, *rest]
    return [line for line in joined if line.text.strip()]


def _evenly_spaced(row: list[Line]) -> Iterator[list[Line]]:
    """Split a row wherever its gap changes, and beside a phrase with ordinary spaces."""
    words, usual = row[:1], None
    for before, line in pairwise(row):
        gap = (line.left - before.right) / line.size
        is_column = max(before.text.strip().count(" "), line.text.strip().count(" ")) > 2
        if is_column or gap > WIDEST_SPACE or (usual is not None and abs(gap - usual) > SAME_GAP):
            yield words
            words, usual = [], None
        elif usual is None:
            usual = gap
        words.append(line)
    yield words


def _is_justified(words: list[Line], near: list[list[Line]], above: Line | None) -> bool:
    """Tell evenly spaced words from cells, by their case, the line above and the rows `near`."""
    texts = " ".join(word.text for word in words).split()
    if 2 * sum(text[0].islower() for text in texts) < len(texts):
        return False
    first, last, inner = words[0], words[-1], words[1:-1] or words[1:]
    fills_column = (
        above is not None
        and not above.is_level_with(first)
        and abs(above.left - first.left) < 2 * first.size
        and abs(above.right - last.right) < first.size / 3
    )
    if fills_column or len(words) == 2:
        return fills_column
    return not any(
        2 * sum(any(_is_aligned(word, cell) for cell in row[1:]) for word in inner) > len(inner)
        for row in near
    )


def _is_aligned(word: Line, other: Line) -> bool:
    lefts, rights = word.left - other.left, word.right - other.right
    return min(abs(lefts), abs(rights), abs(lefts + rights) / 2) < IN_LINE
