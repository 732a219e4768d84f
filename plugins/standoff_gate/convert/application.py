"""Reading a saved GATE application, which is its Java objects as XStream writes them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from standoff import StandoffError

MAX_RESOURCES, MAX_DEPTH = 1000, 20
NEVER, CONDITIONAL = "2", "4"
"""A conditional controller's `runMode` for a resource. The third is always."""

REFERENCE = re.compile(r"[\w./\[\]-]+")


class Url(NamedTuple):
    """A parameter that names a file, such as `$relpath$NE/main.jape`."""

    text: str


@dataclass(frozen=True)
class Resource:
    """A processing resource, with its parameters, both those of its start and those of a run."""

    name: str
    java_class: str
    parameters: Mapping[str, Any]
    is_off: bool = False
    when: Mapping[str, str] = field(default_factory=dict)
    """The value that each of these features of a document must have for it to run."""


def resources(path: Path) -> list[Resource]:
    """List the processing resources in order, those of any inner application too."""
    try:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(path.read_bytes(), parser)
    except OSError as error:
        raise StandoffError(f"{path}: {error.strerror}") from None
    except etree.XMLSyntaxError as error:
        raise StandoffError(
            f"{path}:{error.lineno}: it is no saved GATE application, since it is not XML: "
            f"{error.msg}. Save the application from GATE as .gapp or .xgapp."
        ) from None
    try:
        if (application := _child(root, "application")) is None:
            raise ValueError("it has no <application>")
        found = list(islice(_resources(application, False, {}, 0), MAX_RESOURCES + 1))
        if len(found) > MAX_RESOURCES:
            raise ValueError(f"it has more than {MAX_RESOURCES:,} processing resources")
    except (ValueError, etree.XPathError) as error:
        raise StandoffError(f"{path}: it cannot be read as a GATE application: {error}") from None
    return found


def _resources(saved: Any, is_off: bool, when: Mapping[str, str], depth: int) -> Iterator[Resource]:
    if depth > MAX_DEPTH:
        raise ValueError(f"its applications nest more than {MAX_DEPTH} deep")
    if (inner := _child(saved, "prList")) is None:
        parameters = _mapping(_child(saved, "initParams")) | _mapping(
            _child(saved, "runtimeParams")
        )
        java_class = _text(saved, "resourceType")
        yield Resource(
            _text(saved, "resourceName") or java_class, java_class, parameters, is_off, when
        )
        return
    strategies = {_child(one, "pr"): one for one in _items(_child(saved, "strategiesList"))}
    for resource in _items(inner):
        strategy = strategies.get(resource)
        mode, feature = _text(strategy, "runMode"), _text(strategy, "featureName")
        own = {feature: _text(strategy, "featureValue")} if mode == CONDITIONAL and feature else {}
        yield from _resources(resource, is_off or mode == NEVER, {**when, **own}, depth + 1)


def _mapping(saved: Any) -> dict[str, Any]:
    entries = _child(saved, "localMap")
    pairs = [list(map(_target, entry)) for entry in ([] if entries is None else entries)]
    return {key.text or "": _value(value) for key, value in pairs}


def _value(saved: Any) -> Any:
    if url := _text(saved, "urlString") or _text(saved, "uriString"):
        return Url(url)
    if _child(saved, "localList") is not None:
        return [item.text for item in _items(saved)]
    return {"boolean": saved.text == "true", "null": None}.get(saved.tag, saved.text or "")


def _items(collection: Any) -> list[Any]:
    items = _child(collection, "localList")
    return [] if items is None else list(map(_target, items))


def _text(parent: Any, tag: str) -> str:
    return "" if (child := _child(parent, tag)) is None else (child.text or "").strip()


def _child(parent: Any, tag: str) -> Any:
    return None if parent is None or (child := parent.find(tag)) is None else _target(child)


def _target(element: Any) -> Any:
    """Follow a reference, by which XStream repeats an object: a path, or else an id."""
    if (reference := element.get("reference")) is None:
        return element
    if reference.isdecimal():
        found = element.xpath("//*[@id=$id]", id=reference)
    else:
        found = element.xpath(reference) if REFERENCE.fullmatch(reference) else []
    if not found:
        raise ValueError(f"the reference at line {element.sourceline} leads nowhere")
    return found[0]
