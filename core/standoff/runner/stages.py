"""A pipeline cut into stages, so that one step's limits do not hold back the others.

A stage is a run of steps that share a place and a batch size. Most pipelines are one stage. In
`parser, gpu-model, rules`, the model that allows one worker is a stage by itself, and the parser
still has every core. An `async` step is a stage in this process, and an expensive one gets small
batches, so that each result is stored soon after it is paid for.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from standoff.model.document import Document
from standoff.pipeline.step import Step
from standoff.processor.base import Processor, concurrency_of, is_async
from standoff.runner.bookkeeping import WorkItem
from standoff.runner.dispatch import Dispatcher
from standoff.runner.jobs import Done, Job, Outcome, Task
from standoff.runner.options import RunOptions


class Limits(NamedTuple):
    """What a step asks of the stage that it is in."""

    is_async: bool
    max_workers: int | None
    batch_size: int | None
    """The documents that go through this and all later stages together. None is a whole batch."""
    paid_step: Step | None
    """An expensive step is a stage by itself, so that its results can be kept as it ends."""


@dataclass(slots=True)
class Batch:
    """Some documents, or one cluster, on their way through the stages."""

    items: list[WorkItem[Any]]
    job: Job
    """The job of the items that have steps due."""
    done: Done = field(default_factory=lambda: Done([]))

    def __post_init__(self) -> None:
        if not self.done.outcomes:
            self.done.outcomes = [Outcome() for _ in self.job.tasks]


class Stages:
    """Takes batches through every stage. All stages work at once, each on another batch."""

    def __init__(
        self,
        steps: Sequence[Step],
        options: RunOptions,
        keep_paid: Callable[[list[WorkItem[Any]], Done, int], None],
    ) -> None:
        self._steps, self._keep_paid = steps, keep_paid
        self._stages = []
        for limits, group in groupby(range(len(steps)), lambda n: _limits(steps[n], options)):
            own = list(group)
            dispatcher = Dispatcher(steps, options, limits.max_workers, limits.is_async)
            self._stages.append((own, limits.batch_size, dispatcher))

    def map(self, batches: Iterable[Batch | None]) -> Iterator[Batch]:
        """Yield finished batches in order, perhaps cut smaller. At a None, first finish all."""
        for own, size, dispatcher in self._stages:
            batches = _through(dispatcher, own, _cut(batches, size, own) if size else batches)
            if self._steps[own[0]].processor.expensive and own[0] + 1 < len(self._steps):
                batches = self._keeping(batches, own[0])
        return filter(None, batches)

    def close(self) -> None:
        """Stop all workers, whatever they are doing."""
        for _, _, dispatcher in self._stages:
            dispatcher.close()

    def _keeping(self, batches: Iterable[Batch | None], index: int) -> Iterator[Batch | None]:
        """Keep a step's paid results before the later stages, in which the run may stop."""
        for batch in batches:
            if batch and batch.job.tasks:
                self._keep_paid(batch.items, batch.done, index)
            yield batch


def _limits(step: Step, options: RunOptions) -> Limits:
    processor, size = step.processor, None
    if processor.expensive and isinstance(processor, Processor):
        size = processor.batch_size or (concurrency_of(processor) if is_async(processor) else 1)
    has_workers = options.workers != 0 or options.scheduler
    return Limits(
        is_async(processor),
        processor.max_workers if has_workers else None,
        size,
        step if processor.expensive else None,
    )


def _through(
    dispatcher: Dispatcher, own: Sequence[int], batches: Iterable[Batch | None]
) -> Iterator[Batch | None]:
    """Run one stage's steps, and add what they make to each batch."""
    for finished in dispatcher.map(_stage_job(batch, own) if batch else None for batch in batches):
        if finished is None:
            yield None
            continue
        (batch, outcomes), done = finished
        for outcome, new in zip(outcomes, done.outcomes, strict=True):
            outcome.results |= new.results
            outcome.failure = new.failure
        batch.done.add_costs(done)
        yield batch


def _stage_job(batch: Batch, own: Sequence[int]) -> tuple[tuple[Batch, list[Outcome]], Job]:
    """Make the job of one stage, and list the outcomes that its tasks add to."""
    job, tasks, outcomes, goes_on = batch.job, [], [], False
    for task, outcome in zip(job.tasks, batch.done.outcomes, strict=True):
        if outcome.failure is None and (due := [index for index in task.steps if index in own]):
            is_whole = len(due) == len(task.steps)
            tasks.append(task if is_whole else task.continued(due, outcome))
            outcomes.append(outcome)
            goes_on |= task.steps[-1] > own[-1]
    return (batch, outcomes), replace(job, tasks=tasks, wants_output=job.wants_output or goes_on)


def _cut(batches: Iterable[Batch | None], size: int, own: Sequence[int]) -> Iterator[Batch | None]:
    """Cut each batch into pieces in which a stage has about `size` documents to do."""
    for batch in batches:
        if batch is None or len(batch.job.tasks) <= size:
            yield batch
            continue
        first, outcomes = 0, iter(batch.done.outcomes)
        for end in _piece_ends([item.task for item in batch.items], size, own):
            tasks = [item.task for item in batch.items[first:end] if item.task.steps]
            done = replace(batch.done if first == 0 else Done([]), outcomes=[])
            done.outcomes += [next(outcomes) for _ in tasks]
            yield Batch(batch.items[first:end], replace(batch.job, tasks=tasks), done)
            first = end


def _piece_ends(tasks: Sequence[Task], size: int, own: Sequence[int]) -> Iterator[int]:
    """Yield where to cut. Copies of a text stay together, so that they share a paid result."""
    texts = [task.subject.text if isinstance(task.subject, Document) else "" for task in tasks]
    last_copy = {text: place for place, text in enumerate(texts)}
    count = reach = 0
    for place, task in enumerate(tasks[:-1]):
        if any(index in own for index in task.steps):
            count, reach = count + 1, max(reach, last_copy[texts[place]])
        if count >= size and place >= reach:
            yield place + 1
            count = 0
    yield len(tasks)
