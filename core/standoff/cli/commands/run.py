"""The `run` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from standoff.cli.options import Inputs, Running
from standoff.cli.output import notice, show_table
from standoff.cli.running import started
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


def run(
    pipeline: PipelineName,
    inputs: Inputs,
    running: Running,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would run, and why.")] = False,
) -> None:
    """Run a pipeline, and store its annotations."""
    from standoff.tasks.running import finish

    with started(pipeline, inputs, running, dry_run=dry_run) as current:
        report = finish(current)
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
        for step in current.pipeline.steps if report.documents and not report.failures else ():
            if step.conditions and not (report.ran[step.name] or report.reused[step.name]):
                wanted = "; ".join(sorted(map(str, step.conditions)))
                notice(f'Step "{step.name}" was left out: it runs only when {wanted}.')
