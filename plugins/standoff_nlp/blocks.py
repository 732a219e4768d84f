"""Paragraphs, headings and list items: the stretches of text that no sentence crosses."""

import re
from collections.abc import Iterator

from standoff import Document

STRUCTURE = ("Paragraph?", "Heading?")
"""What a step reads in order to find blocks."""

LINE = re.compile(r"([^\r\n\x0b\x85\u2028\u2029]*)(\r\n|.|$)", re.DOTALL)
LINE_END = re.compile(r"[\r\n\x0b\x85\u2028\u2029]")
BULLET = re.compile(r"[•◦▪▫●○■□‣⁃·]|#{1,6}\s|\|")
ITEM = re.compile(
    r"(?:[-*+–—]|\(?(?:\d{1,3}(?:\.\d{1,2})*[.)]|[a-z]\)|[ivx]{1,4}\))|\[\d{1,3}\])\s"
)
UNDERLINE = re.compile(r"([-=_*~])\1{2,}$")
ENDED = re.compile(r"""[.!?:;…。！？]["'”’»)\]]*$""")

SHORT = 0.5
"""A line that fills less than this much of the next one's width was not wrapped."""

UNWRAPPED = 200
"""No text is wrapped at this many characters."""


def block_edges(doc: Document) -> list[int]:
    """Return the offsets at which a block may start or end, in no order."""
    edges = list(line_breaks(doc.text)) if LINE_END.search(doc.text) else []
    for name in ("Paragraph", "Heading"):
        if name in doc:
            layer = doc[name]
            edges += layer.starts.tolist() + layer.ends.tolist()
    return edges


def line_breaks(text: str) -> Iterator[int]:
    """Yield the start of each line that does not merely continue the one before."""
    lines = [(match.start(), match[1].strip(), match[2]) for match in LINE.finditer(text)]
    in_list, opened = False, True
    previous = ""
    for number, (start, line, end) in enumerate(lines[:-1]):
        is_item = ITEM.match(line) and (
            # A dash or a number can also fall at the start of a wrapped line.
            in_list or opened or ENDED.search(previous[-8:]) or ITEM.match(lines[number + 1][1])
        )
        breaks = bool(
            not previous
            or is_item
            or BULLET.match(line)
            or UNDERLINE.match(line)
            or UNDERLINE.match(previous)
            or previous.startswith("# ")
            or (opened and _is_heading(previous, line))
        )
        if breaks:
            yield start
        in_list = bool(is_item) or (in_list and not breaks)
        opened = breaks or bool(ENDED.search(previous[-8:]))
        previous = "" if end == "\u2029" else line


def _is_heading(line: str, following: str) -> bool:
    """Tell whether a line that opens a sentence was ended by its writer, without a full stop."""
    if not following[:1].isupper() or ENDED.search(line[-8:]) or line.endswith((",", "-")):
        return False
    filled = len(line) + len(following.split(maxsplit=1)[0])
    return filled < SHORT * len(following) or len(following) > UNWRAPPED
