"""One pass of a pipeline over some inputs: documents in batches, and then their clusters."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING

from standoff.errors import Failure, StandoffError, suggest
from standoff.io.grouping import clusters
from standoff.io.inputs import Item
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.scope import STRUCTURE, is_imported
from standoff.runner.accounts import Account, Accountant
from standoff.runner.batches import Member, batches
from standoff.runner.census import Census
from standoff.runner.dispatch import Dispatcher
from standoff.runner.execution import Job
from standoff.runner.options import RunOptions
from standoff.runner.report import Report
from standoff.runner.subjects import admitted, regrouped
from standoff.store.protocol import Store

if TYPE_CHECKING:
    from standoff.pipeline.definition import PipelineDefinition

__all__ = ["Run", "RunOptions"]

DEFAULTS = RunOptions()

log = logging.getLogger(__name__)


class Run:
    """Iterate `documents` or `clusters`, or call `finish`; then read `report`."""

    def __init__(
        self,
        pipeline: "PipelineDefinition",
        items: Iterable[Item],
        store: Store | None = None,
        options: RunOptions = DEFAULTS,
        census: Census | None = None,
    ) -> None:
        if isinstance(store, str | Path):
            raise StandoffError("`store` takes what `standoff.open_store(path)` returns")
        names = [step.name for step in pipeline.steps]
        for name in set(options.force).difference(names):
            raise StandoffError(f'--force: there is no step "{name}".{suggest(name, names)}')
        for step in pipeline.steps if store else ():
            step.check_files()
        self.pipeline, self.options, self.report = pipeline, options, Report()
        self._items, self._census = items, census
        self.ledger = store.ledger if store else None
        self._accountant = Accountant(pipeline, self.ledger, options, self.report)
        self._dispatcher = Dispatcher(pipeline.steps, options)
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
        with self._accountant.session(), closing(self._dispatcher):
            items, again = tee(self._readable())
            members = self._settled(map(self._document_job, batches(items, self.pipeline.steps)))
            for account in self._settled(self._cluster_jobs(again, members)):
                subject = account.task.subject
                if account.failure is None:
                    yield subject
            if self._census:  # a call on one text is no sample of a corpus
                self._warn_of_absent_layers()
            if self._census and self.ledger and not self.options.dry_run:
                self._accountant.drop(self._census.missing(self.ledger))
        self._show_progress()

    def _readable(self) -> Iterator[Document | Cluster]:
        for item in clusters(self._items) if self.pipeline.needs_clusters else self._items:
            if isinstance(item, Failure):
                self._accountant.unread(item)
                self._show_progress()
            else:
                yield item

    def _document_job(self, batch: Sequence[Member]) -> tuple[list[Account], Job]:
        docs = [admitted(doc) for doc, _ in batch]
        self._imported.update(*(doc.tables for doc in docs))
        plans = [self.pipeline.plan(doc, at[1]) for doc, at in zip(docs, batch, strict=True)]
        return self._job(self._accountant.open_documents(docs, plans))

    def _cluster_jobs(
        self, items: Iterator[Document | Cluster], members: Iterator[Account]
    ) -> Iterator[tuple[list[Account], Job | None]]:
        """Put each cluster together again, without the members that failed."""
        for item in items:
            if isinstance(item, Document):
                yield [next(members)], None
                continue
            passed = [each for each in islice(members, len(item)) if each.failure is None]
            if passed or not len(item):
                cluster, digest = regrouped(item, [each.update for each in passed])
                plan = self.pipeline.plan(cluster)
                yield self._job([self._accountant.open_cluster(cluster, digest, plan)])

    def _job(self, accounts: list[Account]) -> tuple[list[Account], Job]:
        if self.options.dry_run:
            return accounts, Job([])
        self._accountant.load(accounts, everything=self._keep)
        tasks = [account.task for account in accounts if account.task.steps]
        return accounts, Job(tasks, self._accountant.encoder, self._keep)

    def _settled(self, jobs: Iterable[tuple[list[Account], Job | None]]) -> Iterator[Account]:
        for accounts, done in self._dispatcher.map(jobs):
            if done is not None:
                self._accountant.settle(accounts, done, self._keep)
                self._show_progress()
            yield from accounts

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
