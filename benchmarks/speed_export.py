"""Exporting many short stored documents, and reading tagged tokens."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import Timing, command, cpu_time, timed

import standoff

DOCUMENTS = 100_000
PIPELINE = "steps:\n  - use: tokenizer\n  - use: sentence-splitter\n"


def measure(data: Path) -> Iterator[Timing]:
    """Time reading WNUT 2017's tags beside spaCy, and a CSV export of its sentences."""
    from spacy.training.converters.conll_ner_to_docs import conll_ner_to_docs

    path = data / "formats/bio/wnut17-dev.conll"
    ours = timed(lambda: list(standoff.read(path)), clock=cpu_time)
    convert: Any = conll_ner_to_docs
    theirs = timed(lambda: list(convert(path.read_text("utf-8"), no_print=True)), clock=cpu_time)
    yield Timing("read 15,733 tagged tokens", ours, "spaCy's converter", theirs, "CPU time")

    [corpus] = standoff.read(path)
    texts = enumerate(islice(cycle(corpus["Source/Sentence"].texts()), DOCUMENTS))
    with TemporaryDirectory() as name:
        records, pipeline, store = (Path(name, each) for each in ("a.jsonl", "a.yaml", "a.db"))
        records.write_text("\n".join(json.dumps({"text": f"{text} {n}"}) for n, text in texts))
        pipeline.write_text(PIPELINE)
        command("run", pipeline, records, "--store", store)
        arguments = "export", "--format", "csv", "--store", str(store), "--out"
        runs = (partial(command, *arguments, f"{name}/out{number}") for number in range(3))
        seconds = median(timed(run, repeats=1, clock=cpu_time) for run in runs)
    note = "CPU time, the median of three; tokens, sentences and paragraphs"
    yield Timing(f"export {DOCUMENTS:,} one-line documents as CSV", seconds, note=note)
