"""Workers behind a Dask scheduler."""

import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from distributed import Client, KilledWorker, Worker, WorkerPlugin
from distributed.client import ClosedClientError
from distributed.exceptions import WorkerStartTimeoutError
from distributed.utils import silence_logging_cmgr
from threadpoolctl import threadpool_limits

from standoff.errors import SetupError, StandoffError, explain
from standoff.pipeline.step import Step
from standoff.runner import worker as standoff_worker
from standoff.runner.jobs import Done, Job
from standoff.runner.packed_steps import PackedSteps
from standoff.runner.pools import Pool

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60
SECONDS_BETWEEN_CHECKS = 2
CAUSES = (
    (WorkerStartTimeoutError, "it has no workers. Start some, and run again."),
    (OSError | CancelledError | ClosedClientError, "it does not answer. Check it, and run again."),
)


class StepsPlugin(WorkerPlugin):
    """Hands the packed steps to every worker, also one that joins or restarts during the run."""

    def __init__(self, packed: PackedSteps) -> None:
        self.packed, self.name = packed, f"standoff-{packed.token}"

    def setup(self, worker: Worker) -> None:
        """Receive the packed steps."""
        threadpool_limits(1)
        standoff_worker.receive(self.packed, Path(worker.local_directory, self.name))

    def teardown(self, worker: Worker) -> None:
        """Delete its files."""
        standoff_worker.forget(self.packed.token)
        shutil.rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


class DaskPool(Pool):
    """Dask redoes the job of a worker that dies, and gives up on one that keeps killing them."""

    # Dask's executor fetches a result and then looks at its status. If the worker has died in
    # between, the status is "lost", so it unpacks the result as an error, and raises TypeError.
    deaths = (KilledWorker, MemoryError, TypeError)

    def __init__(self, steps: Sequence[Step], address: str, limit: int | None) -> None:
        self.packed = PackedSteps.of(steps, with_files=True, with_secrets=False)
        self.address = address
        self.plugin, self._opened = StepsPlugin(self.packed), ExitStack()
        with self._explained(), ExitStack() as opened:
            opened.enter_context(silence_logging_cmgr("critical"))  # it logs tracebacks
            self.client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
            opened.callback(self.client.close)
            self.client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
            self.client.register_plugin(self.plugin)
            self.executor = self.client.get_executor(pure=False)
            self.window = limit or 3 * sum(self.client.nthreads().values()) + 1
            self._opened = opened.pop_all()

    def submit(self, job: Job) -> Future[Done]:
        """Send a job."""
        with self._explained():
            return super().submit(job)

    def result(self, future: Future[Done]) -> Done | None:
        """Wait for a job. Dask would wait for ever if the scheduler or all workers were gone."""
        with self._explained():
            while not wait([future], SECONDS_BETWEEN_CHECKS).done:
                if self.client.status != "running":
                    raise ConnectionError
                self.client.wait_for_workers(1, timeout=SECONDS_WITHOUT_WORKERS)
            return super().result(future)

    def restart(self) -> None:
        """Do nothing, since Dask restarts its own workers."""

    def close(self) -> None:
        """Take the packed steps back, and disconnect."""
        with self._opened, suppress(Exception):  # the scheduler may be gone
            self.client.unregister_worker_plugin(self.plugin.name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except StandoffError:
            raise
        except Exception as error:
            cause = next((v for kind, v in CAUSES if isinstance(error, kind)), explain(error))
            raise SetupError(f"the Dask scheduler at {self.address}: {cause}") from None
