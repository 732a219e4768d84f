"""Writing brat. What came from brat goes back as it was; other references become relations."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder
from standoff.model import FRAGMENTS, Part, Ref, map_refs
from standoff_formats.annotations.brat import reader as brat
from standoff_formats.annotations.brat.configuration import Configuration
from standoff_formats.annotations.listing import exported_parts, feature_rows, offsets

LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
UNFIT = re.compile(r"[^\w-]")
KINDS = {set: kind for kind, set in brat.SETS.items()}


class BratExporter(Exporter):
    """A text file and a brat annotation file for each document."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.txt` and `ID.ann`, and one `annotation.conf`."""
        configuration = Configuration()

        def files(doc: Document) -> dict[str, bytes]:
            lines = list(_Annotations(doc, out.report_loss).lines())
            configuration.add(lines)
            if doc.metadata:
                out.report_loss("metadata is left out, since brat has no place for it")
            return {".txt": doc.text.encode(), ".ann": "\n".join([*lines, ""]).encode()}

        out.write_each(documents, files)
        out.path("annotation.conf").write_bytes(configuration.text().encode())


class _Annotations:
    """The lines of one annotation file."""

    def __init__(self, doc: Document, report_loss: Callable[[str], None]) -> None:
        self.text, self.report_loss = doc.text, report_loss
        self.parts = exported_parts(doc)
        for name in [name for name, part in self.parts.items() if part.spans is None]:
            report_loss(f'"{name}" is left out, since brat holds nothing that has no span')
            del self.parts[name]
        self.ids = {name: _own_ids(part) for name, part in self.parts.items()}
        self.native = {name for name, ids in self.ids.items() if ids}
        self.taken = {id for ids in self.ids.values() for id in ids}
        self.counters = Counter[str]()
        for name, part in self.parts.items():
            self.ids[name] = self.ids[name] or [self._new_id("T") for _ in range(part.size)]

    def lines(self) -> Iterator[str]:
        for name, part in self.parts.items():
            columns = {key: column.values for key, column in part.columns.items()}
            rows = zip(
                self.ids[name], *offsets(part), feature_rows(columns, part.size), strict=True
            )
            for id, start, end, features in rows:
                features.pop(brat.BRAT_ID, None)
                pieces, type = features.pop(FRAGMENTS, [(start, end)]), self._type(name, features)
                if id[0] == "T":
                    yield self._text_bound(name, f"{id}\t{type}", pieces)
                else:
                    yield self._link(id, type, features)
                for key, value in features.items():
                    yield from self._remarks(name, id, key, value)

    def _new_id(self, kind: str) -> str:
        numbers = count(self.counters[kind] + 1)
        self.counters[kind] = next(each for each in numbers if f"{kind}{each}" not in self.taken)
        return f"{kind}{self.counters[kind]}"

    def _type(self, layer: str, features: dict[str, Any]) -> str:
        set, slash, type = layer.partition("/")
        if layer in self.native:
            return type
        label = features.get("label")
        prefix = f"{set}_" if slash and set != brat.SETS["T"] else ""
        if label and isinstance(label, str):
            self.report_loss(f'"{layer}" annotations take their label as their type')
            return self._fit(prefix + features.pop("label"))
        if prefix:
            self.report_loss(f'brat has no sets, so the types of "{set}" start with its name')
        return self._fit(prefix + (type or set))

    def _fit(self, name: str) -> str:
        if (fitted := UNFIT.sub("_", name) or "_") != name:
            self.report_loss('in names, signs that brat does not allow became "_"')
        return fitted

    def _text_bound(self, layer: str, start: str, pieces: list[tuple[int, int]]) -> str:
        lines = [line.span() for piece in pieces for line in LINE.finditer(self.text, *piece)]
        lines = lines or [(pieces[0][0], pieces[0][0])]
        if lines != list(map(tuple, pieces)):
            self.report_loss(f'"{layer}" spans that cross a line end are split into fragments')
        spans = ";".join(f"{first} {last}" for first, last in lines)
        return f"{start} {spans}\t{' '.join(self.text[first:last] for first, last in lines)}"

    def _link(self, id: str, type: str, features: dict[str, Any]) -> str:
        """Write an event, relation or equivalence, and take its arguments out of `features`."""
        if id[0] == "E":
            type += f":{self._id(features.pop(brat.TRIGGER))}"
        roles = [key for key, value in features.items() if isinstance(_listed(value)[0], Ref)]
        arguments = [
            ("" if id == "*" else f"{role}:") + str(self._id(ref))
            for role in roles
            for ref in _listed(features.pop(role))
        ]
        return f"{id}\t{' '.join([type, *arguments])}"

    def _id(self, ref: Ref) -> str | None:
        return self.ids[ref.layer][ref.ordinal] if ref.layer in self.ids else None

    def _remarks(self, layer: str, id: str, key: str, values: Any) -> Iterator[str]:
        native = layer in self.native
        name = key if native and LINE.fullmatch(key) else self._fit(key)
        for value in values if native and isinstance(values, list) else _listed(values):
            if isinstance(value, Ref) and self._id(value):
                yield f"{self._new_id('R')}\t{name} Arg1:{id} Arg2:{self._id(value)}"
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
                    self.report_loss(f'white space in "{layer}.{key}" became "_"')
                yield f"{self._new_id('A')}\t{name} {id} {word}"

    def _text(self, layer: str, key: str, value: Any) -> str:
        if isinstance(value, str):
            return value
        self.report_loss(f'the values of "{layer}.{key}" became text')
        return orjson.dumps(map_refs(value, self._id)).decode()


def _listed(value: Any) -> list[Any]:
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
