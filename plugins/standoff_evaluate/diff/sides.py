"""Which annotations are compared, and under which labels."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from standoff import Annotation, Document, Layer, StandoffError, suggest
from standoff_evaluate.diff.pairing import Mark

ANY_LABEL = "(any)"


def layers_named(side: str, known: Collection[str]) -> list[str]:
    """Return the layers meant by a layer's name, a set's name, or several of these with commas."""
    layers = []
    for name in [side] if side in known else map(str.strip, side.split(",")):
        members = [layer for layer in known if layer.startswith(name.removesuffix("/") + "/")]
        if name not in known and not members:
            hint = suggest(name, {*known, *sets_among(known)})
            raise StandoffError(f'there is no layer or set "{name}".{hint}')
        layers += [name] if name in known else members
    return list(dict.fromkeys(layers))


def with_their_sets(layers: Collection[str], known: Collection[str]) -> list[str]:
    """Find those of `known` that are among `layers` or share a set with one.

    A document with `Key/Date` alone was annotated and has no person, so it has a `Key/Person`.
    """
    sets = tuple(sets_among(layers))
    return [layer for layer in known if layer in layers or layer.startswith(sets)]


def sets_among(layers: Collection[str]) -> list[str]:
    """Name the sets that these layers belong to, each with its slash."""
    return sorted({layer.partition("/")[0] + "/" for layer in layers if "/" in layer})


def parse_renames(pairs: Iterable[str]) -> dict[str, str]:
    """Read new names for labels, each written as `OLD=NEW`."""
    renames = {}
    for pair in pairs:
        old, _, new = map(str.strip, pair.partition("="))
        if not (old and new):
            raise StandoffError(f'"{pair}" renames no label. Write it as OLD=NEW.')
        renames[old] = new
    return renames


@dataclass(frozen=True, slots=True)
class Labelling:
    """How an annotation gets its label."""

    features: Sequence[str] = ()
    """The features that make the label, if not `label`. With none, it is the layer's name."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """New names for labels, on both sides."""
    only: Collection[str] = ()
    """The labels to compare, under their new names. By default, all."""
    spans_only: bool = False
    """Whether all labels count as the same."""

    def marks(self, doc: Document, layers: Collection[str]) -> list[Mark]:
        """List the annotations to compare from those of `layers` that the document has."""
        found: list[Mark] = []
        for name in layers:
            if isinstance(layer := doc.tables.get(name), Layer) and len(layer):
                found += self._marks(layer)
        if self.only:
            found = [mark for mark in found if mark.label in self.only]
        if self.spans_only:
            found = [mark._replace(label=ANY_LABEL, targets="") for mark in found]
        return found

    def _marks(self, layer: Layer) -> Iterator[Mark]:
        features = [feature for feature in self.features or ["label"] if not layer.lacks(feature)]
        values: list[Sequence[Any]] = []
        references: list[Sequence[Any]] = []
        for column in map(layer.column, features):
            is_reference = self.features and any(isinstance(each, Annotation) for each in column)
            (references if is_reference else values).append(column)
        name, size = layer.name.split("/", 1)[-1], len(layer)
        labels = [label or name for label in _joined(values, size)]
        if self.renamed:
            labels = list(map(self.renamed.get, labels, labels))
        pieces: Iterable[Any] = repeat(())
        if layer.discontinuous:
            pieces = (tuple(each.fragments) * (len(each.fragments) > 1) for each in layer)
        starts, ends = layer.spans.starts.tolist(), layer.spans.ends.tolist()
        return map(Mark, starts, ends, labels, pieces, _joined(references, size))


def _joined(columns: Sequence[Sequence[Any]], size: int) -> Iterable[str]:
    """Spell the values of each row, with `/` between them."""
    if len(columns) < 2:
        return map(_spelt, columns[0]) if columns else repeat("", size)
    return ("/".join(filter(None, map(_spelt, row))) for row in zip(*columns, strict=True))


def _spelt(value: object) -> str:
    """Spell a reference by its offsets, so that heads can be compared across sets."""
    if isinstance(value, Annotation):
        return f"{value.start}-{value.end}"
    return "" if value is None else str(value)
