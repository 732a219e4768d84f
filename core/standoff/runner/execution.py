"""Calling processors. The same code runs in the user's process and in a worker."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from inspect import iscoroutine
from typing import Any

from standoff.errors import SetupError
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.table import Record
from standoff.pipeline.step import Step
from standoff.processor.base import ClusterProcessor, Processor, is_async
from standoff.processor.calls import Call, RunningCoroutines, calling, run_coroutine
from standoff.runner.jobs import Done, Job, Outcome, Result, Task
from standoff.runner.outputs import Attacher, output_of
from standoff.store.contents import input_digest

NEEDS_FORCE = "it is expensive, and would have to run again: {reason}. To pay, give --force."
METADATA_CHANGED = (
    "it changes `metadata`, which belongs to the input, so the change would be lost. Write a"
    ' record instead, as in doc.add_record("Topic", name="sport").'
)
RETURNS_A_VALUE = (
    "it returns a {kind}, which would be lost. Write to the cluster that it is given, as with"
    " `cluster.add_record`, and return nothing."
)

Watchdog = Callable[[float], AbstractContextManager[object]]


def execute(
    steps: Sequence[Step],
    job: Job,
    watchdog: Watchdog = nullcontext,
    running: RunningCoroutines | None = None,
) -> Done:
    """Take a job through its steps, a step at a time, so that each step gets a whole batch.

    `watchdog` enforces time limits. `running` holds the coroutines of `async` steps while they run.
    """
    done, running = Done([Outcome() for _ in job.tasks]), running or RunningCoroutines()
    subjects = [task.subject.view() for task in job.tasks]
    attachers = [
        Attacher(s, task.edits, steps) for s, task in zip(subjects, job.tasks, strict=True)
    ]
    for index in job.set_up:
        _set_up(steps[index], watchdog)
    for index, step in enumerate(steps):
        due = []
        for at, (task, outcome) in enumerate(zip(job.tasks, done.outcomes, strict=True)):
            if index in task.reused:  # not before now, or an earlier step could see it
                attachers[at](task.reused[index])
            elif index in task.steps and outcome.failure is None:
                if problem := _wrong_language(step, subjects[at]):
                    outcome.failure = index, problem
                else:
                    due.append(at)
        if not due:
            continue
        if step.processor.expensive:
            asked = [(job.tasks[at], subjects[at]) for at in due]
            results = _paid_results(step, index, asked, watchdog)
        else:
            _set_up(step, watchdog)
            results = _results(step, [subjects[at] for at in due], watchdog)
        start = time.perf_counter()
        call = Call(type(step.processor), done.usage[index], job.answers.get(index), running)
        with calling(call):
            made = list(results)
        for at, result in zip(due, made, strict=True):
            if isinstance(result, str):
                done.outcomes[at].failure = index, result
                continue
            attachers[at](result.output)
            result.encoded = job.encoder and job.encoder(subjects[at], result.output)
            kept = result if job.wants_output else replace(result, output={})
            done.outcomes[at].results[index] = kept
        done.seconds[index] += time.perf_counter() - start
    return done


def _set_up(step: Step, watchdog: Watchdog) -> None:
    with watchdog(step.processor.timeout):
        step.set_up()


def _paid_results(
    step: Step, index: int, asked: Sequence[tuple[Task, Document | Cluster]], watchdog: Watchdog
) -> Iterator[Result | str]:
    """Yield an expensive step's results. It is called once for each content that has none."""
    inputs = [input_digest(subject, step.scope.reads) for _, subject in asked]
    found: dict[str, Result | str] = {}
    together: dict[str, Document | Cluster] = {}
    alone: dict[str, Document | Cluster] = {}
    for (task, _), read in zip(asked, inputs, strict=True):
        if kept := task.paid.get(index, {}).get(read):
            found[read] = kept
    for (task, subject), read in zip(asked, inputs, strict=True):
        is_new = read not in found and read not in together and read not in alone
        if is_new and index not in task.paid_before:
            # An `async` step fails documents singly, so one that failed cannot spoil a batch.
            may_spoil_batch = task.has_failed and not is_async(step.processor)
            (alone if may_spoil_batch else together)[read] = subject
    for batch in filter(None, [together, *({read: each} for read, each in alone.items())]):
        _set_up(step, watchdog)
        found.update(zip(batch, _results(step, list(batch.values()), watchdog), strict=True))
    for read in inputs:
        result = found.get(read, NEEDS_FORCE)
        if isinstance(result, Result):
            found[read], result = replace(result, is_reused=True), replace(result, input=read)
        yield result


