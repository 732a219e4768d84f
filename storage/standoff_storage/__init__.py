"""The SQLite store."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from standoff import hookimpl

if TYPE_CHECKING:
    from standoff import Store


@hookimpl
def standoff_stores() -> "dict[str, Callable[[Path | None, bool], Store]]":
    """Give the store."""
    from standoff_storage.store import SqliteStore

    return {"sqlite": SqliteStore}
