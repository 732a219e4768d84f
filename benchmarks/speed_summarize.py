"""The default summariser beside sumy's fastest method and LexRank, and on 5,000 documents."""

import json
import resource
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import sumy_peer
from benchmarks.harness import Timing, clusters, command, timed

import standoff


def measure(data: Path) -> Iterator[Timing]:
    """Time 10 and 50 documents from Python and the command line, then 500 and 5,000."""
    names = ("duc2006", "tac2009-a", "tac2010-a", "duc2003-task3")
    texts = [doc["text"] for name in names for c in clusters(data, name) for doc in c["documents"]]
    ten = [doc["text"] for doc in next(clusters(data, "tac2009-a"))["documents"]]
    pipeline, lengths = standoff.load("summarize"), count(99)
    standoff.summarize(ten[0], pipeline=pipeline)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for inputs in (ten, texts[:50]):
            size, peers = len(inputs), _peers(inputs)
            with standoff.open_store(folder / f"python{size}.db", create=True) as store:
                call = partial(standoff.summarize, inputs, pipeline=pipeline, store=store)
                call()  # after that, a new length each time, so that no summary is reused
                stored = timed(lambda call=call: call(words=next(lengths)))
            fresh = timed(partial(standoff.summarize, inputs, pipeline=pipeline), 2)
            for job, ours in (("Summarise {} stored", stored), ("Parse and summarise {}", fresh)):
                for method, seconds in peers.items():
                    yield Timing(f"{job.format(size)} documents", ours, _name(method), seconds)
            yield from _commands(folder, inputs, peers)
        yield from _large(folder, texts)


def _name(method: str) -> str:
    return f"sumy {sumy_peer.METHODS[method]}"


def _peers(texts: list[str]) -> dict[str, float]:
    """Time sumy's fastest method, and LexRank, its best known, on all of some texts.

    The two methods that take linear time compete for fastest; the others compare all sentences.
    """
    sumy_peer.ranked(texts[:1], "luhn")
    seconds = {m: timed(partial(sumy_peer.ranked, texts, m), 2) for m in ("luhn", "sum_basic")}
    fastest = min(seconds, key=seconds.__getitem__)
    return {fastest: seconds[fastest], "lex_rank": timed(partial(sumy_peer.ranked, texts), 1)}


def _commands(folder: Path, texts: list[str], methods: Iterable[str]) -> Iterator[Timing]:
    files = folder / str(len(texts))
    files.mkdir()
    for number, text in enumerate(texts):
        (files / f"{number}.txt").write_text(text, "utf-8")
    ours = timed(partial(command, "summarize", files, "--store", files.with_suffix(".db")), 1)
    for method in methods:
        peer = [sys.executable, sumy_peer.__file__, files, method]
        seconds = timed(partial(subprocess.run, peer, check=True, capture_output=True), 1)
        job = f"`standoff summarize`, {len(texts)} new documents"
        yield Timing(job, ours, _name(method), seconds)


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
