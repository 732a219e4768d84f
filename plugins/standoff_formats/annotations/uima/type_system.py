"""UIMA type systems, and their XML."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from standoff import StandoffError
from standoff_formats.markup import Element, escaped, local_name, parse_xml

TOP, STRING = "uima.cas.TOP", "uima.cas.String"
ANNOTATION, ANNOTATION_BASE = "uima.tcas.Annotation", "uima.cas.AnnotationBase"
DOCUMENT_ANNOTATION = "uima.tcas.DocumentAnnotation"
OURS = "Standoff: "
"""Starts a description that gives the name which a layer or feature has here."""

OURS_AS_JSON = "Standoff, as JSON: "
WIDER = ("uima.cas.Integer", "uima.cas.Long", "uima.cas.Double")
"""The types of number, each able to stand for those before it."""


class Feature(NamedTuple):
    """A declared feature. A `shared` array or list is a structure of its own, with an id."""

    range: str
    element: str | None = None
    shared: bool = False
    description: str | None = None


@dataclass
class Type:
    """A declared type, with the features that it does not inherit."""

    supertype: str
    features: dict[str, Feature] = field(default_factory=dict)
    description: str | None = None
    allowed: list[str] = field(default_factory=list)
    """The values of a subtype of String."""


Types: TypeAlias = dict[str, Type]


def _built_in() -> Iterator[tuple[str, Type]]:
    yield ANNOTATION_BASE, Type(TOP)
    yield ANNOTATION, Type(ANNOTATION_BASE)
    yield DOCUMENT_ANNOTATION, Type(ANNOTATION, {"language": Feature(STRING)})
    for kind in ("FS", "String", "Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double"):
        yield f"uima.cas.{kind}Array", Type(TOP, {"elements": Feature(f"uima.cas.{kind}Array")})
        head = Feature(TOP if kind == "FS" else f"uima.cas.{kind}")
        yield f"uima.cas.NonEmpty{kind}List", Type(TOP, {"head": head, "tail": Feature(TOP)})
        yield f"uima.cas.Empty{kind}List", Type(TOP)


BUILT_IN: Types = dict(_built_in())


def lineage(name: str, types: Types) -> dict[str, Type]:
    """Return a type and its supertypes, as far as they are declared."""
    found: dict[str, Type] = {}
    while name not in found and (type := types.get(name) or BUILT_IN.get(name)):
        found[name], name = type, type.supertype
    return found


def features_of(name: str, types: Types) -> dict[str, Feature]:
    """Return a type's features, with those that it inherits."""
    ancestors = lineage(name, types).values()
    return {key: feature for type in ancestors for key, feature in type.features.items()}


def closure(names: Iterable[str], types: Types) -> Types:
    """Return the declarations that some types need, in the order of their names."""
    needed, pending = {}, list(names)
    while pending:
        name = pending.pop()
        if name in types and name not in needed and types[name] != BUILT_IN.get(name):
            type = needed[name] = types[name]
            pending.append(type.supertype)
            pending += [used or "" for feature in type.features.values() for used in feature[:2]]
    return dict(sorted(needed.items()))


def merged(first: Types, second: Types) -> Types | None:
    """Join two type systems, with the wider of two kinds of number. None if they disagree."""
    joined = dict(first)
    for name, type in second.items():
        known = joined.setdefault(name, type)
        if known == type:
            continue
        if (known.supertype, known.description) != (type.supertype, type.description):
            return None
        features = dict(known.features)
        for key, feature in type.features.items():
            other = features.setdefault(key, feature)
            if feature.range in WIDER and other.range in WIDER and feature[1:] == other[1:]:
                features[key] = max(feature, other, key=lambda each: WIDER.index(each.range))
            elif other != feature:
                return None
        joined[name] = Type(type.supertype, features, type.description, known.allowed)
    return joined


@lru_cache(maxsize=4)
def parse_types(data: bytes) -> Types:
    """Read a type system. The files that it imports are not followed."""
    root = parse_xml(data)
    if local_name(root.tag) != "typeSystemDescription":
        raise StandoffError("it is not a UIMA type system")
    types: Types = {}
    for element in root.iter("{*}typeDescription"):
        fields = _fields(element)
        type = Type(fields.get("supertypeName", TOP), description=_ours(fields))
        type.allowed = [
            value.text or "" for value in element.iterfind("{*}allowedValues/*/{*}string")
        ]
        for own in map(_fields, element.iter("{*}featureDescription")):
            shared = own.get("multipleReferencesAllowed") == "true"
            feature = Feature(own["rangeTypeName"], own.get("elementType"), shared, _ours(own))
            type.features[own["name"]] = feature
        if not (name := fields["name"]).startswith("uima.cas.") and name != ANNOTATION:
            types[name] = type
    return types


def types_markup(types: Types) -> Iterator[str]:
    """Yield the XML of a type system."""
    yield '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">\n<types>\n'
    for name, type in sorted(types.items()):
        own = _elements(name=name, description=type.description, supertypeName=type.supertype)
        yield f"<typeDescription>{own}\n"
        if values := "".join(f"<value>{_elements(string=each)}</value>" for each in type.allowed):
            yield f"<allowedValues>{values}</allowedValues>\n"
        if features := "".join(map(_feature_markup, type.features, type.features.values())):
            yield f"<features>\n{features}</features>\n"
        yield "</typeDescription>\n"
    yield "</types>\n</typeSystemDescription>\n"


def _feature_markup(name: str, feature: Feature) -> str:
    fields = _elements(
        name=name,
        description=feature.description,
        rangeTypeName=feature.range,
        elementType=feature.element,
        multipleReferencesAllowed="true" if feature.shared else None,
    )
    return f"  <featureDescription>{fields}</featureDescription>\n"


def _elements(**texts: str | None) -> str:
    return "".join(f"<{tag}>{escaped(text)}</{tag}>" for tag, text in texts.items() if text)


def _fields(element: Element) -> dict[str, str]:
    return {
        local_name(child.tag): text for child in element if (text := (child.text or "").strip())
    }


def _ours(fields: dict[str, str]) -> str | None:
    description = fields.get("description", "")
    return description if description.startswith((OURS, OURS_AS_JSON)) else None
