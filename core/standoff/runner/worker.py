"""What happens inside a worker process."""

import faulthandler
import gc
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from standoff.errors import SetupError, explain
from standoff.pipeline.step import Step
from standoff.runner.execution import Done, Job, execute
from standoff.runner.options import GC_THRESHOLD
from standoff.runner.packed_steps import Shipment

PARENT_CHECK_SECONDS = 0.2

shipments: dict[str, tuple[Shipment, Path | None]] = {}
unpacked: dict[str, list[Step]] = {}
unpacking = threading.Lock()


def receive(shipment: Shipment, folder: Path | None = None) -> None:
    """Keep a shipment. The first job unpacks it, so that any error reaches the user."""
    shipments[shipment.token] = shipment, folder


def forget(token: str) -> None:
    """Let go of a shipment and its models."""
    shipments.pop(token, None)
    unpacked.pop(token, None)


def start_local(shipment: Shipment, parent: int) -> None:
    """Prepare a child process, which leaves Ctrl-C to its parent and never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(GC_THRESHOLD)
    os.dup2(2, 1)  # a plugin's `print` must not land among the results
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
    receive(shipment)


def work(token: str, job: Job) -> Done:
    """Do one job."""
    with unpacking:
        if token not in unpacked:
            shipment, folder = shipments[token]
            try:
                unpacked[token] = shipment.unpack(folder)
            except Exception as error:
                raise SetupError(f"a worker cannot build the pipeline: {explain(error)}") from None
    return execute(unpacked[token], job, _watchdog)


@contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """End the process if time runs out. No signal handler could stop a loop in compiled code."""
    with Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)
