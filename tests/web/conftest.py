import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from deepcrawl.web import review_server
from tests.collection import fill


@pytest.fixture
def db(db):
    return fill(db)


@pytest.fixture
def address(db):
    with review_server(db) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        yield f"http://127.0.0.1:{server.port}"
        server.shutdown()
        thread.join()


@pytest.fixture(scope="package")
def chromium():
    """A browser and its thread: Playwright cannot share one with Twisted's event loop."""
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (executable and find_spec("playwright")) and not os.environ.get("DEEPCRAWL_CI"):
        pytest.skip("needs Chromium and Playwright")
    from playwright.sync_api import sync_playwright

    with ThreadPoolExecutor(1) as thread:
        playwright = thread.submit(lambda: sync_playwright().start()).result()
        try:
            yield (
                thread.submit(playwright.chromium.launch, executable_path=executable).result(),
                thread,
            )
        finally:
            thread.submit(playwright.stop).result()


@pytest.fixture
def visit(chromium):
    """Decorate a function to run it on a page at once. The page must stay on its own origin."""
    browser, thread = chromium

    def run(url, steps, options):
        from playwright.sync_api import expect

        expect.set_options(timeout=30_000)
        requests, errors = [], []
        with browser.new_context(**options) as context:
            page = context.new_page()
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", errors.append)
            page.on("console", lambda m: "Security Policy" in m.text and errors.append(m.text))
            page.goto(url)
            steps(page, expect)
            assert page.evaluate("() => window.planted") is None
        origin = "/".join(url.split("/")[:3])
        assert [r for r in requests if not r.startswith(origin) or r.endswith("/planted")] == []
        assert errors == []

    return lambda url, **options: lambda steps: thread.submit(run, url, steps, options).result()
