"""The speed of `dedupe` on news: `speed_dedupe.py DATA [large | memory]`. It has no peer."""

import json
import random
import resource
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from benchmarks.harness import Timing, clusters, command, cpu_time, timed

import standoff

STEPS = ("aligner", "concept-builder", "redundancy-remover")
REPEATED = "The storm flooded about 400 homes in the town on Tuesday. "


def reports(data: Path) -> Iterator[str]:
    """Yield news reports, those of one story together."""
    return (doc["text"] for cluster in clusters(data, "duc2006") for doc in cluster["documents"])


def news(data: Path, sentences: int) -> list[str]:
    """Return reports that hold at least so many sentences."""
    annotate, texts, source = standoff.load("annotate"), [], reports(data)
    while sentences > 0:
        texts.append(next(source))
        sentences -= len(annotate(texts[-1])["Sentence"])
    return texts


def after_parsing(job: str, texts: list[str], pipeline: str = "dedupe") -> Timing:
    """Time the three steps of the paper on one cluster."""
    cluster = standoff.Cluster(standoff.read(texts))
    report = standoff.run(pipeline, cluster)
    report.raise_failures()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    seconds = sum(report.seconds[step] for step in STEPS)
    return Timing(f"{pipeline}: {job}, after parsing", seconds, note=f"peak so far {peak:,.0f} MB")


def measure(data: Path) -> Iterator[Timing]:
    """Time small and middling jobs."""
    passages = [" ".join(text.split()[:100]) for text in islice(reports(data), 10)]
    standoff.dedupe(passages)
    seconds = timed(lambda: standoff.dedupe(passages), 5, cpu_time)
    yield Timing("dedupe: ten passages of 100 words, warm, with parsing", seconds)
    for count in (250, 2_500):
        texts = news(data, count)
        for pipeline in ("dedupe", "dedupe-lexical"):
            yield after_parsing(f"{count:,} sentences", texts, pipeline)
    for count in (2_000, 20_000):
        yield after_parsing(f"one sentence {count:,} times", [REPEATED * 20] * (count // 20))
    with TemporaryDirectory() as folder:
        path = Path(folder, "news.jsonl")
        path.write_text("\n".join(json.dumps({"text": text}) for text in news(data, 250)))
        seconds = timed(lambda: command("dedupe", path, "--store", ":memory:"), 2)
        yield Timing("dedupe: command line, 250 sentences", seconds)


def memory(calls: int = 10_000) -> None:
    """Print the peak memory along a series of calls, each on words that no other call has."""
    chance = random.Random(0)
    for call in range(1, calls + 1):
        who, what, *rest = ("".join(chance.choices(ascii_lowercase, k=8)) for _ in range(16))
        second = " ".join(rest) if call % 20 else f"The {what} was sold by {who.title()}."
        standoff.dedupe([f"{who.title()} sold the {what}.", second])
        if call % 1_000 == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{call:,} calls: {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    memory()
