"""What every command that runs a pipeline shows: progress, failures, a report and a status."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Exit

from standoff.cli.options import Inputs, Running, parse_settings
from standoff.cli.output import notice
from standoff.errors import StandoffError, counted
from standoff.runner.options import RunOptions
from standoff.runner.report import Report

if TYPE_CHECKING:
    from standoff.runner.run import Run

SOME_FAILED, NOTHING_RAN = 1, 2


@contextmanager
def started(
    pipeline: str,
    inputs: Inputs,
    running: Running,
    metadata: Mapping[str, Any] | None = None,
    known: list[Path] | None = None,
    dry_run: bool = False,
) -> Iterator["Run"]:
    """Give a run to iterate. Afterwards, report on it, and exit if anything failed."""
    from standoff.api import MEMORY, load
    from standoff.io.grouping import clusters
    from standoff.runner.census import Census
    from standoff.runner.run import Run

    loaded, path = load(pipeline, parse_settings(running.settings)), running.where.store
    storeless = path == MEMORY or (dry_run and not inputs.stored and not Path(path).exists())
    with ExitStack() as stack:
        store = None if storeless else stack.enter_context(running.where.open(not inputs.stored))
        census = Census()
        items: Any = inputs.items(store, census)
        if loaded.needs_clusters or inputs.group_by:
            before = census.read(known or (), inputs.reading.options())
            items = clusters(items, inputs.group_by, metadata, before, inputs.source)
        forced = running.force or []
        options = RunOptions(
            running.workers,
            running.scheduler,
            force=list(filter(None, forced)),
            replace_expensive="" in forced,
            dry_run=dry_run,
            progress=stack.enter_context(_progress(loaded.name)),
        )
        run = Run(loaded, items, store, options, census)
        yield run
    _conclude(run, bool(known))


@contextmanager
def _progress(name: str) -> Iterator[Callable[[Report], None]]:
    """Print each failure as it happens, under a bar if someone is watching."""
    shown, bar = 0, None
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        )
        task = bar.add_task(name, total=None)

    def show(report: Report) -> None:
        nonlocal shown
        for failure in report.failures[shown:]:
            notice(failure)
        shown = len(report.failures)
        if bar:
            bar.update(task, description=f"{name}: {counted(report.documents, 'document')}")

    with bar or ExitStack():
        yield show


def _conclude(run: "Run", has_known: bool) -> None:
    report, dry_run = run.report, run.options.dry_run
    if not (report.documents or report.clusters or report.failures or has_known):
        raise StandoffError("There are no documents to work on.")
    for (pipeline, step), count in report.withdrawn.items():
        verb = "Would withdraw" if dry_run else "Withdrew"
        notice(f'{verb} {counted(count, "result")} of step "{step}" of pipeline "{pipeline}".')
    if not dry_run:
        notice(report)
    if report.failures:
        finished = report.clusters if run.pipeline.needs_clusters else report.documents
        raise Exit(SOME_FAILED if finished else NOTHING_RAN)
