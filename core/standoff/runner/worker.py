"""What happens inside a worker process."""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from standoff.errors import SetupError, explain
from standoff.garbage_collection import collect_rarely
from standoff.pipeline.step import Step
from standoff.runner.execution import execute
from standoff.runner.jobs import Done, Job
from standoff.runner.packed_steps import PackedSteps

PARENT_CHECK_SECONDS = 0.2

received: dict[str, tuple[PackedSteps, Path | None]] = {}
unpacked: dict[str, list[Step]] = {}
unpacking = threading.Lock()


def receive(packed: PackedSteps, folder: Path | None = None) -> None:
    """Keep packed steps. The first job unpacks them, so that any error reaches the user."""
    received[packed.token] = packed, folder


def forget(token: str) -> None:
    """Let go of packed steps and their models."""
    received.pop(token, None)
    unpacked.pop(token, None)


def start_local(packed: PackedSteps, parent: int) -> None:
    """Prepare a child process, which leaves Ctrl-C to its parent and never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_rarely()
    os.dup2(2, 1)  # a plugin's `print` must not land among the results
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
    receive(packed)


def work(token: str, job: Job) -> Done:
    """Do one job."""
    with unpacking:
        if token not in unpacked:
            packed, folder = received[token]
            try:
                unpacked[token] = packed.unpack(folder)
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
    """End this process once its parent has gone. On Windows, the parent's id never changes."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)
