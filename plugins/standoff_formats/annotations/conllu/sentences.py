"""The lines of a CoNLL-U file, grouped into sentences and checked."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from standoff import InputFile, StandoffError
from standoff_formats.annotations.conllu import fields

SENTENCE_ID = re.compile(r"^#[ \t]*sent_id[ \t]*=[ \t]*(.*)", re.MULTILINE)
TEXT = re.compile(r"^#[ \t]*text[ \t]*=[ \t]*(.*)", re.MULTILINE)
NEW_PARAGRAPH = re.compile(r"^#[ \t]*newpar\b", re.MULTILINE)


class Block(NamedTuple):
    """The lines of one sentence, and the number in the file of the first that is no comment."""

    number: int
    comments: list[str]
    lines: list[str]


class Sentence:
    """A sentence whose lines have proved well formed.

    Its *words* are the numbered lines. Its *tokens* are what stands in the text: the same, but
    that a multiword token, such as Spanish "al", takes the place of its words "a" and "el".
    """

    def __init__(self, block: Block) -> None:
        header = "\n".join(block.comments)
        self.id = found[1] if (found := SENTENCE_ID.search(header)) else None
        self.text = found[1] if (found := TEXT.search(header)) else ""
        self.starts_paragraph = bool(NEW_PARAGRAPH.search(header))
        self.multiwords: list[tuple[int, int, list[str]]] = []
        """For each multiword token, the slice of the words that it holds, and its ten cells."""
        self.empty_nodes: list[list[str]] = []
        self.cells = "\t".join(block.lines).split("\t")
        """The ten cells of each word, end to end. One list is far quicker than one a word."""
        if not _is_plain(block.lines, self.cells):
            self._read_line_by_line(block)

    def column(self, place: int) -> list[str]:
        """Return one cell of each word."""
        return self.cells[place :: fields.COLUMNS]

    def token_column(self, place: int) -> list[str]:
        """Return one cell of each token."""
        cells = self.column(place)
        for first, stop, row in reversed(self.multiwords):
            cells[first:stop] = [row[place]]
        return cells

    def gaps(self, forms: list[str], miscs: list[str]) -> list[str | None]:
        """Return the white space after each token. After the last, None if the file is silent.

        `SpacesAfter` in MISC decides, or else `# text`, or else `SpaceAfter=No`.
        """
        gaps = _gaps_in_text(self.text, forms) or [
            "" if fields.joins_next(misc) else " " for misc in miscs
        ]
        gaps[-1] = "" if fields.joins_next(miscs[-1]) else None
        if "SpacesAfter" in "".join(miscs):
            stated = map(fields.stated_gap, miscs, repeat("SpacesAfter"))
            return [gap if own is None else own for gap, own in zip(gaps, stated, strict=True)]
        return gaps

    def _read_line_by_line(self, block: Block) -> None:
        """Set multiword tokens and empty nodes apart from the words, or name the first fault."""
        rows = [line.split("\t") for line in block.lines]
        size = sum(row[fields.ID].isdecimal() for row in rows)
        self.cells, number, covered = [], 1, 0
        for line, row in enumerate(rows, block.number):
            if len(row) != fields.COLUMNS or not row[fields.FORM]:
                raise StandoffError(f"line {line}: a word needs 10 columns, separated by tabs")
            id, head = row[fields.ID], row[fields.HEAD]
            if head != "_" and not (head.isdecimal() and int(head[:9]) <= size):
                raise StandoffError(f'line {line}: the head "{head}" is no word of its sentence')
            first, dash, last = id.partition("-")
            if id == str(number):
                self.cells += row
                number += 1
            elif size and re.fullmatch(rf"{number - 1}\.\d+", id):
                self.empty_nodes.append(row)
            elif not (first == str(number) and dash and last.isdecimal()):
                raise StandoffError(f'line {line}: the id is "{id}", where {number} should come')
            elif covered < number <= (covered := int(last[:9])) <= size:
                self.multiwords.append((number - 1, covered, row))
            else:
                raise StandoffError(
                    f'line {line}: the range "{id}" goes outside its sentence, or into another'
                )


def blocks_by_document(file: InputFile) -> Iterator[tuple[str, list[Block]]]:
    """Yield each document's id, if it has one, and the lines of its sentences."""
    id = ""
    blocks: list[Block] = []
    comments: list[str] = []
    lines: list[str] = []
    for number, line in enumerate(chain(file.lines(), ["\n"]), 1):
        if line[0] == "#":
            comments.append(line.rstrip(" \t\r\n"))
        elif not line.isspace():
            lines.append(line.rstrip(" \t\r\n"))
        elif lines:
            if new := next(filter(None, map(fields.NEW_DOCUMENT.match, comments)), None):
                yield from [(id, blocks)] if blocks else ()
                id, blocks = (new[1] or "").strip(), []
            blocks.append(Block(number - len(lines), comments, lines))
            comments, lines = [], []
    yield id, blocks


def _is_plain(lines: list[str], cells: list[str]) -> bool:
    """Tell, a column at a time, whether all the lines are well-formed words."""
    ids, heads = _ids_and_heads(len(lines))
    return (
        cells[fields.ID :: fields.COLUMNS] == ids
        and set(map(str.count, lines, repeat("\t"))) == {fields.COLUMNS - 1}
        and all(cells[fields.FORM :: fields.COLUMNS])
        and heads.issuperset(cells[fields.HEAD :: fields.COLUMNS])
    )


@lru_cache(maxsize=128)
def _ids_and_heads(size: int) -> tuple[list[str], set[str]]:
    ids = [str(number + 1) for number in range(size)]
    return ids, {*ids, "0", "_"}


def _gaps_in_text(text: str, forms: list[str]) -> list[str | None] | None:
    """Return what follows each token in a text, or None unless that is only white space."""
    gaps: list[str | None] = []
    position = 0
    for form in forms:
        start = text.find(form, position)
        gap = text[position:start]
        if start < 0 or (gap and not gap.isspace()):
            return None
        gaps.append(gap)
        position = start + len(form)
    return [*gaps[1:], None]
