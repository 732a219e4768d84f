"""Workers behind a Dask scheduler."""

import shutil
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pathlib import Path

from distributed import Client, KilledWorker, Worker, WorkerPlugin
from threadpoolctl import threadpool_limits

from standoff.errors import SetupError, StandoffError, explain
from standoff.pipeline.step import Step
from standoff.runner import worker as standoff_worker
from standoff.runner.execution import Done
from standoff.runner.pools import Pool
from standoff.runner.shipment import Shipment

SECONDS_TO_CONNECT = 10


class Delivery(WorkerPlugin):
    """Hands a shipment to every worker, also one that joins or restarts during the run."""

    def __init__(self, shipment: Shipment) -> None:
        self.shipment, self.name = shipment, f"standoff-{shipment.token}"

    def setup(self, worker: Worker) -> None:
        """Receive the shipment."""
        threadpool_limits(1)
        standoff_worker.receive(self.shipment, Path(worker.local_directory, self.name))

    def teardown(self, worker: Worker) -> None:
        """Delete its files."""
        standoff_worker.forget(self.shipment.token)
        shutil.rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


class DaskPool(Pool):
    """Dask redoes the job of a worker that dies, and gives up on one that keeps killing them."""

    deaths = (KilledWorker,)

    def __init__(self, steps: Sequence[Step], address: str, limit: int | None) -> None:
        self.shipment, self.address = Shipment.of(steps, True), address
        self.delivery = Delivery(self.shipment)
        try:
            self.client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
            self.client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
            self.client.register_plugin(self.delivery)
        except Exception as error:
            raise SetupError(f"the Dask scheduler at {address}: {explain(error)}") from None
        self.executor = self.client.get_executor(pure=False)
        self.window = limit or 3 * sum(self.client.nthreads().values()) + 1

    def result(self, future: Future[Done]) -> Done | None:
        """Wait for a job."""
        try:
            return super().result(future)
        except CancelledError:
            raise StandoffError(f"the Dask scheduler at {self.address} went away") from None

    def restart(self) -> None:
        """Do nothing, since Dask restarts its own workers."""

    def close(self) -> None:
        """Take the shipment back, and disconnect."""
        with suppress(Exception):  # the scheduler may be gone
            self.client.unregister_worker_plugin(self.delivery.name)
        self.client.close()
