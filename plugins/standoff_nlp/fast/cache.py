"""Plain data that is slow to make, such as what is exported from spaCy, kept on disk."""

import hashlib
import json
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from standoff.models import cache_folder

Export: TypeAlias = dict[str, Any]
"""JSON values and arrays."""

ARRAY = "@array"


def cached(name: str, inputs: object, make: Callable[[], Export | None]) -> Export | None:
    """Return what `make` gives, from disk if it was called before with equal `inputs`."""
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]
    path = cache_folder() / "exports" / f"{name}-{key}.npz"
    with suppress(Exception):  # it is missing or damaged, and can be made again
        return _read(path)
    result = make()
    with suppress(OSError):  # a cache that cannot be written costs only time
        _write(path, result)
    return result


def _read(path: Path) -> Export | None:
    with np.load(path) as arrays:
        result: Export | None = json.loads(
            arrays["json"].tobytes(),
            object_hook=lambda value: arrays[value[ARRAY]] if ARRAY in value else value,
        )
    return result


def _write(path: Path, result: Export | None) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: Any) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = array
        return {ARRAY: name}

    text = json.dumps(result, default=set_aside)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{uuid.uuid4().hex}.npz")
    try:
        np.savez(scratch, json=np.frombuffer(text.encode(), np.uint8), **arrays)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
