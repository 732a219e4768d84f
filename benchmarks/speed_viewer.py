"""Time the viewer's pages in Chromium.

The store of five million tokens is the one that speed_queries.py keeps, and is made if need be.
"""

import logging
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir
from threading import Thread
from urllib.parse import urlencode

from benchmarks.gatenlp_peer import articles
from benchmarks.harness import Timing
from benchmarks.speed_queries import SELECTIVE, TOKENS
from playwright.sync_api import Page, sync_playwright

import standoff
from standoff_web.editing.editor import Editor
from standoff_web.server import Viewer

LONG = 1_000_000
SAVES = 20
UNTIL_SAVED = """(key) => new Promise((resolve) => {
    const [status, start] = [document.getElementById("status"), performance.now()];
    const tell = () => requestAnimationFrame(() => resolve(performance.now() - start));
    const observer = new MutationObserver(() => status.matches(".saved") && tell());
    observer.observe(status, { childList: true });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""

logging.disable(logging.INFO)  # importing gatenlp turns on the logs of every library


@contextmanager
def _served(path: Path, editor: Editor | None = None) -> Iterator[str]:
    viewer = Viewer(path, editor=editor)
    thread = Thread(target=viewer.run)
    thread.start()
    try:
        yield viewer.address
    finally:
        viewer.stop()
        thread.join()


def _timing(job: str, page: Page, act: Callable[[], object], shown: str) -> Timing:
    """Take the best of three, from an action until the frame that shows an element."""
    session, runs = page.context.new_cdp_session(page), []
    session.send("Performance.enable")

    def clocks() -> tuple[float, float, float]:
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        return time.perf_counter(), time.process_time(), metrics["ProcessTime"]

    for _ in range(4):
        before = clocks()
        act()
        page.wait_for_function("shown => document.querySelector(shown)", arg=shown)
        page.evaluate("new Promise(requestAnimationFrame)")
        runs.append([now - then for now, then in zip(clocks(), before, strict=True)])
    seconds, python, browser = map(min, zip(*runs[1:], strict=True))  # the first starts a renderer
    return Timing(f"Viewer: {job}", seconds, note=f"CPU: Python {python:.2f}, page {browser:.2f}")


def _large_store(page: Page, path: Path) -> Iterator[Timing]:
    with standoff.open_store(path) as store:
        last = next(store.list_documents(offset=store.count_documents() - 1))
    with _served(path) as address:
        for job, asked, shown in [
            ("the list", "", "tbody a"),
            ("a search of all texts", "?find=harbour", "h1"),
            ("a document", f"document?{urlencode({'source': last.source, 'id': last.id})}", ".tag"),
            ("a selective query", f"query?{urlencode({'pattern': SELECTIVE})}", "#counts dt"),
            ("the first page of every token", "query?pattern=Token&by=pos", ".hit"),
        ]:
            yield _timing(
                job, page, partial(page.goto, address + asked, wait_until="commit"), shown
            )


def _saves(page: Page, path: Path) -> Timing:
    """Time corrections by the page's own clock, from the key to the frame that says "Saved"."""
    with standoff.open_store(path) as store:
        last = list(store.list_documents(offset=store.count_documents() - SAVES // 2))
    seconds = []
    with _served(path, Editor()) as address:
        for info in last:
            page.goto(f"{address}document?{urlencode({'source': info.source, 'id': info.id})}")
            page.wait_for_selector("#labels button", state="attached")
            page.keyboard.press("ArrowRight")
            seconds += [page.evaluate(UNTIL_SAVED, key) / 1000 for key in ("x", "u")]
    note = f"the median of {len(seconds)}; the slowest took {max(seconds):.3f}"
    return Timing("Viewer: a correction is saved", median(seconds), note=note)


def _long_document(page: Page, path: Path, folder: Path) -> Iterator[Timing]:
    with standoff.open_store(path) as store:
        text = ""
        for doc in store.documents(layers=[]):
            if len(text := f"{text}{doc.text}\n\n") >= LONG:
                break
    with standoff.open_store(folder / "long.db") as store:
        standoff.run("annotate", standoff.Document(text[:LONG], id="a", source="b"), store=store)
    with _served(folder / "long.db") as address:
        for job, act, shown in [
            ("open", partial(page.goto, f"{address}document?source=b&id=a"), ".tag"),
            ("switch tokens on or off", page.get_by_role("checkbox", name="Token").click, ".tag"),
            ("select", partial(page.keyboard.press, "ArrowRight"), ".selected"),
            ("scroll", partial(page.evaluate, "scrollBy(0, 50000)"), ".tag"),
        ]:
            yield _timing(f"{LONG:,} characters, {job}", page, act, shown)


def measure(data: Path) -> Iterator[Timing]:
    """Time pages and corrections on a large store, and then one very long document."""
    path = Path(gettempdir(), "standoff-benchmark.db")
    with standoff.open_store(path) as store:
        if not store.count_documents():
            standoff.run("annotate", articles(data, TOKENS), store=store)
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        yield from _large_store(page, path)
        yield _saves(page, Path(shutil.copy(path, folder)))
        yield from _long_document(page, path, Path(folder))
