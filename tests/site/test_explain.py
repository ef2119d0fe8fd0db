"""The Explain and Vocabulary views, against the golden files and the reference library."""

from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.commands.explain.test_saved import SAVED_BY_020
from tests.golden.cases import CASES
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_count, saved_from
from tests.site.test_compare import text_box
from tools import assets


def test_explain(visit):
    page = visit(view="explain", t="naive-bpe", text="low lower")
    piece = page.locator(".sb-case").first
    shown = piece.locator(".sb-steps > li:visible .sb-chips")
    expect(shown).to_have_count(3)
    piece.get_by_role("button", name="Start").click()
    expect(shown.last.locator(".sb-chip")).to_have_text(["l", "o", "w", "end"])
    piece.get_by_role("button", name="Forward").click()
    expect(shown.last.locator(".sb-chip")).to_have_text(["lo", "w", "end"])
    page.keyboard.press("ArrowLeft")
    expect(shown).to_have_count(1)

    visit(view="explain", t="t5", text="tokens")
    expect(piece.locator(".sb-columns")).to_be_visible()
    piece.get_by_role("button", name="Start").click()
    expect(shown.last.locator(".sb-chip")).to_have_text(["▁", "tokens"])
    piece.get_by_role("button", name="Forward").click()
    expect(shown).to_have_count(2)

    visit(view="explain", t="naive-bpe")
    page.get_by_label("Text", exact=True).fill("<img src=x> " * 100)
    expect(page.get_by_text("Only the first 1,000 characters")).to_be_visible()
    assert page.locator("#view-explain img").count() == 0

    for case in CASES:
        visit(view="explain", t=",".join(case.tokenizers), text=case.text)
        for name, figures in case.figures.items():
            expect_count(page.locator("#view-explain"), name, figures["tokens"])
    assert serious_findings(page) == []


def test_a_saved_explanation_opens_with_its_steps(visit):
    page = visit(view="explain", t="char", text="mine")
    drop(text_box(page), SAVED_BY_020)
    saved = page.get_by_role("dialog")
    expect_count(saved, "unigram.json", 5)
    expect(saved.get_by_role("button", name="Forward").first).to_be_visible()
    assert serious_findings(page) == []
    saved.get_by_role("button", name="Done").click()
    expect(text_box(page)).to_have_value("mine")


def test_vocabulary(visit):
    vocab = Tokenizer.from_file(str(assets.tokenizer_json("gpt2"))).get_vocab()
    page = visit(view="vocabulary", t="gpt2,bert,char", ids="15496,995")
    view = page.locator("#view-vocabulary")
    status = view.locator(".card-head").get_by_role("status")
    first_id = view.get_by_role("group", name="Tokens", exact=True).locator("td").first
    expect(status).to_have_text(f"1 to 50 of {len(vocab):,}")
    expect(view.get_by_label("Decoded text")).to_have_text("Hello world")
    view.get_by_role("button", name="Next").click()
    expect(first_id).to_have_text("50")

    view.get_by_label("Search").fill("token")
    matches = sum("token" in token.lower() for token in vocab)
    expect(status).to_have_text(f"1 to {matches} of {matches}")
    expect(first_id).to_have_text(str(vocab["token"]))
    view.get_by_label("Compared with").select_option("shared:bert")
    expect(first_id).to_have_text(str(vocab["Ġtoken"]))
    expect(view.locator(".sb-boxed").nth(1)).to_have_text("Ġtoken")
    exported = saved_from(page, "Export Tokens").read_text(encoding="utf-8").splitlines()
    assert exported[1].startswith(f"gpt2,{vocab['Ġtoken']}, token,Ġtoken,")
    view.get_by_label("Search").fill("995")
    expect(first_id).to_have_text("995")
    view.get_by_label("Search").fill(f"{vocab['Ġthe']}, 995")
    expect(view.locator(".sb-boxed")).to_have_text([" the", "Ġthe", " world", "Ġworld"])

    view.get_by_label("Ids", exact=True).fill("99999")
    expect(view.get_by_label("Decoded text")).to_contain_text("id 99999 is out of range")
    expect(view.get_by_role("group", name="Shared tokens", exact=True)).to_contain_text("bert")
    assert serious_findings(page) == []
