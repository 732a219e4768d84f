"""The `run` command."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from standoff.cli.options import Inputs, Running
from standoff.cli.running import show_steps, started
from standoff.errors import StandoffError
from standoff.plugin import registry


def _not_an_input(name: str) -> str:
    """Explain an input or a plugin that stands in the pipeline's place."""
    if name.endswith(".py") or ".py:" in name:
        raise StandoffError(f"{name} is no pipeline. Name it under `use:` in a YAML file.")
    path, quoted = Path(name), shlex.quote(name)
    if name in registry.offers("pipelines") or not os.path.exists(name):  # noqa: PTH110
        return name
    if (path / "pyproject.toml").exists():
        folder = shlex.quote(str(path.resolve()))
        raise StandoffError(f"{name} is a plugin. Install it first: pip install -e {folder}")
    is_known = path.suffix.lower() in (".yaml", ".yml", *registry.offers("advice"))
    if path.is_dir() or not (is_known or "/" in name):
        raise StandoffError(
            f"{name} is no pipeline. The pipeline comes first. Try: standoff run annotate {quoted}"
        )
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
