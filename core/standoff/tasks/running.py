"""Running a pipeline into a store, and keeping the summaries that it makes."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from standoff.api import load, read_options, several_inputs
from standoff.errors import StandoffError
from standoff.io.grouping import clusters
from standoff.io.inputs import Input
from standoff.model.cluster import Cluster
from standoff.pipeline.definition import PipelineDefinition
from standoff.runner.options import RunOptions
from standoff.runner.pipeline import Pipeline
from standoff.runner.report import Report
from standoff.runner.run import Run
from standoff.runner.seen_inputs import SeenInputs
from standoff.store.protocol import Store
from standoff.store.summary import SUMMARY, Summary


def run(
    pipeline: str | Path | Pipeline,
    inputs: Input | Iterable[Input],
    *,
    store: Store | None = None,
    settings: Mapping[str, Any] | None = None,
    group_by: str | None = None,
    workers: int | None = 0,
    scheduler: str | None = None,
    force: bool | Iterable[str] = False,
    **options: Any,
) -> Report:
    """Run a pipeline into a store, and report what ran, what was reused and what failed.

    A document that fails raises no error: see the report's `failures`.

    inputs     Texts, `Path`s of files or folders, documents or clusters. A mapping or a pandas
               Series gives its keys as ids.
    settings   Changes to the steps' parameters, as `load` takes them.
    group_by   Make a cluster of each `document`, `folder`, `story` or value of a metadata key.
    workers    A number of processes, or None for as many as help.
    scheduler  The address of a Dask scheduler to run on.
    force      Steps to run again, or True to replace expensive results that are out of date.
    options    The fields of `ReadOptions`, such as `encoding`.

    For example:

        with standoff.open_store("news.db") as store:
            print(standoff.run("annotate", Path("news"), store=store))
    """
    loaded, seen = load(pipeline, settings), SeenInputs()
    items = seen.read(several_inputs(inputs), read_options(options))
    forced = () if isinstance(force, bool) else [force] if isinstance(force, str) else list(force)
    how = RunOptions(workers, scheduler, forced, replace_expensive=force is True)
    grouped = clusters(items, group_by) if group_by else items
    return finish(Run(loaded, grouped, store, how, seen))


def finish(run: Run) -> Report:
    """Take a run to its end, storing its summaries if its pipeline makes any."""
    if run.options.dry_run or not summarizes(run.pipeline):
        return run.finish()
    deque(summarized(run), maxlen=0)
    return run.report


def summarizes(pipeline: PipelineDefinition) -> bool:
    """Tell whether a pipeline leaves `Summary` records in each cluster."""
    return any(step.scope.creates(SUMMARY) for step in pipeline.steps[pipeline.document_steps :])


def summarized(run: Run) -> Iterator[tuple[Cluster, Summary]]:
    """Yield each annotated cluster of a run with its summary, which the run's store keeps."""
    if not summarizes(run.pipeline):
        raise StandoffError(f'the pipeline "{run.pipeline.name}" makes no summary')
    return ((cluster, _kept_summary(run, cluster)) for cluster in run.clusters())


def _kept_summary(run: Run, cluster: Cluster) -> Summary:
    summary = Summary.of(cluster, run.pipeline.name, run.pipeline.parameters)
    return run.ledger.save_summary(summary, cluster) if run.ledger else summary
