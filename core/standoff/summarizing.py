"""Summaries of texts, files and folders in one call."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, overload

from standoff.api import items_of, load
from standoff.clustering import clusters
from standoff.errors import StandoffError
from standoff.inputs import Input, Item
from standoff.length import UNITS, stated_length
from standoff.model.cluster import Cluster
from standoff.pipeline.pipeline import Pipeline
from standoff.runner.run import Run, RunOptions
from standoff.store import Store
from standoff.summary import Summary

FOCUSES = ("query", "person")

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

    The options are those of `summarize_each`: a length in `words` (100 by default), `bytes`,
    `sentences` or `percent`; `query` or `person`; `trim`, `known`, `pipeline` and the rest.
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
    """Summarise each cluster of the inputs. `options` are those of `ReadOptions`.

    An input that fails is logged and named in the notices. If all fail, that is an error.
    """
    length = {"words": words, "bytes": bytes, "sentences": sentences, "percent": percent}
    wishes = {**length, "query": query, "person": person, "trim": trim}
    items, read = items_of(inputs, **options), items_of(known, **options)
    asked = requested(items, wishes, group_by, read)
    run = Run(load(pipeline, settings), asked, store, RunOptions(workers))
    summaries = list(run.summaries())
    if not summaries:
        run.report.raise_failures()
    for failure in run.report.failures:
        log.warning("%s", failure)
        for summary in summaries:
            summary.notices.append(f"Left out {failure}")
    if not summaries and group_by is None:
        return [Summary("inputs", run.pipeline.name, [], notices=["There is no document."])]
    return summaries


def requested(
    items: Iterable[Item],
    wishes: Mapping[str, Any],
    group_by: str | None = None,
    known: Iterable[Item] = (),
    source: str | None = None,
) -> Iterator[Item]:
    """Check a length and focus, and give them to each cluster of `items` in place of its own."""
    given = {
        key: value for key, value in wishes.items() if value is not None and value is not False
    }
    stated_length(given)
    if all(focus in given for focus in FOCUSES):
        raise StandoffError("give a query or a person, not both")
    for focus in given.keys() & FOCUSES:
        if not isinstance(given[focus], str) or not given[focus].strip():
            raise StandoffError(f"{focus} must be some text, not {given[focus]!r}")
    replaced = {key for kind in (UNITS, FOCUSES) if given.keys() & kind for key in kind}
    return clusters((_without(item, replaced) for item in items), group_by, given, known, source)


def _without(item: Item, keys: set[str]) -> Item:
    if isinstance(item, Cluster) and keys & item.metadata.keys():
        item = item.view()
        item.metadata = {key: value for key, value in item.metadata.items() if key not in keys}
    return item
