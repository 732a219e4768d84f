"""The store on many short documents: second pipelines, `diff`, `remove` and corrections.

All times are CPU seconds, but for a correction, which is the slowest of twenty by the clock.
"""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Timing, command, cpu_time, timed

import standoff

DOCUMENTS = int(os.environ.get("DOCUMENTS", "100000"))
PLACES = [
    "Oslo",
    "Bergen",
    "Port Ellery",
    "Rome",
    "Lima",
    "Cairo",
    "Perth",
    "Quito",
    "Kyoto",
    "Nice",
]


def measure(data: Path) -> Iterator[Timing]:
    """Build a store of invented one-sentence documents, and time each command on it."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        store, records = folder / "s.db", folder / "short.jsonl"
        records.write_text("\n".join(map(_record, range(DOCUMENTS))))
        first, second = _pipeline(folder, "first", PLACES), _pipeline(folder, "second", PLACES[1:])
        run = records, "--workers=0"
        for job, arguments in {
            "first run": ["run", first, *run],
            "unchanged re-run": ["run", first, *run],
            "diff of two layers": ["diff", "Key", "Lookup", "--map=Key=Lookup"],
            "a second pipeline with another list": ["run", second, *run],
            "selective query": ["query", "Token[text=n77]"],
            "count of a layer that both wrote": ["query", "Lookup", "--count"],
            "the same of the older pipeline": ["query", "Lookup", "--count", "--pipeline=first"],
            "diff of two pipelines": ["diff", "Lookup", "--pipeline=first", "--pipeline=second"],
            "remove one document": ["remove", "0"],
            "remove 2,000 ids": ["remove", *map(str, range(1, 2001))],
            "prune": ["prune"],
        }.items():
            seconds = timed(lambda: command(*arguments, "--store", store), 1, cpu_time)  # noqa: B023
            yield Timing(job, seconds, note=f"{store.stat().st_size / 1e6:.1f} MB")
        yield Timing("save a correction", _slowest_correction(store))


def _record(number: int) -> str:
    text = f"Ann Lee said that ship n{number} had left {PLACES[number % len(PLACES)]} on Monday."
    return json.dumps({"id": number, "text": text})


def _pipeline(folder: Path, name: str, places: list[str]) -> Path:
    gazetteer = {"use": "gazetteer", "with": {"entries": {"place": places, "person": ["Ann Lee"]}}}
    key: dict[str, object] = {"use": "gazetteer", "name": "key", "rename": {"Lookup": "Key"}}
    key |= {"with": {"entries": {"place": PLACES[:-1], "person": ["Ann Lee"]}}}
    steps = [{"use": "tokenizer"}, {"use": "sentence-splitter"}, gazetteer, key]
    (path := folder / f"{name}.yaml").write_text(json.dumps({"steps": steps}))
    return path


def _slowest_correction(path: Path) -> float:
    seconds = []
    with standoff.open_store(path) as store:
        for number in range(DOCUMENTS - 20, DOCUMENTS):
            start = time.perf_counter()
            span = {"layer": "Lookup", "start": 0, "end": 7}
            store.correct(standoff.Correction(document=number, action="reject", **span))
            seconds.append(time.perf_counter() - start)
    return max(seconds)
