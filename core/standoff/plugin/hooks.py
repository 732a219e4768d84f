"""What a plugin can give. It registers a module in the `standoff` entry-point group.

Every command imports every plugin, so import anything heavy inside the hook that needs it.
"""

from collections.abc import Callable, Mapping
from importlib.resources.abc import Traversable
from typing import Any, Protocol

import pluggy

hookimpl = pluggy.HookimplMarker("standoff")
"""The decorator that marks a plugin's function as one of the hooks."""

hookspec = pluggy.HookspecMarker("standoff")


class Hooks(Protocol):
    """Each hook returns things by the names that users call them."""

    @hookspec
    def standoff_processors(self) -> Mapping[str, type | str]:
        """Give subclasses of `Processor` or `ClusterProcessor`, for `use:` in a pipeline.

        One that is given as `"module:Class"` is imported only when a pipeline uses it.
        """

    @hookspec
    def standoff_pipelines(self) -> Mapping[str, Traversable]:
        """Give pipeline files, for `standoff run` and `include:`."""

    @hookspec
    def standoff_readers(self) -> Mapping[str, Any]:
        """Give an instance of a `Reader` for each file format."""

    @hookspec
    def standoff_exporters(self) -> Mapping[str, Any]:
        """Give an instance of an `Exporter` for each file format, for `standoff export`."""

    @hookspec
    def standoff_groupers(self) -> Mapping[str, Callable[..., Any]]:
        """Give functions from a sequence of documents to a list of clusters, for `--group-by`."""

    @hookspec
    def standoff_commands(self) -> Mapping[str, Callable[..., None]]:
        """Give functions with Typer's parameters. One named `a b` is the subcommand `b` of `a`."""

    @hookspec
    def standoff_pages(self) -> Mapping[str, Callable[..., str]]:
        """Give functions that draw a result as self-contained HTML, for `--html` and Jupyter."""

    @hookspec
    def standoff_advice(self) -> Mapping[str, str]:
        """Give, by a suffix such as `.gapp`, advice for one who names such a file as a pipeline."""
