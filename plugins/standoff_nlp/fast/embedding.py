"""spaCy's MultiHashEmbed: a vector for a word, from its norm, prefix, suffix and shape."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from struct import Struct
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from standoff import Coded
from standoff.model import Ints
from standoff.models import loading
from standoff_nlp.distinct import combinations
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.hashes import hash_keys, hash_string
from standoff_nlp.fast.network import Floats, Network
from standoff_nlp.pieces import Pieces

Word: TypeAlias = tuple[str, str | None, bool]
"""A token's text, the norm that the tokenizer gave it, and whether a space follows."""

Keys: TypeAlias = NDArray[np.uint64]

WORDS_AT_ONCE = 250
"""So many rows of the tables stay in the processor's cache while they are summed."""

REPEATS = re.compile(r"((.)\2\2\2)\2+", re.DOTALL)
SPELLINGS = Struct("5Q")
_hash = lru_cache(10_000)(hash_string)


class _Shapes(dict[int, str]):
    """The shape of each character, as a table for `str.translate`."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        letter = "X" if char.isupper() else "x"
        self[code] = letter if char.isalpha() else "d" if char.isdigit() else char
        return self[code]


SHAPES = _Shapes()


@lru_cache(1000)
def _hash_shape(shape: str) -> int:
    return hash_string("LONG" if len(shape) >= 100 else REPEATS.sub(r"\1", shape))


@lru_cache(10_000)
def _spellings(text: str) -> bytes:
    """Hash a word, its lower case, prefix, suffix and shape, once for all the encoders."""
    orth, lower = hash_string(text), text.lower()
    return SPELLINGS.pack(
        orth,
        orth if lower == text else hash_string(lower),
        _hash(text[0]),
        _hash(text[-3:]),
        _hash_shape(text.translate(SHAPES)),
    )


class Embedding:
    """Embeds words without their context."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._symbols: dict[str, int] = exported["symbols"]
        """The few strings that spaCy numbers and does not hash, such as `X` and `agent`."""
        self._symbol_hashes, self._symbol_numbers = exported["hashed_symbols"]
        self._norms: dict[int, str] = dict(zip(*exported["norms"], strict=True))
        self._attributes, self._tables = exported["attributes"], exported["tables"]
        self._seeds = np.array(exported["seeds"], np.uint64)
        self._sizes = np.array(exported["sizes"], np.uint64)
        self._first_rows = self._sizes.cumsum() - self._sizes
        """Where each attribute's table starts in `_tables`."""
        self._mix = Network(exported["mix"])
        self._static = exported["vectors"]
        if self._static:
            with loading(model):
                self._vectors = np.load(model / "vocab" / "vectors", mmap_mode="r")

    def distinct_words(self, pieces: Pieces) -> tuple[list[Word], Ints]:
        """Return the words that this embedding tells apart, and which of them each token is."""
        spaces = Coded(pieces.spaces & ("SPACY" in self._attributes), [False, True])
        columns, places = combinations(pieces.words, pieces.norms, spaces)
        return list(zip(*columns, strict=True)), places

    def __call__(self, words: Sequence[Word]) -> Floats:
        """Return a row for each word."""
        firsts = range(0, len(words), WORDS_AT_ONCE)
        return np.concatenate([self._embed(words[n : n + WORDS_AT_ONCE]) for n in firsts])

    def _embed(self, words: Sequence[Word]) -> Floats:
        texts, norms, spaces = zip(*words, strict=True)
        orths, lowers, prefixes, suffixes, shapes = self._keys(list(map(_spellings, texts))).T
        for row, (own, orth) in enumerate(zip(norms, orths.tolist(), strict=True)):
            if norm := own or self._norms.get(orth):
                lowers[row] = self._symbols.get(norm, _hash(norm))
        keys: dict[str, ArrayLike] = {
            "NORM": lowers,
            "PREFIX": prefixes,
            "SUFFIX": suffixes,
            "SHAPE": shapes,
            "SPACY": spaces,
            "IS_SPACE": [False] * len(words),
        }
        vectors = self._look_up([keys[attribute] for attribute in self._attributes])
        if self._static:
            vectors = np.hstack([vectors, self._project(self._static, orths)])
        return self._mix(vectors=vectors)

    def _keys(self, spellings: Sequence[bytes]) -> Keys:
        """Give a row of keys for each word: hashes, except where spaCy has a symbol's number."""
        hashes = np.frombuffer(b"".join(spellings), np.uint64).reshape(len(spellings), -1)
        places = self._symbol_hashes[:-1].searchsorted(hashes)
        return np.where(self._symbol_hashes[places] == hashes, self._symbol_numbers[places], hashes)

    def _look_up(self, keys: Sequence[ArrayLike]) -> Floats:
        """Given each attribute's keys, sum four rows for each, and set the sums side by side."""
        hashes = hash_keys(np.array(keys, np.uint64).T, self._seeds)
        first, *others = (hashes % self._sizes + self._first_rows).astype(np.intp)
        summed: Floats = self._tables.take(first, axis=0)
        for rows in others:
            summed += self._tables.take(rows, axis=0)
        return summed.reshape(len(summed), -1)

    def _project(self, static: Export, keys: Keys) -> Floats:
        places = static["keys"][:-1].searchsorted(keys)
        projected: Floats = self._vectors[static["rows"][places]] @ static["W"].T
        projected[static["keys"][places] != keys] = 0
        return projected
