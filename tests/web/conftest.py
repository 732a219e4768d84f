import shutil

import pytest
from playwright.sync_api import sync_playwright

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
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def markup():
    """Text that would add an element with the id `injected` if it were ever read as HTML."""
    return """"'></script></title></textarea><img id=injected src=x onerror=boom()><!--<script>"""
