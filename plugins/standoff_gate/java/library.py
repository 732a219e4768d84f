"""The calls of GATE's and Java's libraries that have a translation.

Each is found by its name and the kinds of its arguments, the receiver first:

| Kind | Java's | Held as |
|---|---|---|
| `annotation` | `Annotation` | a `MatchedAnnotation` |
| `set`, `list` | `AnnotationSet`, `List<Annotation>` | a list of those, in text order |
| `iterator` | `Iterator<Annotation>` | a list of those still to come, the next one last |
| `map` | a new `FeatureMap` | a dictionary |
| `features` | an annotation's own `FeatureMap` | the annotation |
| `string`, `int`, `bool` | the same, and a `Node` as its offset | the same |
| `start` | an offset at which an annotation is known to start | the same |
| `type` | a string that is written out, and so can name a layer | the string |
| `object` | the value of a feature | the value |
| `all` | `inputAS`, `outputAS` | the `RuleMatch` |
| `layer` | those of one type | the `RuleMatch` and the type |
| `range` | those at some offsets | a function of a type |
| `doc`, `content` | the document, and some of its text | the text |
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from standoff_gate.jape.comparisons import clean_string, java_search
from standoff_gate.jape.syntax import as_text
from standoff_rules import MatchedAnnotation, RuleMatch

Annotations: TypeAlias = list[MatchedAnnotation]
Test: TypeAlias = Callable[[int, int, int, int], bool]

WIDER = {
    "start": ("int", "value"),
    "type": ("string", "value"),
    "string": ("value",),
    "int": ("value",),
    "bool": ("value",),
    "object": ("value",),
    "null": ("value",),
    "annotation": ("span",),
    "set": ("span", "many"),
    "list": ("many",),
}
"""The other kinds of parameter that each kind of argument may be given to."""


class Call(NamedTuple):
    """A translated method or function."""

    parameters: list[str]
    result: str
    function: Callable[..., Any]
    effect: str
    """What it does to layers: `reads` or `adds` to the type that it names, `selects` that type from
    some annotations, or `changes` the layers of the annotations that it is given."""


CALLS: dict[str, list[Call]] = {}


def _define(names: str, signature: str, function: Callable[..., Any], effect: str = "") -> None:
    """Register a function under some names, for a signature such as `set type -> set`."""
    parameters, _, result = signature.partition("->")
    for name in names.split():
        CALLS.setdefault(name, []).append(
            Call(parameters.split(), result.strip(), function, effect)
        )


def _same(value: Any) -> Any:
    return value


def _start(span: MatchedAnnotation | Annotations) -> int:
    return span.start if isinstance(span, MatchedAnnotation) else min(one.start for one in span)


def _end(span: MatchedAnnotation | Annotations) -> int:
    return span.end if isinstance(span, MatchedAnnotation) else max(one.end for one in span)


def _cut(text: str, start: int, end: int | None = None) -> str:
    if not 0 <= start <= (len(text) if end is None else end) <= len(text):
        raise IndexError(f"{start}-{end} lies outside the text")
    return text[start:end]


def _covered(text: str, span: MatchedAnnotation | Annotations) -> str:
    return text[_start(span) : _end(span)]


def _by_offsets(annotations: Iterable[MatchedAnnotation]) -> Annotations:
    return sorted(annotations, key=lambda one: (one.start, one.end))


def _sort(annotations: Annotations, _: object) -> None:
    annotations[:] = _by_offsets(annotations)


def _item(annotations: Annotations, index: int) -> MatchedAnnotation:
    return annotations[index if index >= 0 else len(annotations)]


def _only(annotations: Annotations) -> MatchedAnnotation:
    (only,) = annotations
    return only


def _equal(one: Any, other: Any) -> bool:
    return type(one) is type(other) and one == other


def _equal_ignoring_case(one: str, other: str | None) -> bool:
    return other is not None and one.lower() == other.lower()


def _having(annotations: Annotations, wanted: dict[str, Any]) -> Annotations:
    return [one for one in annotations if all(_equal(one[key], wanted[key]) for key in wanted)]


def _of_type(annotations: Annotations, layer: str) -> Annotations:
    return [one for one in annotations if one.layer == layer]


def _put_all(target: Any, source: Any) -> None:
    for name, value in (source if isinstance(source, dict) else source.features).items():
        target[name] = value


def _add(match: RuleMatch, start: int, end: int, layer: str, features: Any) -> None:
    shared = features if isinstance(features, dict) else features.features
    match.add_sharing(layer, (start, end), shared)


def _add_over(match: RuleMatch, span: Any, layer: str, features: Any) -> None:
    _add(match, _start(span), _end(span), layer, features)


def _define_search(method: str, function: str, test: Test) -> None:
    """Define the calls that find the annotations of a type in some relation to two offsets."""

    def search(match: RuleMatch, layer: str, start: int, end: int) -> Annotations:
        return match.near(layer, (start, end), test)

    _define(method, "all type int int -> set", search, "reads")
    _define(method, "layer int int -> set", lambda layer, a, b: search(layer[0], layer[1], a, b))
    _define(method, "all int int -> range", lambda m, a, b: lambda layer: search(m, layer, a, b))
    _define(
        function,
        "all span type -> set",
        lambda match, span, layer: search(match, layer, _start(span), _end(span)),
        "reads",
    )


def _starting(match: RuleMatch, offset: int) -> Callable[[str], Annotations]:
    return lambda layer: match.near(layer, (offset, offset), lambda a, _, start, __: a == start)


# Annotations and sets of them
_define(".getStartNode", "annotation -> start", _start)
_define(".firstNode", "set -> start", _start)
_define("Utils.start", "span -> start", _start)
_define(".getEndNode", "annotation -> int", _end)
_define(".lastNode", "set -> int", _end)
_define("Utils.end", "span -> int", _end)
_define(".getOffset .longValue .intValue", "start -> start", _same)
_define(".getOffset .longValue .intValue", "int -> int", _same)
_define(".getType", "annotation -> string", operator.attrgetter("layer"))
_define(".size", "many -> int", len)
_define(".isEmpty", "many -> bool", operator.not_)
_define(".iterator", "many -> iterator", lambda annotations: annotations[::-1])
_define(".hasNext", "iterator -> bool", bool)
_define(".next", "iterator -> annotation", list.pop)
_define(".get", "list int -> annotation", _item)
_define(".get", "set type -> set", _of_type, "selects")
_define(".get", "set type map -> set", lambda s, t, map: _having(_of_type(s, t), map), "selects")
_define("Utils.getOnlyAnn", "set -> annotation", _only)
_define("Utils.inDocumentOrder .inDocumentOrder", "set -> list", _by_offsets)
_define("new.ArrayList", "many -> list", lambda annotations: [*annotations])
_define("new.OffsetComparator", "-> comparator", object)
_define("Collections.sort", "list comparator ->", _sort)

# The document's annotations
_define_search(
    ".get", "Utils.getOverlappingAnnotations", lambda a, b, s, e: s <= a < e or a < s < b
)
_define_search(".getContained", "Utils.getContainedAnnotations", lambda a, b, s, e: s <= a < e >= b)
_define_search(".getCovering", "Utils.getCoveringAnnotations", lambda a, b, s, e: a <= s and e <= b)
_define(".get", "all type -> layer", lambda match, layer: (match, layer), "reads")
_define(".get", "all start -> range", _starting)
_define(".get", "range type -> set", operator.call, "reads")
_define(".get", "range type map -> set", lambda r, layer, map: _having(r(layer), map), "reads")
_define(".remove", "all annotation ->", RuleMatch.remove, "changes")
_define(".removeAll", "all many ->", RuleMatch.remove, "changes")
for _features in ("map", "features"):
    _define(".add Utils.addAnn", f"all int int type {_features} ->", _add, "adds")
    _define("Utils.addAnn", f"all span type {_features} ->", _add_over, "adds")

# Features
_define("Factory.newFeatureMap", "-> map", dict)
_define(".getFeatures", "annotation -> features", _same)
_define(".get", "map string -> object", dict.get)
_define(".get", "features string -> object", operator.getitem)
_define(".containsKey", "map string -> bool", operator.contains)
_define(".containsKey", "features string -> bool", lambda one, name: one[name] is not None)
_define(".put", "map string value ->", operator.setitem)
_define(".put", "features string value ->", operator.setitem, "changes")
_define(".remove", "map string ->", lambda features, name: features.pop(name, None))
_define(".remove", "features string ->", lambda one, name: one.__setitem__(name, None), "changes")
for _features in ("map", "features"):
    _define(".putAll", f"map {_features} ->", _put_all)
    _define(".putAll", f"features {_features} ->", _put_all, "changes")
for _pairs in range(10):
    _define(
        "Utils.featureMap",
        "string value " * _pairs + "-> map",
        lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
    )

# Text
_define("Utils.stringFor", "doc span -> string", _covered)
_define("Utils.stringFor", "doc int int -> string", _cut)
_define("Utils.cleanStringFor", "doc span -> string", lambda *a: clean_string(_covered(*a)))
_define("Utils.cleanStringFor", "doc int int -> string", lambda *a: clean_string(_cut(*a)))
_define(".getContent", "doc -> content", _same)
_define(".getContent", "content int int -> content", _cut)
_define(".toString", "content -> string", _same)
_define(".toString String.valueOf Integer.toString Long.toString", "value -> string", as_text)
_define(".equals", "value value -> bool", _equal)
_define(".equalsIgnoreCase", "string string -> bool", _equal_ignoring_case)
_define(".length", "string -> int", len)
_define(".isEmpty", "string -> bool", operator.not_)
_define(".substring", "string int -> string", _cut)
_define(".substring", "string int int -> string", _cut)
_define(".toLowerCase", "string -> string", str.lower)
_define(".toUpperCase", "string -> string", str.upper)
_define(".trim", "string -> string", lambda text: text.strip("".join(map(chr, range(33)))))
_define(".startsWith", "string string -> bool", str.startswith)
_define(".endsWith", "string string -> bool", str.endswith)
_define(".contains", "string string -> bool", operator.contains)
_define(".replace", "string string string -> string", str.replace)
_define(".matches", "string type -> bool", lambda text, pattern: java_search(pattern, text, True))
_define("Integer.parseInt Long.parseLong", "string -> int", int)
