"""Cut a text into sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Literal, TypeAlias

import numpy as np

from standoff_nlp.sentences.blocks import LINE_END, layout_edges
from standoff_nlp.sentences.conventions import Conventions, conventions
from standoff_nlp.sentences.doubtful_stops import likely_starts
from standoff_nlp.sentences.stops import judged_stops, unmarked_starts
from standoff_nlp.sentences.unpunctuated import guessed_starts
from standoff_nlp.spacing import respaced
from standoff_text import DATELINE_SENTENCES, skip_dateline

OPENING = re.compile(r"""(?:\S++\s++){3,}\S*[.!?]["'”’)]*""")
"""A sentence of four words or more."""

STOPS_AT_ONCE = 1000
"""This bounds the memory that the features of doubtful stops take."""

Lines: TypeAlias = Literal["guess", "break", "sentence"]
"""What a line break means. See `SentenceSplitter.lines`."""


def split_sentences(
    text: str, language: str = "en", *, abbreviations: Iterable[str] = (), lines: Lines = "guess"
) -> list[tuple[int, int]]:
    """Return the start and end of each sentence of a text, as `sentence-splitter` finds them.

    The spans are in order, and only white space lies outside them. No tokens or model are needed.
    `language` is a code such as `doc.language`; the other arguments are the step's parameters.

        split_sentences("Dr. Lee left. It rained.") == [(0, 13), (14, 24)]
    """
    edges = sentence_edges(text, conventions(language, tuple(abbreviations)), lines)
    return list(_trimmed(text, edges))


def sentence_edges(
    text: str, language: Conventions, lines: Lines = "guess", paragraphs: Iterable[int] = ()
) -> list[int]:
    """Return, in order, offsets that have one sentence or only white space between each pair.

    `paragraphs` are offsets at which a sentence is known to start or end.
    """
    edges = {0, *paragraphs, len(text)}
    for start, end in pairwise(sorted(edges)):
        if not (paragraph := text[start:end]).isspace():
            edges.update(start + offset for offset in _starts(paragraph, language, lines))
    if lines != "sentence":
        first = list(islice(_trimmed(text, sorted(edges)), DATELINE_SENTENCES))
        edges.update(_after_dateline(text, start, end) for start, end in first)
    return sorted(edges)


def _after_dateline(text: str, start: int, end: int) -> int:
    """Part a dateline from a report's opening, whose subject the parser would take it for.

    `ASPIRIN - 75 mg` and `HOME_URL` only look like one, so a whole sentence must follow a space.
    """
    after = skip_dateline(text, start)
    is_apart = text[after - 1].isspace() or ")" in text[start:after]
    return after if is_apart and OPENING.fullmatch(text, after, end) else start


def _trimmed(text: str, edges: Iterable[int]) -> Iterator[tuple[int, int]]:
    for start, end in pairwise(edges):
        if rest := text[start:end].lstrip():
            yield end - len(rest), end - len(rest) + len(rest.rstrip())


def _starts(text: str, language: Conventions, lines: Lines) -> list[int]:
    if lines == "sentence":
        return [line_end.end() for line_end in LINE_END.finditer(text)]
    seen = respaced(text, language.language)
    edges = {0, *layout_edges(seen.text, language), len(seen.text)}
    if lines == "break":
        edges.update(line_end.end() for line_end in LINE_END.finditer(seen.text))
    starts = [
        start + offset
        for start, end in pairwise(sorted(edges))
        for offset in _starts_in_block(seen.text[start:end], language)
    ]
    if seen.origins is None:
        return starts
    return list(seen.starts(np.array([s for s in starts if s < len(seen.text)], int)).tolist())


def _starts_in_block(block: str, language: Conventions) -> Iterator[int]:
    starts, doubtful = [0, *unmarked_starts(block, language)], []
    for stop, ends_sentence in judged_stops(block, language):
        if ends_sentence:
            starts.append(stop.start)
        elif ends_sentence is None:
            doubtful.append(stop)
        if len(doubtful) == STOPS_AT_ONCE:
            starts += likely_starts(doubtful, language)
            doubtful.clear()
    starts += likely_starts(doubtful, language)
    for start, end in pairwise([*sorted(starts), len(block)]):
        yield start
        yield from (start + offset for offset in guessed_starts(block[start:end], language))
