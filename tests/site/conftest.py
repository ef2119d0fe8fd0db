"""The built site, served under a sub-path, and browsers to open it in."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import Browser, Page, Playwright, expect, sync_playwright

from tests.site.browsers import PATIENCE_MS, build_site, checked_page, wait_ready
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


@pytest.fixture
def open_site(page: Page, site: PagesServer) -> Callable[..., Page]:
    """Open the site at a URL fragment, and wait for Python."""

    def visit(fragment: str = "") -> Page:
        page.goto(f"{site.url}#{fragment.removeprefix('#')}")
        wait_ready(page)
        return page

    return visit
