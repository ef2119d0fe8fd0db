"""Helpers for tests that drive the built site."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect
from tokenizers import Tokenizer

from tools import assets
from tools.environment import ROOT

# Generous, since Python's boot shares two cores with the other test worker.
PATIENCE_MS = 120_000


def build_site(out: Path, *options: str | Path, **variables: str) -> subprocess.CompletedProcess:
    """Run a build as `python build.py` does once it has its environment."""
    command = [sys.executable, "-m", "tools.site.build", "--out", out, *options]
    if "SPLITBENCH_SITE" in os.environ:
        command.append(
            "--quick"
        )  # Whoever tests a ready-made site does not want to wait for packs.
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
    assert not problems, problems


def expect_count(scope: Page | Locator, key: str, tokens: int) -> None:
    """Wait until the stripe row of the tokenizer `key` shows this many tokens."""
    expect(scope.locator(f'[data-tokenizer="{key}"]')).to_have_attribute("data-count", str(tokens))


def reference_count(model: str, text: str) -> int:
    """How many tokens the `tokenizers` library makes of `text`."""
    reference = Tokenizer.from_file(str(assets.tokenizer_json(model)))
    return len(reference.encode(text, add_special_tokens=False).ids)
