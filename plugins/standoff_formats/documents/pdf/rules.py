"""Thin lines that change what a page says: one through struck text, and a fraction's bar.

Such a line starts and ends where its text does, which a table's or a chart's does not.
"""

import numpy as np

from standoff_formats.documents.equations import fraction
from standoff_formats.documents.inline import SUBSCRIPTS, SUPERSCRIPTS, script
from standoff_formats.documents.pdf.characters import Characters, Floats, Ints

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


def struck_and_fractions(characters: Characters, path_boxes: Floats) -> dict[int, str]:
    """Give what stands in place of some characters, and move fractions onto their lines."""
    found: dict[int, str] = {}
    for left, bottom, right, top in _rules(characters, path_boxes):
        rises = (top + bottom) / 2 - characters.ys
        spanned = (characters.xs > left - 2) & (characters.xs < right - 2)
        if not len(near := np.flatnonzero(spanned & (np.abs(rises) < 16))):
            continue
        indices = characters.indices[near].tolist()
        ems = characters.sizes_and_tilts(indices)[0].clip(1)
        rises = rises[near] / ems
        struck, above, below = (
            near[(low < rises) & (rises < high)] for low, high in (THROUGH, ABOVE, BELOW)
        )
        if len(struck):
            if np.abs(_edges(characters, struck) - (left, right)).max() < ems.max() / 2:
                found |= dict.fromkeys(characters.indices[struck].tolist(), " ")
        elif 0 < len(above) <= LONGEST_TERM and 0 < len(below) <= LONGEST_TERM:
            found |= _fraction(characters, [*above, *below], left, right, (top + bottom) / 2)
    return found


def _rules(characters: Characters, boxes: Floats) -> list[list[float]]:
    """Give the left, bottom, right and top of each thin level line that starts near text."""
    if characters.is_turned or not len(boxes):
        return []
    rules = boxes[(boxes[:, 3] - boxes[:, 1] < THIN) & (boxes[:, 2] - boxes[:, 0] > THIN)]
    if len(rules) > MOST_RULES:
        return []
    rises = (rules[:, 1:2] + rules[:, 3:4]) / 2 - characters.ys
    near_rule, near_character = np.nonzero(np.abs(rises) < 14)
    starts_there = np.abs(rules[near_rule, 0] - characters.xs[near_character]) < 6
    found: list[list[float]] = rules[np.unique(near_rule[starts_there])].tolist()
    return found


def _edges(characters: Characters, members: Ints) -> Floats:
    ends = characters.right_edges(characters.indices[members].tolist())
    return np.array([characters.xs[members].min(), ends.max()])


def _fraction(
    characters: Characters, seeds: list[int], left: float, right: float, bar: float
) -> dict[int, str]:
    """Write a fraction in place of its first character, if its terms are centred on the bar."""
    xs, ys = characters.xs, characters.ys
    em = characters.sizes_and_tilts(characters.indices[seeds].tolist())[0].max()
    is_near = (xs > left - 2) & (xs < right - 2) & (np.abs(ys - bar) < 1.4 * em)
    first, last = min(seeds), max(seeds)
    while last + 1 < len(xs) and is_near[last + 1] and xs[last + 1] > xs[last]:  # a subscript
        last += 1
    members = np.arange(first, last + 1)
    above, below = members[ys[members] > bar], members[ys[members] < bar]
    margins = [(_edges(characters, each) - (left, right)) * (1, -1) for each in (above, below)]
    is_centred = all(abs(before - after) < em / 3 for before, after in margins)
    if not (is_near[members].all() and is_centred and np.abs(min(margins, key=max)).max() < em / 3):
        return {}
    text = fraction(_term(characters, above), _term(characters, below))
    beside = [ys[at] for at in (first - 1, last + 1) if 0 <= at < len(ys)]
    level = [each for each in beside if 0 < bar - each < 0.6 * em]
    if not level and ys[above].min() - bar < UNDERLINE * em:
        return {}
    ys[members] = level[0] if level else bar - em / 4
    xs[members] = np.sort(xs[members])
    start, end = characters.indices[[first, last]].tolist()
    return dict.fromkeys(range(start, end + 1), "") | {start: f" {text} "}


def _term(characters: Characters, members: Ints) -> str:
    pieces = []
    for at in members.tolist():
        sign, rise = (
            characters.text[characters.indices[at]],
            characters.ys[at] - characters.ys[members[0]],
        )
        forms, operator = (SUPERSCRIPTS, "^") if rise > 0 else (SUBSCRIPTS, "_")
        pieces.append(script(sign, forms, operator) if abs(rise) > 0.5 else sign)
    return "".join(pieces)
