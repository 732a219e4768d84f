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
from standoff_nlp.fast.maxout import Floats, Maxout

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
        self._tables = exported["tables"]
        self._mix = Maxout(exported["layers"][0])
        self.width = self._mix.width
        self.reads_spaces = any(table["attribute"] == "SPACY" for table in self._tables)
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
        parts = [self._look_up(table, keys[table["attribute"]]) for table in self._tables]
        if self._static:
            parts.append(self._project(self._static, orths))
        return self._mix.activate(self._mix.weights @ np.hstack(parts).T + self._mix.bias).T

    def _keys(self, strings: Sequence[str]) -> list[int]:
        """Hash strings, except the few that spaCy numbers as symbols, such as `X` and `agent`."""
        return list(map(self._symbols.get, strings, map(_hash, strings)))

    def _look_up(self, table: Export, keys: Sequence[int]) -> Floats:
        distinct, places = np.unique(np.array(keys, np.uint64), return_inverse=True)
        rows = hash_keys(distinct, table["seed"]) % len(table["E"])
        summed: Floats = table["E"].take(rows.astype(np.intp), axis=0).sum(axis=0)
        return summed.take(places, axis=0)

    def _project(self, static: Export, orths: Sequence[int]) -> Floats:
        keys = np.array(orths, np.uint64)
        places = static["keys"][:-1].searchsorted(keys)
        projected: Floats = self._vectors[static["rows"][places]] @ static["W"].T
        projected[static["keys"][places] != keys] = 0
        return projected
