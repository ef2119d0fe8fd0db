"""Helpers for tests that drive the built site."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from tools.environment import ROOT

# Generous, since Python's boot shares two cores with the other test worker.
PATIENCE_MS = 120_000


def build_site(out: Path, *options: str | Path, **variables: str) -> subprocess.CompletedProcess:
    """Run a build as `python build.py` does once it has its environment."""
    command = [sys.executable, "-m", "tools.site.build", "--out", out, *options]
    environment = {**os.environ, **variables}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def wait_ready(page: Page) -> None:
    """Wait until Python has drawn the view."""
    html = page.locator("html[data-state=ready], html[data-state=failed]")
    html.wait_for(state="attached")
    assert html.get_attribute("data-state") == "ready", page.locator("body").inner_text()


@contextmanager
def checked_page(browser: Browser, **options: object) -> Iterator[Page]:
    """A page in a new profile. An uncaught error or a breach of the CSP fails the test."""
    context = browser.new_context(**options)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    problems: list[str] = []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
    try:
        yield page
    finally:
        context.close()
    assert problems == []
