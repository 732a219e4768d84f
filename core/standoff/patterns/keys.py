"""The values that hits are counted by, or laid out in a table by: `who.label`, `date`, `text`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
import orjson

from standoff.errors import StandoffError, suggest
from standoff.model.scope import ANY, Features, allows
from standoff.model.values import SCALARS, Ref, map_refs, ref_to_json
from standoff.patterns import tree
from standoff.patterns.batch import Batch, Rows
from standoff.patterns.batch_hits import BatchHits
from standoff.patterns.conditions import TEXT
from standoff.patterns.engine.matches import ABSENT, WHOLE
from standoff.patterns.invisibles import without_invisibles
from standoff.patterns.parsed import ParsedPattern
from standoff.patterns.stack import Codes

ORIGINS = {"document": "id", "source": "source", "cluster": "cluster", "pipeline": "pipeline"}
"""The keys that say where a hit is, each with its field of `SearchedDocument`."""

OFFSETS, SIDES, LAYER = ("start", "end"), ("left", "right"), "layer"
STANDARD = (*ORIGINS, *OFFSETS, "left", TEXT, "right")
"""The keys that every hit has, which are the first columns of a table."""

USUAL_METADATA = ("date", "title", "language")
"""Where no document has one of these, its column is empty; any other name is taken for a slip."""


class Key(ABC):
    """A column of a table of hits: a way to read one value from each hit."""

    paths: Sequence[tuple[str, tuple[str, ...]]] = ()
    """The layers that it reads, each with a feature and the references that lead to it."""

    @abstractmethod
    def values(self, hits: BatchHits) -> list[Any]:
        """Return the value for each hit, or None where it has none."""

    def tally(self, hits: BatchHits) -> Counter[Any]:
        """Count the hits by their values."""
        return Counter(self.countable(hits))

    def countable(self, hits: BatchHits) -> list[Any]:
        """Return the values in a form that can be counted: a list becomes its JSON."""
        values = self.values(hits)
        if set(map(type, values)) <= SCALARS:
            return values
        return [one if type(one) in SCALARS else orjson.dumps(one).decode() for one in values]


@dataclass
class OriginKey(Key):
    """The `document`, `source`, `cluster` or `pipeline` of a hit."""

    name: str

    def values(self, hits: BatchHits) -> list[Any]:
        """Return that field of each hit's document."""
        return hits.spread(map(attrgetter(ORIGINS[self.name]), hits.batch.documents))


@dataclass
class MetadataKey(Key):
    """An item of the metadata of a hit's document, such as `date`."""

    name: str

    def values(self, hits: BatchHits) -> list[Any]:
        """Return that item for each hit, or None where its document lacks it."""
        return hits.spread(document.metadata.get(self.name) for document in hits.batch.documents)


@dataclass
class OffsetKey(Key):
    """The `start` or `end` of a hit or of a named part."""

    part: str
    is_end: bool

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the offset in its own document for each hit."""
        if self.part == WHOLE:
            offsets = hits.matches.ends if self.is_end else hits.matches.starts
            return list((offsets - hits.shifts).tolist())
        return [
            hits.batch.span(trace[self.part])[self.is_end] - shift if self.part in trace else None
            for trace, shift in zip(hits.traces, hits.shifts.tolist(), strict=True)
        ]


@dataclass
class ContextKey(Key):
    """The text to the `left` or `right` of a hit, up to some number of characters."""

    is_right: bool
    width: int

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the text beside each hit, as far as its document goes."""
        starts, ends = hits.matches.starts, hits.matches.ends
        if not self.is_right:
            return hits.cut(np.maximum(hits.shifts, starts - self.width), starts)
        document_ends = np.repeat(hits.batch.offsets[1:], hits.counts) - 1
        return hits.cut(ends, np.minimum(document_ends, ends + self.width))


