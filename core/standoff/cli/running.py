"""What every command that runs a pipeline shows: progress, failures, a report and a status."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Exit

from standoff.cli.options import Inputs, Running, parse_settings
from standoff.cli.output import notice, show_table
from standoff.errors import StandoffError, counted
from standoff.runner.options import RunOptions
from standoff.runner.report import FailureLines, Report

if TYPE_CHECKING:
    from standoff.model.document import Document
    from standoff.runner.run import Run

SOME_FAILED = 1
"""The exit status of a command that did its work for only some of the documents."""

NOTHING_RAN = 2
"""That of a command that could do it for none."""


@contextmanager
def started(
    pipeline: str,
    inputs: Inputs,
    running: Running,
    metadata: Mapping[str, Any] | None = None,
    known: "Sequence[Path | Document] | None" = None,
) -> Iterator["Run"]:
    """Start a pipeline for a command, in a `with` block that prints progress and a report.

    Iterate the run's `documents()` or `clusters()` in the block. If any failed, the command then
    exits with status 1 or 2. `metadata` goes on each cluster, and `known` is what was read before.
    With `--dry-run` it says what would run and exits, so that the command itself does nothing.
    """
    from standoff.api import MEMORY, load
    from standoff.io.grouping import clusters
    from standoff.runner.run import Run
    from standoff.runner.seen_inputs import SeenInputs

    loaded, path = load(pipeline, parse_settings(running.settings)), running.where.store
    dry_run = running.dry_run
    storeless = path == MEMORY or (
        dry_run and not inputs.stored and not Path(path).expanduser().exists()
    )
    with ExitStack() as stack:
        store = None if storeless else stack.enter_context(running.where.open(not inputs.stored))
        seen = SeenInputs()
        items: Any = inputs.items(store, seen)
        if loaded.needs_clusters or inputs.group_by:
            before = seen.read(known or (), inputs.reading.options())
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
        run = Run(loaded, items, store, options, seen)
        if dry_run:
            run.finish()
            show_steps(run)
        else:
            yield run
    _conclude(run, bool(known))
    if dry_run:
        raise Exit


def show_steps(run: "Run") -> None:
    """Print what each step ran and reused, or would, and name those that no document met."""
    report, dry_run, rows = run.report, run.options.dry_run, []
    for name in dict.fromkeys(step.name for step in run.pipeline.steps):
        reasons = [f"{why} ({n:,})" for (step, why), n in report.reasons.items() if step == name]
        last = "; ".join(reasons) if dry_run else round(report.seconds[name], 2)
        rows.append([name, report.ran[name], report.reused[name], last])
    headings = ["would run", "would reuse", "why"] if dry_run else ["ran", "reused", "seconds"]
    if report.ran or report.reused:
        show_table(["step", *headings], rows)
    for step in run.pipeline.steps if report.documents and not report.failures else ():
        is_explained = any(step.name in names for _, names in report.skipped)
        if step.conditions and not (
            report.ran[step.name] or report.reused[step.name] or is_explained
        ):
            wanted = "; ".join(sorted(map(str, step.conditions)))
            notice(f'Step "{step.name}" was left out: it runs only when {wanted}.')


@contextmanager
def _progress(name: str) -> Iterator[Callable[[Report], None]]:
    """Print each kind of failure as it first happens, under a bar if someone is watching."""
    shown, bar, lines = 0, None, FailureLines()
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
        for line in lines.first(report.failures[shown:]):
            notice(line)
        shown = len(report.failures)
        if bar:
            bar.update(task, description=f"{name}: {counted(report.documents, 'document')}")

    with bar or ExitStack():
        yield show
    for line in lines.repeats():
        notice(line)


def _withdrawn(run: "Run") -> Iterator[str]:
    """Say, in a line for each pipeline, which steps' results have gone and why."""
    own, gone = run.pipeline, defaultdict[str, list[str]](list)
    for (pipeline, step), count in run.report.withdrawn.items():
        # A step that is still in this pipeline was only left out by its `when`.
        if pipeline != own.name or all(each.name != step for each in own.steps):
            gone[pipeline].append(f"{step} ({count:,})")
    verb = "Would drop" if run.options.dry_run else "Dropped"
    for pipeline, steps in gone.items():
        if pipeline == own.name:
            why = f'which pipeline "{pipeline}" no longer has.'
        else:
            why = f'which "{pipeline}" made before the input changed. Run it to make them again.'
        yield f"{verb} the results of {', '.join(steps)}, {why}"


def _skipped(run: "Run") -> Iterator[str]:
    """Say which layers the documents of each language went without, and how to get them."""
    for (language, names), count in run.report.skipped.items():
        steps = [step for step in run.pipeline.steps if step.name in names]
        models = [f"--set {s.name}.model=MODEL" for s in steps if "model" in s.parameters]
        if models:
            remedy = f"Give a model for that language, with {' '.join(models)}, or correct"
        else:
            remedy = "If need be, correct"
        yield (
            f'{counted(count, "document")} in "{language}" skipped {", ".join(names)}, which cannot'
            f" handle it. {remedy} the language with --language."
        )


def _conclude(run: "Run", has_known: bool) -> None:
    report, dry_run = run.report, run.options.dry_run
    if not (report.documents or report.clusters or report.failures or has_known):
        raise StandoffError("There are no documents to work on.")
    for line in [
        *_withdrawn(run),
        *_skipped(run),
        *(report.changes(dry_run) if dry_run else [report]),
    ]:
        notice(line)
    if report.failures:
        finished = report.clusters if run.pipeline.needs_clusters else report.documents
        raise Exit(SOME_FAILED if finished else NOTHING_RAN)
