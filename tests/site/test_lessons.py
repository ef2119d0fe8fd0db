"""Explain, its export and its embeds, as a teacher and a class meet them."""

import json
import random
from urllib.parse import urlencode

from playwright.sync_api import expect
from tokenizers import Tokenizer

import splitbench as sb
from splitbench.teaching import DEFAULT_CORPUS
from tests.commands.explain.test_saved import SAVED_BY_020
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_count
from tests.site.test_compare import text_box
from tests.site.test_embedding import drawn
from tests.site.test_picture import ORDERS, SENTENCES
from tests.teaching import twins
from tools import assets

# Of each row, the texts of its boxes from left to right.
ROWS = """(rows) => rows.map((row) => [...row.querySelectorAll(".sb-chip > bdi")]
  .sort((a, b) => a.parentNode.offsetLeft - b.parentNode.offsetLeft)
  .map((text) => text.textContent))"""
LAST_STEP = ".sb-steps > li:last-child"


def from_the_left(rows):
    return rows.evaluate_all(ROWS)


def test_a_short_text_is_open_and_each_walk_ends_on_its_tokens(visit):
    page = visit(view="explain", t="t5", text="café")
    view = page.locator("#view-explain")
    t5 = Tokenizer.from_file(str(assets.tokenizer_json("t5")))
    tokens = t5.encode("café", add_special_tokens=False).tokens
    expect(view.locator(f"{LAST_STEP} .sb-chip")).to_have_text(tokens)
    expect(view.locator(".sb-pending")).to_have_text(["café", "afé", "fé", "é"])

    visit(view="explain", t="bert,gpt2", text="to be or not to")
    expect(view.locator(".sb-steps:visible")).to_have_count(4 + 5)
    visit(view="explain", t="bert", text=" ".join("abcdefghijklm"))
    expect(view.locator(".sb-case")).to_have_count(13)
    expect(view.locator(".sb-steps:visible")).to_have_count(1)

    visit(view="explain", t="naive-bpe", text="to to")
    steps = view.locator(".sb-case[open] .sb-steps .sb-chips")
    expect(steps).to_have_text(["toend"] * 3)
    expect(steps.last.locator(".sb-chip")).to_have_text(["toend"])
    expect(view.locator("[data-count] .sb-end")).to_have_count(2)

    drop(text_box(page), SAVED_BY_020)
    cases = page.get_by_role("dialog").locator(".sb-case")
    expect(cases.filter(has_text="runner-up").first).to_be_visible()
    for case in cases.all():
        outcome = case.locator("summary .sb-chip").all_text_contents()[1:]
        assert case.locator(f"{LAST_STEP} .sb-chip").all_text_contents() == outcome


def test_the_view_runs_hebrew_from_the_right_and_says_why_nothing_merges(visit):
    page = visit(view="explain", t="naive-bpe", text="שלום")
    view = page.locator("#view-explain")
    expect(view).to_contain_text("no pair occurs twice in the text that it learned from")
    expect(view).to_contain_text("Give it a training text, under “Merges and vocabulary”.")
    assert from_the_left(view.locator(f"{LAST_STEP}, [data-count]")) == [["", *"םולש"]] * 2
    assert serious_findings(page) == []

    text_box(page).fill("slower")
    view.get_by_role("button", name="Learn from an English sample").click()
    expect_count(view, "naive-bpe", len(taught_by_the_sample("slower")))
    expect(view.get_by_role("button", name="Learn from")).to_have_count(0)
    expect(page.get_by_label("Training text")).to_have_value(DEFAULT_CORPUS)


def taught_by_the_sample(text):
    tokens = twins.bpe_encode(twins.bpe_merges(DEFAULT_CORPUS), text)
    assert len(tokens) < len(text)
    return tokens


