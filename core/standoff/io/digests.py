"""Digests of content, by which a re-run knows what has changed."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from standoff.errors import StandoffError
from standoff.io.folders import is_hidden
from standoff.model.values import Ref, ref_to_json


def digest(value: Any, ordered: bool = False) -> str:
    """Return a hash of a JSON value, as 24 hexadecimal digits.

    The order of a set makes no difference, and nor does that of an object's keys unless `ordered`.
    """
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
    options |= 0 if ordered else orjson.OPT_SORT_KEYS
    return hashlib.sha256(orjson.dumps(value, _as_json, options)).hexdigest()[:24]


def files_below(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield each path that is a file, and the files of each that is a folder."""
    for path in paths:
        if path.is_dir():
            yield from files_below(sorted(p for p in path.iterdir() if not is_hidden(p.name)))
        else:
            yield path


def files_digest(paths: Iterable[Path]) -> str:
    """Return a hash of the names and bytes of some files, which is the same in any folder."""
    contents = []
    for path in files_below(paths):
        try:
            with path.open("rb") as file:
                contents.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
        except OSError as error:
            raise StandoffError(f"{path}: {error.strerror}") from None
    return digest(contents)


def _as_json(value: Any) -> Any:
    if isinstance(value, Ref):
        return ref_to_json(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, re.Pattern):  # whose `repr` is cut short
        return [str(value.pattern), value.flags]
    return value.name if isinstance(value, Path) else repr(value)
