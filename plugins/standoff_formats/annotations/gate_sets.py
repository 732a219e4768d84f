"""GATE's model, which its XML and bdocjs share: named sets of numbered annotations."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from standoff import Document
from standoff.io import BIG_INTEGER, Origin
from standoff.model import FRAGMENTS, Ref
from standoff_formats.annotations.listing import (
    exported_parts,
    holds_references,
    numbered,
    offsets,
    set_origin,
    values_of,
    with_empty_layers,
)
from standoff_formats.annotations.sets import sets_and_types

GATE_ID = "gate_id"
"""The feature that keeps an annotation's number, by which features such as `matches` name it."""


class GateLayer(NamedTuple):
    """The annotations of one type in a set."""

    type: str
    ids: Sequence[int]
    starts: list[int]
    ends: list[int]
    columns: dict[str, Sequence[Any]]


def gate_sets(
    doc: Document, report_loss: Callable[[str], None]
) -> tuple[dict[str, list[GateLayer]], Origin]:
    """Sort a document's layers into sets. A reference becomes the number of its annotation."""
    parts = exported_parts(doc)
    for name in [name for name, part in parts.items() if part.spans is None]:
        report_loss(f'"{name}" is left out, since it has no span')
        del parts[name]
    places = sets_and_types(with_empty_layers(doc, parts))
    origin = set_origin(doc, places)
    ids = numbered(parts, GATE_ID, {name: place[0] for name, place in places.items()})

    def number(ref: Ref) -> int | None:
        report_loss(f'references to "{ref.layer}" are written as plain annotation ids')
        return ids[ref.layer][ref.ordinal] if ref.layer in ids else None

    sets: dict[str, list[GateLayer]] = {}
    for name, part in parts.items():
        if FRAGMENTS in part.columns:
            report_loss(f'discontinuous "{name}" spans are whole, with pieces in "{FRAGMENTS}"')
        columns = {
            key: _with_big_integers(values_of(column, number))
            for key, column in part.columns.items()
            if key != GATE_ID
        }
        if linked := [key for key, column in part.columns.items() if holds_references(column)]:
            origin.lossy[name] = linked
        set_name, type_name = places[name]
        layer = GateLayer(type_name, ids[name], *offsets(part), columns)
        sets.setdefault(set_name, []).append(layer)
    return sets, origin


def _with_big_integers(values: Sequence[Any]) -> Sequence[Any]:
    """Turn `{"@integer": DIGITS}` back into a number, where it fits in 64 unsigned bits."""
    if dict not in set(map(type, values)):
        return values
    marked = (value.get(BIG_INTEGER) if type(value) is dict else None for value in values)
    return [
        int(digits) if digits and 0 < int(digits) < 2**64 else value
        for value, digits in zip(values, marked, strict=True)
    ]
