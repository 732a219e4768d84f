"""Names for formats in which an annotation has one type, and no layer or label besides."""

from collections.abc import Callable, Mapping

from standoff.io import Origin
from standoff.model import Part
from standoff_formats.annotations.sets import UNNAMED, is_structure

ENTITY, CATEGORY, RELATION = "Entity", "Category", "Relation"


class TypeNames:
    """Gives each layer and label a type of its own, and notes in an origin how to undo that.

    The labels of the main layer have no prefix, as in `PERSON`. Those of another follow its name,
    as in `Time:DATE`. An annotation with no label takes the name of its layer.
    """

    def __init__(
        self,
        origin: Origin,
        key: str,
        main: str | None,
        separator: str = ":",
        fit: Callable[[str], str] = str,
    ) -> None:
        """`key` is what a reader will put before a type, such as "Source/" for brat.

        `fit` replaces the characters that the format forbids in a type.
        """
        self._origin, self._key, self._main = origin, key, main
        self._separator, self._fit = separator, fit
        self._types: dict[tuple[str, str | None], str] = {}

    def declare(self, layer: str) -> None:
        """Let labels that a person adds in the other tool find their way to this layer."""
        self._origin.prefixes[self._key + self._prefix(layer)] = layer
        if layer != self._main:
            self.type_of(layer, None)

    def type_of(self, layer: str, label: str | None) -> str:
        """Return the type for a label of a layer."""
        if (type := self._types.get((layer, label))) is None:
            bare = layer.removeprefix(f"{UNNAMED}/")
            type = self._unused(
                self._prefix(layer) + self._fit(label) if label else self._fit(bare)
            )
            self._types[layer, label] = type
            self._origin.names[self._key + type] = layer, label
        return type

    def link(self, feature: str, is_list: bool) -> str:
        """Return the type of the relations that stand for a reference feature."""
        if (type := self._types.get(("", feature))) is None:
            type = self._types["", feature] = self._unused(self._fit(feature))
            self._origin.links[self._key + type] = feature, is_list
        return type

    def _prefix(self, layer: str) -> str:
        return "" if layer == self._main else self._fit(layer) + self._separator

    def _unused(self, type: str) -> str:
        while self._key + type in self._origin.names or self._key + type in self._origin.links:
            type += "_"
        return type


def main_layer(parts: Mapping[str, Part], type: str) -> str | None:
    """Choose the layer whose labels need no prefix: one called `type`, or the only labelled one."""
    names = [name for name in parts if not is_structure(name)]
    labelled = [name for name in names if "label" in parts[name].columns]
    typed = [name for name in (type, f"{UNNAMED}/{type}", *labelled) if name in names]
    if found := [name for name in typed if name.rpartition("/")[2] == type]:
        return found[0]
    return labelled[0] if len(labelled) == 1 else None


def label_of(features: Mapping[str, object]) -> str | None:
    """Return a row's label, if it is text."""
    label = features.get("label")
    return label if label and isinstance(label, str) else None
