"""spaCy's Tok2Vec: embeddings, and then convolutions over windows of three tokens.

The convolutions take half the usual multiplications, by Winograd's F(4, 3): see Lavin and Gray
(2016), "Fast Algorithms for Convolutional Neural Networks".
"""

from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from standoff.model import Ints
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.embedding import Embedding, Word
from standoff_nlp.fast.maxout import Floats, Maxout
from standoff_nlp.pieces import Pieces

REMEMBERED_WORDS = 60_000
"""The embeddings that are kept between calls: 23 MB in the standard models."""

STRIP = 768
"""The tokens that pass through all layers together, so as to stay in the processor's cache."""

TILE = 4
POINTS = np.array([0, 2 / 3, -2 / 3, 3 / 2, -3 / 2])
"""Where the polynomials are evaluated, besides infinity. These round less than 0, ±1 and ±2."""


def _powers(count: int) -> np.ndarray:
    return np.vstack([np.vander(POINTS, count, increasing=True), np.eye(count)[-1]])


FILTER = _powers(3)
INPUT = np.linalg.inv(_powers(TILE + 2)).T.astype(np.float32)
OUTPUT = _powers(TILE).T.astype(np.float32)


class Encoder:
    """Gives each token a vector that reflects its neighbours within its piece."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._embed = Embedding(exported, model)
        self._layers = [Maxout(layer) for layer in exported["layers"][1:]]
        self._filters = [_filter(layer) for layer in self._layers]
        self._rows: dict[Word, int] = {}
        self._embedded = np.zeros((1 + REMEMBERED_WORDS, self._embed.width), np.float32)

    def __call__(self, pieces: Pieces, afresh: bool) -> Floats:
        """Return a row for each token. With `afresh`, nothing from earlier calls is used."""
        spaces = pieces.spaces if self._embed.reads_spaces else [False] * len(pieces.words)
        words = list(zip(pieces.words, pieces.norms, spaces, strict=True))
        if afresh:
            embedded = np.vstack([self._embedded[:1], self._embed(words)])
            rows = np.arange(1, len(embedded))
        else:
            embedded, rows = self._embedded, self._remember(words)

        # As in spaCy, enough zero vectors stand around each piece to keep the others out of reach.
        reach = len(self._layers)
        gaps = np.repeat(np.arange(1, len(pieces.bounds)), np.diff(pieces.bounds))
        places = np.arange(len(rows)) + reach * gaps
        padded = np.zeros(places[-1] + 1 + reach + TILE, np.intp)
        padded[places] = rows
        encoded = np.empty((len(padded), self._embed.width), np.float32)
        for start in range(0, places[-1] + 1 - reach, STRIP - 2 * reach):
            end = start + min(STRIP, (len(padded) - start) // TILE * TILE)
            strip = self._convolve(embedded, padded[start:end])
            encoded[start + reach : end - reach] = strip[reach : len(strip) - reach]
        return encoded.take(places, axis=0)

    def _remember(self, words: Sequence[Word]) -> Ints:
        """Embed the words that are new, and give the row of every word. Row 0 stays zero."""
        if len(self._rows) + len(words) > REMEMBERED_WORDS:
            self._rows.clear()
        rows, first = self._rows, len(self._rows) + 1
        found = np.fromiter(map(rows.get, words, repeat(0)), np.int64, len(words))
        if unknown := [words[place] for place in np.flatnonzero(found == 0).tolist()]:
            new = list(dict.fromkeys(unknown))
            self._embedded[first : first + len(new)] = self._embed(new)
            rows.update(zip(new, range(first, first + len(new)), strict=True))
            found[found == 0] = list(map(rows.__getitem__, unknown))
        return found

    def _convolve(self, embedded: Floats, rows: Ints) -> Floats:
        """Apply the layers to tiles of four tokens, each with a neighbour on either side."""
        width, count = self._embed.width, len(rows) // TILE
        tiles = np.zeros((TILE + 2, width, count), np.float32)
        tiles[1:-1] = embedded[rows.reshape(count, TILE).T].transpose(0, 2, 1)
        products = np.empty((TILE + 2, self._filters[0].shape[1], count), np.float32)
        mapped = np.empty((TILE, *products.shape[1:]), np.float32)
        for layer, filters in zip(self._layers, self._filters, strict=True):
            tiles[0, :, 1:] = tiles[-2, :, :-1]
            tiles[-1, :, :-1] = tiles[1, :, 1:]
            inputs = (INPUT @ tiles.reshape(TILE + 2, -1)).reshape(tiles.shape)
            np.matmul(filters, inputs, out=products)
            np.matmul(OUTPUT, products.reshape(TILE + 2, -1), out=mapped.reshape(TILE, -1))
            mapped += layer.bias
            tiles[1:-1] += layer.activate(mapped)
        return tiles[1:-1].transpose(2, 0, 1).reshape(-1, width)


def _filter(layer: Maxout) -> Floats:
    taps = layer.weights.reshape(-1, 3, layer.width).transpose(1, 0, 2)
    return np.tensordot(FILTER, taps, 1).astype(np.float32)
