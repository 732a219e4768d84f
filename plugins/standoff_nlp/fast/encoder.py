"""spaCy's Tok2Vec: embeddings, and then convolutions over windows of three tokens."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import numpy as np

from standoff.model import Ints
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.embedding import Embedding, Word
from standoff_nlp.fast.network import Floats, Network
from standoff_nlp.pieces import Pieces

REMEMBERED_WORDS = 20_000
"""The embeddings that are kept between calls: the words of about 200,000 tokens of news.

It must not be less than the tokens of one call, which `groups.MOST_TOKENS` limits.
"""

STRIP = 768
"""The tokens that pass through all layers together, so as to stay in the processor's cache."""


class Encoder:
    """Gives each token a vector that reflects its neighbours within its piece."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._embed = Embedding(exported, model)
        self._convolve = Network(exported["convolutions"])
        self._width, self._reach, self._tile = (exported[key] for key in ("width", "depth", "tile"))
        self._rows: dict[Word, int] = {}
        self._embedded = np.zeros((1 + REMEMBERED_WORDS, self._width), np.float32)

    def __call__(self, pieces: Pieces, afresh: bool) -> Floats:
        """Return a row for each token. With `afresh`, nothing from earlier calls is used."""
        spaces = pieces.spaces if self._embed.reads_spaces else [False] * len(pieces.words)
        if afresh:
            words = list(zip(pieces.words, pieces.norms, spaces, strict=True))
            embedded = np.vstack([self._embedded[:1], self._embed(words)])
            rows = np.arange(1, len(embedded))
        else:
            embedded, rows = self._embedded, self._remember(pieces.words, pieces.norms, spaces)

        # As in spaCy, enough zero vectors stand around each piece to keep the others out of reach.
        reach, tile = self._reach, self._tile
        gaps = np.repeat(np.arange(1, len(pieces.bounds)), np.diff(pieces.bounds))
        places = np.arange(len(rows)) + reach * gaps
        padded = np.zeros(places[-1] + 1 + reach + tile, np.intp)
        padded[places] = rows
        encoded = np.empty((len(rows), self._width), np.float32)
        for start in range(0, places[-1] + 1 - reach, STRIP - 2 * reach):
            size = min(STRIP, (len(padded) - start) // tile * tile)
            tiled, windows = _tiling(size, tile)
            vectors = embedded.take(padded[start : start + size].reshape(-1, tile).T.ravel(), 0)
            strip = self._convolve(vectors=vectors, windows=windows)
            low, high = places.searchsorted([start + reach, start + size - reach])
            encoded[low:high] = strip.take(tiled[places[low:high] - start], axis=0)
        return encoded

    def _remember(
        self, texts: Sequence[str], norms: Sequence[str | None], spaces: Sequence[bool]
    ) -> Ints:
        """Embed the words that are new, and give the row of every word. Row 0 stays zero."""
        rows, words = self._rows, zip(texts, norms, spaces, strict=True)
        found = np.fromiter(map(rows.get, words, repeat(0)), np.int64, len(texts))
        if len(rows) + np.count_nonzero(found == 0) > REMEMBERED_WORDS:
            rows.clear()
            found[:] = 0
        if places := np.flatnonzero(found == 0).tolist():
            unknown = [(texts[place], norms[place], spaces[place]) for place in places]
            new, first = list(dict.fromkeys(unknown)), len(rows) + 1
            self._embedded[first : first + len(new)] = self._embed(new)
            rows.update(zip(new, range(first, first + len(new)), strict=True))
            found[places] = list(map(rows.__getitem__, unknown))
        return found


@lru_cache(STRIP)
def _tiling(size: int, tile: int) -> tuple[Ints, Ints]:
    """Return the row of each token in the order that the convolutions use, and their `windows`."""
    tiled = np.arange(size).reshape(tile, -1).T.ravel()
    neighbours = np.arange(0, size, tile) + np.arange(-1, tile + 1)[:, None]
    return tiled, tiled.take(neighbours, mode="clip")
