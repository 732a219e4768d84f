"""A UIMA CAS as its files give it, and the documents that it holds: one for each view."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from standoff import Document, InputFile, StandoffError
from standoff.io import Rows
from standoff_formats.annotations.origins import built_with_origin
from standoff_formats.annotations.sets import layer_name
from standoff_formats.annotations.uima import type_system as ts
from standoff_formats.annotations.uima.addresses import Addresses
from standoff_formats.annotations.uima.type_records import TYPE_RECORDS, type_records
from standoff_formats.annotations.uima.values import decoder, kind_of, name_here
from standoff_formats.json_values import parse_json

ID = "{http://www.omg.org/XMI}id"
XMI_ID, INDEXED = "xmi_id", "uima_indexed"
"""The features by which a structure can be exported unchanged: its id, and if a view lists it."""

METADATA_TYPE = "standoff.document.Metadata"
ADDED_LANGUAGE = "standoff_language"
"""Marks a DocumentAnnotation that the exporter added, with the language if it was only detected."""

FIRST_VIEW = "_InitialView"
PLACE = (ID, "sofa", "begin", "end")

Structure: TypeAlias = dict[str, Any]


@dataclass
class Cas:
    """Feature structures by type. Each value is a string, or a list of them, as in XMI."""

    types: ts.Types
    structures: defaultdict[str, list[Structure]] = field(default_factory=lambda: defaultdict(list))
    members: dict[str, set[str]] = field(default_factory=dict)
    """The ids that each view lists, by the id of its sofa."""

    keys: dict[str, list[str]] = field(default_factory=dict, init=False)
    """The attributes that the structures of each type use."""

    def documents(self, file: InputFile) -> Iterator[Document]:
        """Yield a document for each view that has text."""
        all_sofas = self.structures.pop("uima.cas.Sofa", [])
        sofas = [sofa for sofa in all_sofas if "sofaString" in sofa]
        if not sofas:
            raise StandoffError("it has no text: no view of the CAS has a sofaString")
        if any(self.members.get(sofa[ID]) for sofa in all_sofas if "sofaString" not in sofa):
            file.notice("views that have no text are left out")
        self._declare_the_rest(file)
        first = sofas[0][ID]
        views = {first: self.structures} if len(all_sofas) == 1 else self._by_view(first)
        for place, sofa in enumerate(sofas):
            own = dict(views.get(sofa[ID], {}))
            yield self._document(sofa, own, file, "" if place == 0 else sofa["sofaID"])

    def _by_view(self, first: str) -> dict[str, defaultdict[str, list[Structure]]]:
        """Sort the structures by the id of their sofa. Those that have none go with the first."""
        homes = {id: home for home, ids in self.members.items() for id in ids}
        views: dict[str, defaultdict[str, list[Structure]]] = defaultdict(lambda: defaultdict(list))
        for type, rows in self.structures.items():
            for row in rows:
                views[row.get("sofa", homes.get(row[ID], first))][type].append(row)
        return views

    def _declare_the_rest(self, file: InputFile) -> None:
        """Declare, as text, whatever the type system does not."""
        self.types, untyped = dict(self.types), []
        for name, rows in self.structures.items():
            keys = self.keys[name] = Rows.feature_names(name, rows)
            known = ts.features_of(name, self.types)
            unknown = [key for key in keys if key not in known and key not in PLACE]
            declared = self.types.get(name) or ts.BUILT_IN.get(name)
            if unknown or not declared:
                base = ts.ANNOTATION_BASE if "sofa" in keys else ts.TOP
                type = declared or ts.Type(ts.ANNOTATION if "end" in keys else base)
                lists = {key for key in unknown if _has_lists(row.get(key) for row in rows)}
                added = {key: ts.Feature(ts.STRING + "Array" * (key in lists)) for key in unknown}
                self.types[name] = replace(type, features=type.features | added)
                untyped += [name] if unknown and name != METADATA_TYPE else []
        if untyped:
            file.notice(
                f"no type system declares the features of {untyped[0]}, so its numbers and"
                " references are read as text. Give one with --type-system."
            )

    def _document(
        self, sofa: Structure, structures: dict[str, list[Structure]], file: InputFile, view: str
    ) -> Document:
        metadata = self._metadata(sofa, structures)
        names = self._layer_names(list(structures))
        ids = {names[type]: [row[ID] for row in rows] for type, rows in structures.items()}
        addresses, listed = Addresses(ids), self.members.get(sofa[ID], set())
        layers = {names[type]: self._rows(type, structures[type], addresses) for type in names}
        for name, layer in layers.items():
            layer.columns[XMI_ID] = list(map(int, ids[name]))
            if not listed.issuperset(ids[name]):
                layer.columns[INDEXED] = [None if id in listed else False for id in ids[name]]
        if missing := addresses.missing:
            file.notice(f"references out of a view, such as to xmi:id {missing[0]}, are left out")
        if names:
            layers[TYPE_RECORDS] = Rows(features=type_records(names, self.types))
        id = f"{file.name}#{view}" if view else ""
        return built_with_origin(sofa["sofaString"], layers, metadata, id=id, utf16=True)

    def _metadata(self, sofa: Structure, structures: dict[str, list[Structure]]) -> dict[str, Any]:
        metadata = {}
        for type, rows in structures.items():
            language = rows[0].get("language", "x-unspecified")
            if language != "x-unspecified" and describes_document(type, self.types):
                metadata["language"] = language
        if sofa.get("mimeType", "text/plain") != "text/plain":
            metadata["mime_type"] = sofa["mimeType"]
        if sofa.get("sofaID", FIRST_VIEW) != FIRST_VIEW:
            metadata["view"] = sofa["sofaID"]
        for row in structures.pop(METADATA_TYPE, ()):
            metadata |= parse_json(row["json"])
        if ADDED_LANGUAGE in metadata:
            structures.pop(ts.DOCUMENT_ANNOTATION, None)
            if metadata.pop(ADDED_LANGUAGE) == metadata.get("language"):
                metadata.pop("language", None)
        return metadata

    def _layer_names(self, types: Sequence[str]) -> dict[str, str]:
        """Name each layer by the last word of its type, unless two types share that."""
        names = {}
        for type in types:
            ours = self.types[type].description if type in self.types else None
            names[type] = name_here(layer_name("", type.rpartition(".")[2]), ours)
        uses = Counter(names.values())
        return {
            type: name if uses[name] == 1 else layer_name("", type.replace(".", "_"))
            for type, name in names.items()
        }

    def _rows(self, type: str, rows: list[Structure], addresses: Addresses) -> Rows:
        declared, keys = ts.features_of(type, self.types), self.keys[type]
        spanned = ts.ANNOTATION in ts.lineage(type, self.types) or {"sofa", "end"} <= {*keys}
        layer = Rows(features=[] if spanned else [{}] * len(rows))
        if spanned:
            layer.starts = [int(row.get("begin", 0)) for row in rows]
            layer.ends = [int(row.get("end", 0)) for row in rows]
        for key in keys:
            if key not in declared or (spanned and key in PLACE):
                continue
            kind, several = kind_of(declared[key], self.types)
            name, texts = name_here(key, declared[key].description), [r.get(key) for r in rows]
            single = not several and not _has_lists(texts)
            if single and kind == "String":
                layer.columns[name] = texts
            elif single and kind == "FS" and (links := addresses.links(texts)):
                layer.columns[name] = links
            else:
                decode = decoder(kind, several, addresses.find)
                layer.columns[name] = [None if text is None else decode(text) for text in texts]
        return layer


def _has_lists(values: Iterable[Any]) -> bool:
    return list in set(map(type, values))


def describes_document(type: str, types: ts.Types) -> bool:
    """Tell whether a type is the one that gives a document's language."""
    return ts.DOCUMENT_ANNOTATION in ts.lineage(type, types) or type.endswith(".DocumentMetaData")
