"""A part as a row of the store. Token layers are packed; all others are JSON that SQL can read."""

import struct
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, chain
from operator import sub
from typing import Any, NamedTuple

import numpy as np
import orjson

from standoff import StandoffError
from standoff.errors import explain
from standoff.model.cluster import Cluster
from standoff.model.columns import Column, Dense, Links, Plain, frozen_ints
from standoff.model.document import Document
from standoff.model.part import FRAGMENTS, Kind, Output, Part
from standoff.model.scope import ANY
from standoff.model.spans import Spans
from standoff.model.values import CLUSTER, REF_KEY, SCALARS, refs_from_json
from standoff_storage.codec import index
from standoff_storage.codec.json_values import MARK, dumps
from standoff_storage.codec.packed import pack, unpack, unpack_together


class Shape(NamedTuple):
    """What the parts of one step have in common, so that no part repeats it."""

    layer: str
    kind: Kind
    features: tuple[str, ...]
    packed: bool
    """Whether their data is binary, as `packed.py` describes it, rather than JSON."""
    in_cluster: bool


class Encoded(NamedTuple):
    """A part, ready to be written."""

    position: int | None
    """In a cluster's output, the place of the member that it belongs to, or `CLUSTER`."""
    shape: Shape
    data: bytes | str
    size: int
    terms: str


def encode_output(subject: Document | Cluster, output: Output) -> list[Encoded]:
    """Encode what one step wrote."""
    encoded, in_cluster = [], isinstance(subject, Cluster)
    for position, parts in output.items():
        text = subject.text if isinstance(subject, Document) else None
        if isinstance(subject, Cluster) and position is not None and position != CLUSTER:
            text = subject.documents[position].text
        for part in parts:
            encoded += encode_part(part, position, text, in_cluster)
    return encoded


def encode_part(
    part: Part, position: int | None, text: str | None, in_cluster: bool
) -> list[Encoded]:
    """Encode a part of the document with this text, or of a cluster. Vectors make a second part."""
    encoded = []
    for piece in _vectors_apart(part) if _has_vectors(part) else [part]:
        terms = "" if text is None else index.terms_of(piece, text)
        encoded.append(Encoded(position, *encode(piece, in_cluster), piece.size, terms))
    return encoded


def encode(part: Part, in_cluster: bool = False) -> tuple[Shape, bytes | str]:
    """Encode one part. Its layer's name decides the form, so a view has all of a layer or none."""
    packed = part.layer.endswith("Token") or (part.kind == "features" and _has_vectors(part))
    shape = Shape(part.layer, part.kind, tuple(part.columns), packed, in_cluster)
    return shape, pack(part) if packed else _tuples(part)


def decode(shape: Shape, size: int, data: bytes | str, wanted: Collection[str] = (ANY,)) -> Part:
    """Decode a part, with only the features that are wanted."""
    return decode_together(shape, [(size, data)], wanted)[0]


def decode_together(
    shape: Shape, stored: Sequence[tuple[int, Any]], wanted: Collection[str]
) -> list[Part]:
    """Decode parts of one shape, each given as its size and data, in a few NumPy calls."""
    names = shape.features if ANY in wanted else {*wanted, FRAGMENTS}
    form = shape.kind == "annotations", shape.features, names
    with damage_reported(shape.layer):
        if not shape.packed:
            read = _from_tuples(stored, *form)
        elif len(stored) > 1:
            read = unpack_together(stored, *form)
        else:
            read = [unpack(data, size, *form) for size, data in stored]
    pairs = zip(stored, read, strict=True)
    return [
        Part(shape.layer, shape.kind, size, found, spans) for (size, _), (spans, found) in pairs
    ]


@contextmanager
def damage_reported(layer: str) -> Iterator[None]:
    """Turn whatever bad bytes raise in a decoder into one message."""
    try:
        yield
    except (ValueError, TypeError, LookupError, struct.error, zlib.error) as error:
        raise StandoffError(f'the stored layer "{layer}" is damaged: {explain(error)}') from None


def _has_vectors(part: Part) -> bool:
    return Dense in map(type, part.columns.values())


def _vectors_apart(part: Part) -> list[Part]:
    """Give a part's vectors a part of their own, so that they are read only when asked for."""
    vectors = {name: column for name, column in part.columns.items() if type(column) is Dense}
    rest = {name: column for name, column in part.columns.items() if name not in vectors}
    kept = [replace(part, columns=rest)] if rest or part.kind != "features" else []
    return [*kept, Part(part.layer, "features", part.size, vectors)]


def _tuples(part: Part) -> str:
    """Write `[[start, length, feature, ...], ...]`, without the offsets if there are none."""
    columns = [column.values for column in part.columns.values()]
    if part.spans is not None:
        starts = part.spans.starts.tolist()
        columns[:0] = starts, list(map(sub, part.spans.ends.tolist(), starts))
    return dumps(list(zip(*columns, strict=True)) or [()] * part.size).decode()


def _from_tuples(
    stored: Sequence[tuple[int, Any]],
    has_spans: bool,
    features: Sequence[str],
    wanted: Collection[str],
) -> list[tuple[Spans | None, dict[str, Column]]]:
    joined = f"[{','.join([data for _, data in stored])}]".encode()
    lists, make = orjson.loads(joined), _with_references if MARK in joined else Plain
    sizes = [size for size, _ in stored]
    if list(map(len, lists)) != sizes:
        raise ValueError("it has too many rows, or too few")
    columns = list(zip(*chain.from_iterable(lists), strict=True))
    columns = columns or [()] * (len(features) + 2 * has_spans)
    firsts = list(accumulate(sizes, initial=0))
    cuts, spans = list(map(slice, firsts, firsts[1:])), list[Spans | None]([None] * len(stored))
    if has_spans:
        starts, ends = frozen_ints(columns[0]), frozen_ints(np.add(columns[0], columns[1]))
        spans = [Spans(starts[cut], ends[cut]) for cut in cuts]
    named = [
        pair for pair in zip(features, columns[2 * has_spans :], strict=True) if pair[0] in wanted
    ]
    found: list[dict[str, Column]] = [{} for _ in cuts]
    for name, values in named:
        for own, cut in zip(found, cuts, strict=True):
            own[name] = make(values[cut])
    return list(zip(spans, found, strict=True))


def _with_references(values: Sequence[Any]) -> Column:
    """Make a column from JSON values. If they all refer to one layer, it needs no `Ref` objects."""
    if set(map(type, values)) <= SCALARS:
        return Plain(values)
    try:
        (layer,) = {layer for layer, _ in (value[REF_KEY] for value in values if value is not None)}
    except (TypeError, KeyError, ValueError):  # some are no references, or lead elsewhere
        return Plain(refs_from_json(list(values)))
    return Links(layer, [-1 if value is None else value[REF_KEY][1] for value in values])
