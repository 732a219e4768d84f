"""Commands and the viewer's pages on a store of 50 million tokens.

The store, which `large_store.py` describes, is kept in the folder that `SCALE_FOLDER` names, by
default among the temporary files. Building it takes three minutes and 2 GB, and timing it about one
minute. Times are by the clock. The first run is scaled up from 300 articles, really annotated.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Thread
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from benchmarks import large_store
from benchmarks.harness import Timing, timed

import standoff
from standoff_web.server import Viewer

FOLDER = Path(os.environ.get("SCALE_FOLDER", Path(gettempdir(), "standoff-scale")))
STORE, CORPUS = FOLDER / "s.db", FOLDER / "corpus"
COPIES = 223
SELECTIVE = "Sentence containing Entity[label=PERSON] containing Token[lemma=resign]"
LAST = f"{COPIES - 1}-7"


def measure(data: Path) -> Iterator[Timing]:
    """Build the store if need be, and time what a user does with it."""
    if not CORPUS.exists():
        large_store.write_corpus(large_store.originals(data), COPIES, CORPUS)
    large_store.bring_up_to_date(FOLDER, STORE)
    yield (first := _first_run())
    again = _command("unchanged re-run", "run", "annotate", str(CORPUS))
    yield Timing(again.job, again.seconds, "the first run", first.seconds, again.note)
    for job, arguments in {
        "selective query": ["query", SELECTIVE],
        "a rare name": ["query", 'Entity[text="Bill Clinton"]'],
        "a word, in the older pipeline": ["query", "Token[text=resigned]", "--pipeline=listed"],
        "show a document": ["show", LAST, "--layer=Entity"],
    }.items():
        yield min((_command(job, *arguments) for _ in range(3)), key=lambda each: each.seconds)
    yield from _pages()
    yield from _from_python()
    yield _command("count every layer", "layers")
    yield _command("prune, with nothing to erase", "prune")


def _first_run() -> Timing:
    """Time one copy, with the models loaded, and scale that."""
    pipeline = standoff.load("annotate")
    pipeline("Ann Lee left Oslo.")
    with TemporaryDirectory() as folder, standoff.open_store(Path(folder, "s.db")) as store:
        run = partial(standoff.run, pipeline, CORPUS / "0.jsonl", store=store, workers=0)
        start, seconds = time.process_time(), timed(run, repeats=1)
        note = f"CPU {COPIES * (time.process_time() - start):.0f} s; scaled {COPIES} times"
    return Timing("first run of `annotate`, one process", COPIES * seconds, note=note)


def _command(job: str, *arguments: str) -> Timing:
    """Time a command. A small process starts it, as a child inherits its parent's peak memory."""
    program = Path(sys.executable).with_name("standoff")
    starter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    line = [sys.executable, "-c", starter, str(program), *arguments, "--store", str(STORE)]
    seconds, cpu, kilobytes = map(float, subprocess.check_output(line).split())
    return Timing(job, seconds, note=f"CPU {cpu:.2f} s, {kilobytes / 1000:.0f} MB")


def _pages() -> Iterator[Timing]:
    viewer, opener = Viewer(STORE), build_opener(ProxyHandler({}))
    (thread := Thread(target=viewer.run)).start()
    document = urlencode({"source": CORPUS.resolve() / f"{COPIES - 1}.jsonl", "id": LAST})
    try:
        for job, page in {
            "the list": "",
            "the list by id": "?sort=id",
            "a search of all texts": "?find=resign",
            "a search that finds every text": "?find=the",
            "a document": f"document?{document}",
            "a selective query": f"query?{urlencode({'pattern': SELECTIVE})}",
            "the first page of every token": "query?pattern=Token",
        }.items():
            yield _in_process(f"viewer: {job}", lambda: opener.open(viewer.address + page).read())  # noqa: B023
    finally:
        viewer.stop()
        thread.join()


def _from_python() -> Iterator[Timing]:
    with standoff.open_store(STORE) as store:
        added = standoff.Correction(document=LAST, layer="Entity", start=0, end=1, action="add")
        yield _in_process(
            "a correction, and undoing it", lambda: store.undo(store.correct(added)[0].number or 0)
        )
        rows = f"SELECT group_concat(text) FROM Entity WHERE document = '{LAST}'"
        execute = store.database.execute  # type: ignore[attr-defined]
        yield _in_process("one document's rows of a view", partial(execute, rows))


def _in_process(name: str, job: Callable[[], object]) -> Timing:
    job()
    start = time.process_time()
    seconds = timed(job, repeats=2)
    return Timing(name, seconds, note=f"CPU {(time.process_time() - start) / 2:.3f} s")
