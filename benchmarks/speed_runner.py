"""Time the runner and the store: start-up, re-runs, workers, the writer and a plain plugin."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import gatenlp
from benchmarks.gatenlp_peer import articles, as_gatenlp
from benchmarks.harness import Timing, clusters, command, timed

import standoff
from standoff import Document, Pipeline, annotator
from standoff.testing import apply

PIPELINE = "steps: [{use: tokenizer}, {use: parser}, {use: ner}]"
CUES = {"may", "perhaps", "could", "say"}


@annotator(reads="Token.lemma", writes="Hedge.cue")
def hedges(doc: Document) -> None:
    """Mark cue words, in a plain loop."""
    for token in doc["Token"]:
        if token["lemma"] in CUES:
            doc.add("Hedge", token.start, token.end, cue=token["lemma"])


def gatenlp_hedges(doc: gatenlp.Document) -> None:
    """Do the same in gatenlp."""
    found = doc.annset("Hedges")
    found.clear()
    for token in doc.annset().with_type("Token"):
        if token.features["lemma"] in CUES:
            found.add(token.start, token.end, "Hedge", {"cue": token.features["lemma"]})


def measure(data: Path) -> Iterator[Timing]:
    """Yield wall times, unless a note says otherwise."""
    yield Timing("standoff --help", timed(lambda: command("--help"), 7))
    with TemporaryDirectory() as name:
        pipeline = Path(name, "steps.yaml")
        pipeline.write_text(PIPELINE)
        yield from _plain_loop(data, pipeline)
        yield from _workers(data, pipeline)
        yield from _short_documents(data, pipeline)


def _plain_loop(data: Path, pipeline: Path) -> Iterator[Timing]:
    annotate, texts = standoff.load(pipeline), list(articles(data, 100_000))
    docs = list(map(annotate, texts))
    copies = list(map(as_gatenlp, docs))
    ours = timed(lambda: [apply(hedges(), doc) for doc in docs])
    theirs = timed(lambda: list(map(gatenlp_hedges, copies)))
    yield Timing("a plugin as a plain loop, 100,000 tokens in memory", ours, "gatenlp", theirs)

    files = [str(pipeline.with_name(f"{number}.bdocjs")) for number in range(len(copies))]
    for copy, file in zip(copies, files, strict=True):
        copy.save(file)

    def load_loop_save() -> None:
        for file in files:
            gatenlp_hedges(doc := gatenlp.Document.load(file))
            doc.save(file)

    with standoff.open_store(pipeline.with_name("loop.db")) as store:
        both = Pipeline.of(annotate, hedges())
        standoff.run(both, texts, store=store)
        ours = timed(lambda: standoff.run(both, texts, store=store, force=["hedges"]))
    yield Timing("the same, loading and storing", ours, "gatenlp", timed(load_loop_save, 1))


def _workers(data: Path, pipeline: Path) -> Iterator[Timing]:
    small, large = (
        _corpus(pipeline.parent, (doc.text for doc in articles(data, tokens)))
        for tokens in (200_000, 2_000_000)
    )
    one, _ = _run(pipeline, large, "one.db", "--workers=1")
    two, memory = _run(pipeline, large, "two.db", "--workers=2")
    _, less_memory = _run(pipeline, small, "small.db", "--workers=2")
    store = pipeline.with_name("two.db")
    tokens = int(command("query", "Token", "--count", "--store", store))
    note = f"{tokens:,} tokens; the store takes {store.stat().st_size / tokens:.1f} bytes a token"
    yield Timing("annotate news, one worker", one, note=note)
    note = f"the largest process takes {memory} MB, and {less_memory} MB on a tenth of the corpus"
    yield Timing("annotate news, two workers", two, "one worker", one, note)

    def spent(who: int) -> float:
        return sum(resource.getrusage(who)[:2])

    with standoff.open_store(pipeline.with_name("writer.db")) as opened:
        writer, workers = spent(resource.RUSAGE_SELF), spent(resource.RUSAGE_CHILDREN)
        standoff.run(pipeline, large, store=opened, workers=1)
        writer, workers = (
            spent(resource.RUSAGE_SELF) - writer,
            spent(resource.RUSAGE_CHILDREN) - workers,
        )
    note = f"CPU; {tokens / writer:,.0f} tokens a second, enough for {workers / writer:.0f} workers"
    yield Timing("read that news and write its results", writer, note=note)


def _short_documents(data: Path, pipeline: Path) -> Iterator[Timing]:
    lines = [doc["text"] for cluster in clusters(data, "opinosis") for doc in cluster["documents"]]
    corpus = _corpus(pipeline.parent, islice(cycle(lines), 100_000))
    for job in ("annotate 100,000 one-line documents, two workers", "the same again, unchanged"):
        seconds, memory = _run(pipeline, corpus, "lines.db", "--workers=2")
        yield Timing(job, seconds, note=f"the largest process takes {memory} MB")


def _corpus(folder: Path, texts: Iterable[str]) -> Path:
    path = Path(mkdtemp(dir=folder), "corpus.jsonl")
    path.write_text("".join(json.dumps({"text": text, "language": "en"}) + "\n" for text in texts))
    return path


def _run(pipeline: Path, corpus: Path, store: str, workers: str) -> tuple[float, int]:
    """Return the seconds of a command, and the megabytes of its largest process."""
    # A child's peak counts the memory that it had at birth, so a small process starts it.
    script = "import subprocess as s, sys; s.run(sys.argv[1:], check=True)"
    script += "; import resource as r; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss >> 10)"
    program = Path(sys.executable).with_name("standoff")
    arguments: list[Any] = [sys.executable, "-c", script, program, "run", pipeline, corpus, workers]
    env, printed = os.environ | {"STANDOFF_STORE": str(pipeline.with_name(store))}, []

    def run() -> None:
        printed.append(subprocess.run(arguments, env=env, check=True, capture_output=True).stdout)

    return timed(run, 1), int(printed[0].split()[-1])
