"""Helpers for tests that drive the built site."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from huggingface_hub import hf_hub_download
from playwright.sync_api import Browser, Locator, Page, expect
from tokenizers import Tokenizer

from tests.web.page import ask
from tools import assets
from tools.environment import ROOT

# Generous, since Python's boot shares two cores with the other test worker.
PATIENCE_MS = 120_000


def build_site(out: Path, *options: str | Path, **variables: str) -> subprocess.CompletedProcess:
    """Run a build as `python build.py` does once it has its environment."""
    command = [sys.executable, "-m", "tools.site.build", "--out", out, *options]
    if "SPLITBENCH_SITE" in os.environ:
        # Whoever tests a ready-made site does not want to wait for packs.
        command.append("--quick")
    environment = {**os.environ, **variables}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def wait_ready(page: Page) -> None:
    """Wait until Python has drawn the view."""
    html = page.locator("html[data-state=ready], html[data-state=failed]")
    html.wait_for(state="attached")
    assert html.get_attribute("data-state") == "ready", page.locator("body").inner_text()


@contextmanager
def checked_page(browser: Browser, provoked: str = "", **options: object) -> Iterator[Page]:
    """A page in a new profile. An uncaught error or a breach of the CSP fails the test,
    unless it holds the text `provoked`."""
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
    problems = [line for line in problems if not (provoked and provoked in line)]
    assert not problems, problems


def expect_count(scope: Page | Locator, key: str, tokens: int) -> None:
    """Wait until the stripe row of the tokenizer `key` shows this many tokens."""
    expect(scope.locator(f'[data-tokenizer="{key}"]')).to_have_attribute("data-count", str(tokens))


def go(page: Page, **parameters: object) -> Page:
    """Replace the URL's fragment, as a link within the page does."""
    return follow(page, urlencode(parameters))


def follow(page: Page, fragment: str) -> Page:
    # The address lags behind a burst of changes, and to set the same one again would do nothing.
    page.evaluate(
        "hash => { history.replaceState(history.state, '', '#-'); location.hash = hash }", fragment
    )
    return page


def reload_with(page: Page, part: str) -> None:
    """Reload, once the address has caught up and holds `part`."""
    page.wait_for_url(lambda url: part in url)
    page.reload()


def group(page: Page, name: str) -> Locator:
    """A table, a chart or a set of controls."""
    return page.get_by_role("group", name=name, exact=True)


def give(page: Page, label: str, files: object) -> None:
    """Press a button that asks for files, and choose these."""
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=label).click()
    chooser.value.set_files(files)


def drop(target: Locator, *paths: Path) -> None:
    """Drag real files or folders onto an element. A script's own event can hold no folder."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    browser = target.page.context.new_cdp_session(target.page)
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 5, "y": box["y"] + 5, "data": data}
        browser.send("Input.dispatchDragEvent", event)
    browser.detach()


def saved_from(page: Page, tools: str, label: str = "Download") -> Path:
    """The file that a button of the group `tools` downloads."""
    with page.expect_download() as download:
        group(page, tools).get_by_role("button", name=label).click()
    return download.value.path()


def expect_share_to_say(page: Page, words: str) -> str:
    """Press Share, find these words there, and return the link's fragment."""
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text(words)
    fragment = group(page, "Link").inner_text().partition("#")[2]
    page.keyboard.press("Escape")
    return fragment


def opening_keys(folder: Path) -> list[str]:
    """The pretrained tokenizers that a site opens on, which depend on what it could download."""
    keys = re.findall(r'data-tokenizer="(.*?)"', (folder / "index.html").read_text("utf-8"))
    keys.remove("naive-bpe")
    assert len(keys) >= 2
    return keys


def reference_count(model: str, text: str) -> int:
    """How many tokens the `tokenizers` library makes of `text`."""
    return len(_reference(model).encode(text, add_special_tokens=False).ids)


@cache
def _reference(model: str) -> Tokenizer:
    if model in assets.TOKENIZER_JSON_NAMES:
        return Tokenizer.from_file(str(assets.tokenizer_json(model)))
    hub_id = ask("names.find", name=model)["entry"]["hubId"]
    return Tokenizer.from_file(hf_hub_download(hub_id, "tokenizer.json"))
