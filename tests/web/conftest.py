import os

import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, PATIENCE_MS, chromium, new_page
from tests.serving import serving


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        refuse = pytest.fail if os.environ.get("MEMCTL_TEST_BROWSER_REQUIRED") else pytest.skip
        refuse("chromium is not on PATH, and MEMCTL_TEST_CHROMIUM does not name it")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def served(browser, memctl):
    with serving(memctl) as served:
        yield served


@pytest.fixture
def page(browser, served):
    """Any error in a script, breach of the content policy, or request to another host fails the test."""
    page, faults = new_page(browser), []
    own = ("http://127.0.0.1:", "blob:")
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    # The browser also logs each refusal by the API, which is no fault.
    page.on("console", lambda said: "/api/v1/" in said.location["url"] or faults.append(said.text))
    yield page
    page.close()
    assert faults == []
