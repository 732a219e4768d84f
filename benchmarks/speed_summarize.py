"""The default summariser beside sumy's LexRank, and on a cluster of 5,000 documents.

Usage: speed_summarize.py DATA
"""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import sumy_peer
from benchmarks.harness import Timing, clusters, command, timed

import standoff

PEER = "sumy LexRank"


def measure(data: Path) -> Iterator[Timing]:
    """Time 10 and 50 documents from Python and the command line, then 500 and 5,000."""
    names = ("duc2006", "tac2009-a", "tac2010-a", "duc2003-task3")
    texts = [doc["text"] for name in names for c in clusters(data, name) for doc in c["documents"]]
    ten = [doc["text"] for doc in next(clusters(data, "tac2009-a"))["documents"]]
    fifty, pipeline, lengths = texts[:50], standoff.load("summarize"), count(99)
    standoff.summarize(ten[0], pipeline=pipeline)
    with TemporaryDirectory() as name:
        folder = Path(name)
        with standoff.open_store(folder / "python.db", create=True) as store:

            def stored() -> None:  # a new length each time, so that no summary is reused
                standoff.summarize(ten, words=next(lengths), pipeline=pipeline, store=store)

            stored()
            peer = timed(partial(sumy_peer.ranked, ten))
            yield Timing("Summarise 10 stored documents", timed(stored, 5), PEER, peer)
        ours = timed(partial(standoff.summarize, ten, pipeline=pipeline))
        yield Timing("Parse and summarise 10 documents", ours, PEER, peer)
        ours = timed(partial(standoff.summarize, fifty, pipeline=pipeline), 2)
        peer = timed(partial(sumy_peer.ranked, fifty), 1)
        yield Timing("Parse and summarise 50 documents", ours, PEER, peer)
        yield from _commands(folder, ten, fifty)
        yield from _large(folder, texts)


def _commands(folder: Path, *inputs: list[str]) -> Iterator[Timing]:
    for texts in inputs:
        files = folder / str(len(texts))
        files.mkdir()
        for number, text in enumerate(texts):
            (files / f"{number}.txt").write_text(text, "utf-8")
        peer = [sys.executable, sumy_peer.__file__, files]
        yield Timing(
            f"`standoff summarize`, {len(texts)} new documents",
            timed(partial(command, "summarize", files, "--store", files.with_suffix(".db")), 1),
            PEER,
            timed(partial(subprocess.run, peer, check=True, capture_output=True), 1),
        )


def _large(folder: Path, texts: list[str]) -> Iterator[Timing]:
    """Time two sizes. The sets have too few documents, so some recur less a paragraph."""
    shortened = (text.split("\n\n", 1)[-1] for text in cycle(texts))
    many = [*texts, *islice(shortened, 5000)]
    for size in (500, 5000):
        file = folder / f"{size}.jsonl"
        file.write_text("\n".join(json.dumps({"text": text}) for text in many[:size]))
        seconds = timed(partial(command, "summarize", file, "--store", ":memory:"), 1)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
        job = f"`standoff summarize`, {size:,} documents in one cluster"
        yield Timing(job, seconds, note=f"largest process so far {peak} MB")


if __name__ == "__main__":
    for timing in measure(Path(sys.argv[1])):
        print(timing, flush=True)
