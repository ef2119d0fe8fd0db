"""A context size in the Compare view, in a browser: the mark, the way to it, and the chunks."""

import re

import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.site.accessibility import serious_findings
from tests.site.browsers import reference_count
from tests.site.test_compare import HOSTILE, downloaded, row, text_box
from tools.assets import tokenizer_json

SENTENCES = "".join(f"Ferry {number} leaves the north pier. " for number in range(900))


def chunks_of(page, key):
    return page.locator(f'[data-chunks="{key}"]')


def test_the_mark_follows_the_context_size_and_the_typing(visit):
    text = "word " * 100
    page = visit(t="bert,char", text=text)
    size, mark = page.get_by_label("Context size"), row(page, "bert").get_by_role("img")
    size.fill(str(reference_count("bert", text) + 2))
    expect(chunks_of(page, "char")).to_be_visible()
    expect(mark).to_have_count(0)
    expect(chunks_of(page, "bert")).to_have_count(0)

    text_box(page).press("Control+Home")
    text_box(page).press_sequentially("a b ")
    expect(mark).to_have_accessible_name("cut off at 102")
    expect(row(page, "bert")).to_contain_text("2 cut off")
    expect(row(page, "bert").get_by_role("deletion")).to_have_text([" ", "word"] * 2 + [" "])
    assert row(page, "bert").locator(".sb-tokens").text_content() == "a b " + text
    assert "cut off at 102" in downloaded(page, "Stripes", "SVG")

    size.clear()
    expect(page.locator(".sb-limit")).to_have_count(0)
    expect(page.get_by_role("heading", name="Chunks")).to_be_hidden()


@pytest.mark.parametrize("length", [15_000, len(SENTENCES)])
def test_a_button_goes_to_the_cut_of_a_long_text(visit, length):
    page = visit(t="bert,char", text="x", context="2500")
    text_box(page).fill(SENTENCES[:length])
    for key in ("bert", "char"):
        jump = page.get_by_role("button", name=f"Go to the cut of {key}")
        jump.click()
        expect(row(page, key).locator(".sb-limit")).to_be_in_viewport()
        expect(jump).to_be_focused()


def test_chunks_are_listed_a_few_at_a_time_and_stay_text(visit):
    text = f"{HOSTILE}\n\n{SENTENCES[:3000]}"
    expected = [*sb.load(tokenizer_json("bert")).split(text, 40)]
    page = visit(t="bert", text=text, context="40")
    chunks = chunks_of(page, "bert")
    chunks.get_by_text(f"{len(expected)} chunks of").click()
    expect(chunks.locator(".chunk-text")).to_have_text([chunk.text for chunk in expected[:5]])
    chunks.get_by_role("button", name="Next").click()
    expect(chunks.locator(".chunk-text")).to_have_text([chunk.text for chunk in expected[5:10]])
    _, start, end, tokens = expected[5]
    facts = f"Chunk 6 {tokens} tokens characters {start:,} to {end:,}"
    expect(chunks.locator(".chunk-facts").first).to_have_text(facts)
    assert page.evaluate("window.hacked") is None
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_findings(page) == []


def test_a_tokenizer_with_no_room_says_so_beside_the_others(visit):
    page = visit(t="bert,char", text="a b c", context="2")
    expect(chunks_of(page, "bert").get_by_text("leaves no room")).to_be_visible()
    expect(chunks_of(page, "char").get_by_text("3 chunks of 1 token")).to_be_visible()


def test_an_embed_keeps_the_mark(visit, page):
    screen = visit(t="char", text="abcdef", context="4")
    screen.get_by_role("button", name="Embed").click()
    frame = screen.get_by_role("group", name="Iframe").text_content()
    page.goto(re.search('src="(.*?)"', frame)[1].replace("&amp;", "&"))
    expect(page.get_by_role("deletion")).to_have_text(["e", "f"])
