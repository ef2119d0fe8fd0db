"""A site built with no Hub at hand, whose visitors add tokenizers from a stand-in for it."""

import json
import shutil
from functools import partial
from http.server import BaseHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from splitbench.sources.tokenizers.catalog import CATALOG
from tests.results import kept
from tests.site.browsers import (
    build_site,
    checked_page,
    expect_count,
    go,
    group,
    reference_count,
    wait_ready,
)
from tests.sources.stand_in_hub import REFUSALS, Refusal
from tests.sources.test_model_names import reference
from tools import assets
from tools.site.server import PagesServer, serving

TEXT = "From the Hub: Größe"
TOKEN = "hf_onlyInMemory"
REPOSITORIES = {
    "/openai-community/gpt2/resolve/main/tokenizer.json": lambda: assets.tokenizer_json("gpt2"),
    "/openai/gpt-oss-120b/resolve/main/tokenizer.json": lambda: assets.tokenizer_json("gptoss"),
    "/acme/gated/resolve/v2/tokenizer.json": lambda: assets.tokenizer_json("bert"),
    "/acme/painter/resolve/refs%2Fpr%2F2/text/tokenizer.json": lambda: assets.tokenizer_json(
        "bert"
    ),
    "/acme/older/resolve/main/spiece.model": lambda: assets.hub_file("t5", "spiece.model"),
}
GGUF = "/acme/endless/resolve/v2/Q4/m.gguf"
REFUSED = {f"/acme/refused{number}": refusal for number, refusal in enumerate(REFUSALS)} | {
    "/acme/wordy": Refusal(403, {"X-Error-Message": "x" * 5000}),
    "/acme/unknown": Refusal(404, {"X-Error-Code": "RepoNotFound"}),
}


class HubHandler(BaseHTTPRequestHandler):
    """Answers across origins, as the Hub does."""

    def do_OPTIONS(self):
        self.answer(204, {"Access-Control-Allow-Headers": "authorization"})

    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        repository = self.path.partition("/resolve/")[0]
        if repository == "/acme/gated" and self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.answer(401, {"X-Error-Code": "GatedRepo"})
        elif repository in REFUSED:
            self.answer(*REFUSED[repository][:2])
        elif self.path == "/acme/older/resolve/main/generation_config.json":
            self.answer(500, {})  # which must not keep the tokenizer from being added
        elif self.path == GGUF:
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            start = (assets.llama_cpp_models() / "ggml-vocab-gpt-2.gguf").read_bytes()
            self.answer(206, {}, start.ljust(last + 1, b"\0")[first : last + 1])
        elif self.path in REPOSITORIES:
            self.answer(200, {}, REPOSITORIES[self.path]().read_bytes())
        else:
            self.answer(
                404 if any(path.startswith(repository) for path in REPOSITORIES) else 401, {}
            )

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        exposed = "X-Error-Code,X-Error-Message"
        cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": exposed}
        for name, value in {**cors, **headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with PagesServer(tmp_path_factory.mktemp("hub"), prefix="/") as server:
        server.RequestHandlerClass, server.requests = HubHandler, []
        yield server


@pytest.fixture(scope="module")
def bare(hub, tmp_path_factory):
    """The site's folder and what its build said. It publishes a survey and a speed result."""
    folder = tmp_path_factory.mktemp("bare")
    survey = shutil.copy(kept.path_of("survey"), folder / "my run.json")
    results = ["--results", survey, "--results", kept.path_of("speed")]
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(folder / "empty")}
    done = build_site(folder / "site", "--hub", hub.url, *results, **no_hub)
    assert done.returncode == 0, done.stderr
    return folder / "site", done.stderr


@pytest.fixture(scope="module")
def page(browser, bare):
    with serving(bare[0]) as url, checked_page(browser) as page:
        page.goto(url)
        wait_ready(page)
        yield page


@pytest.mark.slow
def test_the_build_names_what_it_left_out(bare):
    folder, said = bare
    credits = (folder / "credits.html").read_text(encoding="utf-8")
    assert not (folder / "packs").exists()
    for name, entry in CATALOG.items():
        assert f"Left out {name}:" in said
        assert entry.hub_id in credits.partition("Tokenizers left out")[2]


def test_published_results_are_drawn(page):
    go(page, view="languages", t="")
    page.get_by_label("Texts", exact=True).select_option("Published: my run.json")
    # The file has char before bert, but a teaching tokenizer ranks after real ones.
    ranked = ["gpt2", "bert", "char"]
    expect(group(page, "Ranking").locator("td:nth-child(2)")).to_have_text(ranked)
    page.wait_for_url(lambda url: "results=my%20run.json" in url)

    go(page, view="speed", t="")
    expect(page.locator(".speed-runs b")).to_have_text(["speed.json"])
    row, *_ = kept.document_of("speed")["results"]
    expect(group(page, "Encode")).to_contain_text(f"{row['bytes_per_second'] / 1e6:.3g}")


def add_from_hub(page, spec, token=""):
    if not page.get_by_role("dialog").count():
        page.get_by_role("button", name="Add tokenizer").click()
    page.get_by_label("Hub id").fill(spec)
    page.get_by_label("Access token").fill(token)
    page.get_by_role("button", name="Add", exact=True).click()


def test_a_refusal_is_passed_on_in_the_hubs_words_with_advice(page, hub):
    go(page, t="char", text=TEXT)
    alert = page.get_by_role("alert")
    for number, refusal in enumerate(REFUSALS):
        add_from_hub(page, f"acme/refused{number}", TOKEN)
        expect(alert).to_contain_text(f"{refusal.status} for acme/refused{number}")
        assert refusal.words in alert.inner_text() and refusal.advice in alert.inner_text()
    add_from_hub(page, "acme/wordy")
    expect(alert).to_contain_text(f"“{'x' * 400}…”")
    add_from_hub(page, "acme/unknown", TOKEN)
    expect(alert).to_contain_text("no public repository acme/unknown")
    page.keyboard.press("Escape")
    hub.requests.clear()


