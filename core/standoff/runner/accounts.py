"""A run's dealings with its store: what can be reused, and what is written back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import TYPE_CHECKING, TypeAlias

from standoff.errors import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Output
from standoff.pipeline.plan import Plan
from standoff.runner.execution import Done, Outcome, Task
from standoff.runner.options import RunOptions
from standoff.runner.outputs import attach
from standoff.runner.report import Report
from standoff.runner.staleness import Verdict, judge
from standoff.runner.subjects import document_digest, failure_of
from standoff.runner.withdrawal import refusal, withdrawn
from standoff.store.protocol import Held, Ledger, Update

if TYPE_CHECKING:
    from standoff.pipeline.definition import PipelineDefinition

IDLE = Outcome()

Identity: TypeAlias = tuple[bool, str, str]


@dataclass(slots=True)
class Account:
    """One document or cluster on its way through a run."""

    plan: Plan
    task: Task
    update: Update
    verdict: Verdict
    failure: Failure | None = None
    is_saved: bool = True
    notices: dict[int, list[str]] = field(default_factory=dict)
    outputs: dict[int, Output] = field(default_factory=dict)
    twin: "Account | None" = None
    """The same document, ahead of this one in another cluster, whose results it shares."""


class Accountant:
    """Opens an account for each subject before its steps run, and settles it afterwards."""

    def __init__(
        self,
        pipeline: "PipelineDefinition",
        ledger: Ledger | None,
        options: RunOptions,
        report: Report,
    ) -> None:
        self.pipeline, self.ledger, self.options, self.report = pipeline, ledger, options, report
        self._judge = cache(judge)  # most documents of a corpus are in the same state
        self._forced = frozenset(options.force)
        self._were_forced: set[Identity] = set()
        self._open: dict[Identity, Account] = {}
        self._unread: list[Failure] = []
        self._unread_before: set[str] = set()
        self._read_again: set[str] = set()
        self.encoder = ledger.encoder if ledger else None

    @contextmanager
    def session(self) -> Iterator[None]:
        """Hold the store for the length of a run, and then record the files that were not read."""
        if self.ledger is None or self.options.dry_run:
            yield
            return
        with self.ledger.locked():
            self._unread_before = self.ledger.unread_sources()
            yield
            if not self.pipeline.needs_clusters:
                self._clear_clusters(self.ledger)
            if self._unread or self._read_again:
                self.ledger.save_unread(self._unread, self._read_again)
            self.ledger.tidy()

    def unread(self, failure: Failure) -> None:
        """Note a file or record that could not be read."""
        self._unread.append(failure)
        self.report.failures.append(failure)

    def open_documents(self, docs: Sequence[Document], plans: Sequence[Plan]) -> list[Account]:
        """Open an account for each document."""
        if self.ledger is None:
            return list(map(self._account, docs, repeat(""), plans, repeat(None)))
        if self._unread_before:
            files = {file for doc in docs for file in (doc.source, doc.source.partition("#")[0])}
            self._read_again |= self._unread_before & files
        held = self.ledger.held_documents(docs, self.pipeline.home)
        return list(map(self._account, docs, map(document_digest, docs), plans, held))

    def open_cluster(self, cluster: Cluster, digest: str, plan: Plan) -> Account:
        """Open an account for a cluster whose members are settled."""
        held = self.ledger.held_cluster(cluster, self.pipeline.home) if self.ledger else None
        return self._account(cluster, digest, plan, held)

    def load(self, accounts: Sequence[Account], everything: bool) -> None:
        """Fetch reused results: all, or just those that the steps to be run read."""
        wanted = [
            (account, account.update.held, index, result)
            for account in accounts
            if account.update.held and (everything or account.task.steps)
            for index, result in account.verdict.reused.items()
            if everything
            or any(result.key in account.plan.provenance[due].needs for due in account.task.steps)
        ]
        if self.ledger and wanted:
            outputs = self.ledger.outputs([(held, result) for _, held, _, result in wanted])
            for (account, held, index, result), output in zip(wanted, outputs, strict=True):
                account.task.reused[index] = output
                account.notices[index] = held.notices.get(result.key, [])

    def settle(self, accounts: Sequence[Account], done: Done, keep: bool) -> None:
        """Store and count what was done. With `keep`, each subject gets its results too."""
        ran = iter(done.outcomes)
        outcomes = [next(ran, IDLE) if account.task.steps else IDLE for account in accounts]
        for index, seconds in done.seconds.items():
            self.report.seconds[self.pipeline.steps[index].name] += seconds
        for account, outcome in zip(accounts, outcomes, strict=True):
            if account.twin and account.twin.failure:  # which is reported already
                account.failure = account.twin.failure
                continue
            if account.failure is None:
                self._enter(account, outcome)
            if account.failure:
                self.report.failures.append(account.failure)
            elif account.plan.for_cluster:
                self.report.clusters += 1
            else:
                self.report.documents += 1
            self._close(account)
        updates = [each.update for each in accounts if each.is_saved and _changes(each.update)]
        if self.ledger and updates and not self.options.dry_run:
            self.ledger.save(updates, self.pipeline.name, self.pipeline.home)
        for account, outcome in zip(accounts, outcomes, strict=True) if keep else ():
            _give_results(account, outcome)

    def drop(self, docs: Sequence[Document]) -> None:
        """Delete stored documents, but for those with expensive results."""
        if self.ledger is None or not docs:
            return
        found, gone = self.ledger.held_documents(docs, self.pipeline.home), []
        for doc, held in zip(docs, filter(None, found), strict=True):
            going = withdrawn(self.ledger, held, held.results, changed=True)
            if failure := refusal(doc, going, self.options):
                self.report.failures.append(failure)
            else:
                gone.append(held)
        self.ledger.drop(gone)
        self.report.dropped = len(gone)

    def _clear_clusters(self, ledger: Ledger) -> None:
        """Withdraw the work of cluster steps that have all left the pipeline."""
        name, home = self.pipeline.name, self.pipeline.home
        for cluster in ledger.annotated_clusters(home):
            if held := ledger.held_cluster(cluster, home):
                update = Update(cluster, held.digest, held, [(held, held.results)])
                if failure := refusal(cluster, update.withdrawn, self.options):
                    self.report.failures.append(failure)
                else:
                    ledger.save([update], name, home)

    def _account(
        self, subject: Document | Cluster, digest: str, plan: Plan, held: Held | None
    ) -> Account:
        """Decide what must run, and what stored results must go."""
        identity, update = _identity(subject), Update(subject, digest, held)
        first = self._open.get(identity)
        if first and first.plan is plan and first.update.digest == digest and not plan.for_cluster:
            shared, update.held = Verdict([], plan.provenance, {}), None
            return Account(plan, Task(subject, []), update, shared, is_saved=False, twin=first)
        changed = held is not None and held.digest != digest
        verdict = self._judge(plan, held.results if held else (), changed, self._force(identity))
        first_gap = min(plan.gaps, default=len(self.pipeline.steps))
        task = Task(subject, [index for index in verdict.due if index < first_gap])
        account = Account(plan, task, update, verdict)
        if self.ledger and held and (changed or verdict.stale):
            update.withdrawn = withdrawn(self.ledger, held, verdict.stale, changed)
            if failure := refusal(subject, update.withdrawn, self.options):
                account.failure, task.steps, account.is_saved = failure, [], False
        if first and first.failure is None:  # what the store holds is about to change
            account.is_saved = False
        elif self.ledger:
            self._open[identity] = account
        return account

    def _force(self, identity: Identity) -> frozenset[str]:
        """Force a document once. A second time would withdraw its first cluster's new results."""
        if not self._forced or identity in self._were_forced:
            return frozenset()
        self._were_forced.add(identity)
        return self._forced

    def _close(self, account: Account) -> None:
        """Forget an account, unless it failed and a later cluster would try it again."""
        identity = _identity(account.task.subject)
        is_remembered = account.failure and self.pipeline.needs_clusters
        if self._open.get(identity) is account and not is_remembered:
            del self._open[identity]

    def _enter(self, account: Account, outcome: Outcome) -> None:
        report, steps, update = self.report, self.pipeline.steps, account.update
        for index in account.task.steps if self.options.dry_run else outcome.results:
            report.ran[steps[index].name] += 1
            report.reasons[steps[index].name, account.verdict.due[index]] += 1
        for index in account.verdict.reused:
            report.reused[steps[index].name] += 1
        for result in {result for _, results in update.withdrawn for result in results}:
            if result.home != self.pipeline.home:
                report.withdrawn[result.pipeline, result.step] += 1
        made = account.plan.provenance
        update.results = [(made[i], r.encoded, r.notices) for i, r in outcome.results.items()]
        if failure := outcome.failure or min(account.plan.gaps.items(), default=None):
            name, cause = steps[failure[0]].name, failure[1]
            account.failure = update.failure = failure_of(update.subject, name, cause)


def _give_results(account: Account, outcome: Outcome) -> None:
    subject, results = account.task.subject, outcome.results
    outputs = account.twin.outputs if account.twin else account.task.reused
    outputs = account.outputs = outputs | {index: each.output for index, each in results.items()}
    notices = account.notices | {index: result.notices for index, result in results.items()}
    for index in sorted(outputs):
        attach(subject, outputs[index])
        if isinstance(subject, Cluster):
            subject.notices += notices[index]


def _changes(update: Update) -> bool:
    held = update.held
    if held is None or held.digest != update.digest or held.has_failed:
        return True
    return bool(update.withdrawn or update.results or update.failure)


def _identity(subject: Document | Cluster) -> Identity:
    return isinstance(subject, Cluster), subject.source, subject.id