@dataclass
class LayerKey(Key):
    """The layer of a hit or of a named part."""

    part: str

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the layer for each hit, or None where it is not one annotation."""
        annotations = (trace.get(self.part, []) for trace in hits.traces)
        return [rows[0][0] if len(rows) == 1 else None for rows in annotations]


class FeatureKey(Key):
    """The text or a feature of a hit or part, perhaps after references: `person.label`."""

    def __init__(self, part: str, layers: Sequence[str], path: tuple[str, ...]) -> None:
        self.part, self.layers, self.path = part, layers, path
        self.paths = [(layer, path) for layer in layers]

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the value for each hit. A reference gives the text that it points to."""
        batch, matches = hits.batch, hits.matches
        is_continuous = not any(batch[layer].discontinuous for layer in self.layers)
        if self.part == WHOLE and self.path == (TEXT,) and is_continuous:
            return hits.cut(matches.starts, matches.ends)
        if matches.part_rows is None:
            return [self._value(batch, trace.get(self.part, [])) for trace in hits.traces]
        layer, rows = matches.part_rows[self.part]
        if self.path == (TEXT,):
            return hits.texts(batch[layer], rows)
        if coded := self._coded(hits):
            codes, vocabulary = coded
            return list(map(vocabulary.__getitem__, codes.tolist()))
        return [
            None if row == ABSENT else self._value(batch, [(layer, row)]) for row in rows.tolist()
        ]

    def tally(self, hits: BatchHits) -> Counter[Any]:
        """Count the hits by their values, with array operations where that is possible."""
        if not (coded := self._coded(hits)):
            return super().tally(hits)
        codes, vocabulary = coded
        counts = Counter[Any]()
        for value, count in zip(vocabulary, np.bincount(codes).tolist(), strict=False):
            if count:
                counts[value] += count
        return counts

    def countable(self, hits: BatchHits) -> list[Any]:
        """Return the values, with white space and invisible characters evened out in a text."""
        values = super().countable(hits)
        if self.path[-1] != TEXT:
            return values
        plain = {text: text and " ".join(without_invisibles(text).split()) for text in set(values)}
        return list(map(plain.__getitem__, values))

    def _coded(self, hits: BatchHits) -> Codes | None:
        """Return the values as codes, if each hit has one annotation with a plain value.

        This decodes the feature in every document, so it is not done where most have no hit.
        """
        (feature, *further), part_rows = self.path, hits.matches.part_rows
        if part_rows is None or feature == TEXT or further:
            return None
        layer, rows = part_rows[self.part]
        stack = hits.batch[layer]
        if len(rows) < len(stack.sizes) or ABSENT in rows or stack.target_layers(feature):
            return None
        codes, vocabulary = stack.coded(feature)
        return (codes[rows], vocabulary) if set(map(type, vocabulary)) <= SCALARS else None

    def _value(self, batch: Batch, rows: Rows) -> Any:
        value = batch.value(rows, self.path)
        if type(value) in SCALARS:
            return value
        refs = value if type(value) is list else [value]
        if refs and all(type(ref) is Ref and batch.can_follow(ref) for ref in refs):
            targets = batch.followed(rows, self.path)
            if len(refs) > 1 and len(rows) > 1:
                return " ".join(batch.value([target], (TEXT,)) for target in targets)
            return batch.value(targets, (TEXT,))
        return map_refs(value, ref_to_json)


def key_named(name: str, pattern: ParsedPattern, known: Features, context: int = 0) -> Key:
    """Read a key as one of `STANDARD`, or else a part, a feature of the hit, or metadata.

    The prefixes `parts.`, `features.` and `metadata.` choose one of the last three.
    """
    if name == TEXT:
        return FeatureKey(WHOLE, pattern.layers_of(), (TEXT,))
    if name in ORIGINS:
        return OriginKey(name)
    if name in OFFSETS:
        return OffsetKey(WHOLE, name == "end")
    if name in SIDES:
        return ContextKey(name == "right", context)
    part, _, rest = name.removeprefix("parts.").partition(".")
    if part not in pattern.parts:
        part, rest = WHOLE, name.removeprefix("features.")
    layers, features = pattern.layers_of(part), _features(pattern, part, known)
    path = (rest or TEXT,) if not rest or rest in features else tuple(rest.split("."))
    if path[0] in features or path == (TEXT,):
        return FeatureKey(part, layers, path)
    if rest == LAYER:
        return LayerKey(part)
    if part == WHOLE and rest == name:
        return MetadataKey(name.removeprefix("metadata."))
    if rest in OFFSETS:
        return OffsetKey(part, rest == "end")
    if allows(features, path[0]):
        return FeatureKey(part, layers, path)
    subject = f'the part "{part}"' if part else "a hit"
    raise StandoffError(f'{subject} has no feature "{path[0]}".{suggest(path[0], features)}')


def default_keys(pattern: ParsedPattern, known: Features) -> list[str]:
    """Name the standard keys, then each feature and part. A name that is taken gets a prefix."""
    own = _features(pattern, WHOLE, known) if tree.covers_one(pattern.tree) else frozenset()
    taken = {*STANDARD, *pattern.parts}
    names = [*STANDARD, *(f"features.{n}" if n in taken else n for n in sorted(own - {ANY}))]
    for part in pattern.parts:
        names.append(f"parts.{part}" if part in STANDARD else part)
        names += [f"{part}.{name}" for name in sorted(_features(pattern, part, known) - {ANY})]
    return names


class MetadataCheck:
    """Refuses a mistyped key.

    A key that is no feature or part is taken for metadata. Nothing lists the names of metadata in
    advance, so the key is known to be right only once a document has it.
    """

    def __init__(self, keys: Iterable[Key], pattern: ParsedPattern, known: Features) -> None:
        self.unseen = {key.name for key in keys if isinstance(key, MetadataKey)} - {*USUAL_METADATA}
        features = _features(pattern, WHOLE, known) - {ANY}
        self._names = {*features, *pattern.parts, *STANDARD, LAYER}
        self._has_hits = False

    def see(self, hits: BatchHits) -> None:
        """Note the metadata of a batch."""
        if self.unseen:
            self._has_hits |= bool(len(hits.matches.starts))
            names = set[str]().union(*(document.metadata for document in hits.batch.documents))
            self.unseen -= names
            self._names |= names

    def finish(self) -> None:
        """Refuse a key that no document had."""
        if self.unseen and self._has_hits:
            name = min(self.unseen)
            hint = suggest(name, self._names) or f" Choose from: {', '.join(sorted(self._names))}."
            raise StandoffError(f'no hit has a feature, part or metadata "{name}".{hint}')


def _features(pattern: ParsedPattern, part: str, known: Features) -> frozenset[str]:
    return frozenset[str]().union(*(known[layer] for layer in pattern.layers_of(part)))
