"""Long charts and tables on a phone, in a report and on the site alike."""

import re

import pytest
from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.results import kept
from tests.site.accessibility import serious_findings
from tests.site.browsers import follow, group
from tests.site.test_languages import survey

TOKENIZERS = ["gpt2", "mbert", "bert", "t5"]


@pytest.fixture(scope="module")
def surveyed():
    return survey(TOKENIZERS, ["top30"])


@pytest.fixture(params=["report", "site"])
def shown(request, surveyed, tmp_path):
    page = request.getfixturevalue("page" if request.param == "report" else "live_page")
    page.set_viewport_size({"width": 390, "height": 800})
    if request.param == "site":
        return follow(page, f"view=languages&t={','.join(TOKENIZERS)}&languages=top30")
    saved = kept.write(tmp_path / "survey.json", surveyed.to_dict())
    assert main(["report", str(saved), "-o", str(tmp_path / "report.html")]) == 0
    page.goto((tmp_path / "report.html").as_uri())
    return page


def is_whole(box):
    return box.evaluate("box => box.scrollHeight <= box.clientHeight + 1")


def test_every_language_can_be_reached_and_figures_sort_as_figures(shown, surveyed):
    bars = shown.locator("figure:visible").filter(has_text="Premium against English")
    box, more = bars.locator(".sb-long"), bars.get_by_role("button", name="Show all 29 languages")
    expect(more).to_be_visible()
    assert not is_whole(box)
    more.click()
    assert is_whole(box)
    bars.get_by_role("button", name="Show fewer").click()

    heat_map = shown.locator("figure:visible").nth(1)
    for figure, count in ((bars, 29), (heat_map, 30)):
        figure.get_by_role("searchbox").fill("THAI, slovak")
        expect(figure.get_by_role("status").first).to_have_text(f"2 of {count} languages")
        expect(figure.locator("svg")).to_contain_text("Slovak")
        expect(figure.locator("svg")).not_to_contain_text("German")
    expect(bars.locator(".sb-more")).to_be_hidden()
    with shown.expect_download() as download:
        bars.get_by_role("button", name="Download SVG").click()
    picture = download.value.path().read_text("utf-8")
    assert "Filtered to 2 of 29" in picture and "German" not in picture
    for figure in (bars, heat_map):
        figure.get_by_role("searchbox").fill("")
    expect(more).to_be_visible()
    assert shown.evaluate("document.documentElement.scrollWidth") <= 390
    assert serious_findings(shown) == []
    expect(group(shown, "All figures")).to_have_attribute("data-tall", "")

    table = group(shown, "Ranking")
    figures = {"Text lost": "round_trip_loss", "Worst language": "worst_relative_tokens"}
    for title, field in figures.items():
        table.get_by_role("button", name=re.compile(f"^{title}")).click()
        by_name = {one.tokenizer: getattr(one, field) for one in surveyed.ranking}
        names = table.locator("tbody td:nth-child(2)").all_inner_texts()
        assert [by_name[name] for name in names] == sorted(by_name.values())
    for _ in ("descending", "unsorted"):
        table.get_by_role("button", name=re.compile("^Worst language")).click()