def test_a_failed_download_names_its_likely_causes(page):
    with page.route("**/acme/blocked/**", lambda route: route.abort()):
        add_from_hub(page, "acme/blocked")
        expect(page.get_by_role("alert")).to_contain_text("blocked: the server can't be reached")
    page.keyboard.press("Escape")


def test_tokenizers_come_from_the_hub_and_are_remembered_without_the_token(page, hub):
    add = partial(add_from_hub, page)
    go(page, t="gpt2,char", text=TEXT)
    expect_count(page, "char", len(TEXT))
    assert hub.requests == []
    page.get_by_role("button", name="Get it from the Hub").click()
    expect_count(page, "gpt2", reference_count("gpt2", TEXT))

    for spec, message in [
        ("no id", "neither a catalog name nor a Hub id"),
        ("acme/mistyped", "no public repository acme/mistyped"),
        ("acme/older@gone", "Check the id and revision"),
        ("acme/gated@v2", "acme/gated@v2 is gated"),
    ]:
        add(spec)
        expect(page.get_by_role("alert")).to_contain_text(message)
    add("acme/gated@v2", f" {TOKEN} ")
    expect_count(page, "acme/gated@v2", reference_count("bert", TEXT))
    add("acme/older")
    expect_count(page, "acme/older", reference_count("t5", TEXT))

    with_token = [path for path, headers in hub.requests if TOKEN in str(headers)]
    assert {path.rpartition("/")[0] for path in with_token} == {"/acme/gated/resolve/v2"}
    assert not any("Referer" in headers for _, headers in hub.requests)
    stored = page.evaluate(STORED)
    assert "acme/gated@v2" in stored
    assert TOKEN not in stored + page.url

    page.get_by_role("button", name="Add tokenizer").click()
    page.get_by_role("button", name="Forget acme/older").click()
    expect(page.get_by_role("button", name="Forget acme/older")).to_have_count(0)
    hub.requests.clear()
    page.reload()
    expect_count(page, "acme/gated@v2", reference_count("bert", TEXT))
    expect_count(page, "gpt2", reference_count("gpt2", TEXT))
    assert hub.requests == []
    assert [record["key"] for record in json.loads(page.evaluate(STORED))["added"]] == [
        "acme/gated@v2",
        "gpt2",
    ]


STORED = """async () => {
  const result = (job) => new Promise((done) => { job.onsuccess = () => done(job.result); });
  const [{ name }] = await indexedDB.databases();
  const database = await result(indexedDB.open(name, 1));
  const added = await result(database.transaction("tokenizers").objectStore("tokenizers").getAll());
  return JSON.stringify({ added, localStorage, sessionStorage, cookie: document.cookie });
}"""


def test_a_gguf_is_fetched_by_ranges(page, hub):
    go(page, view="compare", t="char", text=TEXT)
    add_from_hub(page, f"https://huggingface.co{GGUF}?download=true")
    expect_count(page, "acme/endless/Q4/m.gguf@v2", reference_count("gpt2", TEXT))
    ranges = [headers["Range"][6:].split("-") for path, headers in hub.requests if path == GGUF]
    assert sum(int(last) + 1 - int(first) for first, last in ranges) == int(ranges[-1][1]) + 1
    assert int(ranges[-1][1]) < 3 * 10**6


def test_addresses_are_taken_as_people_copy_them(page):
    go(page, view="compare", t="char", text=TEXT)
    for address, key, model in [
        (" https://huggingface.co/openai-community/gpt2/tree/main/ ", "gpt2", "gpt2"),
        ("hf.co/acme/older/blob/main/spiece.model?download=true", "acme/older/spiece.model", "t5"),
        (
            "https://huggingface.co/acme/painter/blob/refs%2Fpr%2F2/text/tokenizer.json",
            "acme/painter/text@refs/pr/2",
            "bert",
        ),
    ]:
        add_from_hub(page, address)
        expect_count(page, key, reference_count(model, TEXT))
        expect(page.get_by_role("dialog")).to_have_count(0)
    add_from_hub(page, "https://huggingface.co/datasets/acme/texts")
    expect(page.get_by_role("alert")).to_contain_text("not the address of a model")
    page.keyboard.press("Escape")


def test_an_openai_model_is_made_of_a_vocabulary_on_the_hub_and_remembered(page):
    text = f"{TEXT}<|endoftext|><|start|>"
    count = len(reference("o200k_base")[0].encode(text, allowed_special="all"))
    go(page, view="compare", t="gpt-4o-mini", text=text)
    page.get_by_role("button", name="Get it from the Hub").click()
    expect_count(page, "gpt-4o-mini", count)
    page.reload()
    expect_count(page, "gpt-4o-mini", count)


def test_an_adapters_folder_gets_its_base_models_tokenizer(page, tmp_path):
    (folder := tmp_path / "tuned").mkdir()
    (folder / "adapter_config.json").write_text('{"base_model_name_or_path": "gpt2"}')
    go(page, view="compare", t="char", text=TEXT)
    page.get_by_role("button", name="Add tokenizer").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Choose its folder").click()
    chooser.value.set_files(folder)
    expect_count(page, "tuned", reference_count("gpt2", TEXT))
    page.wait_for_url(lambda url: "tuned" in url)
    page.reload()
    expect_count(page, "tuned", reference_count("gpt2", TEXT))
    expect(page.locator("#origins")).to_have_text("tuned is openai-community/gpt2")
