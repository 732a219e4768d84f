"""Reading CoNLL-U. The text is rebuilt from the tokens and the spacing that the file records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from standoff import Document, Failure, InputFile, Reader, StandoffError
from standoff.io import DocumentBuilder, Rows
from standoff.model import Links, Ref
from standoff_formats.annotations.conllu import fields
from standoff_formats.annotations.conllu.sentences import (
    Sentence,
    checked_words,
    gaps_after,
    sentences_by_document,
    surface_tokens,
)
from standoff_formats.annotations.sets import layer_name
from standoff_formats.documents.blocks import GAP

TOKEN, SENTENCE, MULTIWORD, EMPTY = (
    layer_name("", type) for type in (fields.TOKEN, fields.SENTENCE, fields.MULTIWORD, fields.EMPTY)
)
NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")
SIGNATURE = re.compile(r"(#.*\n)*+1(-\d+)?(\t[^\t\n]+){9}\t?\n")


class ConlluReader(Reader):
    """A treebank in CoNLL-U. Each `# newdoc` starts a document."""

    suffixes = (".conllu",)

    def recognises(self, file: InputFile) -> bool:
        """Know one with another suffix by its ten columns."""
        return file.suffix in ("", ".conll") and bool(SIGNATURE.match(file.head))

    def read(self, file: InputFile) -> Iterator[Document | Failure]:
        """Yield each document, or its first fault."""
        for id, sentences in sentences_by_document(file):
            try:
                yield _Treebank(sentences).document(id)
            except StandoffError as error:
                yield Failure(file.source, str(error), id or None)


class _Treebank:
    """One document, as its sentences are added."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.layers: defaultdict[str, Rows] = defaultdict(Rows)
        self.pieces: list[str] = []
        self.length = 0
        self.gap: str | None = None  # what the last token says comes after it
        self.words: list[list[str]] = []
        self.heads: list[int] = []
        self.forms: list[str | None] = []
        for sentence in sentences:
            self._add(sentence)

    def document(self, id: str) -> Document:
        columns: dict[str, Sequence[Any] | Links] = {"form": self.forms}
        for place, cells in enumerate(zip(*self.words, strict=True)):
            if place in fields.FEATURES:
                columns[fields.FEATURES[place]] = [None if cell == "_" else cell for cell in cells]
        self.layers[TOKEN].columns = columns
        if max(self.heads, default=-1) >= 0:
            columns["head"] = Links(TOKEN, self.heads)
        return DocumentBuilder(self.layers).build("".join(self.pieces) + (self.gap or ""), id=id)

    def _add(self, sentence: Sentence) -> None:
        words, tokens = checked_words(sentence), self.layers[TOKEN]
        first, surface = len(tokens), surface_tokens(sentence.rows, words)
        new_paragraph = any(map(NEW_PARAGRAPH.match, sentence.comments))
        opening = GAP if new_paragraph else " "
        gap = (opening if self.gap is None else self.gap) if self.pieces else ""
        gap += fields.stated_gap(surface[0][0][fields.MISC], "SpacesBefore") or ""
        for (row, parts), after in zip(surface, gaps_after(sentence, surface), strict=True):
            form, start = row[fields.FORM], self.length + len(gap)
            self.pieces += [gap, form]
            self.length, gap, self.gap = start + len(form), after or "", after
            if row is parts[0]:
                tokens.starts.append(start)
                tokens.ends.append(self.length)
                self.forms.append(None)
            else:
                self._add_multiword(row, [part[fields.FORM] for part in parts], start)
        self.words += words
        self.heads += [  # as in `parser`, a root is its own head
            -1 if (head := word[fields.HEAD]) == "_" else first + (int(head) or number) - 1
            for number, word in enumerate(words, 1)
        ]
        features = {"sent_id": sentence.comment("sent_id"), "comments": sentence.comments}
        ordinal = self.layers[SENTENCE].add(tokens.starts[first], self.length, features)
        for row in sentence.rows if len(sentence.rows) > len(words) else ():
            if "." in row[fields.ID]:
                before = min(int(row[fields.ID].partition(".")[0]), len(words))
                at = tokens.ends[first + before - 1] if before else tokens.starts[first]
                own = {"id": row[fields.ID], "form": row[fields.FORM], **_features(row)}
                self.layers[EMPTY].add(at, at, own | {"sentence": Ref(SENTENCE, ordinal)})

    def _add_multiword(self, row: list[str], forms: list[str], start: int) -> None:
        """Words that spell their token share it out. Others each cover all of it."""
        tokens, spelt = self.layers[TOKEN], "".join(forms) == row[fields.FORM]
        words = {"first": Ref(TOKEN, len(tokens)), "last": Ref(TOKEN, len(tokens) + len(forms) - 1)}
        self.layers[MULTIWORD].add(start, self.length, words | _features(row))
        edges = list(accumulate(map(len, forms), initial=start))
        tokens.starts += edges[:-1] if spelt else [start] * len(forms)
        tokens.ends += edges[1:] if spelt else [self.length] * len(forms)
        self.forms += [None] * len(forms) if spelt else forms


def _features(row: list[str]) -> dict[str, str]:
    return {name: row[place] for place, name in fields.FEATURES.items() if row[place] != "_"}
