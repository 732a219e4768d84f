"""What one step may read and write."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

ANY = "*"
"""Stands for every feature of a layer."""

STRUCTURE = frozenset({"Paragraph", "Heading"})
"""The layers that readers write."""

UNNAMED_SET = "Source"
"""The prefix, as in `Source/Token`, of imported layers whose format has no annotation sets."""

Features: TypeAlias = Mapping[str, frozenset[str]]
"""Layer names, each with some of its features."""


def is_imported(layer: str) -> bool:
    """Tell whether a layer arrives with its document, so that no step writes to it."""
    return "/" in layer or layer in STRUCTURE


def allows(features: frozenset[str], name: str) -> bool:
    """Tell whether a set of declared features includes one."""
    return name in features or ANY in features


def parse_name(declared: str) -> tuple[str, str]:
    """Split `Token.pos?` into layer and feature. A name with dots of its own takes quotes."""
    declared = declared.removesuffix("?")
    if declared.startswith('"'):
        layer, _, feature = declared[1:].partition('"')
        return layer, feature.removeprefix(".")
    layer, _, feature = declared.partition(".")
    return layer, feature


def by_layer(declared: Iterable[str], names: Mapping[str, str]) -> dict[str, frozenset[str]]:
    """Gather declarations such as `Token.pos` under their layers' stored names."""
    layers: dict[str, frozenset[str]] = {}
    for layer, feature in map(parse_name, declared):
        stored = names.get(layer, layer)
        layers[stored] = layers.get(stored, frozenset()) | ({feature} - {""})
    return layers


def spelt_out(layers: Features) -> list[str]:
    """Write layers and features as they are declared."""
    return [
        f"{layer}.{feature}" if feature else layer
        for layer, features in layers.items()
        for feature in sorted(features) or [""]
    ]


@dataclass(frozen=True, slots=True)
class Scope:
    """The layers and features that a step declares, under their stored names.

    A step adds features to a layer that it both reads and writes, and creates any other.
    """

    reads: Features
    writes: Features
    names: Mapping[str, str]
    """The stored name of each layer that the pipeline renames."""

    def creates(self, layer: str) -> bool:
        """Tell whether the step makes this layer's rows."""
        return layer in self.writes and layer not in self.reads

    def feeds(self, reader: "Scope") -> bool:
        """Tell whether another step can see any of what this one writes."""
        for layer in self.writes.keys() & reader.reads.keys():
            written, read = self.writes[layer], reader.reads[layer]
            if self.creates(layer) or written & read or ANY in read or (read and ANY in written):
                return True
        return False

    def clash(self, other: "Scope") -> str | None:
        """Name a layer or feature that both steps write."""
        for layer in sorted(self.writes.keys() & other.writes.keys()):
            if self.creates(layer) and other.creates(layer):
                return layer
            if both := self.writes[layer] & other.writes[layer]:
                return f"{layer}.{min(both)}"
        return None
