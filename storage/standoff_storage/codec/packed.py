"""Tokens and vectors, as binary columns that can each be read alone.

A column is a 4-byte length, a byte for the width of its integers (plus 128 if zlib follows), the
little-endian integers, and then JSON: a vocabulary that they index, or the layer that they link to.
A column of vectors has the width 0, and holds its matrix as little-endian 32-bit floats.
"""

import struct
import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import sub
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from standoff.model.columns import Coded, Column, Dense, Ints, Links, Plain, frozen_ints, gathered
from standoff.model.part import Part
from standoff.model.spans import Spans
from standoff_storage.codec.json_values import dumps, loads

HEADER = struct.Struct("<IB")
HEADER_FIELDS = np.dtype([("length", "<u4"), ("flags", "u1")])
COMPRESSED = 128
VECTORS = 0
FLOAT = np.dtype("<f4")
WORTH_COMPRESSING = 200
LEVEL = 3
FORMATS = {1: "b", 2: "h", 4: "i", 8: "q"}
TYPES = {width: np.dtype(f"<i{width}") for width in FORMATS}


def pack(part: Part) -> bytes:
    """Encode a part: the gap before each span and its length, if it has spans, then features."""
    columns = []
    if part.spans is not None:
        starts, ends = part.spans.starts.tolist(), part.spans.ends.tolist()
        columns.append(_column(list(map(sub, starts, [0, *ends]))))
        columns.append(_column(list(map(sub, ends, starts))))
    return b"".join([*columns, *map(_feature, part.columns.values())])


def unpack(
    data: bytes, size: int, has_spans: bool, features: Sequence[str], wanted: Collection[str]
) -> tuple[Spans | None, dict[str, Column]]:
    """Decode the spans and some of the features."""
    spans = None
    if has_spans:
        gaps, lengths = (column_at(data, place, size)[0] for place in (0, 1))
        ends = np.cumsum(np.add(gaps, lengths, dtype=np.int64))
        spans = Spans(ends - lengths, ends)
    places = enumerate(features, 2 * has_spans)
    return spans, {name: read_feature(data, at, size) for at, name in places if name in wanted}


def unpack_together(
    parts: Sequence[tuple[int, bytes]],
    has_spans: bool,
    features: Sequence[str],
    wanted: Collection[str],
) -> list[tuple[Spans | None, dict[str, Column]]]:
    """Decode many parts of one shape, each with its size. NumPy is called once for a column."""
    sizes = [size for size, _ in parts]
    firsts = list(accumulate(sizes, initial=0))
    cuts = list(map(slice, firsts, firsts[1:]))
    stored = _bodies([data for _, data in parts])
    spans: list[Spans | None] = [None] * len(parts)
    if has_spans:
        gaps, lengths = (_joined(next(stored), sizes)[0] for _ in range(2))
        ends = np.cumsum(gaps + lengths)
        ends -= np.repeat(np.append(0, ends)[firsts[:-1]], sizes)
        starts, ends = frozen_ints(ends - lengths), frozen_ints(ends)
        spans = [Spans(starts[cut], ends[cut]) for cut in cuts]
    columns: list[dict[str, Column]] = [{} for _ in parts]
    for place, name in enumerate(features, 2 * has_spans):
        bodies = next(stored)
        if name in wanted:
            read = _features(bodies, sizes, cuts)
            read = read or [read_feature(data, place, size) for size, data in parts]
            for found, column in zip(columns, read, strict=True):
                found[name] = column
    return list(zip(spans, columns, strict=True))


class Bodies(NamedTuple):
    """Where one column of many parts lies, in their bytes put end to end."""

    data: bytes
    starts: Ints
    ends: Ints
    flags: Ints


def _bodies(parts: Sequence[bytes]) -> Iterator[Bodies]:
    """Find each column in turn, reading the headers of all parts at once."""
    data, limits = b"".join(parts), np.cumsum(list(map(len, parts)))
    array, ends = np.frombuffer(data, np.uint8), np.append(0, limits[:-1])
    while True:
        headers = array[ends[:, None] + np.arange(HEADER.size)].view(HEADER_FIELDS)[:, 0]
        starts = ends + HEADER.size
        ends = starts + headers["length"]
        if (ends > limits).any():
            raise ValueError("a column is cut short")
        yield Bodies(data, starts, ends, headers["flags"].astype(np.int64))


