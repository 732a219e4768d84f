"""Pyramids in DUCView's `.pyr` format: summaries, and the content units that they express."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from standoff import Cluster, Document, StandoffError

Span: TypeAlias = tuple[int, int]
Nuggets: TypeAlias = dict[int, set[int]]
"""A concept or a content unit: for each snippet, the numbers of the words that express it."""

HEADER = r"-+\n\s*\S+\n-+\n"
"""What starts a summary in a file that does not say: its name between two rules."""

LINE = re.compile(r"\S[^\n]*")
WORD = re.compile(r"\w+")
SLIP = 3
"""How far from its stated offset a part's text is sought: some files count a little wrongly."""


@dataclass(frozen=True)
class Pyramid:
    """Several summaries in one text. Each line of a summary is a snippet."""

    id: str
    text: str
    summaries: list[Span]
    units: list[list[Span]]

    @cached_property
    def snippets(self) -> list[Span]:
        """The lines of all summaries."""
        return [line.span() for span in self.summaries for line in LINE.finditer(self.text, *span)]

    @cached_property
    def words(self) -> list[tuple[int, int, int]]:
        """The start, end and snippet of each word."""
        return [
            (*word.span(), number)
            for number, span in enumerate(self.snippets)
            for word in WORD.finditer(self.text, *span)
        ]

    def nuggets(self, pieces: Iterable[Span]) -> Nuggets:
        """Sort the words that some pieces of the text touch by their snippets."""
        found: Nuggets = {}
        for start, end in pieces:
            first = bisect_right(self.words, start, key=lambda word: word[1])
            for number in range(first, bisect_left(self.words, end, key=lambda word: word[0])):
                found.setdefault(self.words[number][2], set()).add(number)
        return found

    def cluster(self) -> Cluster:
        """Return a document for each summary, whose id is its offset, and a paragraph a line."""
        documents = []
        for start, end in self.summaries:
            doc = Document(self.text[start:end], id=str(start), source=self.id)
            for line in LINE.finditer(doc.text):
                doc.add("Paragraph", *line.span())
            documents.append(doc)
        return Cluster(documents, id=self.id, source=self.id)


def read_pyramids(paths: Sequence[Path]) -> list[Pyramid]:
    """Read some files, and every `.pyr` file under any folder among them."""
    files = [f for p in paths for f in (sorted(p.rglob("*.pyr")) if p.is_dir() else [p])]
    if not files:
        raise StandoffError(f"{', '.join(map(str, paths))}: there is no .pyr file here")
    return list(map(read_pyramid, files))


def read_pyramid(path: Path) -> Pyramid:
    """Read one file."""
    from lxml import etree

    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
        text = "\n".join(line.text or "" for line in root.iterfind("text/line"))
        headers = list(re.finditer(root.findtext("startDocumentRegEx") or HEADER, text))
        units = [
            [_located(text, dict(part.attrib)) for part in unit.iterfind("contributor/part")]
            for unit in root.iterfind("scu")
        ]
    except (OSError, etree.XMLSyntaxError, re.error, KeyError, ValueError) as error:
        raise StandoffError(f"{path}: not a readable DUCView pyramid ({error})") from None
    if not headers or not units:
        lacking = "<scu> element" if headers else "summary that its <startDocumentRegEx> matches"
        raise StandoffError(f"{path}: the pyramid has no {lacking}")
    ends = [header.start() for header in headers[1:]] + [len(text)]
    summaries = [
        _unruled(text, header.end(), end) for header, end in zip(headers, ends, strict=True)
    ]
    return Pyramid(path.stem, text, summaries, units)


def _unruled(text: str, start: int, end: int) -> Span:
    """Leave out the rules around a summary, which some files' patterns do not take in."""
    lines = [line for line in LINE.finditer(text, start, end) if WORD.search(line[0])]
    return (lines[0].start(), lines[-1].end()) if lines else (start, start)


def _located(text: str, part: dict[str, str]) -> Span:
    """Return a part's offsets, moved by up to `SLIP` characters to where its words are."""
    start, end, label = int(part["start"]), int(part["end"]), part.get("label", "")
    slips = sorted(range(-min(SLIP, start), SLIP + 1), key=abs)
    slip = next((slip for slip in slips if text.startswith(label, start + slip)), 0)
    return start + slip, end + slip
