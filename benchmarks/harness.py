"""What the speed benchmarks share: the clock, the command line and the form of a result."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

COLUMNS = {
    "Job": "---",
    "Seconds": "--:",
    "Peer": "---",
    "Its seconds": "--:",
    "Times as fast": "--:",
    "Note": "---",
}
"""The columns of a table of timings, with their alignment."""


@dataclass(frozen=True)
class Timing:
    """The seconds that one job took, beside a peer's for the same job in the same run."""

    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""

    def cells(self) -> dict[str, str]:
        """Return its row of a table, by column."""
        row = {"Job": self.job, "Seconds": _rounded(self.seconds, 3), "Note": self.note}
        if self.peer_seconds is not None:
            row["Peer"], row["Its seconds"] = self.peer, _rounded(self.peer_seconds, 3)
            row["Times as fast"] = _rounded(self.peer_seconds / self.seconds, 2)
        return row


def table(timings: Iterable[Timing]) -> str:
    """Return a Markdown table, without the columns that no row fills."""
    rows = [timing.cells() for timing in timings]
    columns = [name for name in COLUMNS if any(row.get(name) for row in rows)]
    lines = [f"| {' | '.join(row.get(name, '') for name in columns)} |" for row in rows]
    rule = "|".join(COLUMNS[name] for name in columns)
    return "\n".join([f"| {' | '.join(columns)} |", f"|{rule}|", *lines])


def _rounded(number: float, digits: int) -> str:
    """Write a number to so many significant digits, with no exponent."""
    return f"{Decimal(f'{number:#.{digits}g}'):,f}"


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
