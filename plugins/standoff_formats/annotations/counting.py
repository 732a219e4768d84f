"""The ways in which tools count offsets, each as a function that turns them into code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import TypeAlias

from standoff.io import Utf16

Counting: TypeAlias = Callable[[list[int]], list[int]]


def countings(text: str) -> Iterator[Counting]:
    """Yield those that differ for a text, starting with code points themselves.

    Java and JavaScript count an emoji twice. A browser counts CR LF once, and so do the offsets
    of a text that was given Windows line ends after it was annotated.
    """
    yield list
    if (units := Utf16(text)).units([len(text)]) != [len(text)]:
        yield units.code_points
    if breaks := [found.start() - n for n, found in enumerate(re.finditer("\r\n", text))]:
        yield lambda offsets: [offset + bisect_left(breaks, offset) for offset in offsets]
