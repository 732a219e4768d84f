"""The `llm` step against a local mock server that takes half a second over each request."""

import json
import random
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Timing, clusters, command, timed

from standoff_llm.grounding import Quotation, ground

LATENCY = 0.5
DOCUMENTS = 200


class SlowServer(BaseHTTPRequestHandler):
    """Quotes the first word of each text."""

    requests = 0

    def do_POST(self) -> None:
        """Answer one chat request."""
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        SlowServer.requests += 1
        time.sleep(LATENCY)
        entry = {"label": "word", "text": request["messages"][-1]["content"].split()[0]}
        choice = {"message": {"content": json.dumps({"extractions": [entry]})}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_: object) -> None:
        """Print nothing."""


def measure(data: Path) -> Iterator[Timing]:
    """Time a run and a re-run by command, and grounding on texts of two sizes."""
    texts = [doc["text"] for each in clusters(data, "tac2009-a") for doc in each["documents"]]
    ThreadingHTTPServer.request_queue_size = 64
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowServer) as server, TemporaryDirectory() as name:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        records, pipeline, store = (Path(name, each) for each in ("a.jsonl", "p.yaml", "s.db"))
        lines = (json.dumps({"id": n, "text": f"{texts[n][:2000]} {n}"}) for n in range(DOCUMENTS))
        records.write_text("\n".join(lines))
        url = f"http://127.0.0.1:{server.server_port}/v1"
        given = {"url": url, "model": "mock", "prompt": "Quote.", "labels": ["word"]}
        pipeline.write_text(json.dumps({"steps": [{"use": "llm", "with": given}]}))
        for job in (f"{DOCUMENTS} documents", "The same again"):
            SlowServer.requests = 0
            seconds = timed(lambda: command("run", pipeline, records, "--store", store), repeats=1)
            yield Timing(job, seconds, note=f"{SlowServer.requests} requests")
        server.shutdown()
    for size in (100_000, 1_000_000):
        yield _grounding(" ".join(texts)[:size])


def _grounding(text: str) -> Timing:
    """Place 1,000 quotations whose case, spacing and quotation marks were changed."""
    words, chance = text.split(), random.Random(0)
    firsts = sorted(chance.sample(range(len(words) - 8), 1000))
    originals = [words[first : first + chance.randint(2, 8)] for first in firsts]
    changed = [
        "\n ".join(each).swapcase().replace("'", "’").replace('"', "”") for each in originals
    ]
    start = time.perf_counter()
    places = ground(text, [Quotation(each) for each in changed])
    seconds = time.perf_counter() - start
    right = sum(
        place is not None
        and text[place.start : place.end].lower().split() == [w.lower() for w in o]
        for place, o in zip(places, originals, strict=True)
    )
    return Timing(
        f"Grounding in {len(text):,} characters", seconds, note=f"{right} of 1,000 placed"
    )
