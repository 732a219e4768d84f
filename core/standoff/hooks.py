"""What a plugin can give. It registers a module in the `standoff` entry-point group.

Every command imports every plugin, so import anything heavy inside the hook that needs it.
"""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Protocol

import pluggy

if TYPE_CHECKING:
    from pathlib import Path

    from standoff.exporting import Exporter
    from standoff.model.cluster import Cluster
    from standoff.model.document import Document
    from standoff.processor import BaseProcessor
    from standoff.reading import Reader
    from standoff.store import Store

hookimpl = pluggy.HookimplMarker("standoff")
hookspec = pluggy.HookspecMarker("standoff")


class Hooks(Protocol):
    """Each hook returns things by the names that users call them."""

    @hookspec
    def standoff_processors(self) -> Mapping[str, type["BaseProcessor"]]:
        """Give processors, for `use:` in a pipeline."""

    @hookspec
    def standoff_pipelines(self) -> Mapping[str, Traversable]:
        """Give pipeline files, for `standoff run` and `include:`."""

    @hookspec
    def standoff_readers(self) -> Mapping[str, "Reader"]:
        """Give readers of file formats."""

    @hookspec
    def standoff_exporters(self) -> Mapping[str, "Exporter"]:
        """Give writers of file formats, for `standoff export`."""

    @hookspec
    def standoff_groupers(self) -> Mapping[str, Callable[[Sequence["Document"]], list["Cluster"]]]:
        """Give ways to sort documents into clusters, for `--group-by`."""

    @hookspec
    def standoff_commands(self) -> Mapping[str, Callable[..., None]]:
        """Give functions with Typer's parameters. One named `a b` is the subcommand `b` of `a`."""

    @hookspec
    def standoff_pages(self) -> Mapping[str, Callable[..., str]]:
        """Give functions that draw a result as self-contained HTML, for `--html` and Jupyter."""

    @hookspec
    def standoff_stores(self) -> Mapping[str, Callable[["Path | None", bool], "Store"]]:
        """Give the `sqlite` store, which opens a path, or memory, and may be told to create it."""
