"""The Check view shows the verdict on what came last."""

from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect
from tokenizers import normalizers

from tests.commands.audit.test_findings import sound
from tests.formats.gguf.written import pair_vocabulary, write
from tests.site.browsers import drop, expect_share_to_say, follow, group
from tests.site.test_checks import expect_to_suit_everyone, task, texts_box


@pytest.fixture
def files(tmp_path):
    """A sound base.json, and a folder with a tokenizer.json that loses the letter q."""
    (tmp_path / "tuned").mkdir()
    made = sound()
    made.save(str(tmp_path / "base.json"))
    made.normalizer = normalizers.Replace("q", "k")
    made.save(str(tmp_path / "tuned" / "tokenizer.json"))
    return tmp_path / "base.json", tmp_path / "tuned" / "tokenizer.json"


def box(page, label):
    return group(page, f"Box for {label}")


def expect_sides(page, *keys):
    for side, key in zip("AB", keys, strict=True):
        expect(page.get_by_label(f"Tokenizer {side}", exact=True)).to_have_value(key)


def test_a_diff_is_of_the_file_that_was_dropped_last(visit, files, tmp_path):
    base, tuned = files
    page = visit(view="check", check="diff", t="char,whitespace")
    view = page.locator("#view-check")
    drop(box(page, "Tokenizer B"), tuned)
    drop(box(page, "Tokenizer A"), base)
    expect(view).to_contain_text("base.json and tokenizer.json differ")
    expect_to_suit_everyone(page)

    tuned.write_bytes(base.read_bytes()[:-99])
    drop(box(page, "Tokenizer B"), tuned)
    expect(view.get_by_role("alert")).to_contain_text("Can't load tokenizer.json")
    expect(group(page, "Export Diff")).to_have_count(0)

    # Wherever it lands, the mended file takes its namesake's place.
    tuned.write_bytes(base.read_bytes())
    for target, key in [
        (page.locator("#lede"), "tokenizer.json (2)"),
        (texts_box(page), "tokenizer.json (3)"),
        (page.locator("#picker"), "tokenizer.json (4)"),
    ]:
        drop(target, tuned)
        expect_sides(page, "base.json", key)
        expect(view).to_contain_text(f"base.json and {key} agree")
    expect(view.get_by_role("alert")).to_have_count(0)
    expect(group(page, "Your texts").get_by_role("button", name="Remove")).to_have_count(0)
    expect(page.locator("#picker .chip")).to_have_count(4)
    view.get_by_role("button", name="Swap").click()
    drop(page.locator("#lede"), tuned)
    expect_sides(page, "tokenizer.json (5)", "base.json")

    with page.expect_file_chooser() as chooser:
        box(page, "Tokenizer B").get_by_role("button", name="Choose its files").click()
    chooser.value.set_files(write(tmp_path / "m.gguf", pair_vocabulary("low")))
    expect(view).to_contain_text("tokenizer.json (5) and m.gguf differ")
    page.get_by_role("button", name="Add tokenizer").click()
    page.get_by_role("checkbox", name="naive-bpe").check()
    page.keyboard.press("Escape")
    expect_sides(page, "tokenizer.json (5)", "naive-bpe")

    task(page, "Audit").click()
    drop(box(page, "Tokenizer to audit"), tuned)
    expect(view).to_contain_text("No fault was found in tokenizer.json (6)")
    task(page, "Diff").click()
    expect_sides(page, "tokenizer.json (6)", "naive-bpe")


def test_an_audit_is_of_the_file_that_was_dropped_last(visit, files, tmp_path):
    base, tuned = files
    page = visit(view="check", t="char")
    view = page.locator("#view-check")
    drop(texts_box(page), tuned.parent)
    expect(view).to_contain_text("tuned has 1 fault.")
    tuned.write_bytes(base.read_bytes())
    drop(box(page, "Tokenizer to audit"), tuned.parent)
    expect(view).to_contain_text("No fault was found in tuned (2)")
    expect(page.locator("#picker .chip span")).to_have_text(["char", "tuned (2)"])

    (tmp_path / "chat_template.jinja").write_text("{{ messages }}")
    drop(texts_box(page), tmp_path / "chat_template.jinja")
    expect(view.get_by_role("alert")).to_contain_text("folder")
    expect(group(page, "Export Audit")).to_have_count(0)
    (tmp_path / "notes.txt").write_text("Hello world")
    drop(page.locator("#lede"), tmp_path / "notes.txt")
    view.get_by_role("button", name="Use as texts").click()
    expect(view).to_contain_text("% used")
    view.get_by_role("button", name="Remove").click()


def test_a_released_link_opens_its_check_and_leaves_vocabulary_alone(live_page):
    page = follow(live_page, "view=vocabulary&task=diff&t=char,whitespace&a=whitespace&b=char")
    expect(task(page, "Diff")).to_have_attribute("aria-pressed", "true")
    expect_sides(page, "whitespace", "char")
    follow(page, "view=vocabulary&task=audit&t=gpt2&find=15496%20&ids=%2015496%20")
    expect(task(page, "Audit")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Vocabulary").click()
    expect(group(page, "Tokens")).to_contain_text("Hello")
    expect(page.get_by_label("Decoded text")).to_have_text("Hello")
    link = expect_share_to_say(page, "It restores this view")
    assert "task" not in parse_qs(link)
    # A space is content too: id 17 is 2, and another token is a space and 17.
    follow(page, link.replace("find=15496%20", "find=%2017"))
    rows = group(page, "Tokens").locator("tbody tr")
    expect(rows.nth(1)).to_contain_text("Ġ17")
    expect(rows.first.locator("td").first).to_have_text("17")
