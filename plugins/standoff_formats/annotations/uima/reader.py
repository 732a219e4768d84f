"""Reading XMI, and the JSON form of a CAS."""

import base64
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from standoff import Document, InputFile, Reader, StandoffError
from standoff_formats.annotations.errors import well_formed
from standoff_formats.annotations.uima import type_system as ts
from standoff_formats.annotations.uima.cas import ID, Cas, Structure
from standoff_formats.json_values import parse_json
from standoff_formats.markup import is_xml_1_1, local_name, read_xml, root_name, with_controls

SHARED_TYPE_SYSTEM = "TypeSystem.xml"
OWN_TYPE_SYSTEM = "-typesystem.xml"
NO_NAMESPACE = "uima.noNamespace"


class XmiReader(Reader):
    """A UIMA CAS in XMI, with the type system that lies beside it, if there is one."""

    suffixes = (".xmi",)

    def recognises(self, file: InputFile) -> bool:
        """Know it by its root element."""
        return root_name(file) == "XMI"

    def accompanies(self, file: InputFile) -> bool:
        """Pass over type systems."""
        return root_name(file) == "typeSystemDescription"

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield a document for each view."""
        with well_formed("XMI"):
            cas = Cas(_type_system(file))
            read_xml(file, _Gatherer(cas), controls=True)
            if is_xml_1_1(file):
                _put_back_controls(cas)
            cas.structures.pop("uima.cas.NULL", None)
            views = cas.structures.pop("uima.cas.View", [])
            cas.members = {
                view.get("sofa", ""): set(view.get("members", "").split()) for view in views
            }
            documents = list(cas.documents(file))
        yield from documents


class UimaJsonReader(Reader):
    """A UIMA CAS in JSON, which holds its own type system."""

    def recognises(self, file: InputFile) -> bool:
        """Know it by its first key."""
        first_key = file.head[1:].lstrip() if file.head.startswith("{") else ""
        return first_key.startswith(('"%TYPES"', '"%FEATURE_STRUCTURES"', '"%HEADER"', '"%VIEWS"'))

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield a document for each view."""
        data = parse_json(file.text())
        with well_formed("UIMA JSON"):
            declared = data.get("%TYPES", {})
            cas = Cas(
                {name: _json_type(declared[name]) for name in declared if name not in ts.BUILT_IN}
            )
            listed = data.get("%FEATURE_STRUCTURES", [])
            if isinstance(listed, dict):
                listed = [{"%ID": id, **structure} for id, structure in listed.items()]
            for structure in listed:
                cas.structures[_json_name(structure["%TYPE"])].append(_json_structure(structure))
            for view in data.get("%VIEWS", {}).values():
                cas.members[str(view["%SOFA"])] = set(map(str, view["%MEMBERS"]))
            documents = list(cas.documents(file))
        yield from documents


def _type_system(file: InputFile) -> ts.Types:
    names = (PurePosixPath(file.name).stem + OWN_TYPE_SYSTEM, SHARED_TYPE_SYSTEM, "typesystem.xml")
    given, beside = file.options.type_system, next(filter(None, map(file.beside, names)), None)
    try:
        if given:
            return ts.parse_types(given.read_bytes())
        return ts.parse_types(beside.data()) if beside else {}
    except (OSError, StandoffError) as error:
        cause = getattr(error, "strerror", error)
        raise StandoffError(f"type system {given or (beside and beside.name)}: {cause}") from None


def _put_back_controls(cas: Cas) -> None:
    for structure in (each for rows in cas.structures.values() for each in rows):
        for key, value in structure.items():
            many = isinstance(value, list)
            structure[key] = list(map(with_controls, value)) if many else with_controls(value)


def _type_name(tag: str) -> str:
    namespace, _, name = tag.lstrip("{").rpartition("}")
    package = namespace.removeprefix("http://").removesuffix(".ecore").strip("/").replace("/", ".")
    return name if package in ("", NO_NAMESPACE) else f"{package}.{name}"


class _Gatherer:
    """Takes structures straight from the parser, which is twice as fast as taking a tree apart."""

    def __init__(self, cas: Cas) -> None:
        self._cas = cas
        self._by_tag: dict[str, list[Structure]] = {}
        self._depth = 0
        self._structure: Structure = {}
        self._texts: list[str] = []
        self.data = self._texts.append

    def start(self, tag: str, attributes: Structure) -> None:
        self._depth += 1
        self._texts.clear()
        if self._depth == 2:
            if tag not in self._by_tag:
                self._by_tag[tag] = self._cas.structures[_type_name(tag)]
            self._by_tag[tag].append(attributes)
            self._structure = attributes
        elif self._depth > 3:
            raise StandoffError(f"it is not UIMA's XMI: <{local_name(tag)}> lies inside a feature")
        elif "href" in attributes:
            self._texts.append(attributes["href"].lstrip("#"))

    def end(self, tag: str) -> None:
        if self._depth == 3:
            self._structure.setdefault(tag, []).append("".join(self._texts))
        self._depth -= 1

    def close(self) -> None:
        pass


def _json_name(name: str) -> str:
    """Check the name of a type or feature, and spell an array's type as XMI does."""
    if not re.fullmatch(r"[^\W\d]\w*(\.[^\W\d]\w*)*(\[\])?", name):
        raise StandoffError(f'"{name}" is not a name that UIMA allows')
    if not name.endswith("[]"):
        return name
    return array if (array := name[:-2] + "Array") in ts.BUILT_IN else "uima.cas.FSArray"


def _json_type(declared: dict[str, Any]) -> ts.Type:
    type = ts.Type(declared["%SUPER_TYPE"])
    for name, feature in declared.items():
        if not name.startswith("%"):
            written, element = feature["%RANGE"], feature.get("%ELEMENT_TYPE")
            range = _json_name(written)
            if range == "uima.cas.FSArray" and written.endswith("[]"):
                element = written.removesuffix("[]")
            # In JSON every array and list is a structure of its own.
            type.features[_json_name(name)] = ts.Feature(
                range, element, range.endswith(("Array", "List"))
            )
    return type


def _json_structure(structure: dict[str, Any]) -> Structure:
    def text(value: Any) -> str:
        return "0" if value is None else str(value)

    row: Structure = {
        _json_name(key.lstrip("@#")): text(value)
        for key, value in structure.items()
        if not key.startswith("%") and value is not None
    }
    if isinstance(elements := structure.get("%ELEMENTS"), str):
        row["elements"] = base64.b64decode(elements).hex()
    elif elements is not None:
        row["elements"] = list(map(text, elements))
    return row | {ID: str(structure["%ID"])}
