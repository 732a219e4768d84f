"""Helpers for declaring a step: its parameters, and the layers that it reads and writes."""

from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BeforeValidator

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple | set) else [value]


OneOrMore: TypeAlias = Annotated[list[T], BeforeValidator(_as_list)]
"""The type of a parameter that is a list, where a single item may be written without brackets."""


def declared(layer: str, feature: str = "") -> str:
    """Write a layer and feature for `reads` or `writes`, as `Token.pos`.

    A layer with a dot in its own name gets quotes, so use this for any name that a user chose.
    """
    name = f'"{layer}"' if "." in layer else layer
    return f"{name}.{feature}" if feature else name
