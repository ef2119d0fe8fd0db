"""Make whatever samples/0.2.0 lacks, with that release and no other code. README.md says how."""

import json
import tempfile
from pathlib import Path
from shutil import copytree

from playwright.sync_api import sync_playwright

from tests.release import cases_020 as cases
from tests.release.make_samples import DUMP, make_missing, offered, write_entries
from tests.release.released import output, run, users_folder, without_plots
from tests.site.browsers import build_site, checked_page, give, go
from tests.site.test_release import ADDRESS
from tools.browsers import launch
from tools.site.server import serving

RELEASE = "2b57926"


def saved(folder):
    folder.mkdir()
    for name, line in cases.SAVED.items():
        for form in ("json", "csv"):
            done = run(f"{line} -o {folder / name}.{form}")
            assert done.status < 2, done.err


def trained(folder):
    for name, line in cases.TRAINED.items():
        output(f"{line} -o {name}")
        copytree(name, folder / name)
        output(f"report {name}/train.json -o {folder.parent / 'saved' / name}.csv")


def shown(path):
    with without_plots():
        pages = {name: output(f"report {file}") for name, file in cases.results().items()}
    write_entries(path, {name: " ".join(cases.table_figures(pages[name])) for name in pages})


def cache(folder):
    output("survey -t bpe.json --corpus texts/en.txt --workers 1")
    copytree("cache/measurements", folder / "measurements")


def site(path):
    """Build the site, press its buttons, and read what it has left in the browser."""
    copytree("tuned", "hub/acme/tuned/resolve/main")
    (built := Path("built").resolve()).mkdir()
    with serving(Path("hub").resolve()) as hub, serving(built) as url, sync_playwright() as driver:
        build_site(built, "--hub", hub, "--tokenizers", "gpt2,smollm2,bert").check_returncode()
        with checked_page(launch(driver.chromium)) as page:
            page.goto(f"{url}#t=char")
            found = {"storage": _storage(page), "links": _links(page), "embeds": _embeds(page)}
    write_entries(path, json.loads(json.dumps(found).replace(url, ADDRESS)))


def _storage(page):
    page.wait_for_selector("[data-offline=ready]")
    page.get_by_role("button", name="Dark theme").click()
    for key, given in cases.REMEMBERED.items():
        page.get_by_role("button", name="Add tokenizer").click()
        if "/" in key:
            page.get_by_label("Hub id").fill(key)
            page.keyboard.press("Enter")
        elif Path(given).is_dir():
            give(page, "Choose its folder", given)
        else:
            if given.endswith(".tiktoken"):
                page.get_by_text("Name and split pattern").click()
                page.get_by_label("Split pattern").fill(cases.RANKS_PATTERN)
            give(page, "Choose a tokenizer file", given)
        page.wait_for_selector(f'[data-tokenizer="{key}"][data-count]')
    go(page, view="train", t="char", languages="python", size=260)
    page.get_by_role("button", name="Use in every view").click()
    page.wait_for_url(lambda url: "trained-260" in url)
    return page.evaluate(DUMP)


def _links(page):
    own = {"t": "chatty,acme/tuned", "chat": json.dumps(cases.REQUEST)}
    links = cases.LINKS | {"own": own}
    return {name: offered(page, links[name], "Share", {}, "Link")["Link"] for name in links}


def _embeds(page):
    return offered(page, cases.LINKS["request"], "Embed", {}, "Script tag", "Iframe")


def _as_a_user(make):
    def make_there(path):
        with tempfile.TemporaryDirectory() as scratch, users_folder(Path(scratch)):
            cases.write_inputs()
            make(path)

    return make_there


MAKERS = {
    "saved": saved,
    "trained": trained,
    "shown.json": shown,
    "cache": cache,
    "site.json": site,
}

if __name__ == "__main__":
    make_missing(RELEASE, cases.STORED, {name: _as_a_user(MAKERS[name]) for name in MAKERS})
