"""Text that is drawn after the rest of its line, in a space that was left for it.

A browser paints an element with `position: relative` after all other text, and the usual style
sheets of the web place superscripts in that way. Read as drawn, `10⁶ cells` would be `10 cells`.
"""

from collections.abc import Sequence

import numpy as np

from standoff_formats.documents.pdf.characters import Characters, Ints

NEAR = 0.4
"""The ems between the ends of two pieces of one line, at the most."""

LEVEL, SCRIPT_LEVEL = 0.1, 0.6
"""The ems by which the later piece may be off the baseline: more if its type is smaller."""

OVERHANG = 0.15
"""The ems by which neighbouring characters may overlap. With more, one is printed over another."""

MOST_PIECES = 1000
"""A page with more pieces of text than this is a drawing or a table of numbers."""


def order_in_lines(
    characters: Characters, pieces: Sequence[tuple[float, float, float, float]], firsts: list[int]
) -> Ints | None:
    """Give an order of the characters in which late text is in place, or None if there is none.

    `pieces` has the left edge, right edge, baseline and type size of each stretch of text that
    is drawn in one go, and `firsts` the position of its first character. One of size 0 stays.
    """
    if len(pieces) > MOST_PIECES:
        return None
    lefts, rights, baselines, sizes = np.array(pieces).T
    ems = np.maximum.outer(sizes, sizes)
    reaches = np.subtract.outer(lefts, rights) < NEAR * ems
    leeway = np.where(np.less.outer(sizes, 0.9 * sizes), SCRIPT_LEVEL, LEVEL)
    is_level = abs(np.subtract.outer(baselines, baselines)) < leeway * ems
    is_alike = ems < 2 * np.minimum.outer(sizes, sizes)  # a drop capital touches several lines
    pairs = np.argwhere(np.tril(reaches & reaches.T & is_level & is_alike, -1))
    if not 0 < len(pairs) <= MOST_PIECES:
        return None
    lines = np.split(np.arange(len(characters.indices)), firsts[1:])
    homes = np.arange(len(lines))  # the line that each piece is now in
    for pair in pairs:
        early, late = sorted(homes[pair])
        if early == late:
            continue
        places = np.maximum.accumulate(characters.xs[lines[early]])
        joined = np.insert(
            lines[early], places.searchsorted(characters.xs[lines[late]]), lines[late]
        )
        seams = np.flatnonzero(np.diff(np.isin(joined, lines[late])))
        ends = characters.right_edges(characters.indices[joined[seams]].tolist())
        if (ends < characters.xs[joined[seams + 1]] + OVERHANG * sizes[early]).all():
            lines[early], lines[late] = joined, joined[:0]
            homes[homes == late] = early
    return np.concatenate(lines)
