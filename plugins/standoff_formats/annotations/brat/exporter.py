"""Writing brat.

A *native* layer is one that came from brat, and it keeps its ids and types. In any other layer,
labels become types, references become relations, and other features become attributes.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, repeat
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder
from standoff.io import Origin
from standoff.model import FRAGMENTS, Dense, Part, Ref, map_refs
from standoff_formats.annotations.brat import reader as brat
from standoff_formats.annotations.brat.configuration import Configuration
from standoff_formats.annotations.listing import (
    ARGUMENTS,
    exported_parts,
    feature_rows,
    is_relation,
    offsets,
    with_empty_layers,
)
from standoff_formats.annotations.naming import ENTITY, RELATION, TypeNames, label_of, main_layer

LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
UNFIT = re.compile(r"[^\w-]")
KINDS = {set: kind for kind, set in brat.SETS.items()}


class BratExporter(Exporter):
    """A text file and a brat annotation file for each document."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.txt`, `ID.ann` and `ID.standoff.json`, and one `annotation.conf`."""
        configuration = Configuration()

        def files(doc: Document) -> dict[str, bytes]:
            annotations = _Annotations(doc, out.report_loss)
            lines = list(annotations.lines())
            configuration.add(lines)
            metadata = {**doc.metadata, Origin.KEY: annotations.origin.to_text(doc)}
            return {
                ".txt": doc.text.encode(),
                ".ann": "\n".join([*lines, ""]).encode(),
                brat.COMPANION: orjson.dumps(metadata),
            }

        out.write_each(documents, files)
        out.path("annotation.conf").write_bytes(configuration.text().encode())


