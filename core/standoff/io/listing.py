"""Annotations as plain tuples, for a job that passes over very many short documents."""

from collections.abc import Collection, Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

from standoff.model.document import Document
from standoff.model.layer import Layer

ListedRow: TypeAlias = tuple[int, int, tuple[tuple[int, int], ...], tuple[Any, ...]]
"""An annotation's start, its end, its fragments if it has several, and some features' values."""

ListedLayers: TypeAlias = dict[str, list[ListedRow]]
"""Some layers of a document by name, each as a list of `(start, end, fragments, values)`."""


class ListedDocument(NamedTuple):
    """A stored document as `Store.listed` yields it, with layers for each selection asked for."""

    id: str
    source: str
    text: str
    readings: Sequence[ListedLayers]


def listed_layers(doc: Document, layers: Collection[str], features: Sequence[str]) -> ListedLayers:
    """Turn some layers of a document into lists of tuples. A missing feature is None."""
    found = (doc.tables.get(name) for name in layers)
    return {layer.name: _rows(layer, features) for layer in found if isinstance(layer, Layer)}


def _rows(layer: Layer, features: Sequence[str]) -> list[ListedRow]:
    columns = [repeat(None) if layer.lacks(name) else layer.column(name) for name in features]
    fragments: Iterable[Any] = repeat(())
    if layer.discontinuous:
        fragments = (tuple(each.fragments) * (len(each.fragments) > 1) for each in layer)
    values = zip(*columns, strict=False) if columns else repeat(())
    return list(zip(layer.starts.tolist(), layer.ends.tolist(), fragments, values, strict=False))
