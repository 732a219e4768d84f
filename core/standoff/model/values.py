"""What a feature may hold: a JSON value, with references to annotations anywhere inside it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from standoff.errors import StandoffError

CLUSTER = -1
"""The `Ref.owner` of a cluster's own records."""

REF_KEY = "@ref"
"""The key that marks a reference in JSON, so no value may use it."""

MAX_DEPTH = 100
"""How deep the lists and objects in a feature or in metadata may nest."""

SCALARS = frozenset({str, int, float, bool, type(None)})
SURROGATE = re.compile("[\ud800-\udfff]")


class Ref(NamedTuple):
    """The address of an annotation or record, as it is stored."""

    layer: str
    ordinal: int
    owner: int | None = None
    """A document's place in the cluster, `CLUSTER`, or None for the holder's own document."""


def valid_text(text: str) -> str:
    """Replace lone surrogates, which no encoding can write, and keep every offset."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)


def refuse(value: object) -> Any:
    """Reject a value that is not JSON."""
    raise StandoffError(f"a value of type {type(value).__name__} is not JSON")


def checked(value: Any, convert: Callable[[Any], Any] = refuse, depth: int = 0) -> Any:
    """Copy a feature's value into plain JSON types, or raise `StandoffError` if it is not JSON.

    Tuples and NumPy arrays become lists. A value of any other type is passed to `convert`.
    """
    if value is None or value is True or value is False:
        return value
    if isinstance(value, str):
        return valid_text(str.__str__(value))
    if isinstance(value, int | np.integer):
        if not -(2**63) <= value < 2**63:
            raise StandoffError("an integer must fit in 64 bits")
        return int(value)
    if isinstance(value, float | np.floating):
        if not math.isfinite(value):
            raise StandoffError(f"{value} is not a JSON number")
        return float(value)
    if isinstance(value, Ref):
        return convert(value)
    if depth > MAX_DEPTH:
        raise StandoffError(f"a value may nest at most {MAX_DEPTH} deep")
    if isinstance(value, np.ndarray | np.bool_):
        return checked(value.tolist(), convert, depth + 1)
    if isinstance(value, list | tuple):
        return [checked(item, convert, depth + 1) for item in value]
    if isinstance(value, Mapping):
        if REF_KEY in value or not all(isinstance(key, str) for key in value):
            raise StandoffError(f'keys must be strings other than "{REF_KEY}"')
        return {checked(key): checked(item, convert, depth + 1) for key, item in value.items()}
    return convert(value)


def need_no_check(values: Sequence[Any]) -> bool:
    """Tell whether `checked` would return each of many values as it is, without calling it.

    Only columns of one plain type, with None for a missing value, can be told so.
    """
    kinds = set(map(type, values))
    kinds.discard(type(None))
    if len(kinds) != 1:
        return not kinds
    kind, present = kinds.pop(), filter(None, values)
    if kind is str:
        joined = "".join(present)
        return joined.isascii() or not SURROGATE.search(joined)
    if kind is int:
        return max(map(abs, present), default=0) < 2**63
    return kind is bool or (kind is float and math.isfinite(sum(present)))


def map_refs(value: Any, change: Callable[[Ref], Any]) -> Any:
    """Copy a stored value, passing each reference in it through `change`."""
    kind = type(value)
    if kind is Ref:
        return change(value)
    if kind is list:
        return [item if type(item) in SCALARS else map_refs(item, change) for item in value]
    if kind is dict:
        return {
            key: item if type(item) in SCALARS else map_refs(item, change)
            for key, item in value.items()
        }
    return value


def ref_to_json(ref: Ref) -> dict[str, list[Any]]:
    """Give a reference its JSON form. Pass this as a JSON encoder's `default`."""
    return {REF_KEY: list(ref if ref.owner is not None else ref[:2])}


def refs_from_json(value: Any) -> Any:
    """Turn the JSON form of each reference in a decoded value back into a `Ref`."""
    if type(value) is list:
        return [item if type(item) in SCALARS else refs_from_json(item) for item in value]
    if type(value) is dict:
        if REF_KEY in value:
            return Ref(*value[REF_KEY])
        return {key: refs_from_json(item) for key, item in value.items()}
    return value


def spelling(value: Any) -> str | None:
    """Write a value as text, so that the string "true" from a CSV file equals YAML's `true`."""
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)
