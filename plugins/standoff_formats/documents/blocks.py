"""A document put together from the paragraphs and headings that a format marks."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from standoff import Document

GAP = "\n\n"
CELL_GAP = " | "
"""What parts the cells of a table row, which is one paragraph."""


class Block(NamedTuple):
    """A paragraph, or with a level a heading."""

    text: str
    level: int | None = None


def from_blocks(blocks: Iterable[Block], metadata: Mapping[str, Any], id: str = "") -> Document:
    """Join blocks with blank lines, each on one line. Metadata that is empty is left out."""
    kept = [Block(text, level) for raw, level in blocks if (text := one_line(raw))]
    known = {key: value for key, value in metadata.items() if value not in (None, "")}
    if kept and kept[0].level:
        known.setdefault("title", kept[0].text)
    doc = Document(GAP.join(block.text for block in kept), id=id, metadata=known)
    paragraphs, start = doc.layer("Paragraph"), 0
    for text, level in kept:
        if level:
            doc.add("Heading", start, start + len(text), level=level)
        else:
            paragraphs.add(start, start + len(text))
        start += len(text) + len(GAP)
    return doc


def one_line(text: str) -> str:
    """Reduce each run of white space to one space, and drop it at the edges."""
    return " ".join(text.split())
