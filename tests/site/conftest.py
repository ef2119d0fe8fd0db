"""The built site, served under a sub-path, and browsers to open it in."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import Browser, Page, Playwright, expect, sync_playwright

from tests.site.browsers import PATIENCE_MS, build_site, checked_page, go, wait_ready
from tools.browsers import launch
from tools.site.server import PagesServer

expect.set_options(timeout=PATIENCE_MS / 2)


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Built once for all test workers, unless SPLITBENCH_SITE names a site that is built."""
    if built := os.environ.get("SPLITBENCH_SITE"):
        return Path(built)
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with FileLock(shared / "site.lock"):
        if not (shared / "site").exists():
            done = build_site(shared / "site")
            assert done.returncode == 0, done.stderr
    return shared / "site"


@pytest.fixture(scope="session")
def site(site_folder: Path) -> Iterator[PagesServer]:
    with PagesServer(site_folder) as server:
        yield server


@pytest.fixture(scope="session")
def playwright() -> Iterator[Playwright]:
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright: Playwright) -> Iterator[Browser]:
    with launch(playwright.chromium) as chromium:
        yield chromium


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    with checked_page(browser) as blank:
        yield blank


@pytest.fixture
def firefox_page(playwright: Playwright) -> Iterator[Page]:
    with launch(playwright.firefox) as firefox, checked_page(firefox) as blank:
        yield blank


@pytest.fixture(scope="session")
def booted_page(browser: Browser, site: PagesServer) -> Iterator[Page]:
    with checked_page(browser, permissions=["clipboard-read", "clipboard-write"]) as page:
        # Or a reload would tell of the files that some earlier test left open.
        page.add_init_script("sessionStorage.clear()")
        page.goto(f"{site.url}#t=char")
        wait_ready(page)
        yield page


@pytest.fixture
def live_page(booted_page: Page) -> Iterator[Page]:
    """One boot for most tests: a new fragment replaces nearly all of the page's state."""
    page = booted_page
    yield page
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(color_scheme="light")
    go(page, t="char", text="")
    # What a test has added would take the name that the next one expects.
    page.evaluate("""() => {
      document.querySelector("#picker .add").click();
      for (const forget of document.querySelectorAll("dialog li button")) forget.click();
      document.querySelector("dialog[open]").close();
    }""")


@pytest.fixture
def visit(live_page: Page) -> Callable[..., Page]:
    """Give the live page these URL parameters."""
    return partial(go, live_page)


@pytest.fixture
def count_view(visit, monkeypatch, tmp_path):
    """Opens Count with some parameters, and leaves it without files and with More closed."""
    monkeypatch.chdir(tmp_path)
    yield lambda **parameters: visit(view="count", **parameters)
    page = visit(view="count", t="char", example=1)
    page.get_by_role("button", name="Remove", exact=True).click()
    page.locator(".count-more").evaluate("more => more.open = false")
