"""Finding a stretch of text again after the text around it has been edited.

The idea is that of the W3C Web Annotation selectors: a position, and a quotation with its context.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from standoff.store.contents import fingerprint

WIDTHS = (32, 128, 512)
"""The lengths of context that are tried in turn, until one makes the quotation unique."""

LEAST_ALONE = 12
"""The shortest context that may place a quotation from one side alone: two or three words."""


@dataclass(frozen=True, slots=True)
class Anchor:
    """A quotation, with enough of the text around it to find it again."""

    document: str
    """`text_digest` of the whole text. While that is unchanged, `start` is right."""
    start: int
    quote: str
    contexts: Sequence[Sequence[str]]
    """Pairs of the text before and after. With each pair, the quotation occurred only once."""

    @classmethod
    def of(cls, text: str, start: int, end: int, digest: str) -> "Anchor":
        """Anchor a span by both sides of its context, and by each alone in case one changes."""
        quote, contexts = text[start:end], []
        for left, right in ((1, 1), (1, 0), (0, 1)):
            for width in WIDTHS:
                before = text[max(0, start - width * left) : start]
                after = text[end : end + width * right]
                is_enough = len(before + after) >= (1 if left and right else LEAST_ALONE)
                if is_enough and _only_place(text, before + quote + after) is not None:
                    if [before, after] not in contexts:
                        contexts.append([before, after])
                    break
        return cls(digest, start, quote, contexts)

    def find(self, text: str, digest: str) -> int | None:
        """Return where the quotation starts now, or None unless there is just one such place."""
        if digest == self.document:
            return self.start
        found = list(self._matches(text))
        places = {at for at, is_whole in found if is_whole} or {at for at, _ in found}
        return places.pop() if len(places) == 1 else None

    def _matches(self, text: str) -> Iterator[tuple[int, bool]]:
        """Yield the place that each context gives, and whether it had both sides."""
        for before, after in self.contexts:
            if (at := _only_place(text, before + self.quote + after)) is not None:
                start, end = at + len(before), at + len(before) + len(self.quote)
                # "Ann" is not found in "Anna".
                if (before or not _in_word(text, start)) and (after or not _in_word(text, end)):
                    yield start, bool(before and after)


def text_digest(text: str) -> str:
    """Write a text's fingerprint in hexadecimal, since some JSON readers round large numbers."""
    return f"{fingerprint(text) % 2**64:016x}"


def _only_place(text: str, needle: str) -> int | None:
    """Return the offset of a string that occurs exactly once."""
    first = text.find(needle)
    return first if first >= 0 and text.find(needle, first + 1) < 0 else None


def _in_word(text: str, offset: int) -> bool:
    """Tell whether an offset is inside a word of a script that puts spaces between words."""
    pair = text[offset - 1 : offset + 1] if offset else ""
    has_spaces = pair < "\u0e00"  # Thai and the scripts of East Asia come after this
    return len(pair) == 2 and pair.isalnum() and has_spaces
