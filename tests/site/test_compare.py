"""The Compare view and the shell around it, in a browser."""

import csv
import json
import random
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.document.drawn import stripes_html
from tests.golden.cases import CASES, without_timings
from tests.site.accessibility import serious_findings
from tests.site.browsers import (
    checked_page,
    expect_count,
    go,
    opening_keys,
    reference_count,
    wait_ready,
)
from tests.sources.corpora.udhr_texts import translations
from tools import assets

HOSTILE = '<img src=x onerror="window.hacked=1"></script>=1+1'
BOXES = """row => [...row.querySelectorAll(".sb-tokens span")]
    .map((box) => [box.textContent, box.className, box.dataset.n])"""


def text_box(page):
    return page.get_by_label("Text", exact=True)


def row(page, key):
    return page.locator(f'[data-tokenizer="{key}"]')


def settled_table(page):
    table = page.locator(".data-table[aria-busy=false]")
    table.wait_for()
    return table


def column(page, index):
    return settled_table(page).locator(f"tbody td:nth-child({index})")


def downloaded(page, name, label):
    bar = page.get_by_role("group", name=f"Export {name}")
    bar.get_by_role("combobox").select_option(label=label)
    with page.expect_download() as download:
        bar.get_by_role("button", name="Download").click()
    return Path(download.value.path()).read_bytes().decode()


def expect_drawn_as_in_python(page, key, text):
    """The row's boxes are those of the static HTML that CPython renders."""
    expected = page.evaluate(
        f"html => ({BOXES})(new DOMParser().parseFromString(html, 'text/html'))",
        stripes_html(key, text),
    )
    assert row(page, key).evaluate(BOXES) == expected


def open_file(page, path):
    page.locator("#editor input[type=file]").set_input_files(path)


def check_goldens(page, stripes, table):
    for case in CASES:
        go(page, t=",".join(case.tokenizers), text="")
        expect_count(page, "gpt2", 0)
        text_box(page).fill(case.text)
        for key, figures in case.figures.items():
            expect_count(page, key, figures["tokens"])
            expect_drawn_as_in_python(page, key, case.text)
        averages = [f"{case.figures[key]['avg_tokens_per_word']:.2f}" for key in case.tokenizers]
        expect(column(page, 3)).to_have_text(averages)
        assert stripes() == case.stripes
        assert without_timings(table()).startswith(case.table)


def test_goldens_in_chromium(live_page):
    check_goldens(
        live_page,
        lambda: downloaded(live_page, "Stripes", "Plain"),
        lambda: downloaded(live_page, "Figures", "Plain"),
    )


def test_goldens_in_firefox(firefox_page, site):
    page = firefox_page
    page.goto(site.url)
    wait_ready(page)
    # Playwright can read neither this Firefox's downloads nor its clipboard.
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => copied(text) }")

    def copied(name):
        bar = page.get_by_role("group", name=f"Export {name}")
        bar.get_by_role("combobox").select_option(label="Plain")
        page.evaluate("() => { window.next = new Promise((take) => { window.copied = take }) }")
        bar.get_by_role("button", name="Copy").click()
        return page.evaluate("window.next")

    check_goldens(page, lambda: copied("Stripes"), lambda: copied("Figures"))


def test_the_opening_stripes_need_no_script(browser, site):
    with checked_page(browser, java_script_enabled=False) as page:
        page.goto(site.url)
        text = text_box(page).input_value()
        assert text.startswith("Tokenizers disagree: ") and text.endswith(" around them.")
        for name in opening_keys(site.folder):
            expect_count(page, name, reference_count(name, text))
            expect(row(page, name).locator(".sb-tokens")).to_have_text(text)


def test_typing_before_the_script_and_during_the_boot_is_kept(page, site):
    held = []
    page.route("**/main.js", lambda route: held.append(route))
    page.goto(f"{site.url}#t=gpt2&text=from+the+link", wait_until="commit")
    text_box(page).fill("typed early")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.get_by_role("button", name="Remove gpt2")).to_be_visible()
    page.keyboard.type(", and later")
    wait_ready(page)
    expect(text_box(page)).to_have_value("typed early, and later")
    expect_drawn_as_in_python(page, "gpt2", "typed early, and later")


