"""What leaves the page is what the screen shows, or says what it left out."""

import csv
import random
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.release.released import SAMPLES
from tests.site.browsers import (
    checked_page,
    expect_count,
    go,
    group,
    reference_count,
    reload_with,
    wait_ready,
)
from tests.site.test_compare import column, downloaded, open_file, text_box
from tests.site.test_embedding import build_mkdocs, drawn
from tools.site.server import serving

NOTE = "my private note"
PARTS = [
    *("low", "newest", " ", "  ", "\n", "\n\n", "\t", "1990", "नमस्ते", "日本", "🦜", "é", "[SEP]"),
    *("*a*", "_b_", "`c`", "\\", "[d](e)", "&amp;", "<b>", "%2C", "+", "#", "'", '"', "--", "\x85"),
]
SWITCHES = ["whitespace", "ids", "bytes", "special", "differences"]
# Each row's count, and its boxes with what the switches add to them.
ROWS = """scope => Object.fromEntries([...(scope.shadowRoot ?? scope).querySelectorAll(".sb-row")]
  .map((row) => [row.dataset.tokenizer, [row.dataset.count, ...[...row.querySelectorAll(
    ".sb-tokens span")].map((box) => [box.innerHTML, box.className, { ...box.dataset }])]]))"""


def offered(page, button, *names):
    """The dialog's text, and its snippets."""
    page.get_by_role("button", name=button, exact=True).click()
    found = [page.get_by_role("dialog").inner_text()]
    found += [group(page, name).text_content() for name in names]
    page.keyboard.press("Escape")
    return found


def rows_of(page, html):
    parsed = "new DOMParser().parseFromString(html, 'text/html')"
    return page.evaluate(f"html => ({ROWS})({parsed})", html.partition("</style>")[2])


def test_links_embeds_and_exports_hold_the_screens_counts(visit, page, site, tmp_path):
    rng, cases = random.Random(13), []
    page.goto(site.url)
    for _ in range(6):
        keys = rng.sample(["gpt2", "bert", "t5", "char", "naive-bpe", "toy-unigram"], 3)
        text = "".join(rng.choices(PARTS, k=14))
        show = ",".join(name for name in SWITCHES if rng.random() < 0.6)
        train = rng.choice(["", "low *lower* `newest`"])
        # The next case may have the same tokenizers, by which its drawing is awaited.
        for cleared in visit(t="whitespace"), go(page, t="whitespace"):
            expect(column(cleared, 1)).to_have_text(["whitespace"])
        screen = visit(t=",".join(keys), text=text, show=show, merges=rng.randrange(9), train=train)
        expect(column(screen, 1)).to_have_text(keys)
        rows = screen.locator("#stripes").evaluate(ROWS)
        counts = {key: rows[key][0] for key in keys}
        assert column(screen, 2).all_inner_texts() == [*counts.values()]

        figures = csv.DictReader(downloaded(screen, "Figures", "CSV").splitlines(keepends=True))
        assert {row["tokenizer"]: row["tokens"] for row in figures} == counts
        plain, picture = (downloaded(screen, "Stripes", form) for form in ("Plain", "SVG"))
        assert dict(re.findall(r"(?m)^(\S+) +\((\d+) tokens\)", plain)) == counts
        assert dict(re.findall(r'data-tokenizer="(.*?)" data-count="(\d+)"', picture)) == counts
        assert rows_of(screen, downloaded(screen, "Stripes", "HTML")) == rows

        page.goto(offered(screen, "Share", "Link")[1])
        expect(column(page, 1)).to_have_text(keys)
        assert page.locator("#stripes").evaluate(ROWS) == rows
        cases.append((rows, counts, *offered(screen, "Embed", "Script tag", "Iframe")[1:], text))

    items = "".join(f"- An item\n\n    {case[2].replace(chr(10), ' ')}\n\n" for case in cases)
    extensions = "markdown_extensions: [smarty, attr_list]\n"
    build_mkdocs(tmp_path, {"mkdocs.yml": extensions, "mkdocs-page": items})
    with serving(tmp_path / "site") as url:
        page.goto(url)
        elements = page.locator("li split-bench").all()
        for element, (rows, counts, *_) in zip(elements, cases, strict=True):
            assert drawn(element).evaluate(ROWS) == rows
            element.evaluate("element => element.setAttribute('view', 'table')")
            expect(element.locator("tbody td:nth-child(2)")).to_have_text([*counts.values()])
    for rows, _, _, iframe, text in cases:
        page.goto(re.search('src="(.*?)"', iframe)[1].replace("&amp;", "&"))
        expect(page.locator("split-bench")).to_have_js_property("textContent", text)
        assert drawn(page.locator("split-bench")).evaluate(ROWS) == rows


