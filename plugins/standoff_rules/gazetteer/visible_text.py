"""A text as it reads, without the characters that only serve its layout."""

from bisect import bisect_left, bisect_right

import regex

from standoff.patterns import INVISIBLES

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts without spaces between words. A match may start, and a line wrap, at any character."""

LAYOUT = regex.compile(
    rf"""[{INVISIBLES}]
    | \r (?<=[{UNSPACED}]\r) (?=\n[{UNSPACED}])
    | \n (?<=[{UNSPACED}]\r?\n) (?=[{UNSPACED}])""",
    regex.VERBOSE,
)
"""One invisible character, or one of those that make a single line break inside unspaced text."""


class VisibleText:
    """A text without invisible characters or wraps in unspaced scripts, and its offsets.

    `Ber<soft hyphen>gen` becomes `Bergen`, and `北<line break>京` becomes `北京`.
    """

    def __init__(self, original: str) -> None:
        self._cuts = (
            [] if original.isascii() else [cut.start() for cut in LAYOUT.finditer(original)]
        )
        self._gaps = [offset - earlier for earlier, offset in enumerate(self._cuts)]
        """The offset in `text` at which each character was cut out."""
        self.text = LAYOUT.sub("", original) if self._cuts else original

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        """Move a span of the original onto `text`."""
        return start - bisect_left(self._cuts, start), end - bisect_left(self._cuts, end)

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        """Move a span of `text` onto the original, leaving out what was cut at its ends."""
        return start + bisect_right(self._gaps, start), end + bisect_left(self._gaps, end)
