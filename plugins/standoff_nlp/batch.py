"""The tokens of several documents, end to end, so that a short document costs little."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from standoff import Coded, Document
from standoff.model import Ints
from standoff_nlp.distinct import coded, mapped
from standoff_nlp.pieces import CONTINUES, OPENS, UNKNOWN, Pieces
from standoff_nlp.sentences.blocks import layer_edges, layout_edges
from standoff_nlp.sentences.conventions import conventions
from standoff_nlp.sentences.splitting import Lines, sentence_edges
from standoff_nlp.spacing import INVISIBLE

LONGEST_PIECE = 1000
"""The most tokens that a model reads as one text."""


class TokenBatch:
    """Tokens are numbered through the batch, leaving out any imported ones that are blank."""

    def __init__(self, docs: Sequence[Document]) -> None:
        self.docs = docs
        self.layers = [doc["Token"] for doc in docs]
        words = coded(list(chain.from_iterable(layer.texts() for layer in self.layers)))
        if any(not doc.text.isascii() and INVISIBLE.search(doc.text) for doc in docs):
            words = mapped(partial(INVISIBLE.sub, ""), words)
        is_word = np.fromiter(map(bool, map(str.strip, words.vocabulary)), bool)
        self._is_word = is_word[words.codes]
        self._rows = np.flatnonzero(self._is_word)
        self.words = Coded(words.codes[self._rows], words.vocabulary)
        self._origins = list(accumulate((len(doc.text) + 1 for doc in docs), initial=0))
        self._first_rows = list(accumulate(map(len, self.layers), initial=0))
        self._firsts = self._rows.searchsorted(self._first_rows)
        self._starts = np.concatenate([layer.starts for layer in self.layers])[self._rows]
        self._ends = np.concatenate([layer.ends for layer in self.layers])[self._rows]
        self._positions = self._starts + self._by_token(self._origins)

    def sentences(self, abbreviations: tuple[str, ...], lines: Lines) -> Ints:
        """Return the first token of each sentence, and lastly the number of tokens."""
        return self._bounds(lambda doc: _sentence_edges(doc, abbreviations, lines))

    def pieces(self, keep_sentences: bool) -> Pieces:
        """Make a piece of each block, cutting a long one between sentences."""
        blocks, openings = self._bounds(_block_edges), np.full(len(self.words) + 1, UNKNOWN)
        if keep_sentences:
            given = self._by_token(["Sentence" in doc for doc in self.docs] + [False])
            openings[:-1][given] = CONTINUES
            openings[self._bounds(_given_edges)] = OPENS
            blocks = blocks[openings[blocks] != CONTINUES]
        cuts: list[int] = []
        for block in np.flatnonzero(np.diff(blocks) > LONGEST_PIECE):
            first, end = blocks[block : block + 2].tolist()
            known = first + np.flatnonzero(openings[first:end] == OPENS)
            cuts += _cuts(first, end, known if len(known) > 1 else self._split(first, end))
        bounds = np.sort(np.append(blocks, cuts)).astype(np.int64)
        openings[bounds] = OPENS
        spaces = np.append(self._starts, 0)[1:] > self._ends
        spaces[bounds[1:] - 1] = False
        return Pieces(self.words, self._norms(), spaces, openings[:-1], bounds)

    def add_spans(self, name: str, firsts: Ints, ends: Ints, **columns: list[Any]) -> None:
        """Give each document a layer of runs of tokens, which must be in order."""
        starts, stops = self._starts[firsts], self._ends[ends - 1]
        edges = pairwise(firsts.searchsorted(self._firsts).tolist())
        for doc, (low, high) in zip(self.docs, edges, strict=True):
            features = {feature: values[low:high] for feature, values in columns.items()}
            doc.add_layer(name, starts[low:high], stops[low:high], **features)

    def set_column(self, feature: str, values: list[Any]) -> None:
        """Write a feature of the tokens."""
        if len(values) < len(self._is_word):
            given = iter(values)
            values = [next(given) if is_word else None for is_word in self._is_word]
        for layer, (low, high) in zip(self.layers, pairwise(self._first_rows), strict=True):
            layer.set_column(feature, values[low:high])

    def set_links(self, feature: str, targets: Ints) -> None:
        """Point each token at another of its document."""
        links = np.full(len(self._is_word), -1)
        links[self._rows] = self._rows[targets] - self._by_token(self._first_rows)
        for layer, (low, high) in zip(self.layers, pairwise(self._first_rows), strict=True):
            layer.set_links(feature, layer, links[low:high])

    def _norms(self) -> Coded:
        norms = chain.from_iterable(
            [None] * len(layer) if layer.lacks("norm") else layer.column("norm")
            for layer in self.layers
        )
        found = coded(list(norms))
        return Coded(found.codes[self._rows], found.vocabulary)

    def _split(self, first: int, end: int) -> Ints:
        """Find the tokens of one block that start a sentence."""
        doc = self.docs[int(self._firsts.searchsorted(first, "right")) - 1]
        starts = self._starts[first:end]
        text = doc.text[starts[0] : self._ends[end - 1]]
        offsets = sentence_edges(text, conventions(doc.language))[:-1]
        return np.asarray(first + starts.searchsorted(np.add(offsets, starts[0])))

    def _by_token(self, by_document: Sequence[int]) -> Ints:
        return np.repeat(by_document[:-1], np.diff(self._firsts))

    def _bounds(self, edges: Callable[[Document], Iterable[int]]) -> Ints:
        """Return the tokens that come first in a document or after one of some offsets."""
        placed = zip(self.docs, self._origins, strict=False)
        positions = [origin + edge for doc, origin in placed for edge in edges(doc)]
        tokens = self._positions.searchsorted([*self._origins, *positions])
        return np.flatnonzero(np.bincount(tokens))


def _block_edges(doc: Document) -> list[int]:
    return layer_edges(doc) + layout_edges(doc.text, conventions(doc.language))


def _sentence_edges(doc: Document, abbreviations: tuple[str, ...], lines: Lines) -> list[int]:
    language = conventions(doc.language, abbreviations)
    return sentence_edges(doc.text, language, lines, layer_edges(doc))


def _given_edges(doc: Document) -> list[int]:
    if "Sentence" not in doc:
        return []
    sentences = doc["Sentence"]
    return [*sentences.starts.tolist(), *sentences.ends.tolist()]


def _cuts(first: int, end: int, sentences: Ints) -> Iterator[int]:
    """Cut a block as late as possible each time, within a sentence only if that is too long."""
    starts = np.array([first, *sentences])
    while end - first > LONGEST_PIECE:
        latest = int(starts[starts.searchsorted(first + LONGEST_PIECE, "right") - 1])
        first = latest if latest > first else first + LONGEST_PIECE
        yield first
