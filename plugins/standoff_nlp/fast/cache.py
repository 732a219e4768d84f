"""What was exported from spaCy, kept on disk because it loads far sooner than spaCy does."""

import hashlib
import json
import uuid
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias
from zipfile import BadZipFile

import numpy as np

from standoff.models import cache_folder

Export: TypeAlias = dict[str, Any]
"""JSON values and arrays."""

ARRAY = "@array"


def cached(name: str, model: Path | None, export: Callable[[], Export | None]) -> Export | None:
    """Export once for each state of a model's folder, of spaCy and of the exporting code."""
    files = sorted(model.rglob("*")) if model else []
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    code = Path(__file__).with_name("export.py").read_bytes()
    key = hashlib.sha256(repr((version("spacy"), stamps)).encode() + code).hexdigest()[:24]
    path = cache_folder() / "exports" / f"{name}-{key}.npz"
    with suppress(OSError, EOFError, ValueError, BadZipFile):  # missing or damaged
        return _read(path)
    exported = export()
    with suppress(OSError):  # a cache that cannot be written costs only time
        _write(path, exported)
    return exported


def _read(path: Path) -> Export | None:
    with np.load(path) as arrays:
        exported: Export | None = json.loads(
            arrays["json"].tobytes(),
            object_hook=lambda value: arrays[value[ARRAY]] if ARRAY in value else value,
        )
    return exported


def _write(path: Path, exported: Export | None) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: Any) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = array
        return {ARRAY: name}

    text = json.dumps(exported, default=set_aside)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{uuid.uuid4().hex}.npz")
    try:
        np.savez(scratch, json=np.frombuffer(text.encode(), np.uint8), **arrays)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
