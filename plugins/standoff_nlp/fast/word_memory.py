"""The embeddings of the words met so far, since most words of a batch were in earlier ones."""

from collections.abc import Callable, Sequence
from itertools import count, repeat

import numpy as np

from standoff_nlp.fast.embedding import Word
from standoff_nlp.fast.network import Floats

REMEMBERED_WORDS = 30_000
"""About the distinct words of 400,000 tokens of news. They take 12 MB in spaCy's small models."""


class WordMemory:
    """Embeds each word once. When it is full, it starts again with the latest batch's words."""

    def __init__(self, embed: Callable[[Sequence[Word]], Floats], width: int) -> None:
        self._embed = embed
        self._rows: dict[Word, int] = {}
        self._vectors = np.zeros((REMEMBERED_WORDS, width), np.float32)

    def recall(self, words: Sequence[Word]) -> Floats:
        """Return a row for each of some distinct words."""
        rows = np.fromiter(map(self._rows.get, words, repeat(-1)), np.int64, len(words))
        vectors, places = self._vectors.take(rows, axis=0), np.flatnonzero(rows < 0)
        if new := [words[place] for place in places.tolist()]:
            vectors[places] = self._embed(new)
            if len(self._rows) + len(new) <= REMEMBERED_WORDS:
                self._keep(new, vectors[places])
            else:
                self._rows.clear()
                self._keep(words[:REMEMBERED_WORDS], vectors[:REMEMBERED_WORDS])
        return vectors

    def _keep(self, words: Sequence[Word], vectors: Floats) -> None:
        first = len(self._rows)
        self._vectors[first : first + len(words)] = vectors
        self._rows.update(zip(words, count(first)))
