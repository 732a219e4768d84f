"""Overlapping windows over a text that is longer than a model can read at once."""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OVERLAP = 1 / 8
"""The least share of a full window that the next repeats. With BERT's 512 positions, every word
piece is then judged with some 32 others, about a sentence, on each side."""


class Window(NamedTuple):
    """The word pieces `start:end` are read together, and `own_start:own_end` take their result.

    The parts that the windows of a text own cover it exactly once.
    """

    start: int
    end: int
    own_start: int
    own_end: int


def windows(begins_word: NDArray[np.bool_], size: int) -> list[Window]:
    """Cover a text with windows of at most `size` pieces, given which of its pieces begin a word.

    The windows are about equally long, so the last is no stub. Each begins with a whole word,
    unless the word is longer than the overlap.
    """
    total, overlap = len(begins_word), int(size * OVERLAP)
    spans, start = [], 0
    while total - start > size:
        remaining = total - start - overlap
        end = start + overlap + ceil(remaining / ceil(remaining / (size - overlap)))
        spans.append((start, end))
        latest = end - overlap
        earliest = max(start + 1, latest - overlap)
        words = np.flatnonzero(begins_word[earliest : latest + 1])
        start = earliest + int(words[-1]) if len(words) else latest
    spans.append((start, total))
    middles = [(spans[i][1] + spans[i + 1][0]) // 2 for i in range(len(spans) - 1)]
    return [
        Window(*span, *own)
        for span, own in zip(spans, zip([0, *middles], [*middles, total], strict=True), strict=True)
    ]
