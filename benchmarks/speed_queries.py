"""Queries on a large store, beside gatenlp.

Annotating the five million tokens takes minutes, so the store is kept in the folder for
temporary files, and a later run uses it again.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import gatenlp
from benchmarks.gatenlp_peer import articles, as_gatenlp
from benchmarks.harness import Timing, command, cpu_time, timed

import standoff
from standoff import Store

TOKENS = 5_000_000
COMPARED_TOKENS = 1_000_000
"""The size of the corpus on which both Standoff and gatenlp are timed."""

SELECTIVE = "Sentence containing Entity[label=PERSON] containing Token[lemma=resign]"
SCAN = "Token[pos=ADJ] Token[pos=NOUN]"


def _resignations(doc: gatenlp.Document) -> int:
    annotations = doc.annset()
    verbs = [
        token for token in annotations.with_type("Token") if token.features["lemma"] == "resign"
    ]
    people = [
        name for name in annotations.with_type("Entity") if name.features["label"] == "PERSON"
    ]
    return sum(
        any(map(sentence.iscovering, verbs)) and any(map(sentence.iscovering, people))
        for sentence in annotations.with_type("Sentence")
    )


def _pairs(doc: gatenlp.Document) -> int:
    tags = [token.features["pos"] for token in doc.annset().with_type("Token")]
    return sum(pair == ("ADJ", "NOUN") for pair in pairwise(tags))


def _load_and_loop(files: list[Path], loop: Callable[[gatenlp.Document], int]) -> int:
    return sum(loop(gatenlp.Document.load(str(file))) for file in files)


def _fetch(store: Store, pattern: str) -> int:
    return sum(1 for _ in store.query(pattern))


def _timings(store: Store, path: Path, files: list[Path]) -> Iterator[Timing]:
    """Time both queries on a store, and beside them gatenlp on `files`, if there are any."""
    tokens = store.query("Token").count()
    for name, pattern, loop in (
        ("Selective query", SELECTIVE, _resignations),
        ("Scan", SCAN, _pairs),
    ):
        job, note, peer = f"{name}, {tokens:,} tokens", f"{_fetch(store, pattern):,} hits", None
        if files:
            start = cpu_time()
            note += f"; gatenlp {_load_and_loop(files, loop):,}"
            peer = cpu_time() - start
        yield Timing(
            job, timed(partial(_fetch, store, pattern), 3, cpu_time), "gatenlp", peer, note
        )
        printing = timed(partial(command, "query", pattern, "--store", path))
        yield Timing(f"{job}, command line", printing, "gatenlp", peer)


def _beside_gatenlp(data: Path, folder: Path) -> Iterator[Timing]:
    with standoff.open_store(path := folder / "compared.db") as store:
        standoff.run("annotate", articles(data, COMPARED_TOKENS), store=store, workers=None)
        files = []
        for number, doc in enumerate(store.documents()):
            files.append(folder / f"{number}.bdocjs")
            as_gatenlp(doc).save(str(files[-1]))
        yield from _timings(store, path, files)
        one = standoff.Selection([next(store.list_documents()).id])
        seconds = timed(lambda: list(store.query(SCAN, one)), 5, cpu_time)
    peer = timed(partial(_load_and_loop, files[:1], _pairs), 5, cpu_time)
    yield Timing("Scan, one article", seconds, "gatenlp", peer)


def measure(data: Path) -> Iterator[Timing]:
    """Time a selective query and a full scan. gatenlp loads its own JSON files and loops."""
    with TemporaryDirectory() as folder:
        yield from _beside_gatenlp(data, Path(folder))
    path = Path(gettempdir(), "standoff-benchmark.db")
    with standoff.open_store(path) as store:
        if not store.count_documents():
            standoff.run("annotate", articles(data, TOKENS), store=store, workers=None)
        yield from _timings(store, path, [])
