"""Time `tokenizer`, `parser` and `ner`, storing included, beside a bare `nlp.pipe`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import spacy
from benchmarks.harness import Timing, clusters, command, cpu_time, timed

import standoff
from standoff_nlp.models import spacy_model

PIPELINE = """\
steps:
  - use: tokenizer
  - {{use: parser, with: {{model: {0}}}}}
  - {{use: ner, with: {{model: {0}}}}}
"""
STOCK_SCRIPT = "import sys, spacy; list(spacy.load(sys.argv[1]).pipe(sys.argv[2:]))"
SMALL = "en_core_web_sm"

STORIES, LINES = 280, 5000
"""The stories have over 200,000 tokens."""


def stock_seconds(model: str, texts: list[str], batch_size: int) -> float:
    """Return the CPU seconds that spaCy takes for all the texts, once it is loaded and warm."""
    nlp = spacy.load(spacy_model(model))
    list(nlp.pipe(texts[:5]))
    return timed(lambda: sum(map(len, nlp.pipe(texts, batch_size=batch_size))), 1, cpu_time)


def run_seconds(folder: Path, model: str, texts: list[str], by_command: bool = True) -> float:
    """Return the CPU seconds of one run into a new store, those of a command's worker included."""
    job = Path(mkdtemp(dir=folder))
    pipeline, documents, store = job / "steps.yaml", job / "documents.jsonl", job / "store.db"
    pipeline.write_text(PIPELINE.format(model))
    records = ({"id": str(n), "text": text, "language": "en"} for n, text in enumerate(texts))
    documents.write_text("\n".join(map(json.dumps, records)))

    def run() -> None:
        if by_command:
            command("run", pipeline, documents, "--store", store, "--workers", "1")
        else:
            with standoff.open_store(store) as opened:
                standoff.run(pipeline, documents, store=opened)

    return timed(run, 1, cpu_time)


def measure(data: Path) -> Iterator[Timing]:
    """Yield CPU times. spaCy reads the whole of each input, in batches of a size that suits it.

    Its time leaves out loading and storing. Standoff's is the median of three runs.
    """
    news, reviews = (
        [doc["text"] for cluster in clusters(data, name) for doc in cluster["documents"]]
        for name in ("duc2006", "opinosis")
    )
    stories, lines = news[::3][:STORIES], reviews[:LINES]
    news_seconds = stock_seconds(SMALL, stories, batch_size=8)
    with TemporaryDirectory() as name:
        folder = Path(name)
        run_seconds(folder, SMALL, news[:1])  # the first use of a model exports it
        for job, texts, by_command, peer_seconds in [
            (f"{STORIES} news stories, command", stories, True, news_seconds),
            (f"{STORIES} news stories, Python", stories, False, news_seconds),
            (
                f"{LINES:,} one-line documents, command",
                lines,
                True,
                stock_seconds(SMALL, lines, 64),
            ),
        ]:
            seconds = median(run_seconds(folder, SMALL, texts, by_command) for _ in range(3))
            yield Timing(f"annotate {job}", seconds, "spaCy nlp.pipe", peer_seconds)

        script = [sys.executable, "-c", STOCK_SCRIPT, spacy_model(SMALL), *news[:10]]
        yield Timing(
            "annotate 10 news stories, command",
            run_seconds(folder, SMALL, news[:10]),
            "a spaCy script",
            timed(lambda: subprocess.run(script, check=True), 1, cpu_time),
            "both include starting",
        )
