"""A part as a row of the store. Token layers are packed; all others are JSON that SQL can read."""

import struct
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from standoff import StandoffError
from standoff.errors import explain
from standoff.model.cluster import Cluster
from standoff.model.columns import Column, Dense, Plain
from standoff.model.document import Document
from standoff.model.part import FRAGMENTS, Kind, Output, Part
from standoff.model.scope import ANY
from standoff.model.spans import Spans
from standoff.model.values import CLUSTER
from standoff_storage import index
from standoff_storage.json_values import dumps, loads
from standoff_storage.packed import pack, unpack


class Shape(NamedTuple):
    """What the parts of one step have in common, so that no part repeats it."""

    layer: str
    kind: Kind
    features: tuple[str, ...]
    packed: bool
    in_cluster: bool


class Encoded(NamedTuple):
    """A part, ready to be written."""

    position: int | None
    shape: Shape
    size: int
    data: bytes | str
    terms: str


def encode_output(subject: Document | Cluster, output: Output) -> list[Encoded]:
    """Encode what one step wrote."""
    encoded = []
    for position, parts in output.items():
        text = subject.text if isinstance(subject, Document) else None
        if isinstance(subject, Cluster) and position is not None and position != CLUSTER:
            text = subject.documents[position].text
        for part in parts:
            encoded += encode_part(part, position, text, isinstance(subject, Cluster))
    return encoded


def encode_part(
    part: Part, position: int | None, text: str | None, in_cluster: bool
) -> list[Encoded]:
    """Encode a part of a document with this text, or of a cluster. Vectors make a second one."""
    encoded = []
    for piece in _vectors_apart(part):
        shape, data = encode(piece, in_cluster)
        terms = "" if text is None else index.terms_of(piece, text)
        encoded.append(Encoded(position, shape, piece.size, data, terms))
    return encoded


def encode(part: Part, in_cluster: bool = False) -> tuple[Shape, bytes | str]:
    """Encode one part. Its layer's name decides the form, so that a view never lacks rows."""
    is_vectors = part.kind == "features" and any(map(_is_dense, part.columns.values()))
    packed = is_vectors or part.layer.endswith("Token")
    shape = Shape(part.layer, part.kind, tuple(part.columns), packed, in_cluster)
    return shape, pack(part) if packed else _tuples(part)


def decode(shape: Shape, size: int, data: bytes | str, wanted: Collection[str] = (ANY,)) -> Part:
    """Decode a part, with only the features that are wanted."""
    names = shape.features if ANY in wanted else {*wanted, FRAGMENTS}
    read = unpack if shape.packed else _from_tuples
    with damage_reported(shape.layer):
        content = data.encode() if isinstance(data, str) else data
        spans, columns = read(content, size, shape.kind == "annotations", shape.features, names)
    return Part(shape.layer, shape.kind, size, columns, spans)


@contextmanager
def damage_reported(layer: str) -> Iterator[None]:
    """Turn whatever bad bytes raise in a decoder into one message."""
    try:
        yield
    except (ValueError, TypeError, LookupError, struct.error, zlib.error) as error:
        raise StandoffError(f'the stored layer "{layer}" is damaged: {explain(error)}') from None


def _is_dense(column: Column) -> bool:
    return isinstance(column, Dense)


def _vectors_apart(part: Part) -> list[Part]:
    """Give a part's vectors a part of their own, so that only who asks for them reads them."""
    vectors = {name: column for name, column in part.columns.items() if _is_dense(column)}
    if not vectors:
        return [part]
    rest = {name: column for name, column in part.columns.items() if name not in vectors}
    kept = [replace(part, columns=rest)] if rest or part.kind != "features" else []
    return [*kept, Part(part.layer, "features", part.size, vectors)]


def _tuples(part: Part) -> str:
    """Write `[[start, length, feature, ...], ...]`, without the offsets if there are none."""
    columns = [column.values for column in part.columns.values()]
    if part.spans is not None:
        starts = part.spans.starts.tolist()
        columns[:0] = starts, list(map(int.__sub__, part.spans.ends.tolist(), starts))
    return dumps(list(zip(*columns, strict=True)) or [()] * part.size).decode()


def _from_tuples(
    data: bytes, size: int, has_spans: bool, features: tuple[str, ...], wanted: Collection[str]
) -> tuple[Spans | None, dict[str, Column]]:
    rows, spans = loads(data), None
    if len(rows) != size:
        raise ValueError(f"it has {len(rows)} rows of {size}")
    columns = list(zip(*rows, strict=True)) or [()] * (len(features) + 2 * has_spans)
    if has_spans:
        starts, lengths, *columns = columns
        spans = Spans(starts, np.add(starts, lengths))
    named = zip(features, columns, strict=True)
    return spans, {name: Plain(values) for name, values in named if name in wanted}