def test_a_shared_link_restores_the_view(visit, page):
    first = visit(t="char,naive-bpe", text="x")
    text = "low lower & 100% + #1\n日本"
    text_box(first).fill(text)
    first.get_by_role("button", name="Remove char").click()
    first.get_by_role("button", name="Add tokenizer").click()
    first.get_by_role("checkbox", name="gpt2").check()
    first.keyboard.press("Escape")
    first.get_by_label("Ids").check()
    first.get_by_label("Price per million tokens").fill("3")
    first.get_by_role("button", name="Merges and vocabulary").click()
    first.get_by_label("Merges (naive-bpe)").fill("1")
    first.get_by_label("Training text").fill("we were")
    first.get_by_role("button", name="Share").click()
    first.get_by_role("button", name="Copy link").click()
    link = first.evaluate("navigator.clipboard.readText()")
    first.keyboard.press("Escape")
    expect(first).to_have_url(link)
    assert parse_qs(urlsplit(link).fragment)["t"] == ["naive-bpe,gpt2"]

    page.goto(link)
    wait_ready(page)
    trained = sb.NaiveBpeTokenizer(num_merges=1)
    trained.train("we were")
    counts = [len(trained.encode(text)), reference_count("gpt2", text)]
    expect(text_box(page)).to_have_value(text)
    expect(column(page, 2)).to_have_text([str(count) for count in counts])
    expect(column(page, 3)).to_have_text([f"{count * 3e-6:.6f}" for count in counts])
    expect(row(page, "gpt2").locator("[data-note]").first).to_have_attribute("data-note", "9319")


def test_views_share_the_text_and_back_returns(visit):
    page = visit(t="char", text="abc")
    page.get_by_role("link", name="Explain").click()
    expect(text_box(page)).to_have_value("abc")
    expect(page.locator("#view-explain [data-tokenizer]")).to_be_visible()
    expect(page.locator("[data-tokenizer]")).to_have_count(1)
    page.go_back()
    expect(page.get_by_role("link", name="Compare")).to_have_attribute("aria-current", "page")
    expect_count(page, "char", 3)


def test_edits_anywhere_leave_the_rows_right(visit):
    text = translations()["eng"][:900].replace("\n", " ", 4)
    page = visit(t="gpt2,char,naive-bpe", text=text)
    expect_count(page, "char", len(text))
    rng = random.Random(1)
    for typed in ["x", "\n", "", " ", "é", "", "\n\n", "", ". ", "end"]:
        start = rng.choice([0, len(text), rng.randrange(len(text)), max(0, text.find("\n", 1))])
        end = min(len(text), start + (0 if typed else rng.choice([1, 300])))
        text_box(page).evaluate(
            "(box, [typed, start, end]) => { box.setRangeText(typed, start, end, 'end');"
            "box.dispatchEvent(new Event('input')) }",
            [typed, start, end],
        )
        text = text[:start] + typed + text[end:]
        expect_count(page, "char", len(text))
        assert row(page, "char").locator(".sb-tokens").text_content() == text
    expect(column(page, 2).nth(1)).to_have_text(f"{len(text):,}")
    for key in ("gpt2", "char", "naive-bpe"):
        expect_drawn_as_in_python(page, key, text)


def test_pointer_and_keyboard_show_a_token_and_light_its_text(visit):
    page = visit(t="char,gpt2", text="🙂 the end")
    expect_count(page, "char", 9)
    card, lit = page.locator(".inspector"), row(page, "char").locator(".lit")
    row(page, "gpt2").get_by_text("end").hover()
    expect(card.locator("td")).to_have_text(["886", '"Ġend"', "20 65 6e 64"])
    expect(lit).to_have_text(["e", "n", "d"])

    page.mouse.move(0, 0)
    expect(card).to_be_empty()
    page.get_by_label("Differences").focus()
    page.keyboard.press("Tab")
    expect(card).to_contain_text("2 tokens share this text")
    page.keyboard.press("ArrowRight")
    expect(lit).to_have_text(["t", "h", "e"])
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("group", name="Tokens of char")).to_be_focused()
    expect(card.locator("td")).to_have_text(['"t"', "74"])
    expect(row(page, "gpt2").locator(".lit")).to_have_text(["the"])
    page.keyboard.press("Escape")
    expect(page.locator(".lit")).to_have_count(0)


def test_rows_are_ranked_and_the_table_sorts_and_exports(visit):
    page = visit(t="whitespace,char,gpt2", text="one two three")
    expect(page.locator(".sb-name")).to_have_text(["gpt2", "whitespace", "char"])
    expect(column(page, 2)).to_have_text(["5", "13", "3"])
    for order in (["3", "5", "13"], ["13", "5", "3"], ["5", "13", "3"]):
        page.get_by_role("button", name="tokens", exact=True).press("Enter")
        expect(column(page, 2)).to_have_text(order)
        as_csv = csv.DictReader(downloaded(page, "Figures", "CSV").splitlines())
        assert [one["tokens"] for one in as_csv] == order
    as_json = json.loads(downloaded(page, "Figures", "JSON"))["results"]
    counts = {"char": 13, "whitespace": 5, "gpt2": 3}
    assert {one["tokenizer"]: one["tokens"] for one in as_json} == counts
    assert "| gpt2       |      3 |" in downloaded(page, "Figures", "Markdown")
    assert 'data-tokenizer="gpt2" data-count="3"' in downloaded(page, "Stripes", "SVG")


