"""Offline use and updates. The server is really stopped, and the HTTP cache holds nothing."""

import shutil

from playwright.sync_api import expect

from tests.site.browsers import build_site, expect_count, go, group, reference_count, wait_ready
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools import assets
from tools.site.server import PagesServer

TEXT = "Offline: Größe 日本語"


def visit_and_store(page, address):
    page.goto(address)
    wait_ready(page)
    expect(page.locator("html")).to_have_attribute("data-offline", "ready")


def wait_until_stored(page, server, library):
    [path] = {name for name, _ in server.sent if library in name}
    stored = "async (url) => { while (!(await caches.match(url))) await scheduler.yield() }"
    page.evaluate(stored, server.url + path)


def clear_http_cache(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def check_the_other_views(page):
    """None of them was opened while the server ran."""
    go(page, view="languages", t="gpt2,char", languages="yor_Latn", heatmap="tokens")
    articles = udhr_corpus().sample("yor_Latn").documents
    from_build = sum(reference_count("gpt2", text) for text in articles)
    for tokens in (from_build, sum(map(len, articles))):
        expect(group(page, "Heat map")).to_contain_text(f"{tokens:,}")
    go(page, view="speed", t="gpt2", scenarios="cold-start")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(group(page, "Cold-start")).to_contain_text("gpt2")
    go(page, view="explain", t="gpt2", text=TEXT)
    expect_count(page.locator("#view-explain"), "gpt2", reference_count("gpt2", TEXT))
    go(page, view="vocabulary", t="bert", ids="7592")
    expect(page.get_by_label("Decoded text")).to_have_text("hello")
    go(page, view="check", check="diff", t="char,whitespace")
    expect(page.locator("#view-check")).to_contain_text("char and whitespace differ")


def test_every_view_works_offline_and_one_button_stores_the_rest(page, site_folder):
    with PagesServer(site_folder) as server:
        visit_and_store(page, f"{server.url}#t=gpt2&text={TEXT}")
        page.goto(f"{server.url}#t=gpt2,bert&text={TEXT}")
        expect_count(page, "bert", reference_count("bert", TEXT))
    clear_http_cache(page)
    page.goto(f"{server.url}?from=elsewhere#t=gpt2,bert,t5&text={TEXT}")
    wait_ready(page)
    expect_count(page, "gpt2", reference_count("gpt2", TEXT))
    expect_count(page, "bert", reference_count("bert", TEXT))
    expect(page.get_by_role("alert")).to_contain_text("Could not download t5")

    check_the_other_views(page)
    go(page, t="t5", text=TEXT)

    store = page.get_by_role("button", name="Store the rest")
    store.click()
    expect(page.get_by_text("Not everything could be stored")).to_be_visible()
    with PagesServer(site_folder, port=server.server_port):
        store.click()
        expect(page.get_by_text("All works offline")).to_be_visible()
    clear_http_cache(page)
    page.get_by_role("button", name="Try again").click()
    expect_count(page, "t5", reference_count("t5", TEXT))


def test_firefox_reloads_offline(firefox_page, site_folder):
    with PagesServer(site_folder) as server:
        # Playwright can't clear Firefox's HTTP cache, so nothing is let into it.
        server.headers["Cache-Control"] = "no-store"
        visit_and_store(firefox_page, f"{server.url}#t=gpt2&text={TEXT}")
    firefox_page.reload()
    wait_ready(firefox_page)
    expect_count(firefox_page, "gpt2", reference_count("gpt2", TEXT))


def test_an_update_is_taken_whole_or_not_at_all(page, site_folder, tmp_path):
    # The next version has another tokenizer under the same name, so a mix would show in the count.
    (tmp_path / "gpt2").mkdir()
    shutil.copy(assets.tokenizer_json("bert"), tmp_path / "gpt2" / "tokenizer.json")
    newer, half = tmp_path / "newer", tmp_path / "half"
    done = build_site(newer, "--tokenizers", tmp_path / "gpt2")
    assert done.returncode == 0, done.stderr
    shutil.copytree(newer, half)
    shutil.copy(site_folder / "index.html", half)
    before, after = reference_count("gpt2", TEXT), reference_count("bert", TEXT)
    assert before != after
    look_for_update = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => { installing.onstatechange = resolve; });
      return installing.state;
    }"""
    update = page.get_by_role("button", name="Update")

    with PagesServer(site_folder) as server:
        visit_and_store(page, f"{server.url}#t=gpt2&text={TEXT}")
        old_tab = page.context.new_page()
        old_tab.goto(f"{server.url}credits.html")
        server.folder = half
        assert page.evaluate(look_for_update) == "redundant"
        expect(update).to_have_count(0)
        server.folder = newer
        assert page.evaluate(look_for_update) == "installed"
        page.reload()
        wait_ready(page)
        expect_count(page, "gpt2", before)
        expect(update).to_be_visible()

    clear_http_cache(page)
    with page.expect_event("load"):
        update.click()
    expect_count(page, "gpt2", after)
    (old_script,) = site_folder.glob("app-*/main.js")
    path = old_script.relative_to(site_folder).as_posix()
    assert old_tab.evaluate("async (path) => (await fetch(path)).text()", path) == (
        old_script.read_text(encoding="utf-8")
    )
