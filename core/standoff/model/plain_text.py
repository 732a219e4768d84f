"""The paragraphs and headings of text that has no markup."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

from standoff.model.document import Document
from standoff.model.part import Part
from standoff.model.spans import Spans

Block: TypeAlias = tuple[int, int]

LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
PARAGRAPH_BREAK = re.compile(rf"{LINE_END}[^\S\r\n]*+{LINE_END}|\u2029")
"""Matches what ends a paragraph: a blank line, or the paragraph separator U+2029."""

HEADING = re.compile(r"[^\W_][^\r\n]{0,90}(?<=[\w)])")
SENTENCE_END = re.compile(r"[.!?:。][\"'”’)]*(?:\s|$)")
HEADING_WORDS = 12


def plain_document(
    text: str, *, id: str = "", source: str = "", metadata: Mapping[str, Any] | None = None
) -> Document:
    """Make a document of a text as it stands, with a `Paragraph` or `Heading` on each block."""
    doc = Document(text, id=id, source=source, metadata=metadata)
    found = blocks(text)
    if len(found) > 1 and (headings := _headings(text, found)):
        found = sorted({*found} - {*headings})
        doc.attach([_part("Heading", headings)])
    doc.attach([_one_paragraph(found[0]) if len(found) == 1 else _part("Paragraph", found)])
    return doc


def blocks(text: str) -> list[Block]:
    """Find the stretches between blank lines, without the white space around them."""
    edges = [0, len(text)]
    if "\n" in text or "\r" in text or "\u2029" in text:
        edges[1:1] = [edge for gap in PARAGRAPH_BREAK.finditer(text) for edge in gap.span()]
    pieces = (trimmed(text, edges[n], edges[n + 1]) for n in range(0, len(edges), 2))
    return [(start, end) for start, end in pieces if start < end]


def trimmed(text: str, start: int, end: int) -> Block:
    """Narrow a span to leave out the white space at its edges."""
    rest = text[start:end].lstrip()
    return end - len(rest), end - len(rest) + len(rest.rstrip())


def _headings(text: str, found: Sequence[Block]) -> list[Block]:
    """Take for a heading a short, capitalised, unpunctuated line that prose follows."""
    return [
        (start, end)
        for (start, end), following in pairwise(found)
        if HEADING.fullmatch(text, start, end)
        and not text[start].islower()
        and not text[following[0]].islower()
        and len(text[start:end].split()) <= HEADING_WORDS
        and SENTENCE_END.search(text, *following)
    ]


def _part(layer: str, found: Sequence[Block]) -> Part:
    spans = Spans([start for start, _ in found], [end for _, end in found])
    return Part(layer, "annotations", len(found), {}, spans)


@lru_cache(maxsize=1024)
def _one_paragraph(block: Block) -> Part:
    """Parts never change, so one-line texts of one length can share theirs."""
    return _part("Paragraph", [block])
