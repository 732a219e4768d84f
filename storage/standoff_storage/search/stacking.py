"""One stored layer of many documents, decoded together and only as far as a search needs."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter

import numpy as np
import orjson

from standoff.model.columns import Column, Ints
from standoff.model.part import FRAGMENTS
from standoff.patterns.stack import Codes, Stack, joined
from standoff_storage.codec.encoding import damage_reported, decode
from standoff_storage.codec.json_values import loads
from standoff_storage.codec.packed import column_at, read_feature
from standoff_storage.reading.newest import StoredPart


class StoredStack(Stack):
    """A layer of a batch, read from stored parts.

    `placed` has each document's offset and its parts. The first part holds the annotations, and any
    others hold features that later steps added.
    """

    def __init__(
        self, layer: str, placed: Sequence[tuple[int, Sequence[StoredPart]]], wanted: frozenset[str]
    ) -> None:
        self._stored, self._wanted = [parts for _, parts in placed], wanted
        self._columns: dict[int, Mapping[str, Column]] = {}
        bases = [parts[0] for parts in self._stored]
        super().__init__(layer, [at for at, _ in placed], [base.size for base in bases])
        self.discontinuous = any(FRAGMENTS in base.shape.features for base in bases)
        read = self._packed_spans if bases and bases[0].shape.packed else self._listed_spans
        with damage_reported(layer):
            self.starts, self.ends = read(bases)

    def coded(self, feature: str) -> Codes:
        """Decode one feature of every document."""
        with damage_reported(self.layer):
            return super().coded(feature)

    def columns(self, place: int) -> Mapping[str, Column]:
        """Decode the wanted features of one document."""
        if place not in self._columns:
            parts = (decode(*stored[:3], self._wanted) for stored in self._stored[place])
            self._columns[place] = {n: c for part in parts for n, c in part.columns.items()}
        return self._columns[place]

    def read_column(self, place: int, feature: str) -> Column | None:
        """Decode one feature of one document. In a packed layer, the others stay undecoded."""
        part, index = self._holder(place, feature)
        if part is None or not part.shape.packed:
            return self.columns(place).get(feature)
        with damage_reported(self.layer):
            return read_feature(part.data, index, part.size)

    def codes(self, place: int, feature: str) -> Codes:
        """Decode one feature of one document straight to codes, without making a column."""
        part, index = self._holder(place, feature)
        if part is not None and not part.shape.packed:
            return np.arange(part.size), list(map(itemgetter(index), loads(part.data.encode())))
        if part is not None:
            codes, vocabulary = column_at(part.data, index, part.size)
            if vocabulary.startswith(b"["):  # or else the column holds links or vectors
                return codes, loads(vocabulary)
        return super().codes(place, feature)

    def _holder(self, place: int, feature: str) -> tuple[StoredPart | None, int]:
        """Find the newest part of a document that has a feature, and the feature's column in it."""
        for part in reversed(self._stored[place]):
            if feature in part.shape.features:
                span_columns = 2 if part.shape.kind == "annotations" else 0
                return part, span_columns + part.shape.features.index(feature)
        return None, 0

    def _listed_spans(self, bases: Sequence[StoredPart]) -> tuple[Ints, Ints]:
        numbers: list[int] = []
        for base in bases:
            numbers += chain.from_iterable(map(itemgetter(0, 1), orjson.loads(base.data)))
        starts, lengths = np.array(numbers, np.int64).reshape(len(self), 2).T
        starts = starts + self.spread(self.offsets)
        return starts, starts + lengths

    def _packed_spans(self, bases: Sequence[StoredPart]) -> tuple[Ints, Ints]:
        """Add up the stored gaps and lengths, with each document starting at its own offset."""
        steps = joined([column_at(data, 0, size)[0] for _, size, data, _ in bases])
        lengths = joined([column_at(data, 1, size)[0] for _, size, data, _ in bases])
        steps += lengths
        firsts = self.firsts[:-1]
        last_ends = np.add.reduceat(steps, firsts) + self.offsets
        steps[firsts] += self.offsets - np.append(0, last_ends[:-1])
        ends = np.cumsum(steps)
        return ends - lengths, ends