def test_hostile_text_names_and_parameters_stay_text(visit):
    nonsense = dict.fromkeys(["view", "show", "price", "context", "merges", "vocab"], HOSTILE)
    page = visit(t=f"whitespace,{HOSTILE},__proto__", text=HOSTILE + "\u202e", **nonsense)
    expect(row(page, "whitespace").locator(".sb-tokens")).to_have_text(HOSTILE + "\\u202e")
    expect(page.locator("#notices")).to_contain_text(HOSTILE)

    name = "=" + HOSTILE.replace("/", "")
    file = {"name": name, "mimeType": "", "buffer": assets.tokenizer_json("bert").read_bytes()}
    page.get_by_role("button", name="Add tokenizer").click()
    page.locator("dialog input[type=file]").first.set_input_files(file)
    expect(column(page, 1)).to_have_text(["whitespace", name])
    assert list(csv.reader(downloaded(page, "Figures", "CSV").splitlines()))[2][0] == f"'{name}"
    page.get_by_role("button", name="Embed").click()
    expect(page.get_by_role("group", name="Script tag")).to_contain_text("<split-bench")
    assert page.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Add tokenizer").click()
    page.get_by_role("button", name="Forget").click()
    page.keyboard.press("Escape")
    expect(page.locator(".sb-name")).to_have_text(["whitespace"])


def test_a_long_file_gets_the_counts_of_the_command(visit, tmp_path):
    path = tmp_path / "long.txt"
    text = "\n".join(translations()[code] for code in ("eng", "hin", "jpn", "rus")) * 4
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    command = [sys.executable, "-m", "splitbench", "compare", "-t", "gpt2,naive-bpe", "-f", path]
    done = subprocess.run([*command, "--format", "json"], capture_output=True, check=True)
    results = json.loads(done.stdout)["results"]

    page = visit(t="gpt2,naive-bpe", text="kept")
    open_file(page, path)
    for result in results:
        expect_count(page, result["tokenizer"], result["tokens"])
    expect(column(page, 3)).to_have_text([f"{r['avg_tokens_per_word']:.2f}" for r in results])
    expect(text_box(page)).to_be_hidden()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text(f"Characters 4,001 to 8,000 of {len(text):,}")).to_be_visible()
    page.get_by_role("button", name="Close the file").click()
    expect(text_box(page)).to_have_value("kept")
    expect_count(page, "gpt2", 1)


def test_bad_files_get_a_message_and_a_way_on(visit, tmp_path):
    page = visit(t="char", text="kept")
    (tmp_path / "huge.txt").write_bytes(bytes(2**24 + 1))
    open_file(page, tmp_path / "huge.txt")
    expect(page.get_by_role("alert")).to_contain_text("huge.txt is larger than the limit of 16 MiB")
    (tmp_path / "old.txt").write_bytes("café".encode("cp1252"))
    open_file(page, tmp_path / "old.txt")
    expect(page.get_by_role("alert")).to_contain_text("old.txt is not utf-8 text")
    expect(text_box(page)).to_have_value("kept")
    page.get_by_role("button", name="Read as Windows-1252").click()
    expect(text_box(page)).to_have_value("café")


@pytest.mark.parametrize(
    ("scheme", "width", "show"), [("light", 1280, "differences"), ("dark", 390, "ids,special")]
)
def test_it_is_accessible_and_fits(visit, scheme, width, show):
    text = "Hi\tthere 🦜\u200b\nمرحبا नमस्ते " + "x" * 80
    page = visit(t="gpt2,bert,naive-bpe,nowhere", text=text, show=show, merges=5, price=1)
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    expect(column(page, 1)).to_have_text(["gpt2", "bert", "naive-bpe"])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_findings(page) == []
    for name in ("Add tokenizer", "Embed"):
        opener = page.get_by_role("button", name=name)
        opener.press("Enter")
        assert serious_findings(page) == []
        page.keyboard.press("Escape")
        expect(opener).to_be_focused()


def test_the_theme_button_overrides_the_system(visit):
    page = visit(t="char", text="x")
    for colour in ("rgb(17, 18, 23)", "rgb(246, 245, 241)"):
        page.get_by_role("button", name="Dark theme").click()
        expect(page.locator("body")).to_have_css("background-color", colour)
