"""Time every feature beside its peer, and print a Markdown table for each topic.

Usage: python -m benchmarks.speed DATA [TOPIC ...]
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from benchmarks.harness import table


def report(topic: str, data: Path) -> None:
    """Print one topic's table."""
    timings = import_module(f"benchmarks.speed_{topic}").measure(data)
    print(f"\n### {topic.capitalize()}\n\n{table(timings)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    files = sorted(Path(__file__).parent.glob("speed_*.py"))
    # A fresh process for each topic, so that none is helped or slowed by what another left.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        for topic in sys.argv[2:] or [file.stem.removeprefix("speed_") for file in files]:
            processes.submit(report, topic, Path(sys.argv[1]).resolve()).result()
