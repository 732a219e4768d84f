"""Reading CoNLL-U. The text is rebuilt from the tokens and the spacing that the file records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from standoff import Document, Failure, Reader, StandoffError
from standoff.model.values import Ref
from standoff.reading import InputFile
from standoff_formats.annotations.building import Rows, annotated
from standoff_formats.annotations.conllu import fields as column
from standoff_formats.annotations.sets import layer_name
from standoff_formats.documents.blocks import GAP

TOKEN, SENTENCE, MULTIWORD, EMPTY = (
    layer_name("", type) for type in (column.TOKEN, column.SENTENCE, column.MULTIWORD, column.EMPTY)
)
SIGNATURE = re.compile(r"(#.*\n)*+1(-\d+)?(\t[^\t\n]+){9}\n")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")


class Sentence(NamedTuple):
    """The lines of one sentence."""

    line: int
    comments: list[str]
    rows: list[list[str]]

    def comment(self, key: str) -> str | None:
        """Return the value of a comment such as `# text = ...`."""
        pairs = (comment[1:].partition("=") for comment in self.comments)
        return next((value.strip() for name, _, value in pairs if name.strip() == key), None)


class ConlluReader(Reader):
    """A treebank in CoNLL-U. Each `# newdoc` starts a document."""

    suffixes = (".conllu",)

    def recognises(self, file: InputFile) -> bool:
        """Know one with another suffix by its ten columns."""
        return file.suffix in ("", ".conll") and bool(SIGNATURE.match(file.head))

    def read(self, file: InputFile) -> Iterator[Document | Failure]:
        """Yield each document, or its first fault."""
        for id, sentences in _documents(file):
            try:
                yield _Treebank(sentences).document(id)
            except StandoffError as error:
                yield Failure(file.source, str(error), id or None)


def _documents(file: InputFile) -> Iterator[tuple[str, list[Sentence]]]:
    id, sentences, number, comments = "", [], 1, []
    for blank, group in groupby(file.lines(), str.isspace):
        lines = [line.rstrip("\r\n") for line in group]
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


class _Treebank:
    """One document, as its sentences are added."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.layers: defaultdict[str, Rows] = defaultdict(Rows)
        self.pieces: list[str] = []
        self.length = 0
        self.gap: str | None = None  # what the last token says comes after it
        self.words: list[list[str]] = []
        self.heads: list[Ref | None] = []
        self.forms: list[str | None] = []
        for sentence in sentences:
            self._add(sentence)

    def document(self, id: str) -> Document:
        columns: dict[str, Sequence[Any]] = {"head": self.heads, "form": self.forms}
        for place, cells in enumerate(zip(*self.words, strict=True)):
            if place in column.FEATURES:
                columns[column.FEATURES[place]] = [None if cell == "_" else cell for cell in cells]
        self.layers[TOKEN].columns = columns
        return annotated("".join(self.pieces) + (self.gap or ""), self.layers, id=id)

    def _add(self, sentence: Sentence) -> None:
        words, tokens = _checked(sentence), self.layers[TOKEN]
        first, surface = len(tokens), _surface(sentence.rows, words)
        new_paragraph = any(comment[1:].split()[:1] == ["newpar"] for comment in sentence.comments)
        opening = GAP if new_paragraph else " "
        gap = (opening if self.gap is None else self.gap) if self.pieces else ""
        gap += column.stated_gap(surface[0][0][column.MISC], "SpacesBefore") or ""
        for (row, parts), after in zip(surface, _gaps(sentence, surface), strict=True):
            form, start = row[column.FORM], self.length + len(gap)
            self.pieces += [gap, form]
            self.length, gap, self.gap = start + len(form), after or "", after
            if row is parts[0]:
                tokens.starts.append(start)
                tokens.ends.append(self.length)
                self.forms.append(None)
            else:
                self._add_multiword(row, [part[column.FORM] for part in parts], start)
        self.words += words
        for number, word in enumerate(words, 1):
            head = word[column.HEAD]  # as in `parser`, a root is its own head
            self.heads.append(
                None if head == "_" else Ref(TOKEN, first + (int(head) or number) - 1)
            )
        features = {"sent_id": sentence.comment("sent_id"), "comments": sentence.comments}
        ordinal = self.layers[SENTENCE].add(tokens.starts[first], self.length, features)
        for row in sentence.rows if len(sentence.rows) > len(words) else ():
            if "." in row[column.ID]:
                before = min(int(row[column.ID].partition(".")[0]), len(words))
                at = tokens.ends[first + before - 1] if before else tokens.starts[first]
                own = {"id": row[column.ID], "form": row[column.FORM], **_features(row)}
                self.layers[EMPTY].add(at, at, own | {"sentence": Ref(SENTENCE, ordinal)})

    def _add_multiword(self, row: list[str], forms: list[str], start: int) -> None:
        """Words that spell their token share it out. Others each cover all of it."""
        tokens, spelt = self.layers[TOKEN], "".join(forms) == row[column.FORM]
        words = [Ref(TOKEN, len(tokens) + place) for place in range(len(forms))]
        self.layers[MULTIWORD].add(start, self.length, {"words": words, **_features(row)})
        edges = list(accumulate(map(len, forms), initial=start))
        tokens.starts += edges[:-1] if spelt else [start] * len(forms)
        tokens.ends += edges[1:] if spelt else [self.length] * len(forms)
        self.forms += [None] * len(forms) if spelt else forms


