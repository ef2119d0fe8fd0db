"""The page that `splitbench report` writes, opened from a file."""

import sys
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.results import kept
from tests.site.accessibility import serious_findings


@pytest.fixture
def open_report(page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    report = tmp_path / "report.html"

    def visit(*files):
        assert main(["report", *map(str, files), "-o", str(report)]) == 0
        page.goto(report.as_uri())
        return page

    yield visit
    assert [url for url in requests if not url.startswith("blob:")] == [report.as_uri()]


def test_charts_follow_the_menu_and_download_while_names_stay_text(open_report, tmp_path):
    files = [kept.write(tmp_path / f"{kind}.json", kept.hostile(kind)) for kind in kept.KINDS]
    page = open_report(*files)
    figures = page.locator("figure:visible")
    expect(figures.locator("svg")).to_have_count(8)
    heat_map = figures.nth(1)
    page.get_by_label("Heat map of").select_option("Bytes per token")
    german = next(
        row for row in kept.document_of("survey")["results"] if row["language"] == "deu_Latn"
    )
    expect(heat_map).to_contain_text(f"{german['bytes_per_token']:.2f}")
    heat_map.locator('[aria-label*="Tokenizer: </script>"]').first.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("<img src=x")
    assert page.title() == "Tokenizer report" and page.locator("img").count() == 0
    with page.expect_download() as download:
        heat_map.get_by_role("button", name="Download SVG").click()
    assert "Bytes per token" in ElementTree.parse(download.value.path()).getroot().itertext()
    assert serious_findings(page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_tables_sort_and_switch_without_the_extra(open_report, page, monkeypatch, scheme):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    open_report(kept.path_of("survey"))
    table = page.get_by_role("group", name="All figures")
    counts = sorted(row["tokens"] for row in kept.document_of("survey")["results"])
    for order in (counts, counts[::-1]):
        table.get_by_role("button", name="Tokens", exact=True).click()
        expect(table.locator("td:nth-child(5)")).to_have_text([f"{count:,}" for count in order])
    page.get_by_label("Heat map of").select_option("Premium")
    shaded = page.locator(".sb-choice .sb-table:visible").first
    expect(shaded.locator("caption")).to_have_text("Premium: texts, against English")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert serious_findings(page) == []


def test_a_long_table_can_be_filtered(open_report, tmp_path):
    arguments = ["-t", "char,whitespace", "--preset", "coding", "--workers", "1", "--no-cache"]
    assert main(["survey", *arguments, "-o", str(tmp_path / "r.json")]) == 0
    page = open_report(tmp_path / "r.json")
    page.get_by_label("Filter rows: All figures").fill("SCRIPT white")
    rows = page.get_by_role("group", name="All figures").locator("tbody tr:visible")
    expect(rows).to_contain_text(["JavaScript", "TypeScript"])
    expect(rows).to_have_count(2)


def test_it_stands_in_the_middle_of_a_wide_window(open_report, tmp_path):
    page = open_report(kept.write(tmp_path / "speed.json", kept.document_of("speed")))
    page.set_viewport_size({"width": 1900, "height": 900})
    box = page.locator("main").bounding_box()
    assert box["x"] + box["width"] / 2 == pytest.approx(950, abs=10)
