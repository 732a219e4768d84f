"""The hits in one batch: from the matcher's arrays to lists of values, and to `Hit` objects."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np

from standoff.model.columns import Ints
from standoff.model.part import FRAGMENTS
from standoff.patterns import tree
from standoff.patterns.batch import Batch, Rows
from standoff.patterns.engine.matches import ABSENT, WHOLE, MatchSet, Trace
from standoff.patterns.hit import Hit, Match
from standoff.patterns.parsed import ParsedPattern
from standoff.patterns.stack import Stack

ROWS_PER_LAZY_HIT = 200
"""If a layer has at most this many rows for each hit, hits read their features only when asked.

Until then a hit keeps the whole layer of its batch in memory. For rarer hits that would cost more
than a copy of their features.
"""


class BatchHits:
    """The hits in a batch, given as matches that have one end each. Results keep their order."""

    def __init__(self, batch: Batch, matches: MatchSet) -> None:
        self.batch, self.matches = batch, matches

    @cached_property
    def counts(self) -> list[int]:
        """The number of hits in each document."""
        return list(np.diff(np.searchsorted(self.matches.starts, self.batch.offsets)).tolist())

    @cached_property
    def shifts(self) -> Ints:
        """For each hit, the offset in the batch at which its document starts."""
        return np.repeat(np.array(self.batch.offsets[:-1], np.int64), self.counts)

    @cached_property
    def traces(self) -> list[Trace]:
        """For each hit, the annotations that make up its parts."""
        return list(self._traces())

    def spread(self, values: Iterable[Any]) -> list[Any]:
        """Take a value for each document, and repeat it for each hit in that document."""
        return list(chain.from_iterable(map(repeat, values, self.counts)))

    def cut(self, starts: Ints, ends: Ints) -> list[str]:
        """Return the text between each start and end, which are offsets in the batch."""
        text = self.batch.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def texts(self, stack: Stack, rows: Ints) -> list[Any]:
        """Return the text of some rows of a layer, with None for a row that is `ABSENT`."""
        if self._are_simple(stack, rows):
            return self.cut(stack.starts[rows], stack.ends[rows])
        text = self.batch.text
        return [None if row == ABSENT else stack.text(row, text) for row in rows.tolist()]

    def objects(self, pattern: ParsedPattern) -> Iterator[Hit]:
        """Yield the hits, with offsets in their own documents.

        Each is made only when the loop comes to it. Making a batch's objects at once would set off
        the garbage collector, which then takes longer than the search.
        """
        if not len(self.matches.starts):
            return iter(())
        part_rows, names = self.matches.part_rows, list(pattern.parts)
        documents, is_annotation = self.spread(self.batch.documents), tree.covers_one(pattern.tree)
        parts: Iterator[dict[str, Match]] = iter(dict, None)
        if part_rows and all(self._are_simple(self.batch[n], at) for n, at in part_rows.values()):
            if names:
                columns = [map(Match, *self._fields(*part_rows[name])) for name in names]
                parts = map(dict, map(zip, repeat(names), zip(*columns, strict=True)))
            return map(Hit, *self._fields(*part_rows[WHOLE]), parts, documents)
        spans = self._spans(self.matches.starts, self.matches.ends)
        hits = map(Hit, *spans, repeat(None), iter(dict, None), parts, documents)
        return self._with_traces(hits, names, is_annotation) if names or is_annotation else hits

    def _with_traces(
        self, hits: Iterable[Hit], names: list[str], is_annotation: bool
    ) -> Iterator[Hit]:
        """Give each hit its named parts and, if it is one annotation, that annotation's fields."""
        for hit, trace, shift in zip(hits, self._traces(), self.shifts.tolist(), strict=True):
            if is_annotation:
                whole = self._match(trace[WHOLE], shift)
                hit.layer, hit._features = whole.layer, whole._features
                if whole._pieces:
                    hit.text, hit._pieces = whole.text, whole._pieces
            for name in names:
                if name in trace:
                    hit.parts[name] = self._match(trace[name], shift)
            yield hit

    def _traces(self) -> Iterator[Trace]:
        ends = self.matches.ends.tolist()
        return map(self.matches.trace, range(len(ends)), ends)

    def _spans(self, starts: Ints, ends: Ints) -> list[Iterable[Any]]:
        """Return the `start`, `end` and `text` of a `Match` for each hit, as three columns."""
        shifts = self.shifts
        return [(starts - shifts).tolist(), (ends - shifts).tolist(), self.cut(starts, ends)]

    def _fields(self, layer: str, rows: Ints) -> list[Iterable[Any]]:
        """Return a column for each field of `Match`, given one annotation for each hit."""
        stack = self.batch[layer]
        features: Iterable[Any] = zip(repeat(stack), rows.tolist())
        if not self._is_lazy(stack):
            features = map(stack.features, rows.tolist())
        return [*self._spans(stack.starts[rows], stack.ends[rows]), repeat(layer), features]

    def _match(self, rows: Rows, shift: int) -> Match:
        if len(rows) > 1:
            start, end = self.batch.span(rows)
            return Match(start - shift, end - shift, self.batch.text[start:end], None, {})
        ((layer, row),) = rows
        stack = self.batch[layer]
        start, end = stack.starts.item(row) - shift, stack.ends.item(row) - shift
        features = (stack, row) if self._is_lazy(stack) else stack.features(row)
        pieces = stack.value(row, FRAGMENTS) if stack.discontinuous else None
        return Match(start, end, stack.text(row, self.batch.text), layer, features, _pieces=pieces)

    def _is_lazy(self, stack: Stack) -> bool:
        return len(self.matches.starts) * ROWS_PER_LAZY_HIT >= len(stack)

    @staticmethod
    def _are_simple(stack: Stack, rows: Ints) -> bool:
        """Tell whether every row is present and is one unbroken stretch of text."""
        return not stack.discontinuous and ABSENT not in rows
