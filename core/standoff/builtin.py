"""The pipelines and commands that come with the core. They register as any plugin's do."""

from importlib.resources import files
from importlib.resources.abc import Traversable

from standoff import hookimpl


@hookimpl
def standoff_pipelines() -> dict[str, Traversable]:
    """Give the built-in pipelines."""
    entries = files("standoff_pipelines").iterdir()
    return {
        each.name.removesuffix(".yaml"): each for each in entries if each.name.endswith(".yaml")
    }
