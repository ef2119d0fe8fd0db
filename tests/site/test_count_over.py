"""Count's opening, its list of the documents that are over, and their tokens."""

import json
from pathlib import Path

from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.commands.count.data import json_lines, lengths
from tests.commands.count.rows import rows_of
from tests.site.accessibility import serious_findings
from tests.site.browsers import (
    expect_share_to_say,
    give,
    go,
    group,
    opening_keys,
    saved_from,
    wait_ready,
)
from tests.site.test_count_fit import fitted_from
from tests.site.test_offline import clear_http_cache, visit_and_store
from tools.site.server import PagesServer


def rows(page):
    return page.get_by_role("list", name="Documents that are over").get_by_role("button")


def expect_limit_in_sight(tokens, limit):
    expect(tokens.get_by_role("img", name=f"cut off at {limit}")).to_be_in_viewport()


def expect_no_sideways_scrolling(page, table):
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert group(page, table).evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_example_is_one_click_has_a_link_and_works_offline(page, site_folder):
    with PagesServer(site_folder) as server:
        visit_and_store(page, server.url)
    clear_http_cache(page)
    page.goto(f"{server.url}?again#view=count")
    wait_ready(page)
    view = page.locator("#view-count")
    expect(view.locator("input:visible, select:visible")).to_have_count(3)
    page.get_by_role("button", name="Try an example").click()
    expect(view).to_contain_text("model-written")
    rows(page).first.click()
    expect_limit_in_sight(group(page, "Tokens of text"), 128)
    totals = json.loads(saved_from(page, "Export Count").read_bytes())["totals"]
    assert {one["tokenizer"] for one in totals} == {*opening_keys(site_folder), "naive-bpe"}
    assert all(0 < one["too_long"] < one["documents"] for one in totals)
    for form in ("JSON Lines", "CSV"):
        page.get_by_label("File format").select_option(form)
        assert "Taking a bicycle" in fitted_from(page).decode()
    expect(view).to_contain_text("8 rows became")
    assert serious_findings(page) == []
    expect_no_sideways_scrolling(page, "Count excess")

    listed = rows(page).all_text_contents()
    fragment = expect_share_to_say(page, "example=1")
    page.goto(f"{server.url}?linked#{fragment}")
    expect(rows(page)).to_have_text(listed)
    give(page, "Choose files", {"name": "own.txt", "mimeType": "", "buffer": b"Hello"})
    expect(view).to_contain_text("Tokens in 1 document, 5 B")
    assert "example" not in expect_share_to_say(page, "leaves out your files (own.txt)")


def test_more_opens_for_a_link_s_setting_and_for_a_remedy(count_view):
    page = count_view(t="char", batch=4)
    expect(encoding := page.locator("#view-count").get_by_label("Encoding")).to_be_visible()
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Price per million").fill("2")
    expect(encoding).to_be_hidden()
    go(page, view="count", t="char", **{"with": "special-tokens"})
    expect(page.get_by_label("Add special tokens")).to_be_visible()
    page.get_by_text("More", exact=True).click()
    expect(encoding).to_be_hidden()
    give(page, "Choose files", {"name": "de.txt", "mimeType": "", "buffer": b"Gr\xfc\xdfe"})
    expect(page.get_by_role("alert")).to_contain_text("Choose its encoding")
    expect(encoding).to_be_visible()


def test_every_row_that_is_over_is_listed_and_opens_by_keyboard(count_view):
    texts = [f"<img src=x> {'tide ' * number}end" for number in range(600)]
    name = json_lines("<b>a.jsonl", [{"text": text} for text in texts])
    give(page := count_view(t="gpt2,bert", lengths="500,550"), "Choose files", name)
    known = lengths("bert", texts, special_tokens=True)
    over = sum(length > 550 for length in known)
    page.get_by_label("List for").select_option(f"bert, over 550 ({over})")
    view = page.locator("#view-count")
    expect(view).to_contain_text(f"{over} documents are over 550 tokens with bert")
    expect(rows(page).first).to_have_text(
        f"line 600 of <b>a.jsonl {known[-1]} tokens {known[-1] - 550} over"
    )
    group(page, "Pages of the list").get_by_role("button", name="Next").click()
    expect(rows(page).first).to_contain_text("line 590 of")
    rows(page).first.focus()
    page.keyboard.press("Enter")
    expect_limit_in_sight(tokens := group(page, "Tokens of text"), 550)
    expect(tokens).to_have_text(texts[589])
    expect(tokens.locator(".sb-special")).to_have_count(2)
    expect(tokens.locator(".sb-cut-off:not(.sb-gap)")).to_have_count(known[589] - 550)
    assert tokens.evaluate("box => box.scrollTop") > 0
    page.keyboard.press("Enter")
    expect(tokens).to_have_count(0)

    page.get_by_label("Page").and_(page.locator("input")).fill("999")
    page.keyboard.press("Enter")
    expect(rows(page).last).to_contain_text("551 tokens 1 over")
    assert len(saved_from(page, "Export Documents over").read_text().splitlines()) == over + 1
    page.get_by_label("Maximum lengths").fill("600")
    expect(view).to_contain_text("documents are over 600 tokens with bert")
    page.get_by_label("Maximum lengths").fill("9k")
    expect(group(page, "Count longest")).to_be_visible()
    expect(rows(page)).to_have_count(0)
    expect_no_sideways_scrolling(page, "Count longest")


def test_a_long_file_and_both_sides_of_a_preference(count_view):
    Path("long.txt").write_text("".join(f"Day {number} has a tide. " for number in range(9000)))
    give(page := count_view(t="gpt2", lengths="20k"), "Choose files", "long.txt")
    rows(page).click()
    expect_limit_in_sight(tokens := group(page, "Tokens of text"), "20,000")
    page.get_by_label("Part to draw").fill("0")
    expect(tokens).to_contain_text("Day 0 has a tide.")

    go(page, view="count", t="smollm2", lengths=30)
    give(page, "Choose files", json_lines("pairs.jsonl", rows_of("preference")))
    rows(page).filter(has_text="line 1 of pairs.jsonl").click()
    for side, answer in (("chosen", "At noon."), ("rejected", "about the moon")):
        expect(tokens := group(page, f"Tokens of {side}")).to_contain_text(answer)
        expect(tokens).to_contain_text("<|im_start|>")
        expect(tokens.get_by_role("img", name="cut off at 30")).to_have_count(1)
    assert serious_findings(page) == []


def test_a_saved_count_says_that_it_has_no_texts(count_view):
    name = json_lines("a.jsonl", [{"text": "one"}, {"text": "three"}])
    assert main(["count", "-t", "char", name, "--max-length", "4", "-o", "saved.json"]) == 0
    give(page := count_view(t="char"), "Open a saved count", "saved.json")
    expect(page.locator("#view-count")).to_contain_text("A saved count holds no texts")
    expect(group(page, "Count longest")).to_be_visible()
    expect(rows(page)).to_have_count(0)
