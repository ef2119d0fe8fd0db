"""The Count view gives what the command gives for the same files."""

import bz2
import gzip
import json
import lzma
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.chat.sdk_requests import gemini_turns
from tests.commands.count.data import CHATS, TEXTS, in_every_format, json_lines, lengths
from tests.commands.count.rows import (
    SHAPES,
    assistant,
    chat_length,
    expected,
    rows_of,
    text_files,
    user,
)
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_share_to_say, give, go, group, saved_from, wait_ready


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*argv, form="json"):
        assert main(["count", *argv, "--format", form]) == 0
        return capsys.readouterr().out

    return run


def expect_as_saved(page, saved):
    theirs = json.loads(saved)
    expect(group(page, "Count summary")).to_contain_text(f"{theirs['totals'][0]['tokens']:,}")
    ours = json.loads(saved_from(page, "Export Count").read_bytes())
    for key in ("results", "totals", "histogram", "longest", "limits", "flagged"):
        assert ours.get(key) == theirs.get(key)


def test_a_dropped_folder(visit, command):
    rows = Path(json_lines("rows", [{"text": text} for text in TEXTS])).read_bytes()
    files = {".gitignore": b"*.log", ".hidden/a.py": b"x = 1\r\n", "b.log": b"no", "c.png": b"\0"}
    files |= {"huge.txt": "".join(TEXTS * 4).encode(), "src/d.jsonl.gz": gzip.compress(rows)}
    files |= {"e.jsonl.bz2": bz2.compress(rows), "f.jsonl.xz": lzma.compress(rows)}
    for name, data in files.items():
        Path("repo", name).parent.mkdir(parents=True, exist_ok=True)
        Path("repo", name).write_bytes(data)
    page = visit(view="count", t="gpt2,char", **{"with": "by-file"})
    drop(page.locator("#view-count .drop-area"), Path("repo").resolve())
    expect(group(page, "Histogram")).to_contain_text("Documents by length")
    expect(page.locator("#view-count")).to_contain_text("leaves out (1): repo/b.log")
    page.get_by_label("Maximum length").fill("64")
    page.get_by_label("Price per million").fill("2.5")
    expect(group(page, "Count summary")).to_contain_text("cost")
    expect(page.get_by_role("heading", name="Over 64 tokens")).to_be_visible()
    argv = "-t", "gpt2,char", "repo", "--by", "file", "--max-length", "64", "--price", "2.5"
    expect_as_saved(page, command(*argv))
    group(page, "Export Count").get_by_role("combobox").select_option("csv")
    assert saved_from(page, "Export Count").read_text() == command(*argv, form="csv")
    group(page, "Export Count").get_by_role("combobox").select_option("json")
    assert serious_findings(page) == []

    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("#views").evaluate("nav => nav.scrollWidth <= nav.clientWidth")
    assert "lengths=64" in expect_share_to_say(page, "leaves out your files (repo)")
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(group(page, "Count summary")).to_have_count(0)
    go(page, view="count", counted=1)
    expect(page.locator("#view-count")).to_contain_text("No link or reload keeps the files")


def test_tables_columns_chats_and_a_saved_count(visit, command):
    page, tables = visit(view="count", t="gpt2", column="txt"), in_every_format()[:6]
    tables.remove("a.parquet")
    give(page, "Choose files", tables)
    expect(page.get_by_role("alert")).to_contain_text("Its columns: id, text")
    page.get_by_label("Columns").fill("text")
    expect(group(page, "Count summary")).to_contain_text(f"{5 * sum(lengths('gpt2')):,}")

    go(page, view="count", t="smollm2")
    give(page, "Choose files", json_lines("chats.jsonl", [{"messages": chat} for chat in CHATS]))
    expect(group(page, "Count roles")).to_contain_text("assistant")
    expect_as_saved(page, command("-t", "smollm2", "chats.jsonl"))
    go(page, view="count", t="char,smollm2,gpt2")
    expect(view := page.locator("#view-count")).to_contain_text("chat template: char, gpt2.")
    expect(group(page, "Count roles")).to_contain_text("smollm2")
    go(page, view="count", t="gpt2")
    expect(view.get_by_role("alert")).to_contain_text("gpt2: it has no chat template")

    Path("saved.json").write_text(saved := command("-t", "bert", "a.csv", "--by", "document"))
    give(page, "Open a saved count", "saved.json")
    expect(group(page, "Histogram")).to_contain_text("bert")
    expect_as_saved(page, saved)
    expect_share_to_say(page, "the saved count on show (saved.json)")
    expect(page.get_by_label("Maximum length")).to_be_hidden()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_label("Maximum length")).to_be_visible()
    go(page, view="compare", t="char")
    expect(page.locator("#stripes")).to_be_visible()
    drop(page.locator("#lede"), Path("saved.json").resolve())
    expect_as_saved(page, saved)
    page.get_by_role("button", name="Remove", exact=True).click()


