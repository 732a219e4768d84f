"""Which annotations are compared, and under which labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from standoff import Annotation, StandoffError, suggest
from standoff.io import ListedLayers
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

    A document with `Key/Date` alone was annotated and has no person, so it counts as having an
    empty `Key/Person`.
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

    _known: dict[Any, tuple[str, str] | None] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )
    """A cache of `_labels`."""

    @property
    def read(self) -> Sequence[str]:
        """The features whose values `marks` needs."""
        return self.features or ["label"]

    def marks(self, listed: ListedLayers, layers: Collection[str]) -> list[Mark]:
        """List the annotations to compare from those of `layers` that a document has."""
        found, known = [], self._known
        for layer in layers:
            for start, end, fragments, values in listed.get(layer, ()):
                try:
                    labels = known[layer, values]
                except (KeyError, TypeError):  # a list or an object can be no key
                    labels = self._labels(layer, values)
                if labels:
                    found.append(Mark(start, end, labels[0], fragments, labels[1]))
        return found

    def _labels(self, layer: str, values: tuple[Any, ...]) -> tuple[str, str] | None:
        """Return the label and the targets for some values, or None if they are not compared."""
        targets = [each for each in values if self.features and isinstance(each, Annotation)]
        label = _joined(each for each in values if each not in targets) or layer.split("/", 1)[-1]
        label = self.renamed.get(label, label)
        found = None
        if not self.only or label in self.only:
            found = (ANY_LABEL, "") if self.spans_only else (label, _joined(targets))
        if all(isinstance(each, str | None) for each in values):  # as keys, 1 == 1.0 == True
            self._known[layer, values] = found
        return found


def _joined(values: Iterable[Any]) -> str:
    return "/".join(filter(None, map(_spelt, values)))


def _spelt(value: object) -> str:
    """Spell a reference by its offsets, so that heads can be compared across sets."""
    if isinstance(value, Annotation):
        return f"{value.start}-{value.end}"
    return "" if value is None else str(value)
