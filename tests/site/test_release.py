"""The released site's links, embeds and storage still work. See tests/release/README.md."""

import json
import re

import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.release.released import SAMPLES, TEXTS, assert_holds, sample
from tests.site.browsers import (
    build_site,
    expect_count,
    give,
    group,
    reference_count,
    saved_from,
    wait_ready,
)
from tools.site.server import PagesServer, serving

# In the samples, this stands for the site's address.
ADDRESS = "https://you.github.io/splitbench/"
TEXT = 'slowest newest west & 100% "lower" #1 + <b>\n日本'
TEACHING = {"merges": 2, "vocab": 14, "maxlen": 2, "train": TEXTS["lesson.txt"]}
CODE = ["python", "Go", "js", "c", "java", "ruby", "rust"]
SWITCHES = ("Whitespace", "Ids", "Split bytes", "Special tokens", "Differences")

# What the page showed when Share was pressed.
LINKS = {
    "compare": {"t": "gpt2,naive-bpe,toy-unigram", "text": TEXT, **TEACHING},
    "switches": {
        "view": "compare",
        "t": "bert",
        "text": "hello",
        "show": "whitespace,ids,bytes,special,differences",
        "price": 2.5,
        "context": 8,
    },
    "longest": {"t": "char", "text": "lower" * 4000},
    "explain": {"view": "explain", "t": "gpt2,naive-bpe,toy-unigram", "text": TEXT, **TEACHING},
    "languages": {"view": "languages", "t": "gpt2", "languages": "hindi,ja,deu_Latn,coding"},
    "ranking": {
        "view": "languages",
        "t": "gpt2,smollm2",
        "languages": ",".join(CODE),
        "weights": "python:3,go:0.5",
        "price": 2.5,
        "context": 8000,
        "heatmap": "tokens",
        "bars": "bytes_per_token",
        "versus": "gpt2",
    },
    "published": {"view": "languages", "t": "", "results": "survey.json"},
    "speed": {"view": "speed", "t": "char", "scenarios": "batch,cold-start", "thorough": 1},
    "synthetic": {"view": "speed", "t": "char", "synthetic": 1},
    **{
        name: {"view": "vocabulary", "t": "bert,gpt2", "inside": "gpt2", **parameters}
        for name, parameters in {
            "page": {"page": 2, "ids": "15496,995"},
            "find": {"find": "token"},
            "shared": {"find": "token", "relation": "shared:bert"},
            "only": {"find": "token", "relation": "only:bert", "order": "longest"},
            "script": {"script": "Cyrillic"},
        }.items()
    },
}
# The choices in the Embed dialog, with the page at the link "compare".
EMBEDS = {
    "stripes": {},
    "table": {"View": "table", "Theme": "dark", "Readers can edit": True},
    "explain": {"View": "explain", "Theme": "light"},
}
# Each tokenizer that the browser remembers: its file, and the pattern that was typed for it.
REMEMBERED = {
    "bpe.json": ("bpe.json", None),
    "pieces.model": ("pieces.model", None),
    "ranks.tiktoken": ("ranks.tiktoken", r"\S|\s"),
    "acme/model@v2": ("unigram.json", None),
}

SEED = """async ({ databases, local, cached }) => {
  const done = (job) => new Promise((resolve) => { job.onsuccess = () => resolve(job.result); });
  const revived = (value) => Array.isArray(value) ? value.map(revived)
    : value?.base64 === undefined ? value
    : new Blob([Uint8Array.from(atob(value.base64), (byte) => byte.charCodeAt(0))]);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, records } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath });
        for (const record of records)
          store.put(Object.fromEntries(Object.entries(record).map(([k, v]) => [k, revived(v)])));
      }
    };
    (await done(opening)).close();
  }
  Object.assign(localStorage, local);
  // The samples have no outside file's content, so this must not be the cache that is in use.
  for (const [name, urls] of Object.entries(cached))
    for (const url of urls) await (await caches.open(`${name}0`)).put(url, new Response());
}"""


def released(part, url, file="site.json"):
    return json.loads(json.dumps(sample(file)[part]).replace(ADDRESS, url))


def counts():
    """Of TEXT, with the settings of TEACHING."""
    taught = sb.NaiveBpeTokenizer(2), sb.ToyUnigramTokenizer(2, 14)
    for tokenizer in taught:
        tokenizer.train(TEACHING["train"])
    return {"gpt2": reference_count("gpt2", TEXT)} | {t.name: len(t.encode(TEXT)) for t in taught}


def expect_values(page, values):
    for label, value in values.items():
        expect(page.get_by_label(label).locator("visible=true")).to_have_value(value)


@pytest.fixture
def follow(live_page, site):
    def follow(name):
        live_page.goto(released("links", site.url)[name])
        return live_page

    return follow


@pytest.mark.parametrize("view", ["compare", "explain"])
def test_a_link_restores_the_text_the_tokenizers_and_their_settings(follow, view):
    page = follow(view)
    expect(page.get_by_label("Text", exact=True)).to_have_value(TEXT)
    for key, tokens in counts().items():
        expect_count(page.locator(f"#view-{view}"), key, tokens)


def test_a_link_restores_the_switches_the_price_and_the_context(follow):
    page = follow("switches")
    expect_count(page, "bert", len(["[CLS]", "hello", "[SEP]"]))
    for label in SWITCHES:
        expect(page.get_by_role("checkbox", name=label, exact=True)).to_be_checked()
    expect_values(page, {"Price per million tokens": "2.5", "Context size": "8"})
    expect(group(page, "Figures")).to_contain_text(re.compile(r"37\.50?%"))


def test_the_longest_link_restores_all_of_its_text(follow):
    expect_count(follow("longest"), "char", len(LINKS["longest"]["text"]))


