"""spaCy's Tok2Vec: embeddings, and then convolutions over windows of three tokens."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from standoff.model import Ints
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.embedding import Embedding
from standoff_nlp.fast.network import Floats, Network
from standoff_nlp.fast.word_memory import WordMemory
from standoff_nlp.pieces import Pieces

STRIP = 768
"""The tokens that pass through all layers together, so as to stay in the processor's cache."""


class Encoder:
    """Gives each token a vector that reflects its neighbours within its piece."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._embed = Embedding(exported, model)
        self._memory = WordMemory(self._embed, exported["width"])
        self._convolve = Network(exported["convolutions"])
        self._width, self._reach, self._tile = (exported[key] for key in ("width", "depth", "tile"))

    def __call__(self, pieces: Pieces, afresh: bool) -> Floats:
        """Return a row for each token. With `afresh`, nothing from earlier calls is used."""
        words, rows = self._embed.distinct_words(pieces)
        embedded = self._embed(words) if afresh else self._memory.recall(words)
        embedded = np.vstack([np.zeros_like(embedded[:1]), embedded])

        # As in spaCy, enough zero vectors stand around each piece to keep the others out of reach.
        reach, tile = self._reach, self._tile
        gaps = np.repeat(np.arange(1, len(pieces.bounds)), np.diff(pieces.bounds))
        places = np.arange(len(rows)) + reach * gaps
        padded = np.zeros(places[-1] + 1 + reach + tile, np.intp)
        padded[places] = 1 + rows
        encoded = np.empty((len(rows), self._width), np.float32)
        for start in range(0, places[-1] + 1 - reach, STRIP - 2 * reach):
            size = min(STRIP, (len(padded) - start) // tile * tile)
            tiled, windows = _tiling(size, tile)
            vectors = embedded.take(padded[start : start + size].reshape(-1, tile).T.ravel(), 0)
            strip = self._convolve(vectors=vectors, windows=windows)
            low, high = places.searchsorted([start + reach, start + size - reach])
            encoded[low:high] = strip.take(tiled[places[low:high] - start], axis=0)
        return encoded


@lru_cache(STRIP)
def _tiling(size: int, tile: int) -> tuple[Ints, Ints]:
    """Return the row of each token in the order that the convolutions use, and their `windows`."""
    tiled = np.arange(size).reshape(tile, -1).T.ravel()
    neighbours = np.arange(0, size, tile) + np.arange(-1, tile + 1)[:, None]
    return tiled, tiled.take(neighbours, mode="clip")
