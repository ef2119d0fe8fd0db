"""The Check view's audit and diff give what the commands give."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tokenizers import normalizers

from splitbench.cli.main import main
from tests.commands.audit.test_command import chat_model
from tests.commands.audit.test_findings import TURNS, sound
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_share_to_say, follow, give, go, group, saved_from
from tests.site.test_compare import text_box

# Presses Cancel as the page shows the first progress of the work itself, before any later reply.
CANCEL_AT = """(view, label) => new MutationObserver((_, observer) => {
  const bar = view.querySelector(".progress:not([hidden])");
  if (!new RegExp(label).test(bar?.textContent ?? "")) return;
  observer.disconnect();
  bar.querySelector("button").focus();
  bar.querySelector("button").click();
}).observe(view, { subtree: true, childList: true })"""


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main([*line.split(), "--format", "json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


def exported(page, name, form="json"):
    page.get_by_label(f"{name} format").select_option(form)
    text = saved_from(page, f"Export {name}").read_text("utf-8")
    return json.loads(text) if form == "json" else text


def task(page, name):
    return group(page, "Kind of check").get_by_role("button", name=name)


def texts_box(page):
    return group(page, "Your texts").locator(".drop-area")


def expect_to_suit_everyone(page):
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.set_viewport_size({"width": 1280, "height": 720})


def test_an_audit_that_is_wider_than_a_phone_says_so(visit):
    page = visit(view="check", check="audit", t="gpt2,bert,modernbert,smollm2")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(group(page, "All findings")).to_have_attribute("data-wide", "")
    page.set_viewport_size({"width": 1280, "height": 720})


def test_an_audit_that_is_cancelled_run_again_and_given_a_corpus(visit, command):
    page = visit(view="vocabulary", t="bert,char", find="secret")
    view = page.locator("#view-check")
    expect(group(page, "Tokens")).to_contain_text("secretary")
    page.locator("main").evaluate(CANCEL_AT, "Checking")
    page.get_by_role("link", name="Check", exact=True).click()
    expect(view.get_by_role("button", name="Run again")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Audit format")).to_be_focused()
    expect(
        view.get_by_role("status").filter(has_text="No fault was found in any of them.")
    ).to_be_attached()

    Path("rows.jsonl").write_text('{"body": "Hello world"}\n')
    drop(texts_box(page), Path("rows.jsonl").resolve())
    expect(view.get_by_role("alert")).to_contain_text("body")
    view.get_by_label("Columns").fill("body")
    expect(group(page, "All findings")).to_contain_text("% used")
    theirs = command("audit -t bert,char --corpus rows.jsonl --column body --examples 50")
    assert exported(page, "Audit")["results"] == theirs["results"]
    for form in ("csv", "markdown", "html"):
        assert "split: " in exported(page, "Audit", form)
    view.get_by_role("button", name="unreachable").click()
    expect(group(page, "unreachable in bert").get_by_text("'[unused0]'")).to_be_visible()
    expect_to_suit_everyone(page)

    link = expect_share_to_say(page, "leaves out your texts (rows.jsonl)")
    assert "view=check" in link
    assert "secret" not in link
    view.get_by_role("button", name="Remove").click()
    follow(page, link.replace("bert,", ""))
    expect(view).to_contain_text("No link or reload keeps your texts")


def test_a_dropped_model_s_audit_has_the_command_s_proofs(visit, command):
    folder = chat_model(Path.cwd(), f"{TURNS}{{{{ '<b>' if add_generation_prompt }}}}")
    (folder / "config.json").write_text('{"vocab_size": 1000}')
    (folder / "generation_config.json").write_text('{"eos_token_id": 0}')
    page = visit(view="check", check="audit", t="char")
    view = page.locator("#view-check")
    drop(group(page, "Kind of check"), folder)
    expect(view).to_contain_text("model has 3 faults.")
    expect(view.locator('.card[data-name="generation-prompt"]')).to_contain_text("<b>' in use")
    theirs = command("audit -t model --examples 50")
    assert exported(page, "Audit")["results"] == theirs["results"]
    usual = view.get_by_text("Ordinary text can produce 2 special tokens")
    expect(usual).to_be_hidden()
    view.get_by_text("Findings that are harmless or usual").click()
    expect(usual).to_be_visible()
    expect_to_suit_everyone(page)


def test_a_dropped_corpus_has_its_hidden_files_as_for_the_command(visit, command):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("Hello world")
    Path("notes/.b.txt").write_text("Quite other words are in here")
    page = visit(view="check", check="audit", t="bert")
    view = page.locator("#view-check")
    drop(texts_box(page), Path("notes").resolve())
    expect(view).to_contain_text("% used")
    theirs = command("audit -t bert --corpus notes --examples 50")
    assert exported(page, "Audit")["results"] == theirs["results"]
    view.get_by_role("button", name="Remove").click()
    Path("notes/.b.txt").unlink()
    assert command("audit -t bert --corpus notes --examples 50")["results"] != theirs["results"]


def test_a_diff_of_two_dropped_files_and_a_saved_one(visit, command):
    made = sound()
    made.save("before.json")
    made.normalizer = normalizers.Replace("q", "k")
    made.save("after.json")
    page = visit(view="check", check="diff", t="char")
    view = page.locator("#view-check")
    expect(view).to_contain_text("Choose two tokenizers")
    view.evaluate(CANCEL_AT, "^(?!Reading)\\w")
    go(page, view="check", check="diff", t="gpt2,bert")
    expect(view.get_by_role("button", name="Run again")).to_be_visible()
    expect(group(page, "Export Diff")).to_have_count(0)

    go(page, view="check", check="diff", t="char")
    drop(group(page, "Kind of check"), Path("before.json").resolve(), Path("after.json").resolve())
    expect(page.get_by_label("Tokenizer A", exact=True)).to_have_value("before.json")
    expect(page.get_by_label("Tokenizer B", exact=True)).to_have_value("after.json")
    view.get_by_role("button", name="Swap").click()
    expect(view).to_contain_text("after.json and before.json differ")
    theirs = command("diff after.json before.json", 1)
    assert exported(page, "Diff")["results"] == theirs["results"]
    assert "after.json and before.json differ" in exported(page, "Diff", "html")
    expect_to_suit_everyone(page)
    assert "a=after.json~" in expect_share_to_say(page, "is asked to add before.json; after.json")

    Path("saved.json").write_text(json.dumps(command("audit -t after.json")))
    give(page, "Open a saved result", "saved.json")
    expect(view).to_contain_text("after.json has 1 fault.")
    expect(task(page, "Audit")).to_have_attribute("aria-pressed", "true")
    expect_share_to_say(page, "the saved audit on show (saved.json)")
    give(page, "Open a saved result", "before.json")
    expect(view.get_by_role("alert")).to_contain_text("not a splitbench result")
    Path("other.json").write_text(json.dumps(theirs))
    go(page, t="char", text="")
    drop(text_box(page), Path("other.json").resolve())
    expect(task(page, "Diff")).to_have_attribute("aria-pressed", "true")
    expect(view).to_contain_text("after.json and before.json differ")
    view.get_by_role("button", name="Close").click()
    expect(page.get_by_label("Tokenizer A", exact=True)).to_be_visible()
