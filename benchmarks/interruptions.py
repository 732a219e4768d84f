"""Interrupt runs with workers at random moments, and check the store and processes after each.

Usage: python -m benchmarks.interruptions [KILLS]
"""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import standoff

NEWS = Path(__file__).parents[1] / "examples" / "news"
SECONDS_TO_EXIT = 20


def trial(folder: Path, kills: int, documents: int = 600) -> Counter[str]:
    """Interrupt and resume a run, and count how far each had come. A fault raises an error."""
    texts, chance = [path.read_text("utf-8") for path in sorted(NEWS.iterdir())], random.Random(0)
    records = (
        {"id": n, "text": f"{texts[n % len(texts)]} {n}", "desk": n // 50} for n in range(documents)
    )
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    _finish(_start(folder, "warm.db", "--limit=1"))
    start = time.monotonic()
    _finish(_start(folder, "clean.db"))
    seconds, clean, stages = (
        time.monotonic() - start,
        _contents(folder / "clean.db"),
        Counter[str](),
    )
    for number in range(kills):
        store, run = folder / f"{number}.db", _start(folder, f"{number}.db")
        time.sleep(chance.uniform(0, seconds))
        with suppress(ProcessLookupError):
            if number % 2:
                os.killpg(run.pid, signal.SIGINT)  # as Ctrl-C does
            else:
                os.kill(run.pid, signal.SIGKILL)  # the workers must notice by themselves
        run.communicate(timeout=SECONDS_TO_EXIT)  # returns once no worker holds the pipe open
        stages[_stage(store, clean)] += 1
        _finish(_start(folder, store.name))
        assert _contents(store) == clean, f"{store} differs from a clean run's"
        store.unlink()
    return stages


def _start(folder: Path, store: str, *options: str) -> "subprocess.Popen[bytes]":
    program = Path(sys.executable).with_name("standoff")
    arguments = ["summarize", "news.jsonl", "--group-by=desk", "--workers=2", "--store", store]
    pipes: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.Popen([program, *arguments, *options], cwd=folder, process_group=0, **pipes)


def _finish(run: "subprocess.Popen[bytes]") -> None:
    _, messages = run.communicate()
    assert run.returncode == 0, messages.decode()


def _stage(store: Path, clean: dict[Any, Any]) -> str:
    """Check that all that is stored is whole, and say how much there is."""
    if not store.exists():
        return "before the store was made"
    with closing(sqlite3.connect(store)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
    found = _contents(store)
    assert all(clean[key] == value for key, value in found.items()), f"{store} is half written"
    return (
        "after the last write" if found == clean else "part way" if found else "before any result"
    )


def _contents(path: Path) -> dict[Any, Any]:
    def tables(owner: standoff.Document | standoff.Cluster) -> list[Any]:
        return [table.whole().contents() for table in owner.tables.values()]

    with standoff.open_store(path) as store:
        return {
            **{("document", doc.id): tables(doc) for doc in store.documents()},
            **{("cluster", c.id): [tables(c), *map(tables, c)] for c in store.clusters()},
            **{("summary", each.summary_id): each.sentences for each in store.summaries()},
        }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for stage, count in trial(Path(scratch), int([*sys.argv, "100"][1])).items():
            print(f"{count} killed {stage}, and resumed to equal a clean run")
