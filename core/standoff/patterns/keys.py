"""The values that hits are counted by, or laid out in a table by: `who.label`, `date`, `text`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import orjson

from standoff.errors import StandoffError, suggest
from standoff.model.scope import ANY, Features, allows
from standoff.model.values import SCALARS, Ref, map_refs, ref_to_json
from standoff.patterns import tree
from standoff.patterns.batch import Batch, Rows, SearchedDocument
from standoff.patterns.batch_hits import BatchHits
from standoff.patterns.conditions import TEXT
from standoff.patterns.engine.matches import ABSENT, WHOLE
from standoff.patterns.invisibles import without_invisibles
from standoff.patterns.parsed import ParsedPattern

ORIGINS = {"document": "id", "source": "source", "cluster": "cluster", "pipeline": "pipeline"}
"""Keys that say where a hit is, each with its field of `SearchedDocument`."""

OFFSETS = ("start", "end")
STANDARD = (*ORIGINS, *OFFSETS, "left", TEXT, "right")
"""The keys that every hit has, which are the first columns of a table."""

USUAL_METADATA = ("date", "title", "language")
"""Where no document has one of these, its column is empty; any other name is taken for a slip."""


class Key:
    """One value of every hit. This class is for a document's origin or metadata."""

    paths: Sequence[tuple[str, tuple[str, ...]]] = ()
    """The layers that it reads, each with a feature and the references that lead to it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.metadata = None if name in STANDARD else name.removeprefix("metadata.")
        """The metadata that it reads, if any."""

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the value for each hit, or None where it has none."""
        return hits.spread(map(self._of_document, hits.batch.documents))

    def tally(self, hits: BatchHits) -> Counter[Any]:
        """Count the hits by their values."""
        return Counter(self.countable(hits))

    def countable(self, hits: BatchHits) -> list[Any]:
        """Return the values in a form that can be counted: a list becomes its JSON."""
        values = self.values(hits)
        if set(map(type, values)) <= SCALARS:
            return values
        return [one if type(one) in SCALARS else orjson.dumps(one).decode() for one in values]

    def _of_document(self, document: SearchedDocument) -> Any:
        if self.metadata is None:
            return getattr(document, ORIGINS[self.name])
        return document.metadata.get(self.metadata)


class PositionKey(Key):
    """The `start` or `end` of a hit or part, or the text to the `left` or `right` of a hit."""

    def __init__(self, side: str, part: str, context: int) -> None:
        super().__init__(side)
        self.part, self.context = part, context

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the offset in its own document, or the text beside it, for each hit."""
        is_start = self.name in ("start", "left")
        if self.part != WHOLE:
            return [
                hits.batch.span(trace[self.part])[not is_start] - shift
                if self.part in trace
                else None
                for trace, shift in zip(hits.traces, hits.shifts.tolist(), strict=True)
            ]
        offsets = (hits.matches.starts if is_start else hits.matches.ends) - hits.shifts
        if self.name in OFFSETS:
            return list(offsets.tolist())
        texts = hits.spread(document.text for document in hits.batch.documents)
        return [
            text[max(0, at - self.context) : at] if is_start else text[at : at + self.context]
            for text, at in zip(texts, offsets.tolist(), strict=True)
        ]


class FeatureKey(Key):
    """The text or a feature of a hit or part, perhaps after references: `person.label`."""

    def __init__(self, part: str, layers: Sequence[str], path: tuple[str, ...]) -> None:
        super().__init__(TEXT)
        self.part, self.layers, self.path = part, layers, path
        self.paths = [(layer, path) for layer in layers]

    def values(self, hits: BatchHits) -> list[Any]:
        """Return the value for each hit. A reference is given as the text that it points to."""
        batch, matches = hits.batch, hits.matches
        is_continuous = not any(batch[layer].discontinuous for layer in self.layers)
        if self.part == WHOLE and self.path == (TEXT,) and is_continuous:
            return hits.cut(matches.starts, matches.ends)
        if matches.part_rows is None:
            return [self._value(batch, trace.get(self.part, [])) for trace in hits.traces]
        layer, rows = matches.part_rows[self.part]
        if self.path == (TEXT,):
            return hits.texts(batch[layer], rows)
        return [
            None if row == ABSENT else self._value(batch, [(layer, row)]) for row in rows.tolist()
        ]

    def tally(self, hits: BatchHits) -> Counter[Any]:
        """Count the hits by their values, with array operations where each is one annotation."""
        rows, (feature, *further) = hits.matches.rows, self.path
        if self.part != WHOLE or rows is None or feature == TEXT or further:
            return super().tally(hits)
        stack = hits.batch[self.layers[0]]
        if stack.target_layers(feature):
            return super().tally(hits)
        codes, vocabulary = stack.coded(feature)
        if not set(map(type, vocabulary)) <= SCALARS:
            return super().tally(hits)
        counts = Counter[Any]()
        for value, count in zip(vocabulary, np.bincount(codes[rows]).tolist(), strict=False):
            if count:
                counts[value] += count
        return counts

    def countable(self, hits: BatchHits) -> list[Any]:
        """Make texts equal that read alike: a name is the same with a line break inside it."""
        values = super().countable(hits)
        if self.path[-1] != TEXT:
            return values
        plain = {text: text and " ".join(without_invisibles(text).split()) for text in set(values)}
        return list(map(plain.__getitem__, values))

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
    if name in STANDARD:
        return Key(name) if name in ORIGINS else PositionKey(name, WHOLE, context)
    part, _, rest = name.removeprefix("parts.").partition(".")
    if part not in pattern.parts:
        part, rest = WHOLE, name.removeprefix("features.")
    layers, features = pattern.layers_of(part), _features(pattern, part, known)
    path = (rest or TEXT,) if not rest or rest in features else tuple(rest.split("."))
    if path[0] in features or path == (TEXT,):
        return FeatureKey(part, layers, path)
    if part == WHOLE and rest == name:
        return Key(name)
    if rest in OFFSETS:
        return PositionKey(rest, part, context)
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
    """Tells a mistyped key from metadata, which is known only once a document has shown it."""

    def __init__(self, keys: Iterable[Key], pattern: ParsedPattern, known: Features) -> None:
        self.unseen = {key.metadata for key in keys if key.metadata is not None}
        self.unseen -= {*USUAL_METADATA}
        self._names = {*_features(pattern, WHOLE, known), *pattern.parts, *STANDARD} - {ANY}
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
            hint = suggest(name, self._names)
            raise StandoffError(f'no hit has a feature, part or metadata "{name}".{hint}')


def _features(pattern: ParsedPattern, part: str, known: Features) -> frozenset[str]:
    return frozenset[str]().union(*(known[layer] for layer in pattern.layers_of(part)))
