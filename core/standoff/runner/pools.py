"""Local processes, Dask's workers and threads, as one kind of executor."""

import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import replace

from standoff.pipeline.step import Step
from standoff.processor.calls import RunningCoroutines, refuse_inside_async_step
from standoff.runner import worker
from standoff.runner.execution import execute
from standoff.runner.jobs import Done, Job
from standoff.runner.packed_steps import PackedSteps

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Pool(ABC):
    """An executor whose workers hold a pipeline's steps."""

    executor: Executor
    packed: PackedSteps
    window: int
    """How many jobs to keep in flight."""
    deaths: tuple[type[BaseException], ...] = (BrokenExecutor, MemoryError)
    """The errors by which the executor says that a worker died, or could not hand back a job."""

    def submit(self, job: Job) -> Future[Done]:
        """Send a job."""
        try:
            return self.executor.submit(worker.work, self.packed.token, replace(job, answers={}))
        except self.deaths as death:
            lost = Future[Done]()
            lost.set_exception(death)
            return lost

    def result(self, future: Future[Done]) -> Done | None:
        """Wait for a job. None means that its worker died."""
        try:
            return future.result()
        except self.deaths:
            return None

    @abstractmethod
    def restart(self) -> None:
        """Be ready for more work after a death."""

    @abstractmethod
    def close(self) -> None:
        """Abandon all work."""


class LocalPool(Pool):
    """Fresh interpreters, which do not import the user's main module again."""

    def __init__(self, steps: Sequence[Step], size: int) -> None:
        self.packed = PackedSteps.of(steps, with_files=False, with_secrets=True)
        self.size, self.window = size, 3 * size + 1
        self._start()

    def restart(self) -> None:
        """Replace every process, since one death breaks the executor."""
        self.close()
        self._start()

    def close(self) -> None:
        """Kill the processes."""
        self.executor.shutdown(kill_workers=True)  # type: ignore[call-arg]

    def _start(self) -> None:
        from loky import ProcessPoolExecutor

        arguments = self.packed, os.getpid()
        self.executor = ProcessPoolExecutor(
            self.size, initializer=worker.start_local, initargs=arguments, env=ONE_THREAD
        )


class ThreadPool(Pool):
    """Threads that wait for `async` steps, so that the next batch starts before one has ended."""

    deaths = ()
    window = 8
    """So many batches give the others work while one waits for a slow answer."""

    def __init__(self, steps: Sequence[Step]) -> None:
        refuse_inside_async_step()
        self._steps, self._running = steps, RunningCoroutines()
        self._counted_until, self._counting = 0.0, threading.Lock()
        self.executor = ThreadPoolExecutor(self.window)

    def submit(self, job: Job) -> Future[Done]:
        """Start a job."""
        return self.executor.submit(self._execute, job)

    def restart(self) -> None:
        """Do nothing, since a thread does not die."""

    def close(self) -> None:
        """Cancel the coroutines that are under way."""
        self.executor.shutdown(wait=False, cancel_futures=True)
        self._running.stop()

    def _execute(self, job: Job) -> Done:
        """Do a job, and count only its seconds that no job before it has counted."""
        start = time.perf_counter()
        done = execute(self._steps, job, running=self._running)
        with self._counting:
            end = time.perf_counter()
            share = (end - max(start, self._counted_until)) / (end - start or 1)
            self._counted_until = end
        for index in done.seconds:
            done.seconds[index] *= share
        return done
