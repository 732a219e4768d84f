"""Stored layers as plain tuples. Most parts are JSON rows already, and need no `Document`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

import orjson

from standoff.io.listing import ListedDocument, ListedLayers, ListedRow, listed_layers
from standoff.model.part import FRAGMENTS
from standoff.model.scope import ANY
from standoff.model.values import REF_KEY
from standoff_storage.codec.encoding import Shape, damage_reported
from standoff_storage.reading.loading import OF_SHAPES, Loader, PartRow, headers
from standoff_storage.tables.database import fetch


def listed_page(
    readings: Sequence[tuple[Loader, Collection[str]]],
    numbers: Sequence[int],
    features: Sequence[str],
) -> list[ListedDocument]:
    """List some documents. Each reading is a loader, which chooses the results, and some layers."""
    first = readings[0][0]
    wanted = {layer: frozenset(features) for _, layers in readings for layer in layers}
    shapes = {id: first.catalogue.shapes[id] for id in first.useful_shapes(wanted)}
    parts = fetch(first.connection, OF_SHAPES, numbers, shapes)
    rows = _simple_rows(parts, shapes, features)
    found = []
    for loader, layers in readings:
        own = {id for id, shape in shapes.items() if shape.layer in layers}
        chosen = [part for part in parts if part[2] in own]
        found.append(_reading(loader, chosen, rows, layers, features))
    return [
        ListedDocument(id, source, content, [each[number] for each in found])
        for number, (id, source, content, _) in headers(first.connection, numbers).items()
    ]


def _reading(
    loader: Loader,
    parts: Sequence[PartRow],
    rows: dict[int, list[ListedRow]],
    layers: Collection[str],
    features: Sequence[str],
) -> defaultdict[int, ListedLayers]:
    """Give each document its layers. If `rows` lacks one of its parts, it is loaded whole."""
    found, others = defaultdict[int, ListedLayers](dict), set()
    if loader.pipelines is not None:
        parts = loader.of_pipeline(parts)
    elif loader.corrected:
        parts = [part for part in parts if part[5]]
    else:  # only a document's pointers tell which of its own parts are the newest
        others = {part[1] for part in parts}
    shapes = loader.catalogue.shapes
    for part in parts:
        if part[0] in rows:
            found[part[1]][shapes[part[2]].layer] = rows[part[0]]
        else:
            others.add(part[1])
    if others:
        whole = dict.fromkeys(layers, frozenset({ANY}))
        for number, doc in loader.documents(list(others), whole).items():
            found[number] = listed_layers(doc, layers, features)
    return found


def _simple_rows(
    parts: Sequence[PartRow], shapes: dict[int, Shape], features: Sequence[str]
) -> dict[int, list[ListedRow]]:
    """Decode the parts that are JSON, with spans and with no fragments or references."""
    found: dict[int, list[ListedRow]] = {}
    for id, shape in shapes.items():
        if shape.kind == "annotations" and not (shape.packed or FRAGMENTS in shape.features):
            own = [part for part in parts if part[2] == id and REF_KEY not in part[4]]
            values = _picker(shape, features)
            with damage_reported(shape.layer):
                for part in own:
                    stored = orjson.loads(part[4])
                    found[part[0]] = [(row[0], row[0] + row[1], (), values(row)) for row in stored]
    return found


def _picker(shape: Shape, features: Sequence[str]) -> Callable[[list[Any]], tuple[Any, ...]]:
    """Return a function that takes some features' values from a stored row."""
    places = [shape.features.index(name) + 2 if name in shape.features else 0 for name in features]
    if not any(places):
        absent = (None,) * len(places)
        return lambda _: absent
    if len(places) == 1:
        return lambda row: (row[places[0]],)
    return lambda row: tuple(row[place] if place else None for place in places)
