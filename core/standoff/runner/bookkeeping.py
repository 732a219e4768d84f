"""A run's dealings with its store: what each subject can reuse, and what is written back."""

from collections import Counter
from collections.abc import Generator, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeAlias, TypeVar

from standoff.errors import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.pipeline.definition import PipelineDefinition
from standoff.pipeline.plan import Plan
from standoff.runner import reuse
from standoff.runner.changes import compare
from standoff.runner.execution import NEEDS_FORCE
from standoff.runner.jobs import Done, Outcome, Result, Task
from standoff.runner.moves import MoveFinder
from standoff.runner.options import RunOptions
from standoff.runner.outputs import Attacher
from standoff.runner.payments import offer_paid_results
from standoff.runner.report import Report
from standoff.runner.seen_inputs import SeenInputs
from standoff.runner.subjects import failure_of
from standoff.store.contents import document_digest, subject_fingerprint
from standoff.store.corrector import applied_of
from standoff.store.ledger import ClusterUpdate, DocumentUpdate, Ledger, NewResult, Payment
from standoff.store.places import file_of
from standoff.store.provenance import Provenance, Results, readers_of

Update = TypeVar("Update", DocumentUpdate, ClusterUpdate)

NOTHING_RAN = Outcome()

MAY_REUSE = ", but an earlier result will be reused if the step's input is the same"
"""A dry run cannot tell, since it does not run the steps that make that input."""


@dataclass(slots=True)
class WorkItem(Generic[Update]):
    """One document or cluster on its way through a run."""

    plan: Plan
    task: Task
    update: Update
    reused: dict[int, Any] = field(default_factory=dict)
    """For each reused step, the numbers of its parts, or in a cluster its stored provenance."""
    due: reuse.Due = field(default_factory=dict)
    failure: Failure | None = None
    is_saved: bool = True
    is_reported: bool = False
    """Whether an earlier cluster of this run had the same document, with the same outcome."""
    claims: tuple[Hashable, ...] = ()
    """What no other item may be planned with until this one is saved."""


Planning: TypeAlias = Generator[None, None, list[WorkItem[Any]]]
"""Yields when all earlier items must be recorded first, and then returns the planned ones."""


