"""The lines of a CoNLL-U file, grouped into sentences and checked."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from standoff import InputFile, StandoffError
from standoff_formats.annotations.conllu import fields

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")


class Sentence(NamedTuple):
    """The lines of one sentence."""

    line: int
    comments: list[str]
    rows: list[list[str]]

    def comment(self, key: str) -> str | None:
        """Return the value of a comment such as `# text = ...`."""
        pairs = (comment[1:].partition("=") for comment in self.comments if key in comment)
        return next((value.strip() for name, _, value in pairs if name.strip() == key), None)


def sentences_by_document(file: InputFile) -> Iterator[tuple[str, list[Sentence]]]:
    """Yield each document's id, if it has one, and its sentences."""
    id, number = "", 1
    sentences: list[Sentence] = []
    comments: list[str] = []
    for blank, group in groupby(file.lines(), str.isspace):
        lines = [line.rstrip(" \t\r\n") for line in group]
        if not blank:
            comments += [line for line in lines if line[0] == "#"]
            if rows := [line.split("\t") for line in lines if line[0] != "#"]:
                if new := next(filter(None, map(NEW_DOCUMENT.match, comments)), None):
                    yield from [(id, sentences)] if sentences else ()
                    id, sentences = (new[1] or "").strip(), []
                sentences.append(Sentence(number + len(lines) - len(rows), comments, rows))
                comments = []
        number += len(lines)
    yield id, sentences


def checked_words(sentence: Sentence) -> list[list[str]]:
    """Return the rows that are words, once every row has proved well formed."""
    words = [row for row in sentence.rows if row[fields.ID].isdecimal()]
    number = 1
    for line, row in enumerate(sentence.rows, sentence.line):
        id = row[fields.ID]
        if len(row) != 10 or not row[fields.FORM]:
            raise StandoffError(f"line {line}: a word needs 10 columns, parted by tabs")
        head = row[fields.HEAD]
        if head != "_" and not (head.isdecimal() and int(head[:9]) <= len(words)):
            raise StandoffError(f'line {line}: the head "{head}" is no word of its sentence')
        if id == str(number):
            number += 1
        elif not words or not re.fullmatch(rf"{number - 1}\.\d+|{number}-\d{{1,9}}", id):
            raise StandoffError(f'line {line}: the id is "{id}", where {number} should come')
        elif "-" in id and not number <= int(id.partition("-")[2]) <= len(words):
            raise StandoffError(f'line {line}: the range "{id}" goes outside its sentence')
    return words


def surface_tokens(
    rows: list[list[str]], words: list[list[str]]
) -> list[tuple[list[str], list[list[str]]]]:
    """Pair each token that stands in the text with the words that it holds."""
    if len(rows) == len(words):
        return [(word, [word]) for word in words]
    tokens, done = [], 0
    for row in rows:
        first, _, last = row[fields.ID].partition("-")
        if "." not in first and int(first) > done:
            tokens.append((row, words[done : (done := int(last or first))]))
    return tokens


def gaps_after(sentence: Sentence, surface: Sequence[tuple[list[str], Any]]) -> list[str | None]:
    """Find what follows each token: from `# text` if the tokens spell it, and from MISC."""
    text, position = sentence.comment("text") or "", 0
    gaps: list[str | None] = []
    for row, _ in surface:
        start = text.find(row[fields.FORM], position)
        if start < 0 or (start > position and not text[position:start].isspace()):
            gaps = [
                "",
                *("" if "SpaceAfter=No" in row[fields.MISC] else " " for row, _ in surface[:-1]),
            ]
            break
        gaps.append(text[position:start])
        position = start + len(row[fields.FORM])
    gaps = [*gaps[1:], "" if "SpaceAfter=No" in surface[-1][0][fields.MISC] else None]
    for place, (row, _) in enumerate(surface):
        if "SpacesAfter" in row[fields.MISC]:
            gaps[place] = fields.stated_gap(row[fields.MISC], "SpacesAfter")
    return gaps
