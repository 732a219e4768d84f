"""How a file that was exported, and edited in another tool, leads back to its document."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, ClassVar

import orjson

from standoff.errors import StandoffError
from standoff.io.builder import DocumentBuilder
from standoff.io.snapshot import Snapshot
from standoff.model.document import Document
from standoff.model.layer import Layer
from standoff.model.part import FRAGMENTS
from standoff.model.values import Ref, map_refs

ROW_IDS = ("brat_id", "gate_id", "xmi_id")
"""The features in which readers keep a file's own numbers for its annotations."""


@dataclass
class Origin:
    """What an exporter writes beside a document: which one it is, and how its names were changed.

    A *key* says where a reader puts an annotation: its layer, such as `Source/GPE`, or with
    `by_label` its layer and label, such as `Source/Entity:GPE`.
    """

    KEY: ClassVar[str] = "standoff_origin"
    """The name under which a file holds it."""

    id: str
    source: str
    layers: list[str] = field(default_factory=list)
    """The layers that the file holds. One that comes back with no rows has been emptied."""

    names: dict[str, tuple[str, str | None]] = field(default_factory=dict)
    """For each key, the layer that was exported, and the label if the key stands for one."""

    prefixes: dict[str, str] = field(default_factory=dict)
    """The layer of any other key that starts so. The rest of the key is the label."""

    links: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """For the key of a relation that stands for a reference, the feature and if it is a list."""

    lossy: dict[str, list[str]] = field(default_factory=dict)
    """For each layer, the features that the format could not hold as they were."""

    by_label: bool = False

    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    """Each layer of annotations as it was exported, by which edits are told from later work."""

    def to_text(self, doc: Document) -> str:
        """Write it, with snapshots of a document's layers, as JSON text that tools carry along."""
        snapshots = {
            name: tuple(Snapshot.of(layer, self.left_out(name)))
            for name in self.layers
            if isinstance(layer := doc.tables.get(name), Layer)
        }
        every = vars(self) | {"snapshots": snapshots}
        fields = {name: value for name, value in every.items() if value}
        return orjson.dumps({"id": self.id, "source": self.source} | fields).decode()

    @classmethod
    def from_text(cls, text: Any) -> "Origin":
        """Read what `to_text` wrote."""
        try:
            origin = cls(**orjson.loads(text))
            origin.names = {key: (name, label) for key, (name, label) in origin.names.items()}
            origin.links = {key: (name, many) for key, (name, many) in origin.links.items()}
            origin.snapshots = {n: Snapshot.checked(*each) for n, each in origin.snapshots.items()}
        except (AttributeError, TypeError, ValueError):
            raise StandoffError(f'its "{cls.KEY}" is damaged. Delete that field.') from None
        return origin

    def left_out(self, layer: str) -> tuple[str, ...]:
        """Name the features of a layer to ignore in the file: its own ids, and those it mangled."""
        return (*ROW_IDS, *self.lossy.get(layer, ()))

    def place(self, key: str) -> tuple[str, str | None] | None:
        """Return the exported layer and label that a key stands for, or None if it is new."""
        if key in self.names:
            return self.names[key]
        prefix = max(filter(key.startswith, self.prefixes), key=len, default=None)
        return None if prefix is None else (self.prefixes[prefix], key[len(prefix) :] or None)


class ExportedDocument(Document):
    """A document read from a file that Standoff exported.

    It is a document like any other, with the file as its source and its layers in sets.
    `origin` names the document that was exported, and `restored` undoes the change of names.
    """

    origin: Origin

    @classmethod
    def of(cls, doc: Document, origin: Origin) -> "ExportedDocument":
        """Copy a document that a reader made, and add the origin that its file states."""
        exported = cls(doc.text, id=doc.id, source=doc.source, metadata=doc.metadata)
        exported.attach(table.whole() for table in doc.tables.values())
        exported.origin = origin
        return exported

    def restored(self) -> Document:
        """Return the file's annotations under the id, source and names that were exported.

        It has every layer of `origin.layers`, without the features of `origin.lossy`. Layers
        that were not exported keep the names with which they were read.
        """
        origin, builder = self.origin, DocumentBuilder()
        moved: dict[Ref, Ref] = {}
        links = []
        exported = set(origin.layers)
        for name in origin.layers:
            builder.layer(name)
        for name, table in self.tables.items():
            if name in exported and "/" not in name:  # paragraphs that the reader found again
                continue
            columns = {key: column.values for key, column in table.whole().columns.items()}
            for row in range(len(table)):
                features = {key: values[row] for key, values in columns.items()}
                key = f"{name}:{features.get('label') or ''}" if origin.by_label else name
                if key in origin.links and features.get("Arg1") and features.get("Arg2"):
                    links.append((features["Arg1"], *origin.links[key], features["Arg2"]))
                    continue
                layer, label = place if (place := origin.place(key)) else (name, None)
                if label is not None or (place and origin.by_label):
                    features["label"] = label
                pieces: Any = features.get(FRAGMENTS)
                features = _without(features, origin.left_out(layer))
                if pieces and any(self.text[a[1] : b[0]].strip() for a, b in pairwise(pieces)):
                    features[FRAGMENTS] = pieces  # a gap with words in it is not the format's doing
                if isinstance(table, Layer):
                    new = builder.add(layer, table[row].start, table[row].end, **features)
                else:
                    new = builder.add_record(layer, **features)
                moved[Ref(name, row)] = new
        for new in moved.values():
            builder.features(new).update(map_refs(builder.features(new), moved.get))
        for holder, feature, is_list, target in links:
            if holder in moved and target in moved:
                _link(builder.features(moved[holder]), feature, moved[target], is_list)
        doc = builder.build(self.text, id=origin.id, metadata=self.metadata)
        doc.source = origin.source
        return doc


def _without(features: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in features.items() if key not in names}


def _link(features: dict[str, Any], name: str, target: Ref, is_list: bool) -> None:
    """Set a reference. A second one for the same feature makes it a list."""
    earlier = features.get(name)
    targets = (
        [*earlier, target] if isinstance(earlier, list) else [*filter(None, [earlier]), target]
    )
    features[name] = targets if is_list or len(targets) > 1 else target
