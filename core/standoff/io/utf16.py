"""Java and JavaScript count offsets in UTF-16 units, so a character such as an emoji is two."""

import re
from bisect import bisect_left

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Utf16:
    """Converts the offsets of one text between code points and UTF-16 units.

    >>> Utf16("🚀 Oslo").units([2, 6])
    [3, 7]
    """

    def __init__(self, text: str) -> None:
        self._points = [] if text.isascii() else [found.start() for found in ASTRAL.finditer(text)]
        self._units = [point + before for before, point in enumerate(self._points)]

    def units(self, offsets: list[int]) -> list[int]:
        """Turn code points into UTF-16 units."""
        if not self._points:
            return offsets
        return [offset + bisect_left(self._points, offset) for offset in offsets]

    def code_points(self, offsets: list[int]) -> list[int]:
        """Turn UTF-16 units into code points. An offset inside a character moves to its start."""
        if not self._units:
            return offsets
        return [offset - bisect_left(self._units, offset) for offset in offsets]
