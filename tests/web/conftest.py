import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from standoff_web.server import Viewer

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running, so it must not outlive a module.
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("there is no Chromium on PATH; install it with `apt install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page whose test fails if a script throws or the security policy has to step in."""
    page, faults = browser.new_page(viewport={"width": 1300, "height": 800}), []
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def markup():
    """Text that would add an element with the id `injected` if it were ever read as HTML."""
    return """"'></script></title></textarea><img id=injected src=x onerror=boom()><!--<script>"""


@pytest.fixture(scope="session")
def serving():
    """Serve a store from a thread, for a `with` block."""

    @contextmanager
    def serving(path, editor=None):
        viewer = Viewer(path, editor=editor)
        thread = threading.Thread(target=viewer.run)
        thread.start()
        try:
            yield viewer.address
        finally:
            viewer.stop()
            thread.join()

    return serving


@pytest.fixture(scope="session")
def assert_fits():
    """Check that a page is no wider than a phone, and that no text is squeezed into a thread."""
    squeezed = """() => [...document.querySelectorAll("td, th, dd, dt, p, h1, h3, .hit")]
        .filter((node) => node.textContent.trim().length > 12 && node.offsetHeight > 80)
        .filter((node) => node.offsetWidth < 80)
        .map((node) => node.outerHTML.slice(0, 80))"""

    def assert_fits(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, page.url
        assert page.evaluate(squeezed) == [], page.url

    return assert_fits
