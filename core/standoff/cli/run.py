"""The `run` command."""

from typing import Annotated

from typer import Argument, Option

from standoff.cli.options import Inputs, Running
from standoff.cli.output import show_table
from standoff.cli.running import started

PipelineName = Annotated[str, Argument(help="A built-in pipeline's name, or a YAML file.")]


def run(
    pipeline: PipelineName,
    inputs: Inputs,
    running: Running,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would run, and why.")] = False,
) -> None:
    """Run a pipeline, and store its annotations."""
    with started(pipeline, inputs, running, dry_run=dry_run) as current:
        report = current.finish()
        rows = []
        for name in dict.fromkeys(step.name for step in current.pipeline.steps):
            reasons = [
                f"{why} ({n:,})" for (step, why), n in report.reasons.items() if step == name
            ]
            last = "; ".join(reasons) if dry_run else round(report.seconds[name], 2)
            rows.append([name, report.ran[name], report.reused[name], last])
        headings = ["would run", "would reuse", "why"] if dry_run else ["ran", "reused", "seconds"]
        if report.ran or report.reused:
            show_table(["step", *headings], rows)