def test_a_link_chooses_languages_by_name_code_key_and_preset(follow):
    chosen = group(follow("languages"), "Chosen languages").locator(".chip")
    expect(chosen).to_contain_text(["Hindi", "Japanese", "German", "Python"])


def test_a_link_restores_a_ranking_and_its_charts(follow):
    page = follow("ranking")
    terms = {"weights": {"python": 3, "go": 0.5}, "price": 2.5, "context": 8000}
    survey = sb.run_survey(["gpt2", "smollm2"], "code", CODE, cache=False, **terms)
    expect(group(page, "Head to head")).to_contain_text("smollm2")
    menus = {"Challenger": "gpt2", "Heat map metric": "tokens", "Bar metric": "bytes_per_token"}
    expect_values(page, menus)
    page.get_by_label("Survey format").select_option("json")
    exported = json.loads(saved_from(page, "Export Survey").read_bytes())
    assert_holds(survey.to_dict()["ranking"], exported["ranking"])


@pytest.mark.parametrize(
    ("name", "checked"),
    [
        ("speed", ["batch", "cold-start", "Thorough"]),
        ("synthetic", ["encode", "decode", "Add synthetic"]),
    ],
    ids=str,
)
def test_a_link_sets_up_a_speed_run(follow, name, checked):
    view = follow(name).locator("#view-speed")
    for label in checked:
        expect(view.get_by_role("checkbox", name=re.compile(f"^{label}"))).to_be_checked()
    expect(view.get_by_role("checkbox", checked=True)).to_have_count(len(checked))


@pytest.mark.parametrize(
    ("name", "first_id"),
    [("page", 50), ("find", 30001), ("shared", 11241), ("only", 16326), ("script", 15166)],
)
def test_a_link_restores_a_search_of_a_vocabulary(follow, name, first_id):
    page = follow(name)
    expect(group(page, "Tokens").locator("td").first).to_have_text(str(first_id))
    expect(page.get_by_label("Decoded text")).to_have_text("Hello world" if name == "page" else "")


def test_saved_results_are_published_and_opened(page, tmp_path):
    files = SAMPLES / "saved" / "survey.json", SAMPLES / "saved" / "speed.json"
    done = build_site(tmp_path / "site", "--tokenizers", "char", "--results", *files)
    assert done.returncode == 0, done.stderr
    with serving(tmp_path / "site") as url:
        page.goto(released("links", url)["published"])
        ranking = group(page, "Ranking").locator("tbody tr")
        expect(ranking).to_contain_text(["fallback.json", "bpe.json"])
        page.get_by_label("Texts", exact=True).select_option("")
        expect(ranking.filter(has_text="bpe.json")).to_be_hidden()
        give(page, "Open results", files[0])
        expect(ranking).to_contain_text(["fallback.json", "bpe.json"])

        page.get_by_role("link", name="Speed").click()
        expect(group(page, "Decode")).to_contain_text("bpe.json")
        mine = {"name": "mine.json", "mimeType": "", "buffer": files[1].read_bytes()}
        give(page, "Open saved results", mine)
        expect(group(page, "Decode")).to_contain_text("mine.json")


def check_embed(element, name):
    element.scroll_into_view_if_needed()
    expect(element).to_have_attribute("data-state", "ready")
    for key, tokens in counts().items():
        if name == "table":
            row = element.get_by_role("row").filter(has_text=key)
            expect(row.get_by_role("cell", name=str(tokens), exact=True).first).to_be_visible()
        else:
            expect_count(element, key, tokens)
    forward = element.get_by_role("button", name="Forward").first
    expect(forward).to_be_visible(visible=name == "explain")
    editor = element.get_by_label("Text", exact=True)
    expect(editor).to_be_visible(visible=name == "table")
    if theme := EMBEDS[name].get("Theme"):
        expect(element.locator("[data-tokenizer], table").first).to_have_css("color-scheme", theme)


@pytest.mark.parametrize("way", ["Script tag", "Iframe"])
def test_a_snippet_shows_what_it_showed(page, site, tmp_path, way):
    snippets = released("embeds", site.url)
    listen = "<script>addEventListener('message', ({ data }) => { window.heard = data })</script>"
    body = "".join(snippets[name][way] for name in EMBEDS)
    host = f"<!doctype html><meta charset=utf-8>{listen}{body}"
    (tmp_path / "index.html").write_text(host, encoding="utf-8")
    with serving(tmp_path) as url:
        page.goto(url)
        for place, name in enumerate(EMBEDS):
            if way == "Script tag":
                check_embed(page.locator("split-bench").nth(place), name)
                continue
            frame = page.locator("iframe").nth(place)
            frame.scroll_into_view_if_needed()
            check_embed(frame.content_frame.locator("split-bench"), name)
            expect(frame).not_to_have_css("height", "240px")
            page.wait_for_function("window.heard?.splitbench === 'height' && heard.height > 0")


def test_what_the_browser_stored_is_still_there_and_works_offline(page, site_folder):
    with PagesServer(site_folder) as server:
        page.goto(f"{server.url}credits.html")
        page.evaluate(SEED, released("storage", server.url))
        page.goto(f"{server.url}#t=char&text=the+lower+road")
        wait_ready(page)
        expect(page.locator("html")).to_have_attribute("data-offline", "ready")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="Add tokenizer").click()
    for key, (file, pattern) in REMEMBERED.items():
        page.get_by_role("checkbox", name=key).check()
        tokenizer = sb.load(SAMPLES / "tokenizers" / file, pattern=pattern)
        expect_count(page, key, len(tokenizer.encode("the lower road")))
    # This visit has not used it while the server ran, but the release's visitor had.
    page.get_by_role("checkbox", name=re.compile("^bert")).check()
    expect_count(page, "bert", reference_count("bert", "the lower road"))
