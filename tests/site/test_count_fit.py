"""Count's download is the file that `splitbench fit` writes, byte for byte."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.commands.count.data import CHATS, TEXTS, in_every_format, json_lines
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_share_to_say, give

FORMATS = {"jsonl": "JSON Lines", "csv": "CSV"}


def fitted_from(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download fitted data").click()
    return download.value.path().read_bytes()


@pytest.fixture
def expect_as_the_command(capsys):
    """In both formats, and with the same sentence on what was done."""

    def check(page, *argv):
        for suffix, form in FORMATS.items():
            page.get_by_label("File format").select_option(form)
            assert main(["fit", *argv, "-o", f"out.{suffix}"]) == 0
            assert fitted_from(page) == Path(f"out.{suffix}").read_bytes()
            said = " ".join("".join(capsys.readouterr()).split())
            sentence = re.search(r"\d+ rows became .*? dropped\.", said)[0]
            assert re.search(r"[1-9]\d* (split|truncated|dropped)", sentence)
            expect(page.locator(".fitting").get_by_role("status").last).to_contain_text(sentence)

    return check


def test_texts_split_dropped_and_truncated(count_view, expect_as_the_command):
    in_every_format()
    page = count_view(t="gpt2,bert,naive-bpe", lengths="1k,48")
    give(page, "Choose files", ["a.csv", "a.jsonl"])
    page.get_by_label("Fit to").select_option("48 tokens")
    argv = "a.csv", "a.jsonl", "-t", "gpt2,bert,naive-bpe", "--max-length", "48"
    expect_as_the_command(page, *argv)
    page.get_by_label("Overlap").fill("8")
    expect(page.locator(".fitting")).not_to_contain_text("rows became")
    page.get_by_label("Prefix").fill("päss<b>: ")
    expect_as_the_command(page, *argv, "--overlap", "8", "--prefix", "päss<b>: ")
    assert "overlap=8" in expect_share_to_say(page, "leaves out your files")
    page.get_by_label("What is too long").select_option("Truncate")
    expect_as_the_command(page, *argv, "--over", "truncate", "--prefix", "päss<b>: ")
    page.get_by_label("What is too long").select_option("Drop")
    expect_as_the_command(page, *argv, "--over", "drop")
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "prefix=" in page.url
    page.locator("#views").get_by_role("link", name="Compare").click()
    page.wait_for_url(lambda url: "view=count" not in url and "prefix" not in url)


def test_chats_need_a_choice_and_fit_the_tokenizers_that_count_them(
    count_view, expect_as_the_command
):
    chats = [first + second for first, second in pairwise(CHATS)]
    name = json_lines("chats.jsonl", [{"id": 1.0, "messages": chat} for chat in chats])
    give(page := count_view(t="gpt2,smollm2", lengths=200, over="split"), "Choose files", name)
    page.get_by_role("button", name="Download fitted data").click()
    expect(way := page.get_by_label("What is too long")).to_be_focused()
    expect(way.get_by_role("option")).to_have_text(["Choose…", "Drop", "Truncate"])
    expect(page.locator(".fitting")).to_contain_text("in 200 tokens with smollm2.")
    for over in ("drop", "truncate"):
        way.select_option(over)
        expect_as_the_command(page, name, "-t", "smollm2", "--max-length", "200", "--over", over)


def test_a_folder_is_read_as_it_was_counted(count_view, expect_as_the_command):
    files = {".gitignore": "*.log", "left.log": TEXTS[0], "z.md": "# One\r\n\r\nTwo <|endoftext|>"}
    files |= {"in/long.txt": "\n\n".join(TEXTS * 3), "in/rows.jsonl": '{"text": "a"}\nbroken\n'}
    for name, text in files.items():
        Path("docs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("docs", name).write_bytes(text.encode())
    page = count_view(t="gpt2", lengths=100, overlap=10, **{"with": "skip-bad,match-special"})
    drop(page.locator("#view-count .drop-area"), Path("docs").resolve())
    argv = "docs", "-t", "gpt2", "--max-length", "100", "--skip-bad", "--match-special"
    expect_as_the_command(page, *argv, "--overlap", "10")
    expect(page.locator(".fitting")).to_contain_text("Broken rows skipped (1)")
    page.get_by_label("What is too long").select_option("Truncate")
    expect_as_the_command(page, *argv, "--over", "truncate")


def test_a_refusal_is_said_and_a_long_fit_can_be_cancelled(count_view):
    json_lines("a.jsonl", [{"text": text} for text in TEXTS * 60])
    give(page := count_view(t="gpt2", lengths=16, overlap=16), "Choose files", "a.jsonl")
    card, downloads = page.locator(".fitting"), []
    (button := card.get_by_role("button", name="Download fitted data")).click()
    expect(card.get_by_role("alert")).to_contain_text("overlap")
    page.get_by_label("Overlap").fill("12")
    page.once("download", lambda download: downloads.append(download))
    button.click()
    expect(card).to_contain_text(re.compile(r"Fitting: [\d.]+ [kM]B of"))
    card.get_by_role("button", name="Cancel").click()
    expect(card.get_by_role("button", name="Fit again")).to_be_visible()
    assert not downloads
