"""One pass of a pipeline over some inputs: documents in batches, and then their clusters."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice, tee
from pathlib import Path
from typing import Any, TypeAlias, cast

from standoff.errors import Failure, StandoffError, suggest
from standoff.io.grouping import clusters
from standoff.io.inputs import Item
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.scope import STRUCTURE, is_imported
from standoff.pipeline.definition import PipelineDefinition
from standoff.processor.base import is_async
from standoff.runner.answers import StepAnswers, estimated_usage, lists_requests
from standoff.runner.batches import batches
from standoff.runner.bookkeeping import Bookkeeper, WorkItem
from standoff.runner.jobs import Job
from standoff.runner.options import RunOptions
from standoff.runner.report import Report
from standoff.runner.seen_inputs import SeenInputs
from standoff.runner.stages import Batch, Stages
from standoff.runner.subjects import admitted
from standoff.store.protocol import Store

DEFAULTS = RunOptions()

Jobs: TypeAlias = Iterator[Batch | None]
"""Batches, with None where all earlier jobs must end first."""

log = logging.getLogger(__name__)


class Run:
    """Iterate `documents` or `clusters`, or call `finish`; then read `report`."""

    def __init__(
        self,
        pipeline: PipelineDefinition,
        items: Iterable[Item],
        store: Store | None = None,
        options: RunOptions = DEFAULTS,
        seen: SeenInputs | None = None,
    ) -> None:
        if isinstance(store, str | Path):
            raise StandoffError("`store` takes what `standoff.open_store(path)` returns")
        names = [step.name for step in pipeline.steps]
        for name in set(options.force).difference(names):
            raise StandoffError(f'--force: there is no step "{name}".{suggest(name, names)}')
        for step in pipeline.steps if store else ():
            step.check_files()
        self.pipeline, self.options, self.report = pipeline, options, Report()
        self._items, self._seen = items, seen
        self.ledger = store.ledger if store else None
        self._books = Bookkeeper(pipeline, self.ledger, options, self.report)
        self._stages = Stages(pipeline.steps, options, self._books.keep_paid)
        self._answers = {
            index: StepAnswers(store.ledger.answers, step.identity, step.name in options.force)
            for index, step in enumerate(pipeline.steps)
            if store and is_async(step.processor)
        }
        self._estimated: set[str] = set()
        self._keep = True
        self._imported: set[str] = set()

    def finish(self) -> Report:
        """Run to the end, keeping in memory no more than the steps need."""
        deque(self._completed(keep=self.pipeline.needs_clusters), maxlen=0)
        return self.report

    def documents(self) -> Iterator[Document]:
        """Yield each annotated document."""
        for subject in self._completed():
            yield from subject if isinstance(subject, Cluster) else [subject]

    def clusters(self) -> Iterator[Cluster]:
        """Yield each annotated cluster. Documents that are in none make one together."""
        self._items = clusters(self._items)
        return (subject for subject in self._completed() if isinstance(subject, Cluster))

    def _completed(self, keep: bool = True) -> Iterator[Document | Cluster]:
        self._keep = keep and not self.options.dry_run
        with self._books.session(self._seen or SeenInputs()), closing(self._stages):
            inputs, again = tee(self._readable())
            members = self._recorded(self._document_jobs(inputs))
            for item in self._regrouped(again, members):
                if item.failure is None:
                    yield item.task.subject
            if self._seen:  # a call on one text is no sample of a corpus
                self._warn_of_absent_layers()
        self._show_progress()

    def _readable(self) -> Iterator[Document | Cluster]:
        for item in clusters(self._items) if self.pipeline.needs_clusters else self._items:
            if isinstance(item, Failure):
                self._books.unread(item)
                self._show_progress()
            else:
                yield item

    def _document_jobs(self, inputs: Iterator[Document | Cluster]) -> Jobs:
        for batch in batches(inputs, self.pipeline.steps):
            docs = [admitted(doc) for doc, _ in batch]
            self._imported.update(*(doc.tables for doc in docs))
            plans = [self.pipeline.plan(doc, at[1]) for doc, at in zip(docs, batch, strict=True)]
            for doc, plan in zip(docs, plans, strict=True):
                if plan.left_to_language and (names := plan.skipped(doc.language)):
                    self.report.skipped[doc.language, names] += 1
            yield self._job((yield from self._books.plan_documents(docs, plans)))

    def _regrouped(
        self, inputs: Iterator[Document | Cluster], members: Iterator[WorkItem[Any]]
    ) -> Iterator[WorkItem[Any]]:
        """Yield an item for each input. A document is finished; a cluster has its steps to come."""
        for are_clusters, some in groupby(inputs, lambda each: isinstance(each, Cluster)):
            if are_clusters:
                yield from self._recorded(
                    self._cluster_jobs(cast(Iterator[Cluster], some), members)
                )
            else:
                yield from (next(members) for _ in some)

    def _cluster_jobs(self, inputs: Iterator[Cluster], members: Iterator[WorkItem[Any]]) -> Jobs:
        """Put each cluster together again, without the members that failed."""
        for given in inputs:
            passed = [each for each in islice(members, len(given)) if each.failure is None]
            if passed or not len(given):
                yield self._job((yield from self._books.plan_cluster(given, passed)))

    def _job(self, items: list[WorkItem[Any]]) -> Batch:
        if self.options.dry_run:
            self._estimate(items)
            return Batch(items, Job([]))
        self._books.load(items, everything=self._keep)
        tasks = [item.task for item in items if item.task.steps]
        encoder = self.ledger.encoder if self.ledger else None
        return Batch(items, Job(tasks, encoder, self._keep, answers=self._answers))

    def _estimate(self, items: list[WorkItem[Any]]) -> None:
        """Add to the report what each step that asks a paid service would send."""
        steps = self.pipeline.steps
        for index in (index for index, step in enumerate(steps) if lists_requests(step)):
            self._books.load(items, everything=False)
            job = Job([item.task for item in items], answers=self._answers)
            usage = estimated_usage(steps, index, job, self._estimated)
            self.report.usage[steps[index].name].update(usage)

    def _recorded(self, jobs: Jobs) -> Iterator[WorkItem[Any]]:
        for batch in self._stages.map(jobs):
            self._books.record(batch.items, batch.done, self._keep)
            for index, usage in batch.done.usage.items():
                if usage:
                    self.report.usage[self.pipeline.steps[index].name].update(usage)
            self._show_progress()
            yield from batch.items

    def _warn_of_absent_layers(self) -> None:
        """Point out a mistyped imported layer, which no check of the pipeline alone can find."""
        for step in self.pipeline.steps:
            absent = step.required.keys() - self._imported - STRUCTURE
            for layer in sorted(filter(is_imported, absent)) if self.report.ran[step.name] else ():
                hint = suggest(layer, self._imported - STRUCTURE)
                log.warning(
                    'Step "%s" reads "%s", which no document has.%s', step.name, layer, hint
                )

    def _show_progress(self) -> None:
        if self.options.progress:
            self.options.progress(self.report)
