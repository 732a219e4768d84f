"""Reading CoNLL-U. The text is rebuilt from the tokens and the spacing that the file records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import Any

import numpy as np

from standoff import Coded, Document, Failure, InputFile, Reader, StandoffError
from standoff.io import DocumentBuilder, Rows
from standoff.model import Links, Ref
from standoff_formats.annotations.conllu import fields
from standoff_formats.annotations.conllu.sentences import Block, Sentence, blocks_by_document
from standoff_formats.annotations.sets import layer_name

TOKEN, SENTENCE, MULTIWORD, EMPTY = (
    layer_name("", type) for type in (fields.TOKEN, fields.SENTENCE, fields.MULTIWORD, fields.EMPTY)
)
SIGNATURE = re.compile(r"(#.*\n)*+1(-\d+)?(\t[^\t\n]+){9}\t?\r?\n")
OWN_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
STANDARD_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"


class ConlluReader(Reader):
    """A treebank in CoNLL-U. Each `# newdoc` starts a document."""

    suffixes = (".conllu",)

    def recognises(self, file: InputFile) -> bool:
        """Know one with another suffix by its ten columns."""
        return file.suffix in ("", ".conll") and bool(SIGNATURE.match(file.head))

    def read(self, file: InputFile) -> Iterator[Document | Failure]:
        """Yield each document, or its first fault."""
        if (found := OWN_COLUMNS.match(file.head)) and found[1].split() != STANDARD_COLUMNS.split():
            raise StandoffError(f"it is CoNLL-U Plus. Give it just the columns {STANDARD_COLUMNS}.")
        for id, blocks in blocks_by_document(file):
            try:
                yield _Treebank(blocks).document(id)
            except StandoffError as error:
                yield Failure(file.source, str(error), id or None)


class _Treebank:
    """One document, as its sentences are added."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.layers: defaultdict[str, Rows] = defaultdict(Rows)
        self.pieces: list[Any] = []  # of the text: a gap, a token, a gap, a token and so on
        self.length = 0
        self.last_gap: str | None = None  # what the last token says comes after it
        self.cells: list[str] = []
        self.sizes: list[int] = []  # of the sentences, in words
        self.forms: dict[int, str] = {}  # of the words that are not spelt as their span is
        for block in blocks:
            self._add(Sentence(block), block.comments)

    def document(self, id: str) -> Document:
        tokens = self.layers[TOKEN]
        if self.forms:
            tokens.columns["form"] = list(map(self.forms.get, range(len(tokens))))
        for place, name in fields.FEATURES.items():
            tokens.columns[name] = self._column(place)
        if (heads := self._column(fields.HEAD)).vocabulary[1:]:
            tokens.columns["head"] = Links(TOKEN, self._head_rows(heads))
        text = "".join(self.pieces) + (self.last_gap or "")
        return DocumentBuilder(self.layers).build(text, id=id)

    def _column(self, place: int) -> Coded:
        """Gather one cell of every word. Code 0 stands for "_", which is no value."""
        cells = self.cells[place :: fields.COLUMNS]
        codes = defaultdict(count(1).__next__, {"_": 0})
        coded = np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells))
        return Coded(coded, [None, *list(codes)[1:]])

    def _head_rows(self, heads: Coded) -> Any:
        """Turn numbers within sentences into rows. As in `parser`, a root is its own head."""
        numbers = np.array([-1, *map(int, heads.vocabulary[1:])])[heads.codes]
        firsts = np.repeat(np.cumsum(self.sizes) - self.sizes, self.sizes)
        rows = np.where(numbers == 0, np.arange(len(numbers)), firsts + numbers - 1)
        return np.where(numbers < 0, -1, rows)

    def _add(self, sentence: Sentence, comments: list[str]) -> None:
        starts, ends = self._add_text(sentence)
        tokens, forms = self.layers[TOKEN], sentence.column(fields.FORM)
        for first, stop, row in sentence.multiwords:  # in order, so `first` is the token's place
            starts[first : first + 1], ends[first : first + 1] = self._add_multiword(
                row, forms[first:stop], len(tokens) + first, starts[first]
            )
        tokens.starts += starts
        tokens.ends += ends
        self.cells += sentence.cells
        self.sizes.append(len(starts))
        features = {"sent_id": sentence.id, "comments": comments}
        ordinal = self.layers[SENTENCE].add(starts[0], self.length, features)
        for row in sentence.empty_nodes:
            before = int(row[fields.ID].partition(".")[0])
            at = ends[before - 1] if before else starts[0]
            own = {"id": row[fields.ID], "form": row[fields.FORM], **_features(row)}
            self.layers[EMPTY].add(at, at, own | {"sentence": Ref(SENTENCE, ordinal)})

    def _add_text(self, sentence: Sentence) -> tuple[list[int], list[int]]:
        """Append a sentence to the text, and return the starts and the ends of its tokens."""
        forms, miscs = sentence.token_column(fields.FORM), sentence.token_column(fields.MISC)
        if not self.pieces:
            opening = ""
        elif sentence.starts_paragraph:  # some parsers end each paragraph with SpaceAfter=No
            opening = self.last_gap or "\n\n"
        else:
            opening = " " if self.last_gap is None else self.last_gap
        opening += fields.stated_gap(miscs[0], "SpacesBefore") or ""
        *gaps, self.last_gap = sentence.gaps(forms, miscs)
        pieces: list[Any] = [opening] * (2 * len(forms))
        pieces[1::2], pieces[2::2] = forms, gaps
        edges = list(accumulate(map(len, pieces), initial=self.length))
        self.pieces += pieces
        self.length = edges[-1]
        return edges[1::2], edges[2::2]

    def _add_multiword(
        self, row: list[str], forms: list[str], first: int, start: int
    ) -> tuple[list[int], list[int]]:
        """Add a multiword token, and return the starts and the ends of its words.

        Words that spell the token divide its span, as "ca" and "n't" do. Others, such as "a" and
        "el" in "al", each cover all of it.
        """
        end = start + len(row[fields.FORM])
        words = {"first": Ref(TOKEN, first), "last": Ref(TOKEN, first + len(forms) - 1)}
        self.layers[MULTIWORD].add(start, end, words | _features(row))
        if "".join(forms) == row[fields.FORM]:
            edges = list(accumulate(map(len, forms), initial=start))
            return edges[:-1], edges[1:]
        self.forms.update(enumerate(forms, first))
        return [start] * len(forms), [end] * len(forms)


def _features(row: list[str]) -> dict[str, str]:
    return {name: row[place] for place, name in fields.FEATURES.items() if row[place] != "_"}
