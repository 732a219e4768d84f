"""The paragraphs and headings of text that has no markup."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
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

RULE = r"(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,})[ \t]*+"
UNDERLINED = re.compile(
    rf"(?:{RULE}{LINE_END}[ \t]*)?(?P<title>[^\W_]\S*+(?: {{1,2}}\S++){{0,{HEADING_WORDS - 1}}})"
    rf"(?<![.,;])[ \t]*+{LINE_END}[ \t]*{RULE}(?:{LINE_END}|\Z)"
)
"""A short line with a row of `=` or `-` below it, and perhaps above, as in a README."""


def plain_document(
    text: str, *, id: str = "", source: str = "", metadata: Mapping[str, Any] | None = None
) -> Document:
    """Make a document of a text, unchanged, with a `Paragraph` or `Heading` on each block."""
    doc = Document(text, id=id, source=source, metadata=metadata)
    found = _blocks(text)
    if "\n" in text or len(found) > 1:
        headings, found = _split_headings(text, found)
        if headings:
            doc.attach([_part("Heading", headings)])
    doc.attach([_one_paragraph(found[0]) if len(found) == 1 else _part("Paragraph", found)])
    return doc


def _blocks(text: str) -> list[Block]:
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


def _split_headings(text: str, blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """Return the headings and the paragraphs. The last block is a paragraph, whatever its form."""
    headings, paragraphs = [], []
    for (start, end), following in zip_longest(blocks, blocks[1:]):
        underlined = UNDERLINED.match(text, start, end)
        if underlined and (following or underlined.end() < end):
            headings.append(underlined.span("title"))
            if underlined.end() < end:
                paragraphs.append(trimmed(text, underlined.end(), end))
        elif following and _is_heading(text, start, end, following):
            headings.append((start, end))
        else:
            paragraphs.append((start, end))
    return headings, paragraphs


def _is_heading(text: str, start: int, end: int, following: Block) -> bool:
    """Take for a heading a short, capitalised, unpunctuated line that prose follows."""
    return bool(
        HEADING.fullmatch(text, start, end)
        and not text[start].islower()
        and not text[following[0]].islower()
        and len(text[start:end].split()) <= HEADING_WORDS
        and SENTENCE_END.search(text, *following)
    )


def _part(layer: str, found: Sequence[Block]) -> Part:
    spans = Spans([start for start, _ in found], [end for _, end in found])
    return Part(layer, "annotations", len(found), {}, spans)


@lru_cache(maxsize=1024)
def _one_paragraph(block: Block) -> Part:
    """Parts never change, so one-line texts of one length can share theirs."""
    return _part("Paragraph", [block])
