"""Summaries of texts, files and folders in one call."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, overload

from standoff.api import load, read_options, several_inputs
from standoff.errors import StandoffError
from standoff.io.grouping import clusters
from standoff.io.inputs import Input
from standoff.runner.options import RunOptions
from standoff.runner.pipeline import Pipeline
from standoff.runner.run import Run
from standoff.runner.seen_inputs import SeenInputs
from standoff.store.protocol import Store
from standoff.store.summary import Summary
from standoff.tasks.running import summarized
from standoff.tasks.summary_options import as_overrides, checked_options

log = logging.getLogger(__name__)


@overload
def summarize(
    inputs: Input | Iterable[Input], *, group_by: None = None, **options: Any
) -> Summary: ...
@overload
def summarize(
    inputs: Input | Iterable[Input], *, group_by: str, **options: Any
) -> list[Summary]: ...
def summarize(
    inputs: Input | Iterable[Input], *, group_by: str | None = None, **options: Any
) -> Summary | list[Summary]:
    """Summarise the inputs as one cluster or, with `group_by`, return a summary for each group.

    The options are those of `summarize_each`.

        print(standoff.summarize(Path("reports"), words=50, query="What did it cost?"))
    """
    summaries = summarize_each(inputs, group_by=group_by, **options)
    if group_by is not None:
        return summaries
    if len(summaries) > 1:
        raise StandoffError(f"the inputs hold {len(summaries)} clusters. Use `summarize_each`.")
    return summaries[0]


def summarize_each(
    inputs: Input | Iterable[Input],
    *,
    words: int | None = None,
    bytes: int | None = None,
    sentences: int | None = None,
    percent: float | None = None,
    query: str | None = None,
    person: str | None = None,
    trim: bool = False,
    known: Input | Iterable[Input] = (),
    group_by: str | None = None,
    pipeline: str | Path | Pipeline = "summarize",
    settings: Mapping[str, Any] | None = None,
    store: Store | None = None,
    workers: int | None = 0,
    **options: Any,
) -> list[Summary]:
    """Summarise each cluster of the inputs, or each group that `group_by` makes.

    Give at most one length: `words` (100 by default), `bytes`, `sentences` or `percent` of the
    sentences. `query` or `person` focuses a summary, `trim` shortens its sentences, and what the
    `known` inputs say is left out. The other arguments are those of `run`.

    An input that fails is logged and named in the notices. If all fail, that is an error.
    """
    length = {"words": words, "bytes": bytes, "sentences": sentences, "percent": percent}
    metadata = as_overrides(checked_options(**length, query=query, person=person, trim=trim))
    seen, reading = SeenInputs(), read_options(options)
    items, read = (seen.read(several_inputs(each), reading) for each in (inputs, known))
    asked = clusters(items, group_by, metadata, read)
    run = Run(load(pipeline, settings), asked, store, RunOptions(workers), seen)
    summaries = [summary for _, summary in summarized(run)]
    if not summaries:
        run.report.raise_failures()
    for failure in run.report.failures:
        log.warning("%s", failure)
        for summary in summaries:
            summary.notices.append(f"Left out {failure}")
    if not summaries and group_by is None:
        return [Summary("inputs", run.pipeline.name, [], notices=["There is no document."])]
    return summaries
