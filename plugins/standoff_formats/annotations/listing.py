"""What the exporters share: choosing layers, numbering rows and writing references."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from standoff import Document, Layer, plain_document
from standoff.io import Origin
from standoff.model import Column, Dense, Ints, Links, Part, Ref, map_refs
from standoff_formats.annotations.sets import is_structure, layer_name

ARGUMENTS = ("Arg1", "Arg2")
"""The features by which a relation refers to its two ends. The names are brat's."""


class LinkTargets(NamedTuple):
    """The rows that a reference feature points to."""

    rows: list[list[Ref]]
    is_list: bool


def exported_parts(doc: Document) -> dict[str, Part]:
    """Return the layers and records that have rows.

    Paragraphs and headings are left out if the text's blank lines would give the same again.
    """
    parts = {name: _filled(table.whole()) for name, table in doc.tables.items() if len(table)}
    if structure := list(filter(is_structure, parts)):
        plain = plain_document(doc.text)
        for name in structure:
            if name in plain and parts[name].contents() == plain[name].whole().contents():
                del parts[name]
    return parts


def link_targets(column: Column, layers: Collection[str]) -> LinkTargets | None:
    """List a column's references, if it holds some and nothing else, and all are into `layers`."""
    if isinstance(column, Dense):
        return None
    values: Sequence[Any] = column.values
    kinds = set(map(type, values)) - {type(None)}
    if kinds not in ({Ref}, {list}):
        return None
    rows = [[] if value is None else value if kinds == {list} else [value] for value in values]
    if any(rows) and all(type(ref) is Ref and ref.layer in layers for row in rows for ref in row):
        return LinkTargets(rows, kinds == {list})
    return None


def is_relation(part: Part, spanned: Mapping[str, Part]) -> bool:
    """Tell whether each row links two plain annotations, as `Arg1` and `Arg2`."""
    if not all(key in part.columns for key in ARGUMENTS):
        return False
    plain = [name for name, other in spanned.items() if ARGUMENTS[0] not in other.columns]
    ends = [link_targets(part.columns[key], plain) for key in ARGUMENTS]
    return not part.size or all(end and not end.is_list and all(end.rows) for end in ends)


def holds_references(column: Column) -> bool:
    """Tell whether any value is a reference, or has one inside it."""
    found: list[Ref] = []
    if not isinstance(column, Dense):
        values_of(column, found.append)
    return bool(found)


def set_origin(doc: Document, places: Mapping[str, tuple[str, str]]) -> Origin:
    """Describe an export to a format that has sets. `places` gives each layer's set and type."""
    names = {layer_name(*place): (name, None) for name, place in places.items()}
    return Origin(doc.id, doc.source, list(places), dict(names))


def with_empty_layers(doc: Document, parts: Mapping[str, Part]) -> list[str]:
    """Name the exported layers and the empty ones, to which a person may add in the other tool."""
    return [*parts, *(name for name, layer in doc.layers.items() if not len(layer))]


def _filled(part: Part) -> Part:
    """Drop the features that a step declared and gave to no row."""
    columns = {
        name: column
        for name, column in part.columns.items()
        if isinstance(column, Links) or any(value is not None for value in column.values)
    }
    return replace(part, columns=columns)


def offsets(part: Part) -> tuple[list[int], list[int]]:
    """Return the starts and the ends of a layer. Records have none."""
    if part.spans is None:
        return [], []
    return part.spans.starts.tolist(), part.spans.ends.tolist()


def values_of(column: Column, spell: Callable[[Ref], Any]) -> Sequence[Any]:
    """Return a column's values, with each reference passed through `spell`."""
    values = column.values
    if isinstance(column, Links):
        return [ref and spell(ref) for ref in values]
    if isinstance(column, Dense) or {Ref, list, dict}.isdisjoint(map(type, values)):
        return values
    return [None if value is None else map_refs(value, spell) for value in values]


def feature_rows(columns: Mapping[str, Sequence[Any]], size: int) -> list[dict[str, Any]]:
    """Turn columns into the features of each row, without those that it lacks."""
    rows: list[dict[str, Any]] = [{} for _ in repeat(None, size)]
    for name, values in columns.items():
        for row, value in zip(rows, values, strict=True):
            if value is not None:
                row[name] = value
    return rows


def numbered(
    parts: Mapping[str, Part], feature: str, groups: Mapping[str, str], first: int = 0
) -> dict[str, Sequence[int]]:
    """Give every row an id that is unique in its layer's group, such as a set of GATE's.

    A layer keeps the ids in its `feature` if all its rows have one and none clashes. The others
    get new ones, from `first` or above the highest that is kept.
    """
    ids: dict[str, Sequence[int]] = {}
    taken: dict[str, set[int]] = {}
    for name, part in parts.items():
        own: Sequence[Any] = part.columns[feature].values if feature in part.columns else ()
        used = taken.setdefault(groups[name], set())
        if {*map(type, own)} == {int} and len({*own} - used) == part.size:
            ids[name] = own
            used.update(own)
    fresh = max([first - 1, *map(max, ids.values())]) + 1
    for name, part in parts.items():
        if name not in ids:
            ids[name] = range(fresh, fresh := fresh + part.size)
    return ids


def heads_of(tokens: Layer) -> Ints:
    """Return each token's head: -1 for none, and -2 for a value that is not one of the tokens."""
    if isinstance(column := tokens.columns.get("head"), Links) and column.layer == tokens.name:
        return column.ordinals
    heads = column.values if column is not None else [None] * len(tokens)
    own = (
        each.ordinal if type(each) is Ref and each.layer == tokens.name else -2 for each in heads
    )
    return np.where([head is None for head in heads], -1, list(own))
