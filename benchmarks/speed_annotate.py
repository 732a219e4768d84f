"""Time `tokenizer`, `parser` and `ner`, storing included, beside a bare `nlp.pipe`."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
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
SMALL, MEDIUM = "en_core_web_sm", "en_core_web_md"


def stock_rate(model: str, texts: list[str], batch_sizes: tuple[int, ...]) -> float:
    """Return the CPU seconds a character that spaCy takes at the best of some batch sizes."""
    nlp = spacy.load(spacy_model(model))
    list(nlp.pipe(texts[:5]))
    seconds = min(
        timed(lambda size=size: list(nlp.pipe(texts, batch_size=size)), 1, cpu_time)
        for size in batch_sizes
    )
    return seconds / sum(map(len, texts))


def run_seconds(folder: Path, model: str, texts: list[str], by_command: bool = True) -> float:
    """Return the CPU seconds of one run into a new store."""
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
    """Yield CPU times. On the large inputs, spaCy's is scaled up from a sample."""
    news, reviews = (
        [doc["text"] for cluster in clusters(data, name) for doc in cluster["documents"]]
        for name in ("duc2006", "opinosis")
    )
    lines = list(islice(cycle(reviews), 10_000))
    long_text = " ".join(" ".join(news * 2).split())[:5_000_000]
    rates = {model: stock_rate(model, news[:24], (2, 8, 32)) for model in (SMALL, MEDIUM)}
    line_rate = stock_rate(SMALL, reviews[:600], (32, 256))
    with TemporaryDirectory() as name:
        folder = Path(name)
        for model in rates:
            run_seconds(folder, model, news[:1])  # the first use of a model exports it
        for job, model, texts, by_command, rate in [
            ("300 news stories, Python", SMALL, news[:300], False, rates[SMALL]),
            ("300 news stories, command", SMALL, news[:300], True, rates[SMALL]),
            (f"300 news stories, {MEDIUM}, command", MEDIUM, news[:300], True, rates[MEDIUM]),
            ("10,000 one-line documents, command", SMALL, lines, True, line_rate),
            ("one text of 5M characters, command", SMALL, [long_text], True, rates[SMALL]),
        ]:
            seconds = run_seconds(folder, model, texts, by_command)
            peer_seconds = rate * sum(map(len, texts))
            note = "CPU; spaCy's is scaled from a sample, without loading or storing"
            yield Timing(f"annotate {job}", seconds, "spaCy nlp.pipe", peer_seconds, note)

        script = [sys.executable, "-c", STOCK_SCRIPT, spacy_model(SMALL), *news[:10]]
        yield Timing(
            "annotate 10 news stories, command",
            run_seconds(folder, SMALL, news[:10]),
            "a spaCy script",
            timed(lambda: subprocess.run(script, check=True), 1, cpu_time),
            "CPU; both include starting",
        )
