"""The lines of a page that has Arabic or Hebrew on it.

A file holds such text as it is seen, and PDFium turns only some of it back into the order of
writing. So the order is found again from where each glyph stands, by undoing the common cases of
Unicode's bidirectional algorithm (UAX #9).
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from standoff_formats.documents.inline import Inline, Lowered, Raised
from standoff_formats.documents.pdf.characters import Characters
from standoff_formats.documents.pdf.lines import (
    SCRIPT_REACH,
    SCRIPT_SIZE,
    SIGNS,
    WIDE_GAP,
    Line,
    repaired,
)

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdfb\ufe70-\ufefc]")
PRESENTATION_FORM = re.compile("[\ufb1d-\ufdfb\ufe70-\ufefc]")
ALEF_BEFORE_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
"""The ligature of lam and alef, with its letters the wrong way round."""

SPACE = 0.2
"""The ems between two glyphs that are a space, even if none is drawn."""

# The patterns below match a line written as one sign for each glyph: R for a Hebrew letter, A for
# an Arabic one, L for any other, 0 for a digit, $ for a unit's sign, B for a bracket.
CLASSES = {"R": "R", "AL": "A", "L": "L", "EN": "0", "AN": "0", "ET": "$", "CS": ".", "ES": "-"}
LATIN = r"(?:B(?=[L0][^RAB]*B[^RA]*L))?(?:0[0.]*[ -]?)?L(?:[^RA]*L)?0*"
LEFT_TO_RIGHT_IN_HEBREW = re.compile(rf"{LATIN}|\$?0+(?:[.-]0+)*\$?")
LEFT_TO_RIGHT_IN_ARABIC = re.compile(rf"{LATIN}|0+(?:\.0+)*")
RIGHT_TO_LEFT_IN_LATIN = re.compile(r"[RA](?:[^L]*[RA])?")

OPENING, CLOSING = "([{", ")]}"
MISPLACED_BRACKET = re.compile(r"(?<!\S)[)\]}](?=\w)|(?<=\S)[(\[{](?!\w)")
MIRRORED = dict(zip(OPENING + CLOSING, CLOSING + OPENING, strict=True))


@dataclass(slots=True)
class _Glyph:
    """A letter with its vowel marks, a ligature or a space."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


def right_to_left_lines(characters: Characters, changes: dict[int, str], page: int) -> list[Line]:
    """Give the lines of a page.

    If it is read from the right, their edges are mirrored, so that later steps can take every page
    to be read from the left.
    """
    is_mirrored = _is_right_to_left(characters.text)
    lines: list[Line] = []
    for row in _rows(_glyphs(characters, changes)):
        found = [_line(glyphs, is_mirrored, page) for glyphs in _split_at_gaps(row)]
        lines += [line for line in found[:: -1 if is_mirrored else 1] if line.text]
    return lines


def _is_right_to_left(text: str, default: bool = False) -> bool:
    letters = sum(map(str.isalpha, text))
    return 2 * len(RIGHT_TO_LEFT.findall(text)) >= letters if letters else default


def _glyphs(characters: Characters, changes: dict[int, str]) -> list[_Glyph]:
    indices = sorted([*characters.indices.tolist(), *characters.drawn_spaces()])
    texts = [changes.get(index, characters.text[index]) for index in indices]
    measures = (*characters.origins(indices), characters.right_edges(indices))
    lefts, baselines, rights = (each.tolist() for each in measures)
    sizes = characters.sizes_and_tilts(indices)[0].round(1).clip(1).tolist()
    drawn = [each for each in map(_Glyph, texts, lefts, rights, baselines, sizes) if each.text]
    marks = [each for each in drawn if unicodedata.category(each.text[0]) == "Mn"]
    bases = (each for each in drawn if unicodedata.category(each.text[0]) != "Mn")
    groups = [
        list(group) for _, group in groupby(bases, lambda each: (_place(each), each.baseline))
    ]
    glyphs = [_ligature(groups, place) for place in range(len(groups))]
    for glyph in (*glyphs, *marks):
        glyph.text = PRESENTATION_FORM.sub(_plain_letters, glyph.text)
    _attach(marks, [glyph for glyph in glyphs if glyph.text.strip()])
    return glyphs


def _place(glyph: _Glyph) -> tuple[float, bool]:
    """Order glyphs from the left. PDFium may give a space the place of the letter on its left."""
    return glyph.left, glyph.text.isspace()


