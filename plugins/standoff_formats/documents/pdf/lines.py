"""The lines of a page: words on one baseline, with their superscripts, up to any wide gap."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from standoff_formats.documents.inline import Inline, Lowered, Raised
from standoff_formats.documents.pdf.characters import Characters, Ints
from standoff_formats.documents.pdf.late_text import order_in_lines
from standoff_formats.documents.symbol_fonts import UNKNOWN

WIDE_GAP = 0.85
"""The ems of space that may separate columns or cells. TeX leaves 1 between columns."""

SCRIPT_SIZE, SCRIPT_REACH = 0.9, 0.65
"""A superscript's type is smaller than this share of its line's, and within these ems of it."""

LONG_STEP = 2.3
"""A step from one character to the next that is this many times the usual may cross a gap."""

HEADING_SIZE = 1.15
"""Type that is this many times the body's is a heading."""

SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*(?: ?\d{1,3})?$")
"""The stop at a line's end, perhaps with the number of a note after it."""

CAPTION = re.compile(r"(?:Figure|Fig\.|Table|FIGURE|TABLE|Listing) [A-Z]?\d[\d.]*[:. ]")

SIGNS = {
    ord("ﬀ"): "ff",
    ord("ﬁ"): "fi",
    ord("ﬂ"): "fl",
    ord("ﬃ"): "ffi",
    ord("ﬄ"): "ffl",
    **dict.fromkeys((*range(9), 11, 12, *range(14, 32), *range(0x7F, 0xA0)), UNKNOWN),
    **dict.fromkeys((2, 0xFFFE), "-"),  # what PDFium puts for a hyphen at the end of a line
}
TEX_SIGNS = {0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"} | {
    0x10: "“",
    0x11: "”",
    0x15: "–",
    0x16: "—",
    0x88: "•",
}
"""TeX's T1 encoding, which its bitmap fonts use without saying so."""

TEX_LIGATURE = re.compile("[a-z][\x1b-\x1f][a-z]| [\x1c\x1d][a-z]{2}")
ODD = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufb00-\ufb04\ufffe\ud800-\udfff¨´ˆ˜ˇ]")
ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
LOOSE_ACCENT = re.compile("([¨ˆ˜ˇ]|´(?=[aeiouAEIOUı]))([A-Za-zı])")
"""An accent that is drawn apart from its letter, and before it."""


@dataclass(slots=True, eq=False)
class Line:
    """Text on one baseline. Lengths are in points, and `baseline` grows up the page."""

    content: list[Inline]
    text: str
    """Its characters, with no regard to which are raised."""

    left: float
    right: float
    baseline: float
    size: float
    page: int
    is_fixed: bool
    """Whether its type is of fixed width, as far as can be told."""

    def is_level_with(self, other: "Line") -> bool:
        """Tell whether two lines have the same baseline, or nearly."""
        return abs(self.baseline - other.baseline) < self.size / 2 and self.page == other.page

    def extend(self, other: "Line") -> None:
        """Take in what follows on the same baseline."""
        if len(other.text) > len(self.text):
            self.size, self.baseline = other.size, other.baseline
        self.content += [" ", *other.content]
        self.text += " " + other.text
        self.is_fixed &= other.is_fixed
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)


class _Run(NamedTuple):
    """Characters that follow one another on exactly one baseline."""

    text: str
    gap: str
    """The white space that PDFium has before it."""

    left: float
    right: float
    baseline: float
    size: float
    is_tilted: bool
    is_even: bool
    """Whether its characters are all equally wide."""

    first: int
    """The position of its first character among those of the page."""


def lines_of(
    characters: Characters, changes: dict[int, str], false_spaces: list[int], page: int
) -> list[Line]:
    """Give the lines of a page in the order of drawing. One that is all struck has no text.

    `changes` has what to write in place of some characters. The `false_spaces` are inside words.
    """
    runs_in = partial(_runs, characters, changes, false_spaces)
    groups = list(_grouped(runs_in(np.arange(len(characters.indices)))))
    lines = [_line(*group, page) for group in groups]
    pieces = [
        (line.left, line.right, line.baseline, 0 if main.is_tilted else line.size)
        for line, (_, main) in zip(lines, groups, strict=True)
    ]
    order = order_in_lines(characters, pieces, [runs[0].first for runs, _ in groups])
    return lines if order is None else [_line(*group, page) for group in _grouped(runs_in(order))]


