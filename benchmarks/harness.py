"""What the speed benchmarks share: the clock, the command line and the form of a result."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Timing:
    """The seconds that one job took, beside a peer's for the same job in the same run."""

    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""

    def __str__(self) -> str:
        versus = " | | "
        if self.peer_seconds is not None:
            ratio = self.peer_seconds / self.seconds
            versus = f"{self.peer} | {self.peer_seconds:.3g} | {ratio:.1f}"
        return f"| {self.job} | {self.seconds:.3g} | {versus} | {self.note} |"


def cpu_time() -> float:
    """Return the CPU seconds used by this process and its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def timed(
    job: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """Return the seconds of the quickest of several calls."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        job()
        seconds.append(clock() - start)
    return min(seconds)


def command(*arguments: str | Path) -> str:
    """Run the `standoff` command, and return what it printed."""
    program = Path(sys.executable).with_name("standoff")
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def clusters(data: Path, name: str) -> Iterator[dict[str, Any]]:
    """Yield the records of one summarisation data set, such as `duc2006`."""
    with (data / "summaries" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)