def _plain_letters(form: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", form[0]).lstrip()


def _ligature(groups: list[list[_Glyph]], place: int) -> _Glyph:
    """Join the characters of one glyph. Where PDFium has turned a word, it has turned them too."""
    glyph, text = groups[place][0], "".join(each.text for each in groups[place])
    if len(text) > 1 and RIGHT_TO_LEFT.match(text):
        around = [group[0] for group in groups[max(place - 1, 0) : place + 2]]
        word = [each for each in around if RIGHT_TO_LEFT.match(each.text)]
        is_turned = word[-1].left <= word[0].left and text != "\u0644\u0627"
        text = text[::-1] if is_turned or ALEF_BEFORE_LAM.fullmatch(text) else text
        text = text[::-1] if ALEF_BEFORE_LAM.fullmatch(text) else text
    glyph.text, glyph.right = text, max(each.right for each in groups[place])
    return glyph


def _attach(marks: list[_Glyph], letters: list[_Glyph]) -> None:
    """Put each vowel mark after the letter that it stands above or below."""
    xs = np.array([(each.left + each.right) / 2 for each in letters])
    ys = np.array([each.baseline for each in letters])
    for mark in marks if letters else ():
        distances = np.hypot(xs - (mark.left + mark.right) / 2, (ys - mark.baseline) / 2)
        letters[distances.argmin()].text += mark.text


def _rows(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    """Yield the glyphs that are drawn in turn on one baseline, from left to right."""
    row: list[_Glyph] = []
    for glyph in glyphs:
        if row and abs(glyph.baseline - row[0].baseline) > SCRIPT_REACH * max(
            glyph.size, row[0].size
        ):
            yield sorted(row, key=_place)
            row = []
        row.append(glyph)
    yield sorted(row, key=_place)


def _split_at_gaps(row: list[_Glyph]) -> Iterator[list[_Glyph]]:
    """Split a row at its wide gaps, and put a space in each narrow one."""
    part: list[_Glyph] = []
    after_space = False
    for glyph in row:
        if glyph.text.isspace():
            after_space |= glyph.right > glyph.left  # one with no width is PDFium's own
            continue
        gap = (glyph.left - part[-1].right) / glyph.size if part else 0
        if gap > WIDE_GAP:
            yield part
            part = []
        elif part and (after_space or gap > SPACE):
            part.append(_Glyph(" ", part[-1].right, glyph.left, glyph.baseline, glyph.size))
        part.append(glyph)
        after_space = False
    if part:
        yield part


def _line(glyphs: list[_Glyph], is_mirrored: bool, page: int) -> Line:
    main = sorted(glyphs, key=lambda each: (each.size, each.baseline))[len(glyphs) // 2]
    left, right = glyphs[0].left, glyphs[-1].right
    if _is_right_to_left("".join(each.text for each in glyphs), default=is_mirrored):
        glyphs = _read_from_the_right(glyphs)
    else:
        for match in RIGHT_TO_LEFT_IN_LATIN.finditer(_classes(glyphs)):
            span = slice(*match.span())
            glyphs[span] = _read_from_the_right(glyphs[span])

    def position(glyph: _Glyph) -> int:
        rise = (glyph.baseline - main.baseline) / main.size
        return 0 if glyph.size > SCRIPT_SIZE * main.size else (rise > 0.15) - (rise < -0.07)

    content: list[Inline] = []
    texts = []
    for level, run in groupby(glyphs, position):
        texts.append(text := repaired("".join(each.text for each in run), SIGNS))
        content.append(Raised(text) if level > 0 else Lowered(text) if level else text)
    left, right = (-right, -left) if is_mirrored else (left, right)
    return Line(content, "".join(texts).strip(), left, right, main.baseline, main.size, page, False)


def _read_from_the_right(seen: list[_Glyph]) -> list[_Glyph]:
    """Turn a line around, all but its numbers and Latin words."""
    glyphs = seen[::-1]
    classes = _classes(glyphs)
    pattern = LEFT_TO_RIGHT_IN_ARABIC if "A" in classes else LEFT_TO_RIGHT_IN_HEBREW
    for match in pattern.finditer(classes):
        span = slice(*match.span())
        glyphs[span] = glyphs[span][::-1]
    # Files differ in whether they name a bracket by its shape or its meaning, so its place decides.
    for match in MISPLACED_BRACKET.finditer("".join(each.text[0] for each in glyphs)):
        glyphs[match.start()].text = MIRRORED[match[0]] + glyphs[match.start()].text[1:]
    return glyphs


def _classes(glyphs: list[_Glyph]) -> str:
    return "".join(
        "B"
        if (sign := each.text[0]) in MIRRORED
        else CLASSES.get(unicodedata.bidirectional(sign), " ")
        for each in glyphs
    )
