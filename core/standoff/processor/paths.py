"""The paths among a processor's parameters, however deep in a list, mapping or model they lie."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationInfo


def folder_of(info: ValidationInfo) -> Path:
    """Return the folder of the pipeline file that set a parameter. Relative paths start there.

    Call it in a Pydantic field validator, with that validator's `info`.
    """
    context = info.context or {}
    return Path(context.get("folders", {}).get(info.field_name) or context.get("folder", ""))


def map_paths(value: Any, change: Callable[[Path], Path]) -> Any:
    """Copy a parameter, passing each path in it through `change`."""
    if isinstance(value, Path):
        return change(value)
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map_paths(item, change) for item in value)
    if type(value) is dict:
        return {key: map_paths(item, change) for key, item in value.items()}
    if isinstance(value, BaseModel) and any(paths_in(value)):
        return value.model_copy(update=map_paths(dict(value), change))
    if is_dataclass(value) and not isinstance(value, type) and any(paths_in(value)):
        return replace(value, **map_paths(vars(value), change))
    return value


def paths_in(value: Any) -> Iterator[Path]:
    """Yield each path in a parameter."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel) or is_dataclass(value):
        yield from paths_in(dict(getattr(value, "__dict__", {})))
    elif isinstance(value, set | frozenset):
        yield from sorted(paths_in(list(value)))
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from paths_in(item)
