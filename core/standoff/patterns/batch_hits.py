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
"""Hits at least this dense read their features only when asked.

Until then they keep their batch's layer alive, which for rarer hits would take more memory than
the hits themselves.
"""


class BatchHits:
    """Takes matches that have one end each, and gives something for every one, in order."""

    def __init__(self, batch: Batch, matches: MatchSet) -> None:
        self.batch, self.matches = batch, matches

    @cached_property
    def counts(self) -> list[int]:
        """The number of hits in each document."""
        return list(np.diff(np.searchsorted(self.matches.starts, self.batch.offsets)).tolist())

    @cached_property
    def shifts(self) -> Ints:
        """The offset of each hit's document."""
        return np.repeat(np.array(self.batch.offsets[:-1], np.int64), self.counts)

    @cached_property
    def traces(self) -> list[Trace]:
        """The annotations in the parts of each hit."""
        return list(self._traces())

    def spread(self, values: Iterable[Any]) -> list[Any]:
        """Repeat a value of each document for all its hits."""
        return list(chain.from_iterable(map(repeat, values, self.counts)))

    def cut(self, starts: Ints, ends: Ints) -> list[str]:
        """Return the text between some offsets of the batch."""
        text = self.batch.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def texts(self, stack: Stack, rows: Ints) -> list[Any]:
        """Return the text of some rows of a layer, with None for a row that is `ABSENT`."""
        if not stack.discontinuous and (rows != ABSENT).all():
            return self.cut(stack.starts[rows], stack.ends[rows])
        text = self.batch.text
        return [None if row == ABSENT else stack.text(row, text) for row in rows.tolist()]

    def objects(self, pattern: ParsedPattern) -> Iterator[Hit]:
        """Yield the hits, at their own documents' offsets."""
        matches, names = self.matches, list(pattern.parts)
        if not len(matches.starts):
            return
        documents = self.spread(self.batch.documents)
        layers = (layer for layer, _ in (matches.part_rows or {}).values())
        if matches.part_rows is not None and not any(self.batch[n].discontinuous for n in layers):
            parts: list[dict[str, Match]] = [{} for _ in documents]
            for name in names:
                layer, rows = matches.part_rows[name]
                found = map(Match, *self._annotations(layer, rows))
                for own, row, part in zip(parts, rows.tolist(), found, strict=False):
                    if row != ABSENT:
                        own[name] = part
            yield from map(Hit, *self._annotations(*matches.part_rows[WHOLE]), parts, documents)
            return
        is_one_annotation = tree.covers_one(pattern.tree)
        for start, end, shift, document, trace in zip(
            (matches.starts - self.shifts).tolist(),
            (matches.ends - self.shifts).tolist(),
            self.shifts.tolist(),
            documents,
            self._traces() if is_one_annotation or names else repeat(Trace()),
            strict=False,
        ):
            hit = Hit(start, end, document.text[start:end], None, {}, {}, document)
            if is_one_annotation:
                hit.layer, row = trace[WHOLE][0]
                stack = self.batch[hit.layer]
                hit._features = (stack, row) if self._is_lazy(stack) else stack.features(row)
                if stack.discontinuous:
                    hit.text = stack.text(row, self.batch.text)
                    hit._pieces = stack.value(row, FRAGMENTS)
            for name in names:
                if name in trace:
                    hit.parts[name] = self._part(trace[name], shift)
            yield hit

    def _traces(self) -> Iterator[Trace]:
        ends = self.matches.ends.tolist()
        return map(self.matches.trace, range(len(ends)), ends)

    def _annotations(self, layer: str, rows: Ints) -> list[Iterable[Any]]:
        """Give a column for each field of `Match`. What stands for an absent row means nothing."""
        stack = self.batch[layer]
        if not len(stack):
            return [()]
        features: Iterable[Any] = zip(repeat(stack), rows.tolist())
        if not self._is_lazy(stack):
            features = [{} if row == ABSENT else stack.features(row) for row in rows.tolist()]
        starts, ends = stack.starts[rows] - self.shifts, stack.ends[rows] - self.shifts
        return [starts.tolist(), ends.tolist(), self.texts(stack, rows), repeat(layer), features]

    def _part(self, rows: Rows, shift: int) -> Match:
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