def _runs(
    characters: Characters, changes: dict[int, str], false_spaces: list[int], order: Ints
) -> list[_Run]:
    """Cut the text, taken in some `order`, where the baseline moves or a step may cross a gap."""
    text, indices, is_digit = characters.text, characters.indices[order], characters.is_digit[order]
    xs, ys, jumps = characters.xs[order], characters.ys[order], order[1:] - order[:-1] != 1
    steps, moves = np.abs(xs[1:] - xs[:-1]), np.abs(ys[1:] - ys[:-1]) > 0.3
    level = np.sort(steps[~moves])
    usual = float(level[len(level) // 2]) if len(level) else 0
    in_word = indices[1:] - indices[:-1] == 1
    # The number of a line may stand close to its text, so it gets a run of its own.
    after_number = is_digit[:-1] & ~in_word & ~is_digit[1:]
    is_long = steps > LONG_STEP * usual
    if false_spaces:
        is_long &= ~np.isin(indices[:-1] + 1, false_spaces)
        changes = changes | dict.fromkeys(false_spaces, "")
    firsts = np.append(0, np.flatnonzero(moves | jumps | after_number | is_long) + 1)
    lasts = np.append(firsts[1:], len(indices)) - 1
    sizes, tilts = characters.sizes_and_tilts(indices[(firsts + lasts) // 2].tolist())
    sizes = np.where(sizes < 1.5, max(2 * usual, 1), sizes)  # a bitmap font states no true size
    if characters.is_tesseract:  # its sizes are estimates, which vary from line to line
        typical = np.median(np.repeat(sizes, lasts - firsts + 1))
        sizes = np.where(np.abs(sizes / typical - 1) < 0.2, typical, sizes)
    rightmost = np.where(xs[lasts] < xs[firsts], firsts, lasts)
    starts, ends = indices[firsts].tolist(), (indices[lasts] + 1).tolist()
    if changes:
        seen = list(text)
        for index, change in changes.items():
            seen[index] = change
        texts = ["".join(seen[start:end]) for start, end in zip(starts, ends, strict=True)]
    else:
        texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    if ODD.search(text):
        signs = SIGNS | TEX_SIGNS if TEX_LIGATURE.search(text) else SIGNS
        texts = [repaired(each, signs) if ODD.search(each) else each for each in texts]
    # In type of fixed width, each step inside a word is as long as the one before.
    uneven = np.append(
        in_word[1:] & in_word[:-1] & (np.abs(steps[1:] - steps[:-1]) > 0.05), (False, False)
    )
    # Across a jump, the white space that PDFium has says nothing.
    gaps = np.where(np.append(True, jumps)[firsts], starts, [0, *ends[:-1]]).tolist()
    return list(
        map(
            _Run,
            texts,
            [text[gap:start] for gap, start in zip(gaps, starts, strict=True)],
            np.minimum.reduceat(xs, firsts).tolist(),
            characters.right_edges(indices[rightmost].tolist()).tolist(),
            ys[firsts].tolist(),
            sizes.round(1).tolist(),
            tilts.tolist(),
            (~np.logical_or.reduceat(uneven | characters.is_tesseract, firsts)).tolist(),
            firsts.tolist(),
        )
    )


def repaired(text: str, signs: dict[int, str]) -> str:
    """Spell out ligatures and control codes by `signs`, and put loose accents on their letters."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(signs)
    return LOOSE_ACCENT.sub(
        lambda found: unicodedata.normalize("NFC", found[2].replace("ı", "i") + ACCENTS[found[1]]),
        text,
    )


def _grouped(runs: list[_Run]) -> Iterator[tuple[list[_Run], _Run]]:
    """Yield the runs of each line, and the one that sets its baseline and size."""
    if not runs:
        return
    group, main, left, right = runs[:1], runs[0], runs[0].left, runs[0].right
    for run in runs[1:]:
        size = main.size if main.size > run.size else run.size
        if run.is_tilted or main.is_tilted:
            last = group[-1]
            distance = abs(run.baseline - last.baseline) + abs(run.left - last.left)
            joins = run.is_tilted and main.is_tilted and distance < 2 * size
        elif joins := abs(run.baseline - main.baseline) < SCRIPT_REACH * size:
            is_margin = main.size < 0.75 * size and len(group) == 1 and main.text.isdigit()
            widest = WIDE_GAP * size * (0.6 if is_margin else 1)  # small line numbers stand close
            joins = run.left - right < widest and left - run.right < widest
        if not joins:
            yield group, main
            group, main, left, right = [run], run, run.left, run.right
            continue
        group.append(run)
        left, right = min(left, run.left), max(right, run.right)
        is_after_initial = len(main.text) == 1 and len(run.text) > 8  # a large first letter
        is_longer = len(run.text) > len(main.text) and run.size > SCRIPT_SIZE * main.size
        if is_longer or is_after_initial or 0.5 < main.size / run.size < SCRIPT_SIZE:
            main = run
    yield group, main


def _line(runs: list[_Run], main: _Run, page: int) -> Line:
    if len(runs) == 1:
        text = main.text.strip()
        return Line(
            [text], text, main.left, main.right, main.baseline, main.size, page, main.is_even
        )
    content: list[Inline] = []
    texts: list[str] = []
    left = right = runs[0].left
    is_fixed = True
    for run in runs:
        is_apart = not run.is_tilted and run.left - right > 0.15 * main.size
        if texts and (is_apart or " " in run.gap):
            content.append(" ")
            texts.append(" ")
        rise = (run.baseline - main.baseline) / main.size
        is_script = run.size <= SCRIPT_SIZE * main.size and not -0.07 < rise < 0.15
        # Raised type that is no smaller must not become a further digit of a number.
        is_power = rise > 0.25 and texts and (texts[-1][-1:] + run.text[-1:]).isdigit()
        if run.is_tilted or not (is_script or is_power):
            content.append(run.text)
        else:
            content.append(Raised(run.text) if rise > 0 else Lowered(run.text))
        texts.append(run.text)
        left, right = min(left, run.left), max(right, run.right)
        is_fixed = is_fixed and run.is_even and not rise
    text = "".join(texts).strip()
    return Line(content, text, left, right, main.baseline, main.size, page, is_fixed)
