"""Thin lines that change what a page says: one through struck text, and a fraction's bar.

Such a line starts and ends where its text does, which a table's or a chart's does not.
"""

from typing import NamedTuple

import numpy as np

from standoff_formats.documents.equations import fraction
from standoff_formats.documents.inline import SUBSCRIPTS, SUPERSCRIPTS, script
from standoff_formats.documents.pdf.characters import Characters, Floats

THROUGH = 0.18, 0.5
"""The ems above a baseline between which a rule strikes the text. A fraction's bar is there too."""

ABOVE, BELOW = (-0.75, -0.02), (0.6, 1.15)
"""The same for a numerator's baseline, and for a denominator's."""

UNDERLINE = 0.2
"""The ems below a baseline down to which a rule may only underline the figure above a total."""

LONGEST_TERM = 30
MOST_RULES = 300
THIN = 2.5
"""The points of thickness below which a path is a rule."""

REACH = 20
"""The points above and below a rule within which its characters are looked for."""


class _Rule(NamedTuple):
    left: float
    right: float
    height: float


class _Glyph(NamedTuple):
    order: int
    """Its place among the characters that are not white space."""

    sign: str
    left: float
    right: float
    baseline: float
    size: float


def struck_and_fractions(characters: Characters, path_boxes: Floats) -> dict[int, str]:
    """Return what to write in place of struck characters and fractions, by index in the text.

    The characters of each fraction are also moved onto the baseline of its line.
    """
    found: dict[int, str] = {}
    for rule in _rules(characters, path_boxes):
        glyphs = _glyphs_at(rule, characters)
        struck, above, below = (
            [each for each in glyphs if low < (rule.height - each.baseline) / each.size < high]
            for low, high in (THROUGH, ABOVE, BELOW)
        )
        if struck:
            if max(map(abs, _margins(struck, rule))) < max(each.size for each in struck) / 2:
                found |= {int(characters.indices[each.order]): " " for each in struck}
        elif 0 < len(above) <= LONGEST_TERM and 0 < len(below) <= LONGEST_TERM:
            found |= _fraction(characters, _members(glyphs, above + below), rule)
    return found


def _rules(characters: Characters, boxes: Floats) -> list[_Rule]:
    """Find the thin level lines that start near a character."""
    if characters.is_turned or not len(boxes):
        return []
    thin = boxes[(boxes[:, 3] - boxes[:, 1] < THIN) & (boxes[:, 2] - boxes[:, 0] > THIN)]
    if len(thin) > MOST_RULES:
        return []
    rules = np.column_stack([thin[:, 0], thin[:, 2], (thin[:, 1] + thin[:, 3]) / 2])
    is_near = (abs(rules[:, 2:] - characters.ys) < 14) & (abs(rules[:, :1] - characters.xs) < 6)
    return [_Rule(*each) for each in rules[is_near.any(axis=1)].tolist()]


def _glyphs_at(rule: _Rule, characters: Characters) -> list[_Glyph]:
    xs, ys = characters.xs, characters.ys
    is_near = (xs > rule.left - 2) & (xs < rule.right - 2) & (abs(ys - rule.height) < REACH)
    indices = characters.indices[orders := is_near.nonzero()[0]].tolist()
    sizes = np.maximum(characters.sizes_and_tilts(indices)[0], 1)
    measures = xs[orders], characters.right_edges(indices), ys[orders], sizes
    signs = [characters.text[index] for index in indices]
    return list(map(_Glyph, orders.tolist(), signs, *(each.tolist() for each in measures)))


def _margins(glyphs: list[_Glyph], rule: _Rule) -> tuple[float, float]:
    """Give the points by which a rule sticks out on the left and on the right of some glyphs."""
    left, right = min(each.left for each in glyphs), max(each.right for each in glyphs)
    return left - rule.left, rule.right - right


def _members(glyphs: list[_Glyph], terms: list[_Glyph]) -> list[_Glyph]:
    """Add their scripts to a fraction's terms. Give nothing unless all are drawn in one go."""
    by_order = {each.order: each for each in glyphs}
    first, last = min(terms).order, max(terms).order
    while last + 1 in by_order and by_order[last + 1].left > by_order[last].left:
        last += 1
    members = [by_order[order] for order in range(first, last + 1) if order in by_order]
    return members if len(members) == last + 1 - first else []


def _fraction(characters: Characters, members: list[_Glyph], bar: _Rule) -> dict[int, str]:
    """Write a fraction in place of its first character, if its terms are centred on the bar."""
    if not members:
        return {}
    em = max(each.size for each in members)
    above = [each for each in members if each.baseline > bar.height]
    below = [each for each in members if each.baseline < bar.height]
    margins = _margins(above, bar), _margins(below, bar)
    is_centred = all(abs(before - after) < em / 3 for before, after in margins)
    is_filled = max(map(abs, min(margins, key=max))) < em / 3
    is_close = all(abs(each.baseline - bar.height) < 1.4 * em for each in members)
    if not (is_centred and is_filled and is_close):
        return {}
    first, last, ys = members[0].order, members[-1].order, characters.ys
    beside = [ys[order] for order in (first - 1, last + 1) if 0 <= order < len(ys)]
    level = [each for each in beside if 0 < bar.height - each < 0.6 * em]
    if not level and min(each.baseline for each in above) - bar.height < UNDERLINE * em:
        return {}
    ys[first : last + 1] = level[0] if level else bar.height - em / 4
    characters.xs[first : last + 1].sort()
    start, end = characters.indices[[first, last]].tolist()
    text = fraction(_term(above), _term(below))
    return dict.fromkeys(range(start, end + 1), "") | {start: f" {text} "}


def _term(glyphs: list[_Glyph]) -> str:
    pieces = []
    for glyph in glyphs:
        rise = glyph.baseline - glyphs[0].baseline
        forms, operator = (SUPERSCRIPTS, "^") if rise > 0 else (SUBSCRIPTS, "_")
        pieces.append(script(glyph.sign, forms, operator) if abs(rise) > 0.5 else glyph.sign)
    return "".join(pieces)