class _Annotations:
    """The lines of one annotation file."""

    def __init__(self, doc: Document, report_loss: Callable[[str], None]) -> None:
        self.text, self.report_loss = doc.text, report_loss
        parts = exported_parts(doc)
        spanned = {name: part for name, part in parts.items() if part.spans is not None}
        self.ids = {name: _own_ids(part) for name, part in spanned.items()}
        self.native = {name for name, ids in self.ids.items() if ids}
        self.taken = {id for ids in self.ids.values() for id in ids}
        relations = {
            name: part
            for name, part in parts.items()
            if name not in self.native and is_relation(part, spanned)
        }
        self.parts = spanned | relations
        for name in parts.keys() - self.parts.keys():
            report_loss(f'"{name}" is left out, since brat holds nothing that has no span')
        self.counters = Counter[str]()
        for name, part in self.parts.items():
            kind = "R" if name in relations else "T"
            self.ids[name] = self.ids.get(name) or [self._new_id(kind) for _ in range(part.size)]
        self.origin = Origin(doc.id, doc.source, with_empty_layers(doc, self.parts))
        self.origin.names = {name: (name, None) for name in self.native}
        spans = {
            name: doc.tables[name].whole()
            for name in self.origin.layers
            if name not in self.native and name not in relations
        }
        self.names = {
            "T": self._type_names("T", spans, ENTITY),
            "R": self._type_names("R", relations, RELATION),
        }

    def lines(self) -> Iterator[str]:
        for name, part in self.parts.items():
            spans = zip(*offsets(part), strict=True) if part.spans else repeat((0, 0))
            rows = feature_rows(self._columns(part), part.size)
            for id, span, features in zip(self.ids[name], spans, rows, strict=False):
                pieces, type = features.pop(FRAGMENTS, [span]), self._type(name, id, features)
                if id[0] == "T":
                    yield self._text_bound(name, f"{id}\t{type}", pieces)
                else:
                    yield self._link(id, type, features, name in self.native)
                for key, value in features.items():
                    yield from self._remarks(name, id, key, value)

    def _type_names(self, kind: str, parts: dict[str, Part], type: str) -> TypeNames:
        key, main = f"{brat.SETS[kind]}/", main_layer(parts, type)
        names = TypeNames(self.origin, key, main, "_", self._fit)
        for name in parts:
            names.declare(name)
        return names

    def _columns(self, part: Part) -> dict[str, Sequence[Any]]:
        columns = {}
        for key, column in part.columns.items():
            if isinstance(column, Dense):
                self._lose(part.layer, key, f'the vectors "{part.layer}.{key}" are left out')
            elif key != brat.BRAT_ID:
                columns[key] = column.values
        return columns

    def _lose(self, layer: str, key: str, loss: str) -> None:
        """Report a feature that will not come back as it was, under either of its names."""
        self.report_loss(loss)
        lossy = self.origin.lossy.setdefault(layer, [])
        if key not in lossy:
            lossy += dict.fromkeys([key, UNFIT.sub("_", key) or "_"])

    def _new_id(self, kind: str) -> str:
        numbers = count(self.counters[kind] + 1)
        self.counters[kind] = next(each for each in numbers if f"{kind}{each}" not in self.taken)
        return f"{kind}{self.counters[kind]}"

    def _type(self, layer: str, id: str, features: dict[str, Any]) -> str:
        """Name a row's type, and take its label out of `features`."""
        if layer in self.native:
            return layer.partition("/")[2]
        if label := label_of(features):
            del features["label"]
        return self.names[id[0]].type_of(layer, label)

    @staticmethod
    def _fit(name: str) -> str:
        return UNFIT.sub("_", name) or "_"

    def _text_bound(self, layer: str, start: str, pieces: list[tuple[int, int]]) -> str:
        """Finish the line of a span. It quotes its text, so no fragment may hold a line end."""
        lines = [line.span() for piece in pieces for line in LINE.finditer(self.text, *piece)]
        lines = lines or [(pieces[0][0], pieces[0][0])]
        if lines != list(map(tuple, pieces)):
            loss = f'"{layer}" spans that cross a line end are split into fragments'
            self._lose(layer, FRAGMENTS, loss)
        spans = ";".join(f"{first} {last}" for first, last in lines)
        return f"{start} {spans}\t{' '.join(self.text[first:last] for first, last in lines)}"

    def _link(self, id: str, type: str, features: dict[str, Any], native: bool) -> str:
        """Write an event, relation or equivalence, and take its arguments out of `features`."""
        if id[0] == "E":
            type += f":{self._id(features.pop(brat.TRIGGER))}"
        roles = [key for key, value in features.items() if isinstance(_listed(value)[0], Ref)]
        roles = roles if native else list(ARGUMENTS)
        arguments = [
            ("" if id == "*" else f"{role}:") + str(self._id(ref))
            for role in roles
            for ref in _listed(features.pop(role))
        ]
        return f"{id}\t{' '.join([type, *arguments])}"

    def _id(self, ref: Ref) -> str | None:
        return self.ids[ref.layer][ref.ordinal] if ref.layer in self.ids else None

    def _remarks(self, layer: str, id: str, key: str, values: Any) -> Iterator[str]:
        """Write one feature of an annotation, as relations, normalizations, notes or attributes."""
        native = layer in self.native
        name = key if native and LINE.fullmatch(key) else self._fit(key)
        if name != key:
            self._lose(
                layer, key, 'in the names of features, characters that brat forbids became "_"'
            )
        is_list = isinstance(values, list)
        spread = is_list and (native or any(isinstance(value, Ref) for value in values))
        for value in values if spread else _listed(values):
            if isinstance(value, Ref) and self._id(value):
                type = self.names["R"].link(key, is_list)
                yield f"{self._new_id('R')}\t{type} Arg1:{id} Arg2:{self._id(value)}"
            elif native and key == brat.NORMALIZATIONS and isinstance(value, dict):
                yield f"{self._new_id('N')}\t{value['type']} {id} {value['id']}\t{value['text']}"
            elif key.partition(":")[0] == brat.NOTE:
                type = key.partition(":")[2] or brat.NOTE_TYPE
                note = " ".join(LINE.findall(self._text(layer, key, value)))
                yield f"{self._new_id('#')}\t{type} {id}\t{note}"
            elif value is True:
                yield f"{self._new_id('A')}\t{name} {id}"
            else:
                text = self._text(layer, key, value)
                word = text if native and LINE.fullmatch(text) else "_".join(text.split()) or "_"
                if word != text:
                    self._lose(layer, key, f'white space in "{layer}.{key}" became "_"')
                yield f"{self._new_id('A')}\t{name} {id} {word}"

    def _text(self, layer: str, key: str, value: Any) -> str:
        if isinstance(value, str):
            return value
        self._lose(layer, key, f'the values of "{layer}.{key}" became text')
        return orjson.dumps(map_refs(value, self._id)).decode()


def _listed(value: Any) -> list[Any]:
    """Return the values of a feature that brat gave several times, or else the one value."""
    return value if isinstance(value, list) and len(value) > 1 else [value]


def _own_ids(part: Part) -> list[str]:
    """Return the ids of a layer that came from brat and can go back as it came, or none."""
    kind, column = KINDS.get(part.layer.partition("/")[0]), part.columns.get(brat.BRAT_ID)
    if kind is None or column is None:
        return []
    links = [
        column.values
        for name, column in part.columns.items()
        if kind == "R" or name == {"E": brat.TRIGGER, "*": brat.MEMBERS}.get(kind)
    ]
    rows = zip(*links, strict=True) if links else [()]
    linked = kind == "T" or all(any(isinstance(_listed(v)[0], Ref) for v in row) for row in rows)
    fits = all(
        isinstance(id, str) and id[:1] == kind and id.split() == [id] for id in column.values
    )
    return list(map(str, column.values)) if linked and fits else []
