"""Kill a process that runs two pipelines, asks a language model and corrects, and lose nothing.

Usage: python -m benchmarks.kills [KILLS]

Each process goes on where the last was killed. After every kill, the store must be sound, hold only
what a clean run makes, and still hold all that it held before and every correction that was
acknowledged. The model is a mock, which must never be asked for an answer that was stored.
"""

import json
import os
import random
import re
import signal
import sqlite3
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import standoff
from standoff import Correction, Selection

DOCUMENTS = 60
DRUG = re.compile(r"drug\d+")
LIBRARIES = ("standoff", "openai", "httpcore", "anyio", "sqlalchemy")
PROCESSES = get_context("forkserver")

Contents = dict[tuple[str, str, str], Any]


class Model(BaseHTTPRequestHandler):
    """Quotes the one drug in each text, and notes that it was asked."""

    asked = Counter[str]()

    def do_POST(self) -> None:
        """Answer one chat request."""
        with suppress(ConnectionError, json.JSONDecodeError):  # its sender was killed
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            (drug,) = DRUG.findall(request["messages"][-1]["content"])
            self.asked[drug] += 1
            content = json.dumps({"extractions": [{"label": "drug", "text": drug}]})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *_: object) -> None:
        """Print nothing."""


def work(folder: Path, store_path: Path, parent: Connection, limit: float = 0) -> None:
    """Run the first pipeline, and then the second while corrections are made and acknowledged.

    After `limit` CPU seconds the system ends the process, as abruptly as SIGKILL would. A limit by
    the clock would depend on the machine's load.
    """
    os.environ["no_proxy"] = "127.0.0.1"
    first, second = standoff.load(folder / "first.yaml"), standoff.load(folder / "second.yaml")
    for step in first.steps:
        step.set_up()
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, limit)
    with standoff.open_store(store_path) as store, ThreadPoolExecutor(1) as thread:
        standoff.run(first, folder / "notes.jsonl", store=store, workers=0).raise_failures()
        correcting = thread.submit(_correct, store, parent)
        standoff.run(second, folder / "notes.jsonl", store=store, workers=0).raise_failures()
        correcting.result()
    signal.setitimer(signal.ITIMER_PROF, 0)
    parent.send(time.process_time() - start)


def _correct(store: standoff.Store, parent: Connection) -> None:
    done = {each.document for each in store.corrections()}
    for id in (id for id in map(str, range(0, DOCUMENTS, 2)) if id not in done):
        rejected = Correction(document=id, layer="Lookup", start=0, end=3, action="reject")
        added = Correction(document=id, layer="Extraction", start=0, end=3, action="add")
        store.correct([rejected, added])
        parent.send(id)


def trial(folder: Path, kills: int) -> Counter[str]:
    """Make some kills, and count where they fell. A fault raises an error."""
    ThreadingHTTPServer.request_queue_size = 64
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        _write_inputs(folder, f"http://127.0.0.1:{server.server_port}/v1")
        receiver, sender = PROCESSES.Pipe(duplex=False)
        with receiver, sender:
            work(folder, folder / "clean.db", sender)
        # Each process is forked with its imports done, so that it starts at once.
        PROCESSES.set_forkserver_preload([n for n in sys.modules if n.startswith(LIBRARIES)])
        seconds = _work_for(folder, folder / "timed.db", 0)[1][-1]
        clean, counts, chance = _contents(folder / "clean.db"), Counter[str](), random.Random(0)
        while (left := kills - counts["kills"]) > 0:
            delays = [chance.uniform(0.001, seconds / 2) for _ in range(left)]
            counts += _fill_one_store(folder, delays, clean)
        server.shutdown()
    return counts


def _fill_one_store(folder: Path, delays: list[float], clean: Contents) -> Counter[str]:
    """Kill a process after each delay in turn, until one finishes first."""
    path, counts, held = folder / "killed.db", Counter[str](), Contents()
    answered: dict[str, int] = {}
    Model.asked.clear()
    for delay in [*delays, 0]:
        is_finished, sent = _work_for(folder, path, delay)
        acknowledged = sent[:-1] if is_finished else sent
        before, held = held, _contents(path)
        assert before.keys() <= held.keys(), "something that was stored is gone"
        assert all(clean[key] == value for key, value in held.items()), "a result is half written"
        assert all(("corrections", "", id) in held for id in acknowledged), "a correction is lost"
        assert all(Model.asked[d] == n for d, n in answered.items()), "an answer is paid for again"
        answered = {drug: Model.asked[drug] for kind, _, drug in held if kind == "answer"}
        if is_finished:
            break
        counts.update(["kills", f"of them {_stage(held)}"])
    assert held == clean, "the store differs from a clean run's"
    counts["requests that a kill cut short, and were sent again"] += Model.asked.total() - DOCUMENTS
    path.unlink()
    return counts


def _work_for(folder: Path, path: Path, limit: float) -> tuple[bool, list[Any]]:
    """Return whether a process finished, and what it sent: corrected ids, and last its seconds."""
    receiver, sender = PROCESSES.Pipe(duplex=False)
    process, sent = PROCESSES.Process(target=work, args=(folder, path, sender, limit)), []
    process.start()
    sender.close()
    with receiver, suppress(EOFError):
        while True:
            sent.append(receiver.recv())
    process.join()
    assert process.exitcode in (0, -signal.SIGPROF), "a process failed by itself"
    return process.exitcode == 0, sent


def _write_inputs(folder: Path, url: str) -> None:
    notes = ({"id": n, "text": f"Ann Lee takes drug{n} in Oslo."} for n in range(DOCUMENTS))
    (folder / "notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
    asking = {"url": url, "model": "mock", "prompt": "Find drugs.", "labels": ["drug"]}
    for name, words in {"first": ["Ann", "Oslo"], "second": ["Ann", "Lee"]}.items():
        listing = {"use": "gazetteer", "with": {"entries": {"names": words}}}
        steps = [{"use": "llm", "with": asking}, listing]
        (folder / f"{name}.yaml").write_text(json.dumps({"steps": steps}))


def _contents(path: Path) -> Contents:
    """Check a store, and return its results, its corrected layers and its answers."""
    found: Contents = {}
    with standoff.open_store(path) as store, closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
        for (answer,) in connection.execute("SELECT answer FROM _answers"):
            found["answer", "", DRUG.findall(answer)[0]] = answer
        corrected = Counter(str(each.document) for each in store.corrections())
        found |= {("corrections", "", id): count for id, count in corrected.items()}
        for name in (each.name for each in store.list_pipelines()):
            for doc in store.documents(Selection(pipeline=name, corrected=False)):
                found["result", name, doc.id] = doc.to_json()
            for doc in store.documents(Selection(list(corrected), pipeline=name)):
                if doc.id in corrected:
                    found["corrected", name, doc.id] = doc.to_json()
    return found


def _stage(held: Contents) -> str:
    counts = Counter((kind, name) for kind, name, _ in held)
    if counts["result", "first"] < DOCUMENTS:
        return "in the first run" if held else "before any answer was stored"
    is_done = counts["result", "second"] == DOCUMENTS == 2 * counts["corrections", ""]
    return "after the last write" if is_done else "before the second run and corrections ended"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for what, count in sorted(trial(Path(scratch), int([*sys.argv, "100"][1])).items()):
            print(count, what)
        print("Nothing was lost, and no stored answer was asked for again.")