def _features(row: list[str]) -> dict[str, str]:
    return {name: row[place] for place, name in column.FEATURES.items() if row[place] != "_"}


def _checked(sentence: Sentence) -> list[list[str]]:
    """Return the rows that are words, once every row has proved well formed."""
    words = [row for row in sentence.rows if row[column.ID].isdecimal()]
    number = 1
    for line, row in enumerate(sentence.rows, sentence.line):
        id = row[column.ID]
        if len(row) != 10 or not row[column.FORM]:
            raise StandoffError(f"line {line}: a word needs 10 columns, parted by tabs")
        head = row[column.HEAD]
        if head != "_" and not (head.isdecimal() and int(head[:9]) <= len(words)):
            raise StandoffError(f'line {line}: the head "{head}" is no word of its sentence')
        if id == str(number):
            number += 1
        elif not words or not re.fullmatch(rf"{number - 1}\.\d+|{number}-\d{{1,9}}", id):
            raise StandoffError(f'line {line}: the id is "{id}", where {number} should come')
        elif "-" in id and not number <= int(id.partition("-")[2]) <= len(words):
            raise StandoffError(f'line {line}: the range "{id}" goes outside its sentence')
    return words


def _surface(
    rows: list[list[str]], words: list[list[str]]
) -> list[tuple[list[str], list[list[str]]]]:
    """Pair each token that stands in the text with the words that it holds."""
    if len(rows) == len(words):
        return [(word, [word]) for word in words]
    tokens, done = [], 0
    for row in rows:
        first, _, last = row[column.ID].partition("-")
        if "." not in first and int(first) > done:
            tokens.append((row, words[done : (done := int(last or first))]))
    return tokens


def _gaps(sentence: Sentence, surface: Sequence[tuple[list[str], Any]]) -> list[str | None]:
    """Find what follows each token: from `# text` if the tokens spell it, and from MISC."""
    text, position = sentence.comment("text") or "", 0
    gaps: list[str | None] = []
    for row, _ in surface:
        start = text.find(row[column.FORM], position)
        if start < 0 or (start > position and not text[position:start].isspace()):
            gaps = [
                "",
                *("" if "SpaceAfter=No" in row[column.MISC] else " " for row, _ in surface[:-1]),
            ]
            break
        gaps.append(text[position:start])
        position = start + len(row[column.FORM])
    gaps = [*gaps[1:], "" if "SpaceAfter=No" in surface[-1][0][column.MISC] else None]
    for place, (row, _) in enumerate(surface):
        if "SpacesAfter" in row[column.MISC]:
            gaps[place] = column.stated_gap(row[column.MISC], "SpacesAfter")
    return gaps
