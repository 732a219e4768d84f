"""Paragraphs, headings and list items: the stretches of text that no sentence crosses."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from standoff import Document

STRUCTURE = ("Paragraph?", "Heading?")
"""What a step reads in order to find blocks."""

LINE = re.compile(r"([^\r\n\x0b\x85\u2028]*)(?:\r\n|.|$)", re.DOTALL)
LINE_END = re.compile(r"[\r\n\x0b\x85\u2028]")
PARAGRAPH_SEPARATOR = re.compile("\u2029")
ENDED = re.compile(r"""[.!?:;…。！？]["'”’»)\]]*$""")
NUMBER = r"\(?(?:\d{1,3}(?:\.\d{1,2})*[.)]|[a-z]\)|[ivx]{1,4}\))|\[\d{1,3}\]"
ITEM = re.compile(rf"(?:[-*+–—]|{NUMBER})\s")
COMPLETE = re.compile(r"#{1,6}\s|[-=_*~]{3,}$")
"""A Markdown heading, or a rule. The next line starts afresh."""

MARKED = re.compile(rf"[•◦▪▫●○■□‣⁃·|]|{COMPLETE.pattern}")
"""A line that starts a block wherever it stands."""

NARROWEST, WIDEST = 30, 200
"""The characters in a line of wrapped text."""

LINES_AHEAD = 4


def block_edges(doc: Document) -> list[int]:
    """Return the offsets at which a block may start or end, in no order."""
    edges = list(line_breaks(doc.text)) if LINE_END.search(doc.text) else []
    edges += [separator.end() for separator in PARAGRAPH_SEPARATOR.finditer(doc.text)]
    for name in ("Paragraph", "Heading"):
        if name in doc:
            layer = doc[name]
            edges += layer.starts.tolist() + layer.ends.tolist()
    return edges


def line_breaks(text: str) -> Iterator[int]:
    """Yield the start of each line that does not merely continue the one before."""
    starts, lines = zip(*((m.start(), m[1].strip()) for m in LINE.finditer(text)), strict=True)
    in_list, opened, previous = False, True, ""
    for number, line in enumerate(lines):
        ahead = lines[number : number + LINES_AHEAD]
        ended = bool(ENDED.search(previous[-8:]))
        is_item = bool(ITEM.match(line)) and (
            # A dash or a number can also fall at the start of a wrapped line.
            in_list or ended or len(previous) < NARROWEST or any(map(ITEM.match, ahead[1:]))
        )
        breaks = bool(
            is_item
            or not previous
            or MARKED.match(line)
            or COMPLETE.match(previous)
            or (opened and not ended and _is_heading(previous, ahead))
        )
        if breaks:
            yield starts[number]
        in_list, opened, previous = is_item or (in_list and not breaks), breaks or ended, line


def _is_heading(line: str, ahead: Sequence[str]) -> bool:
    """Tell whether a line that opens a sentence was ended by its writer, without a full stop."""
    if not ahead[0][:1].isupper() or line.endswith((",", "-")):
        return False
    width = max(map(len, [line, *takewhile(bool, ahead)]))
    return width > WIDEST or len(line) + len(ahead[0].split(maxsplit=1)[0]) < width / 2