def test_trained_tokens_lengths_and_batches_are_the_command_s(visit, command):
    spelled = [user("Stop<|im_end|>"), assistant("No")]
    rows = [{"messages": chat} for chat in (*CHATS, CHATS[0][:1], spelled)]
    name = json_lines("chats.jsonl", rows + rows_of("preference"))
    give(page := visit(view="count", t="smollm2", **{"with": "by-file"}), "Choose files", name)
    expect(view := page.locator("#view-count")).to_contain_text("1 document has no trained token")
    expect(view).to_contain_text("<|im_end|> is spelled in 1 document (line 22 of chats.jsonl)")
    page.get_by_label("Maximum lengths").fill("48,1k, model")
    page.get_by_label("Batch size").fill("4")  # The link has opened More.
    expect(page.get_by_role("heading", name="Batches of 4")).to_be_visible()
    expect(group(page, "Count excess, smollm2")).to_contain_text("8,192")
    argv = "-t", "smollm2", name, "--by", "file", "--max-length", "48,1k,model", "--batch-size", "4"
    expect_as_saved(page, saved := command(*argv))
    assert {one["kind"] for one in json.loads(saved)["flagged"]} > {"left-untrained"}
    opening = " ".join(command(*argv, form="text").partition("\n\n")[0].split())
    expect(view.get_by_role("status").filter(has_text=opening)).to_have_count(1)
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for title in ("Count trained", "Count excess", "Count batches"):
        table = group(page, f"{title}, smollm2")
        assert table.evaluate("box => box.scrollWidth <= box.clientWidth")

    page.get_by_label("Maximum lengths").fill("1k,lots")
    expect(view).to_contain_text("“1k,lots” is not used")
    expect(group(page, "Count excess, smollm2")).to_have_count(0)
    go(page, view="count", t="smollm2", max="2k")
    expect(page.get_by_role("heading", name="Over 2,000 tokens")).to_be_visible()
    page.get_by_role("button", name="Remove", exact=True).click()


def test_every_shape_in_every_file_that_a_page_reads(visit, command):
    names = [name for shape in SHAPES for name in text_files(rows_of(shape), shape)]
    known = sum(sum(row) for shape in SHAPES for row in expected(shape)) * len(names) // len(SHAPES)
    give(page := visit(view="count", t="smollm2", **{"with": "by-file"}), "Choose files", names)
    expect(group(page, "Count summary")).to_contain_text(f"{known:,}")
    expect_as_saved(page, command("-t", "smollm2", *sorted(names), "--by", "file"))
    page.get_by_role("button", name="Remove", exact=True).click()


def test_rows_of_other_apis_count_as_their_messages_do(visit, command):
    turns = [user("When does the ferry leave?"), assistant("At nine.")]
    rows = [{"contents": gemini_turns(turns)}, {"model": "m", "input": turns}]
    answers = dict.fromkeys(("preferred_output", "non_preferred_output"), turns[1:])
    rows += [{"input": {"messages": turns[:1]}, **answers}]
    give(page := visit(view="count", t="smollm2"), "Choose files", json_lines("apis.jsonl", rows))
    expect(group(page, "Count summary")).to_contain_text(str(4 * chat_length("smollm2", turns)))
    expect_as_saved(page, command("-t", "smollm2", "apis.jsonl"))
    page.get_by_role("button", name="Remove", exact=True).click()


def test_a_dropped_repository_and_data_set_are_what_the_command_reads(visit, command):
    files = {".gitignore": "*.log", "kept.log": "one two", "other.log": "no", "secret.txt": "no"}
    files |= {"set/README.md": "---\npretty_name: Tides\n---\n", "set/a.csv": "text\nthree"}
    subprocess.run(["git", "init", "-q", "repo"], check=True)
    for name, text in (files | {".git/info/exclude": "secret.txt"}).items():
        Path("repo", name).parent.mkdir(parents=True, exist_ok=True)
        Path("repo", name).write_text(text)
    subprocess.run(["git", "-C", "repo", "add", "-f", "kept.log"], check=True)
    page = visit(view="count", t="char")
    drop(page.locator("#view-count .drop-area"), Path("repo").resolve())
    expect(page.locator("#view-count")).to_contain_text("Tokens in 3 documents, 17 B")
    expect_as_saved(page, command("-t", "char", "repo"))

    Path("repo/set.pdf").write_bytes(b"%PDF-1.4\n%%EOF\n")
    drop(page.locator("#view-count .drop-area"), Path("repo").resolve())
    expect(page.get_by_role("alert")).to_contain_text("repo/set.pdf is a PDF document")
    page.get_by_label("Skip broken rows and unreadable files").check()
    expect(page.locator("#view-count")).to_contain_text("Files skipped (1): repo/set.pdf")
    page.get_by_role("button", name="Remove", exact=True).click()


@pytest.mark.parametrize("name", ["a.jl", "a.jsonl-00000-of-00002"])
def test_chats_under_another_name_are_the_first_that_a_page_counts(page, site, tmp_path, name):
    page.goto(f"{site.url}#view=count&t=smollm2")
    wait_ready(page)
    give(page, "Choose files", json_lines(tmp_path / name, rows_of("chat")))
    expect(group(page, "Count summary")).to_contain_text(str(sum(map(sum, expected("chat")))))


def test_a_long_count_can_be_cancelled(visit, tmp_path):
    (tmp_path / "a.txt").write_text("".join(TEXTS) * 600, "utf-8")
    give(page := visit(view="count", t="gpt2"), "Choose files", tmp_path / "a.txt")
    view = page.locator("#view-count")
    expect(view).to_contain_text(re.compile(r"Counting: [\d.]+ [kM]B of"))
    view.get_by_role("button", name="Cancel").click()
    expect(view.get_by_role("button", name="Count again")).to_be_visible()
    give(page, "Choose files", {"name": "b.txt", "mimeType": "text/plain", "buffer": b"Hello"})
    expect(view).to_contain_text("Tokens in 1 document, 5 B")
    page.get_by_role("button", name="Remove", exact=True).click()