def _results(
    step: Step, subjects: Sequence[Document | Cluster], watchdog: Watchdog
) -> Iterator[Result | str]:
    """Yield each subject's result, or why it has none. A cheap batch that fails is tried singly."""
    size = _batch_size(step, subjects)
    for first in range(0, len(subjects), size):
        batch = subjects[first : first + size]
        try:
            with watchdog(step.processor.timeout):
                results = _call(step, batch)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a Rust panic and `sys.exit` are not Exceptions
            if isinstance(error, SetupError) and is_async(step.processor):
                raise SetupError(f'step "{step.name}": {step.explained(error)}') from None
            if len(batch) == 1:
                yield _cause(step, error)
            elif step.processor.expensive:
                cause = f"its batch failed: {_cause(step, error)}. The next run tries each alone."
                yield from [cause] * len(batch)
            else:
                yield from (r for subject in batch for r in _results(step, [subject], watchdog))
        else:
            yield from results


def _batch_size(step: Step, subjects: Sequence[Document | Cluster]) -> int:
    processor = step.processor
    if isinstance(subjects[0], Cluster) or not isinstance(processor, Processor):
        return 1
    if type(processor).process_batch is Processor.process_batch and not is_async(processor):
        return 1
    return processor.batch_size or len(subjects)


def _call(step: Step, subjects: Sequence[Document | Cluster]) -> list[Result | str]:
    processor, views = step.processor, [subject.view(step.scope) for subject in subjects]
    docs = [view for view in views if isinstance(view, Document)]
    cluster = views[0] if isinstance(views[0], Cluster) else None
    failed: dict[Document | Cluster, BaseException | str] = {}
    if cluster is not None and isinstance(processor, ClusterProcessor):
        returned: object = processor.process(cluster)
        if iscoroutine(returned):
            returned = run_coroutine(processor.within_limits(returned))
        if returned is not None and returned is not cluster:
            failed[cluster] = RETURNS_A_VALUE.format(kind=type(returned).__name__)
    elif isinstance(processor, Processor):
        docs += [doc for doc in cluster or () if step.applies(doc, cluster)]
        size = processor.batch_size or len(docs)
        for first in range(0, len(docs), size):
            for doc, error in (processor.process_batch(docs[first : first + size]) or {}).items():
                failed[doc if cluster is None else cluster] = error
    for view, subject in zip(views, subjects, strict=True):
        if _metadata(view) != _metadata(subject):
            failed[view] = METADATA_CHANGED
    notices = (
        [] if cluster is None else [step.without_secrets(str(each)) for each in cluster.notices]
    )
    return [
        _cause(step, failed[view])
        if view in failed
        else Result(output_of(view, step.scope), notices)
        for view in views
    ]


def _metadata(subject: Document | Cluster) -> list[Any]:
    members = subject.documents if isinstance(subject, Cluster) else ()
    return [subject.metadata, *(doc.metadata for doc in members)]


def _wrong_language(step: Step, subject: Document | Cluster) -> str | None:
    if not step.languages:
        return None
    if isinstance(subject, Cluster) and isinstance(step.processor, Processor):
        members = (doc for doc in subject if step.applies(doc, subject))
        return next(filter(None, (_wrong_language(step, doc) for doc in members)), None)
    if subject.language in step.languages:
        return None
    return (
        f'it handles {", ".join(step.languages)}, and this text is in "{subject.language}". Give'
        f" the step `when: {{language: {step.languages[0]}}}`, or correct that with --language."
    )


def _cause(step: Step, error: BaseException | str) -> str:
    if isinstance(error, str):
        return step.without_secrets(error)
    if isinstance(error, AttributeError) and isinstance(error.obj, Record):
        return f'{step.explained(error)}. A feature is read as annotation["{error.name}"].'
    return step.explained(error)
