"""Feature values as XMI writes them: an attribute's text, or the texts of child elements."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, unquote

import orjson

from standoff.model import Ref, map_refs, ref_to_json, refs_from_json
from standoff_formats.annotations.uima.type_system import (
    OURS,
    OURS_AS_JSON,
    STRING,
    Feature,
    Types,
)
from standoff_formats.json_values import parse_json, real_number

PRIMITIVES: dict[str, Callable[[str], Any]] = {
    "String": str,
    "Boolean": lambda text: text.lower() == "true",
    **dict.fromkeys(("Byte", "Short", "Integer", "Long"), int),
    **dict.fromkeys(("Float", "Double"), real_number),
}


def kind_of(feature: Feature, types: Types) -> tuple[str, bool]:
    """Return a feature's primitive type, `FS` or `JSON`, and whether its value is a list."""
    if (feature.description or "").startswith(OURS_AS_JSON):
        return "JSON", False
    if feature.range in types:
        return "String" if types[feature.range].supertype == STRING else "FS", False
    name = feature.range.removeprefix("uima.cas.")
    item = name.removesuffix("Array").removesuffix("List")
    if item in (*PRIMITIVES, "FS") and (item == name or not feature.shared):
        return item, item != name
    return "FS", False


def decoder(kind: str, several: bool, find: Callable[[str], Ref | None]) -> Callable[[Any], Any]:
    """Return the function that reads one kind of value. `find` resolves an `xmi:id`."""
    if kind == "JSON":
        return lambda text: map_refs(refs_from_json(parse_json(text)), lambda ref: find(ref.layer))
    one = PRIMITIVES.get(kind, find)
    if not several:
        return lambda text: one(text if isinstance(text, str) else text[0])
    if kind == "Byte":
        return lambda text: list(bytes.fromhex(text))
    return lambda text: list(map(one, text.split() if isinstance(text, str) else text))


def encoder(kind: str, several: bool, id_of: Callable[[Ref], int]) -> Callable[[Any], str]:
    """Return the function that writes one kind of value as an attribute, not yet escaped."""

    def one(value: Any) -> str:
        if type(value) is Ref:
            return str(id_of(value))
        return "0" if value is None else str(value).lower() if kind == "Boolean" else str(value)

    if kind == "JSON":
        return lambda value: orjson.dumps(
            map_refs(value, lambda ref: ref_to_json(Ref(one(ref), 0)))
        ).decode()
    if kind == "Byte" and several:
        return lambda values: bytes(values).hex().upper()
    return (lambda values: " ".join(map(one, values))) if several else one


def inferred(name: str, safe_name: str, values: Sequence[Any]) -> Feature:
    """Declare a feature from its values. Those that UIMA has no type for are written as JSON."""
    present = [value for value in values if value is not None]
    kinds, range = set(map(type, present)), None
    if kinds == {list}:
        items = {type(item) for value in present for item in value}
        arrays = {str: "StringArray", Ref: "FSArray", float: "DoubleArray"}
        range = arrays.get(next(iter(items), str)) if len(items) <= 1 else None
    elif kinds == {int}:
        range = "Integer" if max(map(abs, present)) < 2**31 else "Long"
    elif kinds and kinds <= {int, float}:
        range = "Double"
    elif len(kinds) <= 1:
        range = {str: "String", bool: "Boolean", Ref: "TOP"}.get(next(iter(kinds), str))
    if range is None:
        return Feature(STRING, description=described(name, OURS_AS_JSON))
    return Feature(f"uima.cas.{range}", description=None if name == safe_name else described(name))


def described(name: str, opening: str = OURS) -> str:
    """Write a name into a description, from which `name_here` takes it again."""
    return opening + quote(name, safe="/@")


def name_here(name: str, description: str | None) -> str:
    """Return the name that a feature or layer has in Standoff."""
    return unquote(description.partition(": ")[2]) if description else name
