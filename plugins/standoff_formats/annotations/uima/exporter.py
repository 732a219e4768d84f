"""Writing XMI. Layers that came from UIMA keep their types, and the others get new ones."""

import keyword
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder
from standoff.io import Origin, Utf16
from standoff.model import Part
from standoff_formats.annotations.listing import (
    exported_parts,
    numbered,
    offsets,
    set_origin,
    with_empty_layers,
)
from standoff_formats.annotations.sets import layer_name, sets_and_types
from standoff_formats.annotations.uima import cas, reader, values
from standoff_formats.annotations.uima import type_system as ts
from standoff_formats.annotations.uima.type_records import TYPE_RECORDS, recorded_types
from standoff_formats.markup import escaped, xml_bytes

RESERVED = {"begin", "end", "sofa", "xmiID", "xmlns", *keyword.kwlist}
"""Names that no feature may have. dkpro-cassis cannot load one that is a Python keyword."""


class XmiExporter(Exporter):
    """An XMI file for each document, and one type system for all."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.xmi` and `TypeSystem.xml`."""
        shared: ts.Types = {}

        def files(doc: Document) -> dict[str, bytes]:
            xmi = _Xmi(doc)
            written = {".xmi": xml_bytes("".join(xmi.markup()), out.report_loss)}
            if (joined := ts.merged(shared, xmi.types)) is None:
                out.report_loss(f"types that clash with others go in ID{reader.OWN_TYPE_SYSTEM}")
                written[reader.OWN_TYPE_SYSTEM] = _type_system(xmi.types, out.report_loss)
            shared.update(joined or {})
            return written

        out.write_each(documents, files)
        out.path(reader.SHARED_TYPE_SYSTEM).write_bytes(_type_system(shared, out.report_loss))