def _joined(bodies: Bodies, sizes: Sequence[int]) -> tuple[Ints, list[bytes]]:
    """Return one column's integers for all parts, and the JSON that follows them in each."""
    data, starts, ends, flags = bodies
    whole = [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    for at in np.flatnonzero(flags & COMPRESSED).tolist():
        whole[at] = zlib.decompress(whole[at])
    widths = flags & ~COMPRESSED
    splits = (widths * sizes).tolist()
    heads = [body[:split] for body, split in zip(whole, splits, strict=True)]
    edges = [0, *(np.flatnonzero(np.diff(widths)) + 1).tolist(), len(heads)]
    runs = [np.frombuffer(b"".join(heads[a:b]), TYPES[widths[a]]) for a, b in pairwise(edges)]
    numbers = np.concatenate(runs, dtype=np.int64)
    if len(numbers) != sum(sizes):
        raise ValueError("a column is cut short")
    return numbers, [body[split:] for body, split in zip(whole, splits, strict=True)]


def _features(bodies: Bodies, sizes: Sequence[int], cuts: list[slice]) -> list[Column] | None:
    """Decode one feature of many parts. Return None unless all hold links or all hold codes."""
    if not all(sizes) or (bodies.flags == VECTORS).any():
        return None
    numbers, tails = _joined(bodies, sizes)
    meanings, firsts = loads(b"[%b]" % b",".join(tails)), [cut.start for cut in cuts]
    kinds = set(map(type, meanings))
    if kinds == {str}:
        links = frozen_ints(numbers + np.arange(len(numbers)) - np.repeat(firsts, sizes))
        return [Links(layer, links[cut]) for layer, cut in zip(meanings, cuts, strict=True)]
    highest = np.maximum.reduceat(numbers, firsts)
    if kinds == {list} and numbers.min() >= 0 and (highest < list(map(len, meanings))).all():
        codes = frozen_ints(numbers)
        return [Coded(codes[cut], values) for values, cut in zip(meanings, cuts, strict=True)]
    return None


def column_at(data: bytes, place: int, size: int) -> tuple[NDArray[Any], bytes]:
    """Return the integers of one column, at their stored width, and the JSON that follows them.

    A column of vectors gives its matrix, and no JSON.
    """
    end = 0
    for _ in range(place + 1):
        length, flags = HEADER.unpack_from(data, end)
        end += HEADER.size + length
    body, width = data[end - length : end], flags & ~COMPRESSED
    if flags == VECTORS:
        return np.frombuffer(body, FLOAT).reshape(size, -1 if size else 0), b""
    body = zlib.decompress(body) if flags & COMPRESSED else body
    return np.frombuffer(body, TYPES[width], size), body[size * width :]


def _feature(column: Column) -> bytes:
    if isinstance(column, Dense):
        body = column.matrix.astype(FLOAT, copy=False).tobytes()
        return HEADER.pack(len(body), VECTORS) + body
    if isinstance(column, Links):  # a head is near its token, so the distance is small
        distances = list(map(sub, column.ordinals.tolist(), range(len(column))))
        return _column(distances, orjson.dumps(column.layer))
    codes, vocabulary = gathered(column.values)
    return _column(codes, dumps(vocabulary), len(vocabulary) - 1)


def _column(numbers: Sequence[int], tail: bytes = b"", largest: int | None = None) -> bytes:
    if largest is None:
        largest = max(max(numbers), ~min(numbers)) if numbers else 0
    bits = largest.bit_length()
    width = 1 if bits < 8 else 2 if bits < 16 else 4 if bits < 32 else 8
    body = struct.pack(f"<{len(numbers)}{FORMATS[width]}", *numbers) + tail
    if len(body) < WORTH_COMPRESSING:
        return HEADER.pack(len(body), width) + body
    body = zlib.compress(body, LEVEL)
    return HEADER.pack(len(body), width | COMPRESSED) + body


def read_feature(data: bytes, place: int, size: int) -> Column:
    """Decode the column at some place, counting from 0 and with those of the spans."""
    numbers, tail = column_at(data, place, size)
    if numbers.ndim == 2:
        return Dense(numbers)
    meaning: Any = loads(tail)
    if isinstance(meaning, str):
        return Links(meaning, numbers + np.arange(size))
    if size and not (type(meaning) is list and 0 <= numbers.min() <= numbers.max() < len(meaning)):
        raise ValueError("a code lies outside its vocabulary")
    return Coded(numbers, meaning) if size else Plain(())
