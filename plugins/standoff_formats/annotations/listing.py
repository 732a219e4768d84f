"""A document's layers as exporters need them: a row at a time, with references spelt out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np

from standoff import Document, Layer, plain_document
from standoff.model import SCALARS, Column, Ints, Links, Part, Ref, map_refs
from standoff_formats.annotations.sets import BLOCKS


def exported_parts(doc: Document) -> dict[str, Part]:
    """Return the layers and records, but not blocks that a reader finds again from the text."""
    parts = {name: _filled(table.whole()) for name, table in doc.tables.items() if len(table)}
    plain = plain_document(doc.text) if parts.keys() & BLOCKS else doc
    for name in BLOCKS:
        implied = name in parts and name in plain and not parts[name].columns
        if implied and offsets(parts[name]) == offsets(plain[name].whole()):
            del parts[name]
    return parts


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
    if SCALARS.issuperset(map(type, values)):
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
    """Keep the ids that rows came with, unless they clash within a group, and number the rest."""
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
