"""The `run` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from standoff.cli.options import Inputs, Running
from standoff.cli.running import show_steps, started
from standoff.errors import StandoffError
from standoff.plugin import registry


def _not_an_input(name: str) -> str:
    """Catch what is given in a pipeline's place, before the inputs are found wanting."""
    if name.endswith(".py") or ".py:" in name:
        raise StandoffError(f"{name} is no pipeline. Name it under `use:` in a YAML file.")
    if Path(name).is_dir() and name not in registry.offers("pipelines"):
        is_package = Path(name, "pyproject.toml").exists()
        advice = "Install it first" if is_package else f"Try: standoff run annotate {name}"
        raise StandoffError(f"{name} is a folder, not a pipeline. {advice}")
    return name


PipelineName = Annotated[
    str, Argument(help="An installed pipeline's name, or a YAML file.", callback=_not_an_input)
]


def run(pipeline: PipelineName, inputs: Inputs, running: Running) -> None:
    """Run a pipeline, and store its annotations."""
    from standoff.tasks.running import finish

    with started(pipeline, inputs, running) as current:
        finish(current)
        show_steps(current)
