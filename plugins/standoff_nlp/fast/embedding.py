"""spaCy's MultiHashEmbed: a vector for a word, from its norm, prefix, suffix and shape."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from standoff.models import loading
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.hashes import hash_keys, hash_string
from standoff_nlp.fast.network import Floats, Network

Word: TypeAlias = tuple[str, str | None, bool]
"""A token's text, the norm that the tokenizer gave it, and whether a space follows."""

REPEATS = re.compile(r"((.)\2\2\2)\2+", re.DOTALL)
_hash = lru_cache(50_000)(hash_string)


class _Shapes(dict[int, str]):
    """The shape of each character, as a table for `str.translate`."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        letter = "X" if char.isupper() else "x"
        self[code] = letter if char.isalpha() else "d" if char.isdigit() else char
        return self[code]


SHAPES = _Shapes()


@lru_cache(10_000)
def _shorten(shape: str) -> str:
    return "LONG" if len(shape) >= 100 else REPEATS.sub(r"\1", shape)


class Embedding:
    """Embeds words without their context."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._symbols: dict[str, int] = exported["symbols"]
        self._norms: dict[int, str] = dict(zip(*exported["norms"], strict=True))
        self._attributes, self._tables = exported["attributes"], exported["tables"]
        self._seeds = np.array(exported["seeds"], np.uint64)
        self._sizes = np.array(exported["sizes"], np.uint64)
        self._first_rows = self._sizes.cumsum() - self._sizes
        """Where each attribute's table starts in `_tables`."""
        self._mix = Network(exported["mix"])
        self.reads_spaces = "SPACY" in self._attributes
        self._static = exported["vectors"]
        if self._static:
            with loading(model):
                self._vectors = np.load(model / "vocab" / "vectors", mmap_mode="r")

    def __call__(self, words: Sequence[Word]) -> Floats:
        """Return a row for each word."""
        texts, norms, spaces = zip(*words, strict=True)
        orths = self._keys(texts)
        usual = zip(norms, map(self._norms.get, orths), texts, strict=True)
        keys = {
            "NORM": self._keys([own or listed or text.lower() for own, listed, text in usual]),
            "PREFIX": self._keys([text[0] for text in texts]),
            "SUFFIX": self._keys([text[-3:] for text in texts]),
            "SHAPE": self._keys([_shorten(text.translate(SHAPES)) for text in texts]),
            "SPACY": spaces,
            "IS_SPACE": [False] * len(words),
        }
        vectors = self._look_up([keys[attribute] for attribute in self._attributes])
        if self._static:
            vectors = np.hstack([vectors, self._project(self._static, orths)])
        return self._mix(vectors=vectors)

    def _keys(self, strings: Sequence[str]) -> list[int]:
        """Hash strings, except the few that spaCy numbers as symbols, such as `X` and `agent`."""
        return list(map(self._symbols.get, strings, map(_hash, strings)))

    def _look_up(self, keys: Sequence[Sequence[int]]) -> Floats:
        """Given each attribute's keys, sum four rows for each, and set the sums side by side."""
        hashes = hash_keys(np.array(keys, np.uint64).T, self._seeds)
        first, *others = (hashes % self._sizes + self._first_rows).astype(np.intp)
        summed: Floats = self._tables.take(first, axis=0)
        for rows in others:
            summed += self._tables.take(rows, axis=0)
        return summed.reshape(len(summed), -1)

    def _project(self, static: Export, orths: Sequence[int]) -> Floats:
        keys = np.array(orths, np.uint64)
        places = static["keys"][:-1].searchsorted(keys)
        projected: Floats = self._vectors[static["rows"][places]] @ static["W"].T
        projected[static["keys"][places] != keys] = 0
        return projected
