"""What `coreference` adds to the steps before it, and that it stays linear on a long document."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Timing, clusters, command, cpu_time, timed

import standoff
from standoff import Cluster, Document
from standoff_nlp.coreference.coreference import Coreference
from standoff_nlp.ner import Ner
from standoff_nlp.parser import Parser
from standoff_nlp.tokenizer import Tokenizer

BEFORE = "tokenizer, parser and ner"


def measure(data: Path) -> Iterator[Timing]:
    """Take the CPU time of the step by Python on several inputs, and then by command line."""
    texts = [doc["text"] for each in clusters(data, "duc2004-task5") for doc in each["documents"]]
    whole = "\n\n".join(texts)
    yield _added("one report", texts[1:2])
    yield _added("100 reports", texts[:100])
    yield _added("one document of 200,000 characters", [whole[:200_000]])
    yield _added("one document of 2,000,000 characters", [whole[:2_000_000]])

    with tempfile.TemporaryDirectory() as name:
        (reports := Path(name, "reports")).mkdir()
        for number, text in enumerate(texts[:300]):
            (reports / f"{number}.txt").write_text(text, encoding="utf-8")
        before = Path(name, "before.yaml")
        before.write_text("steps: [{use: tokenizer}, {use: parser}, {use: ner}]")
        full, part = (
            timed(lambda each=each: command("run", each, reports, "--store=:memory:"), 2, cpu_time)
            for each in ("annotate", before)
        )
    job = "standoff run annotate, 300 reports"
    yield Timing(job, full, note=f"{full / part - 1:.0%} more than {BEFORE}")


def _added(job: str, texts: list[str]) -> Timing:
    cluster = Cluster(Document(text, id=str(number)) for number, text in enumerate(texts))
    before = standoff.Pipeline.of(Tokenizer(), Parser(), Ner())
    both = standoff.Pipeline.of(before, Coreference())
    repeats = 20 if len(texts[0]) * len(texts) < 20_000 else 2
    part, full = (
        timed(lambda each=each: each(cluster), repeats, cpu_time) for each in (before, both)
    )
    return Timing(
        f"coreference, {job}", full - part, note=f"adds {full / part - 1:.0%} to {BEFORE}"
    )
