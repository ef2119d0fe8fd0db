"""Release 0.2.0's results, links and storage open in the page. See tests/release/README.md."""

import json
import re
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast

import splitbench as sb
from tests.release import cases_020 as cases
from tests.release.released import assert_holds, sample, users_folder
from tests.site.browsers import drop, expect_count, give, go, group, saved_from, wait_ready
from tests.site.test_release import SEED, expect_values, released
from tools import assets
from tools.site.server import PagesServer, serving

SITE = "0.2.0/site.json"
RESULTS = cases.results()
# For each kind of result: its view, and the name of its export.
VIEWS = {
    "count": ("count", "Count"),
    "diff": ("check", "Diff"),
    "audit": ("check", "Audit"),
    "train": ("train", "Training"),
    "survey": ("languages", "Survey"),
}


@pytest.fixture
def follow(live_page, site):
    def follow(name):
        live_page.goto(released("links", site.url, SITE)[name])
        return live_page

    return follow


def request_length(reference, template=None):
    request = cases.REQUEST
    return len(
        reference.apply_chat_template(
            request["messages"],
            request["tools"],
            chat_template=template,
            add_generation_prompt=True,
            return_dict=False,
            **request["chat_template_kwargs"],
        )
    )


@pytest.fixture(scope="module")
def gpt2_length():
    file = str(assets.tokenizer_json("gpt2"))
    return request_length(PreTrainedTokenizerFast(tokenizer_file=file), cases.TEMPLATE)


@pytest.mark.parametrize("name", [name for name in RESULTS if name != "chat"])
def test_a_dropped_result_is_shown_and_exported_whole(visit, name):
    stored = json.loads(RESULTS[name].read_bytes())
    view, title = VIEWS[stored["kind"]]
    page = visit(t="char", text="")
    expect(page.locator("#view-compare")).to_be_visible()
    drop(page.locator("#lede"), RESULTS[name])
    shown = page.locator(f"#view-{view}")
    for entry in stored["signature"]["tokenizers"]:
        expect(shown).to_contain_text(entry["name"])
    for total in stored.get("totals", ()):
        expect(group(page, "Count summary")).to_contain_text(str(total["tokens"]))
    page.get_by_label(f"{title} format").select_option("json")
    exported = json.loads(saved_from(page, f"Export {title}").read_bytes())
    if stored["kind"] == "survey":  # The page has its own order, and its own words for the answer.
        for survey in (stored, exported):
            survey["results"].sort(key=lambda row: (row["tokenizer"], row["language"]))
        stored = {key: stored[key] for key in ("results", "ranking")}
    assert_holds(stored, exported)
    assert exported.get("warnings") == stored.get("warnings")
    if view == "languages":
        page.get_by_label("Texts", exact=True).select_option("")
    else:
        shown.get_by_role("button", name=re.compile("^(Remove|Close)$")).click()


def test_a_link_restores_a_list_of_messages(follow):
    assets.tokenizer_json("smollm2")
    config = assets.hub_file("smollm2", "tokenizer_config.json")
    ids = AutoTokenizer.from_pretrained(config.parent).apply_chat_template(cases.PLAIN)["input_ids"]
    expect_count(page := follow("messages"), "smollm2", len(ids))
    for number, message in enumerate(cases.PLAIN, 1):
        expect(page.get_by_label(f"Message {number}", exact=True)).to_have_value(message["content"])


def test_a_link_restores_tools_calls_variables_and_a_template(follow, gpt2_length):
    expect_count(follow("request"), "gpt2", gpt2_length)


@pytest.mark.parametrize("way", ["Script tag", "Iframe"])
def test_a_snippet_shows_its_chat(page, site, tmp_path, way, gpt2_length):
    host = f"<!doctype html><meta charset=utf-8>{released('embeds', site.url, SITE)[way]}"
    (tmp_path / "index.html").write_text(host, encoding="utf-8")
    with serving(tmp_path) as url:
        page.goto(url)
        scope = page.frame_locator("iframe") if way == "Iframe" else page
        expect_count(scope.locator("split-bench"), "gpt2", gpt2_length)


def test_a_link_sets_up_a_count(follow):
    page = follow("count")
    rows = b'{"text": "a", "body": "lowest"}\nbroken\n{"text": "a", "body": "low"}\n'
    give(page, "Choose files", {"name": "a.jsonl", "mimeType": "", "buffer": rows})
    expect(group(page, "Count rows")).to_contain_text("a.jsonl")
    page.get_by_label("Count format").select_option("json")
    (row,) = json.loads(saved_from(page, "Export Count").read_bytes())["results"]
    assert_holds({"file": "a.jsonl", "tokens": 9, "too_long": 1, "cost": 9 * 2.5e-6}, row)
    page.get_by_role("button", name="Remove", exact=True).click()


def test_a_link_runs_its_diff_or_its_audit(follow):
    expect(follow("diff").locator("#view-check")).to_contain_text("bert and gpt2 differ")
    page = follow("audit")
    page.get_by_text("Findings that are harmless or usual").click()
    expect(page.get_by_text("partial-utf8 in gpt2 (note): 216 tokens")).to_be_visible()


def test_a_link_restores_a_training(follow):
    page = follow("train")
    expect_values(page, {"Exact size": "333"})
    page.get_by_label("Training format").select_option("json")
    at_slider = json.loads(saved_from(page, "Export Training").read_bytes())
    assert at_slider["signature"]["options"]["vocab_size"] == 333
    page.get_by_role("slider").press("End")
    expect_values(page, {"Exact size": "400"})
    trained = json.loads(saved_from(page, "Export Training").read_bytes())
    options = {"vocab_size": 400, "pattern": "gpt2", "special_tokens": ["<eos>"], "held_out": 0.1}
    assert_holds(options, trained["signature"]["options"])
    assert [*trained["signature"]["options"]["weights"].values()] == [3]
    assert {one["language"] for one in trained["languages"]} == {"eng_Latn", "hin_Deva"}


def test_what_the_browser_stored_is_still_there_and_answers_to_its_link(
    page, site_folder, tmp_path
):
    text = "The lower road, def f(): return 1"
    (database,) = sample(SITE)["storage"]["databases"]
    records = {record["key"]: record for record in database["stores"][0]["records"]}
    trained = Tokenizer.from_buffer(b64decode(records["trained-260"]["file"]["base64"]))
    with PagesServer(site_folder) as server, users_folder(tmp_path):
        cases.write_inputs()
        page.goto(f"{server.url}credits.html")
        page.evaluate(SEED, released("storage", server.url, SITE))
        page.goto(released("links", server.url, SITE)["own"])
        wait_ready(page)
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        for key in ("chatty", "acme/tuned"):
            reference = AutoTokenizer.from_pretrained(Path(cases.REMEMBERED[key]))
            expect_count(page, key, request_length(reference))
        go(page, t=",".join(records), text=text)
        expect_count(page, "trained-260", len(trained.encode(text)))
        for key, given in cases.REMEMBERED.items():
            pattern = cases.RANKS_PATTERN if given.endswith(".tiktoken") else None
            expect_count(page, key, len(sb.load(Path(given), pattern=pattern).encode(text)))
