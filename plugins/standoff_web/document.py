"""A document in the form that the page's scripts read."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
import orjson

from standoff import Document
from standoff.model import Column, Dense, Links, Ref, map_refs, ref_to_json

LARGEST_EXACT = 2**53
"""JavaScript rounds whole numbers above this, so they are sent as their digits."""

VECTOR_START = 3
QUOTE_LENGTH = 60


class EncodedLayer(NamedTuple):
    """A layer as JSON, and a digest that changes whenever the layer does."""

    name: str
    digest: str
    json: orjson.Fragment


def document_view(doc: Document) -> dict[str, Any]:
    """Give the template its values. Layers go as columns, and the browser draws what is in view."""
    layers = [layer._asdict() for layer in encoded_layers(doc)]
    return {"doc": doc, "data": {"text": doc.text, "layers": layers}}


def encoded_layers(doc: Document) -> Iterator[EncodedLayer]:
    """Encode the layers, and the records, which have no offsets but may link annotations."""
    for part in doc.parts():
        spans = part.spans
        layer = {} if spans is None else {"starts": spans.starts, "ends": spans.ends}
        columns = [(name, _column(column, doc)) for name, column in part.columns.items()]
        json = orjson.dumps({**layer, "columns": columns}, option=orjson.OPT_SERIALIZE_NUMPY)
        yield EncodedLayer(part.layer, digest(json), orjson.Fragment(json))


def digest(content: bytes) -> str:
    """Give a short digest, by which a page and the server can tell that they see the same."""
    return blake2b(content, digest_size=12).hexdigest()


def _column(column: Column, doc: Document) -> dict[str, Any]:
    if isinstance(column, Links):
        return {"layer": column.layer, "links": column.ordinals}
    if isinstance(column, Dense):
        return {"codes": np.arange(len(column)), "values": _vectors(column)}
    coded = column.coded()
    values = list(coded.vocabulary)
    if not set(map(type, values)) <= {str, type(None)}:
        values = map_refs(_exact(values), lambda ref: _reference(ref, doc))
    return {"codes": coded.codes, "values": values}


def _vectors(column: Dense) -> list[str | None]:
    """Describe each vector by its length and first numbers. All of them would swamp the page."""
    size = column.matrix.shape[1]
    more = ", …" * (size > VECTOR_START)
    return [
        f"{size:,} numbers: {', '.join(f'{n:.3g}' for n in start)}{more}" if is_there else None
        for start, is_there in zip(
            column.matrix[:, :VECTOR_START].tolist(),
            np.any(~np.isnan(column.matrix), axis=1).reshape(-1).tolist(),
            strict=True,
        )
    ]


def _exact(value: Any) -> Any:
    """Turn the integers that JavaScript would round into strings."""
    if type(value) is list:
        return list(map(_exact, value))
    if type(value) is dict:
        return {key: _exact(item) for key, item in value.items()}
    return str(value) if type(value) is int and abs(value) > LARGEST_EXACT else value


def _reference(ref: Ref, doc: Document) -> dict[str, Any]:
    """Write a reference. One into another document of the cluster carries its place and text."""
    if ref.owner in (None, doc.position):
        return ref_to_json(Ref(ref.layer, ref.ordinal))
    other = doc.cluster.documents[ref.owner] if doc.cluster and ref.owner >= 0 else None
    if other is None or ref.layer not in other.layers:
        return ref_to_json(ref)
    target = other[ref.layer][ref.ordinal]
    place = {"source": other.source, "id": other.id, "at": f"{target.start}-{target.end}"}
    return {**ref_to_json(ref), "place": place, "text": target.text[: QUOTE_LENGTH + 1]}
