"""Feature values in GATE XML: a Java class name and a text, which may be XStream's XML."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from standoff import StandoffError
from standoff.model import MAX_DEPTH
from standoff_formats.json_values import real_number
from standoff_formats.markup import Element, escaped, parse_xml, with_controls

STRING = "java.lang.String"
WRAPPER = "gate.corpora.ObjectWrapper"
REFERENCE = re.compile(r"(\.\./)*(\.\.|[\w.-]+(\[\d+\])?(/[\w.-]+(\[\d+\])?)*)")
NULL_KEY = "@null"
"""Stands for a map's null key, under which GATE's `MatchesAnnots` keeps the unnamed set."""

MAX_GROWTH = 20
"""How many times over references may repeat the elements of one value."""


SCALARS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long", "short", "byte", "biginteger", "big-int"), int),
    **dict.fromkeys(("float", "double", "bigdecimal", "big-decimal"), real_number),
    **dict.fromkeys(("string", "char", "date", "url", "uri", "file"), str),
    "boolean": lambda text: text.lower() == "true",
    "null": lambda _: None,
}
CLASSES = {
    "int": "java.lang.Integer",
    "long": "java.lang.Long",
    "big-int": "java.math.BigInteger",
    "boolean": "java.lang.Boolean",
    "big-decimal": "java.math.BigDecimal",  # gatenlp reads no other class of fraction
}


def from_java(class_name: str, text: str, item_class: str | None = None) -> Any:
    """Read a value. One of a class that JSON has nothing like stays as its text."""
    if item_class:  # old versions of GATE joined a collection's items with semicolons
        return [from_java(item_class, item) for item in text.split(";") if item]
    if class_name != WRAPPER:
        return SCALARS.get(class_name.rpartition(".")[2].lower(), str)(text)
    root = parse_xml(text.strip().encode(), "utf-8", controls=True)
    try:
        return _unwrap(root[0], iter(range(MAX_GROWTH * len(text))), 0) if len(root) else None
    except LookupError:
        return text


def to_java(value: Any) -> tuple[str, str]:
    """Return a value's class name and its escaped text."""
    if isinstance(value, str):
        return STRING, escaped(value)
    tag, content = _wrap(value)
    if tag in CLASSES:
        return CLASSES[tag], content
    xstream = f'<?xml version="1.1"?><{WRAPPER}><value class="{tag}">{content}</value></{WRAPPER}>'
    return WRAPPER, escaped(xstream)


def _unwrap(element: Element, allowance: Iterator[int], depth: int) -> Any:
    if depth > MAX_DEPTH or next(allowance, None) is None:
        raise StandoffError(f"a feature contains itself, or nests more than {MAX_DEPTH} deep")

    def inside(parent: Any) -> list[Any]:
        return [_unwrap(child, allowance, depth + 1) for child in parent]

    kind = element.get("class", str(element.tag))
    if path := element.get("reference"):
        targets: Any = element.xpath(path) if REFERENCE.fullmatch(path) else []
        return inside(targets)[0]
    if kind in SCALARS:
        return SCALARS[kind](with_controls(element.text or ""))
    if kind.endswith(("list", "set", "-array", "vector")):
        return inside(element)
    if kind.endswith(("map", "hashtable")):
        entries = map(inside, element.iterfind("entry"))
        return {NULL_KEY if key is None else str(key): value for key, value in entries}
    if kind == "gate.util.SimpleFeatureMapImpl":
        keys, values = (inside(element.iterfind(f"*/*/{of}/*")) for of in ("theKeys", "theValues"))
        return {str(key): value for key, value in zip(keys, values, strict=True) if key is not None}
    raise KeyError(kind)


def _wrap(value: Any) -> tuple[str, str]:
    if isinstance(value, list):
        return "list", "".join(map(_element, value))
    if isinstance(value, dict):
        keys = (None if key == NULL_KEY else key for key in value)
        pairs = zip(map(_element, keys), map(_element, value.values()), strict=True)
        entries = (f"<entry>{key}{item}</entry>" for key, item in pairs)
        return "linked-hash-map", "".join(entries)
    if isinstance(value, bool):
        return "boolean", str(value).lower()
    if isinstance(value, int):
        bits = value.bit_length()
        return "int" if bits < 32 else "long" if bits < 64 else "big-int", str(value)
    if isinstance(value, float):
        return "big-decimal", repr(value)
    return ("null", "") if value is None else ("string", escaped(value))


def _element(value: Any) -> str:
    tag, content = _wrap(value)
    return f"<{tag}>{content}</{tag}>"