def test_an_export_sets_its_tokens_as_a_browser_sets_their_text(page):
    def exported(tokenizer, text):
        page.set_content(sb.explain(tokenizer, text).write("html"))
        page.add_style_tag(content=".sb-chips, .sb-columns { white-space: nowrap }")

    chance = random.Random(2)
    made = ["".join(chance.choices("abאבدر12٣ .,-%!()", k=12)) for _ in range(40)]
    texts = [*SENTENCES[:3], *made]
    for text, order in zip(texts, page.evaluate(ORDERS, texts), strict=True):
        exported("char", text)
        assert from_the_left(page.locator(".sb-chips")) == [order] * 2, text

    # BERT drops the spaces, and marks the later parts of a word or a number.
    exported("bert", "של 12 34567 ab")
    (row,) = from_the_left(page.locator("[data-count]"))
    assert row == ["ab", "345", "##6", "##7", "12", "##ל", "ש"]
    exported("gpt2", "ש 12 34 ab cd")
    assert from_the_left(page.locator(".sb-chips").first) == [[" ab", " cd", " 34", " 12", "ש"]]
    exported("gpt2", "שם")
    first = page.locator(".sb-steps > li").first
    assert from_the_left(first) == [["‹½ ם›", "‹½ ם›", "‹½ ש›", "‹½ ש›"]]
    exported(sb.ToyUnigramTokenizer(max_token_length=1), "مرحب")
    rows = page.locator(f".sb-columns, summary > [dir], {LAST_STEP}")
    assert from_the_left(rows) == [[*"بحرم"]] * 3

    # A terminal that knows directions sets a line as this browser does, from the left.
    line = str(sb.explain("char", "שלום")).splitlines()[-1]
    (order,) = page.evaluate(ORDERS, [f"x {line}"])
    assert "".join(filter(str.isalpha, order)) == "xםולש"


def test_an_embed_teaches_by_default_and_leaves_remedies_to_its_author(page, site):
    def embedded(**settings):
        page.goto(f"{site.url}embed.html#{urlencode(settings)}")
        return page.locator("split-bench")

    lesson = {"t": "naive-bpe", "text": "slower", "view": "explain"}
    element = drawn(embedded(**lesson, editable=""))
    expect_count(element, "naive-bpe", len(taught_by_the_sample("slower")))
    expect(element.locator(".notice")).to_contain_text("naive-bpe learned from a short English")
    element.get_by_label("Text").fill("the tokens")
    expect_count(element, "naive-bpe", len(taught_by_the_sample("the tokens")))
    element.get_by_label("Text").fill("مرحب")
    expect(element.locator(".output")).to_contain_text("none of the pairs that it learned")
    assert from_the_left(element.locator(LAST_STEP)) == [["", *"بحرم"]]
    element.get_by_label("Text").fill("a" * 20_001)
    expect(element.locator(".notice")).to_contain_text("at most 20,000. Shorten it.")
    expect(element.locator(".notice")).not_to_contain_text("author")

    embedded(t="naive-bpe", text="slower", editable="")
    expect_count(element, "naive-bpe", len(taught_by_the_sample("slower")))

    chat = json.dumps([{"role": "user", "content": "Hi"}])
    for settings, said in (
        (lesson, "The page's author can give it a training text, as “train”."),
        (lesson | {"merges": 0}, "The page's author can raise “merges”."),
        (lesson | {"t": "toy-unigram", "vocab": 2}, "The page's author can raise “vocab”."),
        (lesson | {"t": "toy-unigram", "maxlen": 1}, "The page's author can raise “maxlen”."),
        ({"t": "gpt2,smollm2", "chat": chat}, "The page's author can choose a chat model."),
        ({"t": "char", "chat": "["}, "For the page's author: The chat"),
        ({"t": "char", "price": "two"}, "For the page's author: The price"),
        ({"t": "char", "text": "a" * 20_001}, "For the page's author: This text has 20,001"),
    ):
        expect(embedded(**settings).locator(".box")).to_contain_text(said)

    for name in ("llama3", "org/model", "mine.json~0123456789ab", "claude"):
        notice = embedded(t=name, text="a").locator(".notice")
        expect(notice).to_contain_text(f"does not carry the tokenizer “{name}”")
        expect(notice).to_contain_text("For the page's author:")
        expect(notice).not_to_contain_text("Add ")
    offered = notice.inner_text().partition("choose from ")[2].removesuffix(".").split(", ")
    assert {"char", "gpt2"} <= set(offered)
    assert "llama3" not in offered