class Bookkeeper:
    """Plans each subject's work before its steps run, and records it afterwards."""

    def __init__(
        self,
        pipeline: PipelineDefinition,
        ledger: Ledger | None,
        options: RunOptions,
        report: Report,
    ) -> None:
        self.pipeline, self.ledger, self.options, self.report = pipeline, ledger, options, report
        self._pays = any(step.processor.expensive for step in pipeline.steps)
        self._seen = SeenInputs()
        self._moves: MoveFinder | None = None
        self._claimed = Counter[Hashable]()
        """The `claims` of the items that are planned and not yet saved."""
        self._earlier: dict[tuple[str, str], tuple[Plan, str, Failure | None]] = {}
        """The plan, digest and failure of each document so far, if one could come again."""
        self._outdated_clusters: set[int] = set()
        self._unread: list[Failure] = []
        self._unread_before: set[str] = set()
        self._read_again: set[str] = set()

    @contextmanager
    def session(self, seen: SeenInputs) -> Iterator[None]:
        """Hold the store for a run. At its end, record what was not read, and what has left."""
        ledger, pipeline, self._seen = self.ledger, self.pipeline, seen
        if ledger is None:
            yield
            return
        with ledger.session(pipeline.name, pipeline.home, self.options.dry_run):
            self._moves, self._unread_before = MoveFinder(ledger, seen), ledger.unread_sources()
            yield
            if not pipeline.needs_clusters:
                self._count_withdrawn(ledger.clear_clusters(pipeline.home))
            if missing := seen.missing(ledger):
                unnamed = {each.number for each in missing if each.follows_its_file}
                self.report.dropped = ledger.leave([each.number for each in missing], unnamed)
                self.report.left = len(missing) - self.report.dropped
            self.report.left += seen.count_vanished(ledger)
            if (self._unread or self._read_again) and not self.options.dry_run:
                ledger.save_unread(self._unread, self._read_again)

    def unread(self, failure: Failure) -> None:
        """Note a file or record that could not be read."""
        self._unread.append(failure)
        self.report.failures.append(failure)

    def plan_documents(self, docs: Sequence[Document], plans: Sequence[Plan]) -> Planning:
        """Decide what must run for some documents, of which no two have one source and id."""
        ledger, home = self.ledger, self.pipeline.home
        if ledger is None or self._moves is None:
            updates = [DocumentUpdate(doc, "", None) for doc in docs]
            return list(map(self._document_item, updates, plans))
        if self._unread_before:
            files = {file for doc in docs for file in (doc.source, doc.source.partition("#")[0])}
            self._read_again |= self._unread_before & files
        claims = list(map(self._claims, docs))
        if any(claim in self._claimed for some in claims for claim in some):
            yield
        digests, stored = list(map(document_digest, docs)), ledger.documents(docs, home)
        if moved := self._moves.follow([d for d, s in zip(docs, stored, strict=True) if not s]):
            self.report.moved += moved
            stored = ledger.documents(docs, home)
        if shifted := self._moves.shifted_files(docs, stored, digests):
            yield
            self._moves.renumber(shifted)
            stored = ledger.documents(docs, home)
        for doc, found in zip(docs, stored, strict=True):
            if found and found.has_left and not self._seen.options_for(file_of(doc.source)):
                found.has_left = False  # so that its row is not rewritten as if it were back
        updates = list(map(DocumentUpdate, docs, digests, stored))
        changed = [
            (u, u.stored.number) for u in updates if u.stored and u.stored.digest != u.digest
        ]
        originals = ledger.originals([number for _, number in changed]) if changed else {}
        for update, number in changed:
            update.failure = compare(update, originals[number])
        return self._claiming(list(map(self._document_item, updates, plans)), claims)

    def plan_cluster(self, given: Cluster, members: Sequence[WorkItem[DocumentUpdate]]) -> Planning:
        """Decide what must run for a cluster of the members that passed their steps."""
        cluster = given.with_members([each.update.document for each in members])
        update = ClusterUpdate(cluster, None, [(m.update.number, _results(m)) for m in members])
        plan, claims = self.pipeline.plan(cluster), self._claims(cluster)
        item = WorkItem(plan, Task(cluster, []), update)
        if self._moves:
            if any(claim in self._claimed for claim in claims):
                yield
            were_stored = [each.update.number for each in members if each.update.stored]
            self._moves.cluster(update, plan.home, were_stored)
        item.reused, item.due = reuse.cluster_reuse(plan, update, self.options.force)
        item.is_saved = bool(item.due) or not reuse.is_cluster_current(update, len(item.reused))
        self._assign(item, list(update.stored.notices) if update.stored else [])
        return self._claiming([item], [claims])

    def load(self, items: Sequence[WorkItem[Any]], everything: bool) -> None:
        """Fetch reused results: all, or just those that the steps to be run read."""
        wanted = [
            (item, index, result)
            for item in items
            if everything or item.task.steps
            for index, result in item.reused.items()
            if everything or _is_read(item, index)
        ]
        if not (self.ledger and wanted):
            return
        if isinstance(update := items[0].update, ClusterUpdate) and update.stored:
            outputs = [self.ledger.cluster_output(update.stored.number, s) for _, _, s in wanted]
        else:
            outputs = self.ledger.parts([parts for _, _, parts in wanted])
        for (item, index, _), output in zip(wanted, outputs, strict=True):
            item.task.reused[index] = output

    def keep_paid(self, items: Sequence[WorkItem[Any]], done: Done, index: int) -> None:
        """Keep what one expensive step has just made, ahead of `record`."""
        made = [
            (item.task.subject, item.plan.provenance[index], _new_result(item, index, result))
            for item, outcome in zip((i for i in items if i.task.steps), done.outcomes, strict=True)
            if (result := outcome.results.get(index)) and not result.is_reused
        ]
        if self.ledger and made:
            self.ledger.keep_paid(made)

    def record(self, items: Sequence[WorkItem[Any]], done: Done, keep: bool) -> None:
        """Store and count what was done. With `keep`, each subject gets its results too."""
        ran, pipeline = iter(done.outcomes), self.pipeline
        outcomes = [next(ran, None) if item.task.steps else None for item in items]
        for index, seconds in done.seconds.items():
            self.report.seconds[pipeline.steps[index].name] += seconds
        for item, outcome in zip(items, outcomes, strict=True):
            if item.failure is None:
                self._count_results(
                    item, outcome or (_dry_run_outcome(item) if item.task.steps else NOTHING_RAN)
                )
            self._conclude(item)
        updates = [item.update for item in items if item.is_saved]
        if self.ledger and updates and not self.options.dry_run:
            if isinstance(updates[0], ClusterUpdate):
                self.ledger.save_cluster(updates[0], pipeline.name, pipeline.home)
            else:
                self.ledger.save_documents(updates, pipeline.name, pipeline.home)
        for item, outcome in zip(items, outcomes, strict=True) if keep else ():
            _give_results(item, outcome or Outcome())

    def _claims(self, subject: Document | Cluster) -> tuple[Hashable, ...]:
        """Claim a subject, and its text too if a copy of that must wait to reuse a paid result."""
        own = isinstance(subject, Cluster), subject.source, subject.id
        return (own, subject_fingerprint(subject)) if self._pays else (own,)

    def _claiming(
        self, items: list[WorkItem[Any]], claims: Sequence[tuple[Hashable, ...]]
    ) -> list[WorkItem[Any]]:
        for item, some in zip(items, claims, strict=True):
            if item.is_saved:
                item.claims = some
                self._claimed.update(some)
        return items

    def _document_item(self, update: DocumentUpdate, plan: Plan) -> WorkItem[DocumentUpdate]:
        doc, stored = update.document, update.stored
        item = WorkItem(plan, Task(doc, [], edits=update.edits), update, failure=update.failure)
        update.number = stored.number if stored else 0
        earlier = self._earlier.get((doc.source, doc.id))
        if earlier and earlier[:2] == (plan, update.digest):
            item.failure = earlier[2]
            item.is_reported = item.failure is not None or self.options.dry_run
        forced = () if earlier else self.options.force
        if item.failure:
            item.is_saved = False
        elif stored and not forced and reuse.is_current(plan, update):
            item.reused = dict(zip(plan.chosen, stored.results[0].parts, strict=True))
            item.is_saved = False
        else:
            item.reused, item.due = reuse.document_reuse(plan, update, forced)
            own = reuse.latest_results(update, plan.home)
            self._assign(item, own.steps if own else ())
        return item

    def _assign(self, item: WorkItem[Any], in_use: Sequence[Provenance]) -> None:
        """Give an item's task the due steps, up to the first that lacks a layer that it reads.

        `in_use` are the steps whose results the pipeline has had until now.
        """
        plan, task, stored = item.plan, item.task, item.update.stored
        first_gap = min(plan.gaps, default=len(plan.steps))
        task.steps = [index for index in item.due if index < first_gap]
        if self.ledger and self._pays:
            task.has_failed = bool(stored and stored.has_failed)
            offer_paid_results(self.ledger, self.options, plan, task, stored, in_use)

    def _count_results(self, item: WorkItem[Any], outcome: Outcome) -> None:
        """Count a subject's results, and put them in its update."""
        plan, update, report = item.plan, item.update, self.report
        failure = outcome.failure or min(plan.gaps.items(), default=None)
        last = failure[0] if failure else len(plan.steps)
        if failure:
            cause = failure[1]
            cause = cause.format(reason=item.due[last]) if cause == NEEDS_FORCE else cause
            item.failure = failure_of(item.task.subject, plan.steps[last].name, cause)
            update.failure = item.failure
        paid_now = (each.input and not each.is_reused for each in outcome.results.values())
        if failure and failure[1] == NEEDS_FORCE and not any(paid_now):
            item.is_saved = False
            return
        for index, step in plan.provenance.items():
            result = outcome.results.get(index)
            if index >= last:
                break
            if index in item.reused or (result and result.is_reused):
                report.reused[step.step] += not item.is_reported
            elif not item.is_reported:
                report.ran[step.step] += 1
                may_reuse = self.options.dry_run and item.task.paid.get(index)
                report.reasons[step.step, item.due[index] + MAY_REUSE * bool(may_reuse)] += 1
            if result:
                update.results[step] = _new_result(item, index, result)
            elif index in item.reused and plan.for_cluster:
                update.kept.append(item.reused[index])
            elif index in item.reused:
                update.results[step] = item.reused[index]
        if item.is_saved and update.stored and not item.is_reported:
            self._count_withdrawn(self._withdrawn(item))

    def _withdrawn(self, item: WorkItem[Any]) -> list[Provenance]:
        """List the stored results that saving an item removes, and this run does not replace.

        They are those of steps that have left the pipeline and, if the document has changed,
        those that other pipelines made of it or of its clusters.
        """
        update, plan = item.update, item.plan
        planned = [step.scope for step in plan.provenance.values()]
        own = None if plan.for_cluster else reuse.latest_results(update, plan.home)
        before = update.stored.notices if plan.for_cluster else own.steps if own else ()
        others = (
            [] if plan.for_cluster else [r for r in update.stored.results if r.home != plan.home]
        )
        shared = {step.key for results in others for step in results.steps}
        gone = [
            replace(step, pipeline=self.pipeline.name)  # another may have made it first
            for step in before
            if step.key not in shared and not any(map(step.scope.clash, planned))
        ]
        if self.ledger and not plan.for_cluster and (update.is_edited or update.changed_layers):
            for each in update.stored.results:
                if each.home != plan.home and not each.in_cluster:
                    layers = update.changed_layers
                    gone += each.steps if update.is_edited else readers_of(layers, each.steps)
            for number, steps in self.ledger.cluster_steps([update.number]).items():
                if number not in self._outdated_clusters:
                    self._outdated_clusters.add(number)
                    gone += [step for step in steps if step.home != plan.home]
        return gone

    def _count_withdrawn(self, steps: Sequence[Provenance]) -> None:
        self.report.withdrawn.update((step.pipeline, step.step) for step in steps)

    def _conclude(self, item: WorkItem[Any]) -> None:
        """Release an item's claims, and count it as passed or failed."""
        for claim in item.claims:
            self._claimed[claim] -= 1
            if not self._claimed[claim]:
                del self._claimed[claim]
        if item.failure:
            self.report.failures += [] if item.is_reported else [item.failure]
        elif item.plan.for_cluster:
            self.report.clusters += 1
        else:
            self.report.documents += 1
        may_repeat = self.pipeline.needs_clusters or self.options.force or self.options.dry_run
        if self.ledger and may_repeat and not item.plan.for_cluster:
            doc = item.task.subject
            item.update.is_repeat = (doc.source, doc.id) in self._earlier
            self._earlier[doc.source, doc.id] = item.plan, item.update.digest, item.failure


