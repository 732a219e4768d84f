"""Feature values as JSON, references included."""

from typing import Any

import orjson

from standoff.model.values import REF_KEY, ref_to_json, refs_from_json

MARK = f'"{REF_KEY}"'.encode()


def dumps(value: Any) -> bytes:
    """Encode a value."""
    return orjson.dumps(value, ref_to_json)


def loads(data: bytes) -> Any:
    """Decode a value."""
    value = orjson.loads(data)
    return refs_from_json(value) if MARK in data else value


def refers_to(layer: str, data: str) -> bool:
    """Tell whether JSON that `dumps` wrote holds a reference into a layer, without decoding it."""
    return dumps({REF_KEY: [layer]}).decode().removesuffix("]}") in data