class _Xmi:
    """One document's file. Its `types` are complete once the markup is written."""

    def __init__(self, doc: Document) -> None:
        self.doc, self.units = doc, Utf16(doc.text)
        self.types, self.type_of = recorded_types(doc)
        self.parts = exported_parts(doc)
        self.parts.pop(TYPE_RECORDS, None)
        places = sets_and_types(with_empty_layers(doc, self.parts))
        self.origin = set_origin(doc, places)
        for name, part in self.parts.items():
            if name not in self.type_of:
                self._declare(part, *places[name])
        self.ids = numbered(self.parts, cas.XMI_ID, dict.fromkeys(self.parts, ""), first=1)
        self.unused = count(max(map(max, self.ids.values()), default=0) + 1)
        self.sofa = next(self.unused)
        self.prefixes = {"uima.cas": "cas"}
        self.members: list[int] = []

    def markup(self) -> Iterator[str]:
        metadata = dict(self.doc.metadata)
        mime_type = escaped(str(metadata.pop("mime_type", "text/plain")))
        body = [*map(self._structures, self.parts.values()), *self._metadata(metadata)]
        yield '<xmi:XMI xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"'
        for package, prefix in self.prefixes.items():
            yield f' xmlns:{prefix}="http:///{escaped(package.replace(".", "/"))}.ecore"'
        yield '>\n<cas:NULL xmi:id="0"/>\n'
        yield from body
        yield f'<cas:Sofa xmi:id="{self.sofa}" sofaNum="1" sofaID="{cas.FIRST_VIEW}"'
        yield f' mimeType="{mime_type}" sofaString="{escaped(self.doc.text)}"/>\n'
        members = " ".join(map(str, self.members))
        yield f'<cas:View sofa="{self.sofa}" members="{members}"/>\n</xmi:XMI>\n'

    def _declare(self, part: Part, set: str, type: str) -> None:
        package = f"standoff.{_identifier(set, ())}." if set else "standoff."
        name = self.type_of[part.layer] = _identifier(type, self.types, package)
        supertype = ts.TOP if part.spans is None else ts.ANNOTATION
        self.types[name] = ts.Type(supertype, description=values.described(layer_name(set, type)))

    def _tag(self, type: str) -> str:
        package, _, name = type.rpartition(".")
        fresh = f"type{len(self.prefixes)}"
        return f"{self.prefixes.setdefault(package or reader.NO_NAMESPACE, fresh)}:{name}"

    def _structures(self, part: Part) -> str:
        type, ids = self.type_of[part.layer], self.ids[part.layer]
        tag, columns = self._tag(type), {key: each.values for key, each in part.columns.items()}
        columns.pop(cas.XMI_ID, None)
        indexed = columns.pop(cas.INDEXED, [None] * part.size)
        self.members += [id for id, listed in zip(ids, indexed, strict=True) if listed is not False]
        has_sofa = part.spans or ts.ANNOTATION_BASE in ts.lineage(type, self.types)
        sofa = f' sofa="{self.sofa}"' if has_sofa else ""
        attributes, children = [[f'<{tag} xmi:id="{id}"{sofa}' for id in ids]], []
        if part.spans:
            spans = zip(*map(self.units.units, offsets(part)), strict=True)
            attributes.append([f' begin="{start}" end="{end}"' for start, end in spans])
        for key, cells in columns.items():
            name, feature = self._feature(type, key, cells)
            kind, several = values.kind_of(feature, self.types)
            if kind == "String" and several:
                attributes.append([f' {name}=""' if cell == [] else "" for cell in cells])
                children.append([_elements(name, cell or ()) for cell in cells])
            else:
                encode = values.encoder(kind, several, lambda ref: self.ids[ref.layer][ref.ordinal])
                attributes.append(_attributes(name, cells, encode, kind == "String"))
        inner = map("".join, zip(*children, strict=True)) if children else [""] * part.size
        endings = [f">{each}</{tag}>\n" if each else "/>\n" for each in inner]
        return "".join(map("".join, zip(*attributes, endings, strict=True)))

    def _feature(self, type: str, key: str, cells: Sequence[Any]) -> tuple[str, ts.Feature]:
        """Find the declaration of a feature, or add one."""
        declared = ts.features_of(type, self.types)
        for name, feature in declared.items():
            if values.name_here(name, feature.description) == key:
                return name, feature
        name = _identifier(key, {*declared, *RESERVED})
        feature, own = values.inferred(key, name, cells), ts.lineage(type, self.types)[type]
        self.types[type] = replace(own, features=own.features | {name: feature})
        return name, feature

    def _metadata(self, metadata: dict[str, Any]) -> Iterator[str]:
        """Give the language, stated or detected, as UIMA does, and the rest as JSON."""
        described = [
            name for name in self.parts if cas.describes_document(self.type_of[name], self.types)
        ]
        stated = isinstance(metadata.get("language"), str)
        language = metadata.pop("language") if stated else self.doc.language
        if not described:
            metadata[cas.ADDED_LANGUAGE] = None if stated else language
            self.members.append(id := next(self.unused))
            tag = self._tag(ts.DOCUMENT_ANNOTATION)
            [end] = self.units.units([len(self.doc.text)])
            yield f'<{tag} xmi:id="{id}" sofa="{self.sofa}" begin="0" end="{end}"'
            yield f' language="{escaped(language)}"/>\n'
        self.members.append(id := next(self.unused))
        self.types[cas.METADATA_TYPE] = ts.Type(ts.TOP, {"json": ts.Feature(ts.STRING)})
        metadata[Origin.KEY] = self.origin.to_text(self.doc)
        json = escaped(orjson.dumps(metadata).decode())
        yield f'<{self._tag(cas.METADATA_TYPE)} xmi:id="{id}" json="{json}"/>\n'


def _attributes(
    name: str, cells: Sequence[Any], encode: Callable[[Any], str], text: bool
) -> list[str]:
    if text:  # strings repeat, so each is escaped once
        written = {cell: f' {name}="{escaped(cell)}"' for cell in set(cells) - {None}}
        return [written.get(cell, "") for cell in cells]
    return ["" if cell is None else f' {name}="{escaped(encode(cell))}"' for cell in cells]


def _elements(name: str, texts: Any) -> str:
    return "".join(f"<{name}>{escaped(text)}</{name}>" for text in texts)


def _identifier(name: str, taken: Collection[str], prefix: str = "") -> str:
    """Make a name that UIMA allows: a letter, then letters, digits and underscores."""
    safe = re.sub(r"\W", "_", name, flags=re.ASCII)
    safe = prefix + (safe if safe[:1].isalpha() else f"x{safe}")
    while safe in taken:
        safe += "_"
    return safe


def _type_system(types: ts.Types, report_loss: Callable[[str], None]) -> bytes:
    return xml_bytes("".join(ts.types_markup(types)), report_loss)
