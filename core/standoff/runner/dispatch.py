"""Sends jobs to workers, or runs them here, and returns their outcomes in order."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeVar

from standoff.errors import SetupError
from standoff.pipeline.step import Step
from standoff.runner.batches import BATCH_WEIGHT, weight
from standoff.runner.execution import execute
from standoff.runner.jobs import Done, Job, Outcome, Task
from standoff.runner.options import RunOptions

if TYPE_CHECKING:
    from standoff.runner.pools import Pool

LOOK_AHEAD = 8
"""The jobs that are read before it is decided whether workers would help."""

WORTH_WORKERS = 7 * BATCH_WEIGHT
"""The waiting work that repays starting processes and loading a model in each."""

CRASHED = "its process crashed, or was killed for want of memory"

Tag = TypeVar("Tag")


@dataclass(slots=True)
class QueuedJob(Generic[Tag]):
    """A job that waits its turn."""

    tag: Tag
    job: Job
    weight: int
    future: "Future[Done] | None" = None
    restarts: int = 0
    """How often the pool had been restarted when the job was sent."""


class Dispatcher:
    """Keeps a bounded number of jobs in flight. A worker's death costs only its document."""

    def __init__(
        self, steps: Sequence[Step], options: RunOptions, max_workers: int | None, is_async: bool
    ) -> None:
        self._steps, self._options = steps, options
        self._max_workers, self._is_async = max_workers, is_async
        self._pool: Pool | None = None
        self._restarts = 0
        self._in_process = options.workers == 0 and not options.scheduler

    def map(self, jobs: Iterable[tuple[Tag, Job] | None]) -> Iterator[tuple[Tag, Done] | None]:
        """Yield each tag with what became of its job. A None comes out after all before it."""
        waiting: deque[QueuedJob[Tag]] = deque()
        for given in jobs:
            if given is None:
                while waiting:
                    yield self._collect(waiting.popleft())
                yield None
                continue
            tag, job = given
            waiting.append(QueuedJob(tag, job, sum(weight(task.subject) for task in job.tasks)))
            self._send(waiting)
            while waiting and (not waiting[0].weight or len(waiting) >= self._window()):
                yield self._collect(waiting.popleft())
        while waiting:
            yield self._collect(waiting.popleft())

    def close(self) -> None:
        """Stop the workers, whatever they are doing."""
        if self._pool:
            self._pool.close()

    def _window(self) -> int:
        if self._pool:
            return self._pool.window
        return 1 if self._in_process else LOOK_AHEAD

    def _send(self, waiting: Sequence[QueuedJob[Tag]]) -> None:
        if self._pool is None and self._wants_workers(waiting):
            self._pool = self._start_pool()
        for queued in waiting if self._pool else ():
            if self._pool and queued.weight and queued.future is None:
                queued.future, queued.restarts = self._pool.submit(queued.job), self._restarts

    def _start_pool(self) -> "Pool":
        """Start as many workers as the options ask and the stage allows."""
        from standoff.runner.pools import LocalPool, ThreadPool

        options, limit = self._options, self._max_workers
        if self._is_async:
            return ThreadPool(self._steps)
        if options.scheduler is None:
            from loky import cpu_count

            size = options.workers or cpu_count()
            return LocalPool(self._steps, min(size, limit or size))
        try:
            from standoff.runner.remote import DaskPool
        except ImportError:
            raise SetupError('--scheduler needs Dask: pip install "distributed"') from None
        return DaskPool(self._steps, options.scheduler, limit)

    def _wants_workers(self, waiting: Sequence[QueuedJob[Tag]]) -> bool:
        job, options = waiting[-1].job, self._options
        if self._is_async or self._in_process or not job.tasks:
            return self._is_async and bool(job.tasks)
        due = {index for task in job.tasks for index in task.steps}
        may_crash = not all(self._steps[index].origin.built_in for index in due)
        is_large = len(waiting) > 2 and sum(each.weight for each in waiting) >= WORTH_WORKERS
        return bool(options.workers or options.scheduler or may_crash or is_large)

    def _collect(self, queued: QueuedJob[Tag]) -> tuple[Tag, Done]:
        job, pool = queued.job, self._pool
        if not job.tasks:
            return queued.tag, Done([])
        if pool is None or queued.future is None:
            return queued.tag, execute(self._steps, job)
        done = pool.result(queued.future)
        if done is None and queued.restarts < self._restarts:  # another job's crash took it down
            done = pool.result(pool.submit(job))
        if done is None:
            self._restart(pool)
            done = Done([])
            done.outcomes += [self._step_by_step(pool, job, task, done) for task in job.tasks]
        return queued.tag, done

    def _step_by_step(self, pool: "Pool", job: Job, task: Task, done: Done) -> Outcome:
        """Redo a task of a job that was lost, so that a second loss names document and step."""
        outcome = Outcome()
        for index in task.steps:
            single = replace(job, tasks=[task.continued([index], outcome)], wants_output=True)
            self._set_up(pool, index)
            start, limit = time.monotonic(), self._steps[index].processor.timeout
            if (attempt := pool.result(pool.submit(single))) is None:
                outcome.failure = index, _cause_of_death(start, limit)
                self._restart(pool)
                break
            done.add_costs(attempt)
            outcome.results |= attempt.outcomes[0].results
            if failure := attempt.outcomes[0].failure:
                outcome.failure = failure
                break
        return outcome

    def _set_up(self, pool: "Pool", index: int) -> None:
        """Stop the run if it is a step's `setup` that ends its process, as it would for all."""
        step, start = self._steps[index], time.monotonic()
        if pool.result(pool.submit(Job([], set_up=[index]))) is None:
            cause = _cause_of_death(start, step.processor.timeout)
            raise SetupError(f'step "{step.name}" could not start: {cause}')

    def _restart(self, pool: "Pool") -> None:
        pool.restart()
        self._restarts += 1


def _cause_of_death(start: float, limit: float) -> str:
    is_late = time.monotonic() - start >= limit
    return f"it took longer than its `timeout` of {limit:g} s" if is_late else CRASHED
