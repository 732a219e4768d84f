"""The `refit` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from standoff.cli import Inputs, Running, notice, started


def refit(
    inputs: Inputs,
    running: Running,
    out: Annotated[Path, Option(metavar="FILE", help="The weights file to write.")],
) -> None:
    """Adapt the summariser to clusters that have reference summaries."""
    from standoff import counted
    from standoff_summarize.coverage import refitting

    refitting.check_destination(out)
    with started("summarize", inputs, running) as run:
        used = refitting.refit(run.clusters(), out)
        notice(
            f"Fitted on {counted(used, 'cluster')}. Use it with --set ngram-weights.weights={out}"
        )