def _new_result(item: WorkItem[Any], index: int, result: Result) -> NewResult:
    payment = None
    if result.input:
        subject = subject_fingerprint(item.task.subject)
        payment = Payment(item.plan.steps[index].identity, subject, result.input)
    return NewResult(result.encoded, result.notices, payment)


def _is_read(item: WorkItem[Any], index: int) -> bool:
    made = item.plan.provenance
    return any(made[index].key in made[due].needs for due in item.task.steps)


def _dry_run_outcome(item: WorkItem[Any]) -> Outcome:
    """Return the outcome of a task in a dry run, as far as that can be told without it."""
    refused = [index for index in item.task.paid_before if not item.task.paid[index]]
    return Outcome(failure=(min(refused), NEEDS_FORCE) if refused else None)


def _results(member: WorkItem[DocumentUpdate]) -> Results:
    """Return what a recorded member points at. A dry run has nothing for the steps that are due."""
    saved = member.update.results
    parts = {step: each for step, each in saved.items() if not isinstance(each, NewResult)}
    return Results(tuple(parts), list(parts.values()), applied_of(member.update.edits))


def _give_results(item: WorkItem[Any], outcome: Outcome) -> None:
    subject, task = item.task.subject, item.task
    outputs = task.reused | {index: each.output for index, each in outcome.results.items()}
    attach = Attacher(subject, task.edits, item.plan.steps)
    for index in sorted(outputs):
        attach(outputs[index])
        if isinstance(subject, Cluster):
            result = outcome.results.get(index)
            subject.notices += (
                result.notices if result else item.update.stored.notices[item.reused[index]]
            )