def test_a_text_behind_an_open_file_goes_nowhere(visit, tmp_path):
    text = "file " * 30_000
    (tmp_path / "long.txt").write_text(text)
    page = visit(t="gpt2", text=NOTE)
    open_file(page, tmp_path / "long.txt")
    expect_count(page, "gpt2", reference_count("gpt2", text))
    said, link = offered(page, "Share", "Link")
    assert "leaves out the open file, long.txt" in said
    assert "restores" not in said
    explain = page.get_by_role("link", name="Explain")
    explain.focus()
    assert "private" not in link + page.url + explain.get_attribute("href")
    assert "characters 0 to 4,000 of 150,000" in downloaded(page, "Stripes", "SVG")

    explain.click()
    expect(page.locator("#view-explain")).to_contain_text("Only the first 1,000 characters")
    expect(text_box(page)).to_be_hidden()
    assert "private" not in page.locator("#view-explain").inner_text() + page.url
    page.get_by_role("button", name="Embed").click()
    expect(page.get_by_role("dialog")).to_contain_text("in the text box, not an open file")
    expect(page.locator(".snippet")).to_have_count(0)
    static = downloaded(page, "Explain", "HTML")
    assert "Only the first 1,000 characters" in static
    assert "sb-steps" in static
    assert "private" not in static
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Close the file").click()
    expect(text_box(page)).to_have_value(NOTE)

    page.goto(link)
    expect(page.locator("#notices")).to_contain_text("This link had no room for the text")
    expect(text_box(page)).to_have_value("")


def test_a_link_holds_no_typed_text_that_its_view_does_not_show(visit):
    page = visit(t="char", text=NOTE, train=NOTE, find=NOTE)
    assert parse_qs(urlsplit(offered(page, "Share", "Link")[1]).fragment).keys() == {"t", "text"}
    assert "train" not in offered(page, "Embed", "Script tag")[1]
    page = visit(t="char", text=NOTE, view="explain", special=NOTE)
    assert "special" not in offered(page, "Share", "Link")[1]
    page = visit(t="char", text=NOTE, train=NOTE, find=NOTE)
    page.get_by_role("link", name="Speed").click()
    assert "private" not in offered(page, "Share", "Link")[1] + page.url
    page.get_by_role("link", name="Compare").click()
    expect(text_box(page)).to_have_value(NOTE)


@pytest.mark.parametrize(
    ("state", "said", "snippets"),
    [
        ({"view": "vocabulary"}, "This view can't be embedded", 0),
        ({"text": "x" * 20_001}, "up to 20,000 characters", 0),
        ({"t": "mine.json"}, "choose a tokenizer that this site carries", 0),
        ({"t": "mine.json,char"}, "leaves out mine.json", 2),
        ({"text": "a\0"}, "only the iframe", 1),
    ],
    ids=["vocabulary", "long", "none carried", "one carried", "nul"],
)
def test_embed_offers_no_snippet_that_can_only_fail(visit, state, said, snippets):
    page = visit(**{"t": "char", "text": "a"} | state)
    page.get_by_role("button", name="Embed").click()
    expect(page.get_by_role("dialog")).to_contain_text(said)
    expect(page.locator(".snippet")).to_have_count(snippets)
    expect(page.locator(".snippet", has_text="mine.json")).to_have_count(0)


