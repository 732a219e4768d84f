"""Check the text of saved web pages against what Chromium shows, with no scripts and no network.

    python -m benchmarks.accuracy_pages DATA

Each line that is kept must have the words of one line that the browser shows, in order.
"""

import logging
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

import standoff

WORD = re.compile(r"[^\W\d]+|\d+")
LABEL = re.compile(r"^(?:\w+\.|\[\w+\]) ")
"""The number of an item or a note, which a browser draws and leaves out of its text."""

FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
UNHIDE = "document.body.style.setProperty('visibility', 'visible', 'important')"
"""One page hides itself until a script has run."""


def shown_texts(pages: list[Path]) -> Iterator[str]:
    """Yield the text that the browser shows for each page."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        context = browser.new_context(java_script_enabled=False, offline=True)
        context.route("**/*", lambda route: route.abort())
        tab = context.new_page()
        for page in pages:
            tab.set_content(page.read_text("utf-8"), wait_until="domcontentloaded")
            tab.evaluate(UNHIDE)
            yield tab.evaluate("document.body.innerText")


def words(line: str) -> tuple[str, ...]:
    """Give a line's words and numbers, whatever their case and height."""
    return tuple(WORD.findall(unicodedata.normalize("NFKC", line).lower()))


def main(data: Path) -> None:
    """Print each line that differs, and the count."""
    logging.disable(logging.WARNING)
    pages, kept, differing = sorted((data / "formats" / "html").iterdir()), 0, 0
    for page, text in zip(pages, shown_texts(pages), strict=True):
        shown = set(map(words, text.splitlines()))
        [doc] = standoff.read([page])
        for line in filter(words, doc.text.splitlines()):
            kept += 1
            if shown.isdisjoint([words(line), words(LABEL.sub("", line))]):
                differing += 1
                print(f"{page.name}: {line[:80]}")
    print(f"{differing} of {kept} lines in {len(pages)} pages differ from the browser's")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
