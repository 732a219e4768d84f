"""Calling processors. The same code runs in the user's process and in a worker."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Output
from standoff.model.table import Record
from standoff.pipeline.step import Step
from standoff.processor.base import ClusterProcessor, Processor
from standoff.runner.outputs import attach, output_of

Encoder = Callable[[Document | Cluster, Output], Any]
Watchdog = Callable[[float], AbstractContextManager[object]]


@dataclass(slots=True)
class Task:
    """What is to be done to one document or cluster. Steps go by their places in the pipeline."""

    subject: Document | Cluster
    steps: Sequence[int]
    reused: dict[int, Output] = field(default_factory=dict)


@dataclass(slots=True)
class Job:
    """Tasks that go to one process together."""

    tasks: list[Task]
    encoder: Encoder | None = None
    """Puts output in the store's form, so that the one process that writes has little to do."""
    wants_output: bool = True


@dataclass(slots=True)
class Result:
    """What one step made of one subject."""

    output: Output
    notices: list[str]
    encoded: Any = None


@dataclass(slots=True)
class Outcome:
    """The results of a task, up to the step that failed, if one did."""

    results: dict[int, Result] = field(default_factory=dict)
    failure: tuple[int, str] | None = None


@dataclass(slots=True)
class Done:
    """The outcome of each task of a job, and the seconds that each step took."""

    outcomes: list[Outcome]
    seconds: dict[int, float] = field(default_factory=lambda: defaultdict(float))


def execute(steps: Sequence[Step], job: Job, watchdog: Watchdog = nullcontext) -> Done:
    """Take a job through its steps, a step at a time, so that each step gets a whole batch."""
    done = Done([Outcome() for _ in job.tasks])
    subjects = [task.subject.view() for task in job.tasks]
    for index, step in enumerate(steps):
        due = []
        for task, subject, outcome in zip(job.tasks, subjects, done.outcomes, strict=True):
            if index in task.reused:  # not before now, or an earlier step could see it
                attach(subject, task.reused[index])
            elif index in task.steps and outcome.failure is None:
                if problem := _wrong_language(step, subject):
                    outcome.failure = index, problem
                else:
                    due.append((subject, outcome))
        if not due:
            continue
        step.set_up()
        start = time.perf_counter()
        results = _results(step, [subject for subject, _ in due], watchdog)
        for (subject, outcome), result in zip(due, results, strict=True):
            if isinstance(result, str):
                outcome.failure = index, result
                continue
            attach(subject, result.output)
            result.encoded = job.encoder and job.encoder(subject, result.output)
            outcome.results[index] = result if job.wants_output else replace(result, output={})
        done.seconds[index] += time.perf_counter() - start
    return done


def _results(
    step: Step, subjects: Sequence[Document | Cluster], watchdog: Watchdog
) -> Iterator[Result | str]:
    """Yield each subject's result, or why it has none. A batch that fails is tried singly."""
    size = _batch_size(step, subjects)
    for first in range(0, len(subjects), size):
        batch = subjects[first : first + size]
        try:
            with watchdog(step.processor.timeout):
                results = _call(step, batch)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a Rust panic and `sys.exit` are not Exceptions
            if len(batch) == 1:
                yield _cause(step, error)
            else:
                yield from (r for subject in batch for r in _results(step, [subject], watchdog))
        else:
            yield from results


def _batch_size(step: Step, subjects: Sequence[Document | Cluster]) -> int:
    processor = step.processor
    if isinstance(subjects[0], Cluster) or not isinstance(processor, Processor):
        return 1
    if type(processor).process_batch is Processor.process_batch:
        return 1
    return processor.batch_size or len(subjects)


def _call(step: Step, subjects: Sequence[Document | Cluster]) -> list[Result | str]:
    processor, views = step.processor, [subject.view(step.scope) for subject in subjects]
    docs = [view for view in views if isinstance(view, Document)]
    cluster = views[0] if isinstance(views[0], Cluster) else None
    failed: dict[Document | Cluster, BaseException | str] = {}
    if cluster is not None and isinstance(processor, ClusterProcessor):
        processor.process(cluster)
    elif isinstance(processor, Processor):
        docs += [doc for doc in cluster or () if step.applies(doc, cluster)]
        size = processor.batch_size or len(docs)
        for first in range(0, len(docs), size):
            for doc, error in (processor.process_batch(docs[first : first + size]) or {}).items():
                failed[doc if cluster is None else cluster] = error
    notices = (
        [] if cluster is None else [step.without_secrets(str(each)) for each in cluster.notices]
    )
    return [
        _cause(step, failed[view])
        if view in failed
        else Result(output_of(view, step.scope), notices)
        for view in views
    ]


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
