"""Worker processes, on this machine or behind a Dask scheduler, as one kind of executor."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Executor, Future

from standoff.errors import SetupError
from standoff.pipeline.step import Step
from standoff.runner import worker
from standoff.runner.execution import Done, Job
from standoff.runner.options import RunOptions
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
            return self.executor.submit(worker.work, self.packed.token, job)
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
        self.packed, self.size, self.window = PackedSteps.of(steps, False), size, 3 * size + 1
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


def start_pool(steps: Sequence[Step], options: RunOptions) -> Pool:
    """Start as many workers as the options ask and every step allows."""
    limit = min(filter(None, (step.processor.max_workers for step in steps)), default=None)
    if options.scheduler is None:
        from loky import cpu_count

        size = options.workers or cpu_count()
        return LocalPool(steps, min(size, limit or size))
    try:
        from standoff.runner.remote import DaskPool
    except ImportError:
        raise SetupError('--scheduler needs Dask: pip install "distributed"') from None
    return DaskPool(steps, options.scheduler, limit)
