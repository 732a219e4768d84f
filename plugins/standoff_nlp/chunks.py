"""The runs of text that a tokenizer splits further, and the form of its result."""

from collections.abc import Iterator
from typing import NamedTuple

from standoff.model import Ints

GAPS = ("\n\n", "\n\r\n", ". ", "。", "\n", " ", "\t")

LONGEST = 1000
"""The most characters in a token. spaCy's rules take quadratic time on a longer run."""

CHUNK = rf"(\S{{1,{LONGEST}}})"

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
MARKS = "\u3001-\u3004\u3008-\u3011\u3014-\u301f\u30fb\u2018\u201c\u201d！（），：；？｡"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
SCRIPT_CHUNK = (
    rf"([{HAN}{MARKS}]|[{HIRAGANA}]{{1,{LONGEST}}}|[{KATAKANA}]{{1,{LONGEST}}}"
    rf"|[^\s{HAN}{MARKS}{HIRAGANA}{KATAKANA}]{{1,{LONGEST}}})"
)
"""For text with no spaces: a Chinese character or mark, or a run of one other script."""


class TokenOffsets(NamedTuple):
    """Tokens, with the norms that special cases give them."""

    starts: Ints
    ends: Ints
    norms: list[str | None]


def windows(text: str, size: int) -> Iterator[tuple[int, int]]:
    """Cut a text into spans of at most `size`: at a paragraph, line, sentence or word if it can."""
    start = 0
    while len(text) - start > size:
        found = (text.rfind(gap, start + size // 2, start + size) for gap in GAPS)
        end = next((place + 1 for place in found if place >= 0), start + size)
        yield start, end
        start = end
    yield start, len(text)
