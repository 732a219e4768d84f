"""What `extract` adds to `annotate`, and that linking names stays linear in the documents."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Timing, clusters, command, cpu_time, timed

from standoff import Cluster, Document
from standoff.testing import apply
from standoff_extract.names.name_linker import NameLinker
from standoff_text import given_names


def measure(data: Path) -> Iterator[Timing]:
    """Take the CPU time of both pipelines from the command line, and then of the linker alone."""
    texts = [doc["text"] for each in clusters(data, "tac2010-a") for doc in each["documents"]]
    for count in (3, 400):
        with tempfile.TemporaryDirectory() as name:
            for number, text in enumerate(texts[:count]):
                Path(name, f"{number}.txt").write_text(text, encoding="utf-8")
            options = name, "--store=:memory:", "--workers=0"
            annotate, extract = (
                timed(lambda p=each, o=options: command("run", p, *o), 2, cpu_time)
                for each in ("annotate", "extract")
            )
        note = f"{extract / annotate:.2f} times as long as annotate"
        yield Timing(f"standoff run extract, {count} reports", extract, note=note)
    for count in (1000, 10_000):
        cluster = _invented(count)
        seconds = timed(lambda each=cluster: apply(NameLinker(), each), 1, cpu_time)
        yield Timing(f"name-linker, {count:,} documents of 20 names", seconds)


def _invented(count: int) -> Cluster:
    """Make documents of names alone, in which a few surnames are very common."""
    draw, words = random.Random(0), sorted(map(str.title, given_names()))
    docs = []
    for number in range(count):
        surnames = [words[int(len(words) * draw.random() ** 4)] for _ in range(20)]
        forms = draw.choices(["{0} {1}", "{1}", "{1} {0} Inc.", "the {1} Council"], k=20)
        names = [
            form.format(draw.choice(words), s) for form, s in zip(forms, surnames, strict=True)
        ]
        doc, start = Document("; ".join(names), id=str(number)), 0
        for form, name in zip(forms, names, strict=True):
            label = "PERSON" if form.endswith("}") else "ORG"
            start = doc.add("Entity", start, start + len(name), label=label).end + 2
        docs.append(doc)
    return Cluster(docs)
