"""From text to a table: dates, amounts, and names across documents."""

from typing import TYPE_CHECKING

import lazy_loader

from standoff import hookimpl

if TYPE_CHECKING:
    from standoff import Exporter

# Its `__dir__` would hide the hooks from pluggy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the steps that `extract` adds to `annotate`."""
    return {
        "times": "standoff_extract.times.times:Times",
        "quantities": "standoff_extract.quantities.quantities:Quantities",
        "name-linker": "standoff_extract.names.name_linker:NameLinker",
    }


@hookimpl
def standoff_exporters() -> "dict[str, Exporter]":
    """Give the format of plain text with names in place of pronouns."""
    from standoff_extract.pronouns import ResolvedTextExporter

    return {"resolved-text": ResolvedTextExporter()}
