"""A layer in few bytes: enough to tell later which of its annotations have changed."""

import re
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
import orjson

from standoff.model.columns import Coded, Plain
from standoff.model.layer import Annotation, Layer
from standoff.model.part import FRAGMENTS
from standoff.model.values import SCALARS, Ref, map_refs

Entry: TypeAlias = tuple[int, int, int]
"""An annotation's start, its end, and a checksum of its features."""

ARGUMENTS = ("Arg1", "Arg2")
NUMBER = np.dtype("<u4")

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""The characters that exports to XML write as spaces."""


class Snapshot(NamedTuple):
    """The names of a layer's features, and its entries in Base64, 16 characters to each."""

    features: list[str]
    packed: str

    @classmethod
    def of(cls, layer: Layer, left_out: Collection[str]) -> "Snapshot":
        """Take a snapshot of a layer, without some features."""
        features = plain_features(layer, left_out)
        return cls(features, b64encode(_entries(layer, features).astype(NUMBER).tobytes()).decode())

    @classmethod
    def checked(cls, features: Iterable[str], packed: str) -> "Snapshot":
        """Read one from a file. One that is damaged raises `ValueError` or `TypeError`."""
        snapshot = cls(list(map(str, features)), packed)
        snapshot._table()
        return snapshot

    def entries(self) -> list[Entry]:
        """List the annotations, in the order that they had."""
        return _listed(self._table())

    def _table(self) -> np.ndarray[Any, Any]:
        return np.frombuffer(b64decode(self.packed, validate=True), NUMBER).reshape(-1, 3)


def entries_of(layer: Layer, features: Iterable[str]) -> list[Entry]:
    """List a layer's annotations as a snapshot would, going by some of its features."""
    return _listed(_entries(layer, features))


def plain_features(layer: Layer, left_out: Collection[str]) -> list[str]:
    """Name the features that may hold plain values, but for some."""
    columns = layer.whole().columns.items()
    plain = (name for name, column in columns if isinstance(column, Coded | Plain))
    return [name for name in plain if name not in left_out and name != FRAGMENTS]


def is_plain(value: Any) -> bool:
    """Tell whether a value counts in a checksum: all do but None, vectors and references."""
    if type(value) in SCALARS:
        return value is not None
    references: list[Ref] = []
    map_refs(value, references.append)
    return not references and not (type(value) is list and set(map(type, value)) == {float})


def _entries(layer: Layer, features: Iterable[str]) -> np.ndarray[Any, Any]:
    columns, sums = layer.whole().columns, np.zeros(len(layer), np.int64)
    for name in features:
        if isinstance(column := columns.get(name), Coded | Plain):
            coded, seed = column.coded(), crc32(name.encode())
            checksums = [_checksum(value, seed) for value in coded.vocabulary]
            sums += np.array(checksums, np.int64)[coded.codes]
    table = np.column_stack([layer.starts, layer.ends, sums % 2**32])
    if all(name in columns for name in ARGUMENTS):  # most tools give a relation no span of its own
        for row, relation in enumerate(layer):
            ends = [relation[name] for name in ARGUMENTS]
            if all(isinstance(end, Annotation) for end in ends):
                table[row, :2] = min(end.start for end in ends), max(end.end for end in ends)
    return table


def _listed(table: np.ndarray[Any, Any]) -> list[Entry]:
    return [(start, end, checksum) for start, end, checksum in table.tolist()]


def _checksum(value: Any, seed: int) -> int:
    if type(value) is str:
        return crc32((value if value.isprintable() else NOT_IN_XML.sub(" ", value)).encode(), seed)
    return crc32(orjson.dumps(value, option=orjson.OPT_SORT_KEYS), ~seed) if is_plain(value) else 0
