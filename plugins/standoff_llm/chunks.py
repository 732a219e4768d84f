"""Cutting the text that a model is to read into chunks, at the ends of sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from standoff import Document
from standoff_nlp import split_sentences

Span: TypeAlias = tuple[int, int]


def chunks(doc: Document, wanted: Sequence[Span], size: int) -> list[Span]:
    """Cover the `wanted` spans, which are in text order, with chunks of at most `size` characters.

    Spans share a chunk only if nothing but white space lies between them, so a chunk never holds
    text that is not wanted. A span that is too long is cut between sentences, and a sentence that
    is too long at a space.
    """
    packed: list[Span] = []
    for start, end in _fitting(doc, _without_overlaps(wanted), size):
        if packed and end - packed[-1][0] <= size and not doc.text[packed[-1][1] : start].strip():
            packed[-1] = packed[-1][0], end
        else:
            packed.append((start, end))
    return [(start, end) for start, end in packed if doc.text[start:end].strip()]


def in_context(text: str, start: int, end: int, width: int) -> str:
    """Mark a span as the target, among the whole words within `width` characters on each side."""
    before, after = text[max(0, start - width) : start], text[end : end + width]
    if start > width:
        before = before.split(" ", 1)[-1]
    if end + width < len(text):
        after = after.rsplit(" ", 1)[0]
    return f"{before}<target>{text[start:end]}</target>{after}"


def _without_overlaps(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _fitting(doc: Document, spans: Iterable[Span], size: int) -> Iterator[Span]:
    for start, end in spans:
        if end - start <= size:
            yield start, end
            continue
        for first, last in split_sentences(doc.text[start:end], doc.language):
            yield from _cut_at_spaces(doc.text, start + first, start + last, size)


def _cut_at_spaces(text: str, start: int, end: int, size: int) -> Iterator[Span]:
    while end - start > size:
        space = max(text.rfind(gap, start + size // 2, start + size) for gap in " \n")
        cut = space if space > start else start + size
        yield start, cut
        start = cut
    yield start, end
