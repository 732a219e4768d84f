"""Counting hits by some value of theirs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from standoff.errors import StandoffError, suggest
from standoff.model.scope import ANY, Features, allows
from standoff.model.values import SCALARS, map_refs, ref_to_json
from standoff.patterns import tree
from standoff.patterns.batch import Batch, Sheet
from standoff.patterns.conditions import TEXT
from standoff.patterns.matches import WHOLE, Matches

if TYPE_CHECKING:
    from standoff.patterns.pattern import Pattern

ORIGINS = {"document": "id", "source": "source", "cluster": "cluster", "pipeline": "pipeline"}
METADATA = "metadata."


class Key:
    """What to count by. A name is a part if it can be, then a feature, and else the document's."""

    def __init__(self, key: str, pattern: "Pattern", known: Features) -> None:
        self.key = key
        name, _, feature = key.partition(".")
        self.part, self.feature = (name, feature or TEXT) if name in pattern.parts else (WHOLE, key)
        self.elements = pattern.parts.get(self.part) or tree.covered(pattern.tree)
        features = frozenset({TEXT}).union(*(known[element.layer] for element in self.elements))
        if self.part != WHOLE and not allows(features, self.feature):
            hint = suggest(feature, features)
            raise StandoffError(f'the part "{name}" has no feature "{feature}".{hint}')
        self.of_document = self.part == WHOLE and key not in features
        self.names = {*features, *pattern.parts, *ORIGINS} - {ANY}

    def tally(self, searched: Iterable[tuple[Batch, Matches]]) -> Counter[Any]:
        """Count the hits of every batch."""
        counts = Counter[Any]()
        for batch, found in searched:
            values = self._by_document if self.of_document else self._by_annotation
            for value, count in values(batch, found):
                counts[_hashable(value)] += count
        if (
            self.of_document
            and counts
            and (key := self.key.removeprefix(METADATA)) not in self.names
        ):
            raise StandoffError(
                f'no hit has a feature, part or metadata "{key}".{suggest(key, self.names)}'
            )
        return counts

    def _by_document(self, batch: Batch, found: Matches) -> Iterator[tuple[Any, int]]:
        counts = np.diff(np.searchsorted(found.starts, batch.offsets)).tolist()
        for sheet, count in zip(batch.sheets, counts, strict=True):
            self.names.update(sheet.metadata)
            if count:
                yield self._of_sheet(sheet), count

    def _of_sheet(self, sheet: Sheet) -> Any:
        if self.key in ORIGINS:
            return getattr(sheet, ORIGINS[self.key])
        return sheet.metadata.get(self.key.removeprefix(METADATA))

    def _by_annotation(self, batch: Batch, found: Matches) -> Iterable[tuple[Any, int]]:
        whole = self.part == WHOLE
        if whole and self.feature != TEXT and found.rows is not None:
            codes, vocabulary = batch[self.elements[0].layer].coded(self.feature)
            counts = np.bincount(codes[found.rows]).tolist()
            return (pair for pair in zip(vocabulary, counts, strict=False) if pair[1])
        ends = found.ends.tolist()
        discontinuous = any(batch[element.layer].discontinuous for element in self.elements)
        if whole and self.feature == TEXT and not discontinuous:
            values: Iterable[Any] = map(batch.text.__getitem__, map(slice, found.starts.data, ends))
        else:
            traces = map(found.trace, range(len(ends)), ends)
            values = (batch.value(trace.get(self.part, []), self.feature) for trace in traces)
        if self.feature != TEXT:
            return ((value, 1) for value in values)
        # A name is the same name when a line breaks inside it.
        return ((text and " ".join(text.split()), n) for text, n in Counter(values).items())


def _hashable(value: Any) -> Any:
    return value if type(value) in SCALARS else orjson.dumps(map_refs(value, ref_to_json)).decode()