def test_an_embed_keeps_its_first_merges_and_the_price(visit, page):
    screen = visit(t="naive-bpe", text="low lower lowest", merges=2, price=3, view="explain")
    screen.get_by_role("button", name="Embed").click()
    screen.get_by_label("Readers can edit").check()
    for view in ("explain", "table"):
        screen.get_by_label("View", exact=True).select_option(view)
        frame = group(screen, "Iframe").text_content()
        page.goto(re.search('src="(.*?)"', frame)[1].replace("&amp;", "&"))
        element = page.locator(f"split-bench[view={view}]")
        drawn(element).get_by_label("Text").fill("slow")
        if view == "explain":
            # By hand: l+o and then lo+w occur three times each.
            expect(element.locator("[data-count]")).to_have_attribute("data-count", "3")
            expect(element.locator("td:nth-child(2)")).to_have_text(["[l] + [o]", "[lo] + [w]"])
    expect(element.locator("tbody td:nth-child(3)")).to_have_text("0.000009")
    assert "context used" not in downloaded(screen, "Table", "HTML")
    assert "cost" in downloaded(screen, "Table", "HTML")


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("price", "$2.50", 2.5),
        ("price", "1,250.5", 1250.5),
        ("context", "128,000", 128_000),
        ("context", "1.5M", 1_500_000),
        *[("price", bad, None) for bad in ("2,50", "2,500", "-1", "0", "free", "0x10", "1e99")],
        ("context", "128.000", None),
    ],
)
def test_an_amount_is_read_as_meant_or_reported(visit, name, typed, value):
    page = visit(t="char", text="x", **{name: typed})
    box = page.get_by_label(re.compile(f"^{name}", re.IGNORECASE))
    wanted = value and (value / 1e6 if name == "price" else 1 / value)
    for _ in ("from the link", "by hand"):
        expect(box).to_have_value(typed)
        expect(page.get_by_text(f"“{typed}” is not used")).to_be_visible(visible=value is None)
        [row] = csv.DictReader(downloaded(page, "Figures", "CSV").splitlines())
        figure = row.get("cost" if name == "price" else "context_used")
        assert (figure and float(figure)) == wanted
        box.clear()
        box.press_sequentially(typed)


def test_a_link_names_an_own_tokenizer_by_its_content(browser, site):
    text, files, counts = "the lower road", [], []
    for name in ("bpe.json", "unigram.json"):
        saved = SAMPLES / "tokenizers" / name
        files.append({"name": "tokenizer.json", "mimeType": "", "buffer": saved.read_bytes()})
        counts.append(len(sb.load(saved).encode(text)))
    assert counts[0] != counts[1]

    def add(tab, file):
        tab.get_by_role("button", name="Add tokenizer").click()
        tab.locator("dialog input[type=file]").first.set_input_files(file)

    with checked_page(browser) as first:
        second = first.context.new_page()
        second.add_init_script("navigator.storage.persist = async () => true")
        for tab in first, second:
            tab.goto(f"{site.url}#t=char&text={text}")
            wait_ready(tab)
        add(first, files[0])
        expect_count(first, "tokenizer.json", counts[0])
        expect(first.locator("footer")).to_contain_text(re.compile("not promised.*seven days"))
        add(second, files[1])
        expect_count(second, "tokenizer.json (2)", counts[1])
        expect(second.locator("footer")).to_contain_text("has agreed to keep")
        reload_with(first, "tokenizer.json")
        expect_count(first, "tokenizer.json", counts[0])
        expect(first.locator("#notices")).to_have_text("")

        # As from someone whose file of this name is the second one.
        link = offered(second, "Share", "Link")[1].replace("%20%282%29", "")
        second.get_by_role("button", name="Add tokenizer").click()
        first.goto(link)
        expect_count(first, "tokenizer.json (2)", counts[1])
        second.get_by_role("button", name="Forget tokenizer.json (2)").click()
        expect(second.get_by_role("button", name="Forget")).to_have_count(1)
        second.keyboard.press("Escape")
        second.goto(link)
        expect(second.locator("#notices")).to_contain_text("“tokenizer.json” gives other ids")
        expect(second.locator(".sb-name")).to_have_text(["char"])
        add(second, files[1] | {"name": "theirs.json"})
        expect(second.locator("#picker .chip span")).to_have_text(["char", "theirs.json"])
        expect(second.locator("#notices")).to_have_text("")

        go(second, t="tokenizer.json", text=text)
        expect_count(second, "tokenizer.json", counts[0])
        expect(second.locator("#notices")).to_contain_text("may not be the sender's")
