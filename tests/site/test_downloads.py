"""Tables and charts on their way into a paper, from the site and from the pages that it writes."""

import json
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from splitbench.cli.main import main
from tests.document.paper import BACKGROUNDS, background_of, png_background, text_of, typeset
from tests.results import kept
from tests.site.browsers import group, saved_from

OTHER = {"light": "dark", "dark": "light"}


def expect_downloads_in(theme, page, figure, words, folder):
    """Each format has the theme and these words, and the page is as it was afterwards."""
    figure.get_by_role("combobox").select_option(theme)
    files = {}
    for form in ("SVG", "PNG"):
        with page.expect_download() as download:
            figure.get_by_role("button", name=f"Download {form}").click()
        files[form] = download.value.path()
    svg = ElementTree.parse(files["SVG"]).getroot()
    assert svg.find("{*}rect").get("fill") == BACKGROUNDS[theme]
    assert words in "".join(svg.itertext())
    assert png_background(files["PNG"]) == BACKGROUNDS[theme]

    title, pdf = page.title(), folder / "printed.pdf"
    page.evaluate("() => { window.asked = false; window.print = () => { window.asked = true; }; }")
    figure.get_by_role("button", name="Print to PDF").click()
    for _ in range(600):
        if page.evaluate("window.asked"):
            break
        page.wait_for_timeout(50)
    page.pdf(path=pdf, prefer_css_page_size=True)
    printed = text_of(pdf)
    assert words in printed and printed.count("\f") == 1 and "Download" not in printed
    assert background_of(pdf) == BACKGROUNDS[theme]
    expect(page.locator("#sb-printed")).to_have_count(0)
    assert page.title() == title


@pytest.mark.parametrize("theme", BACKGROUNDS)
def test_a_chart_of_the_site_has_the_theme_that_is_asked_for(visit, theme, tmp_path):
    page = visit(view="languages", t="gpt2,bert", languages="english,hindi")
    page.emulate_media(color_scheme=OTHER[theme])
    figure = page.locator("figure").filter(has=group(page, "Download Heat map"))
    expect(figure.locator("svg")).to_contain_text("Hindi")
    expect_downloads_in(theme, page, figure, "Hindi", tmp_path)


@pytest.mark.parametrize("theme", BACKGROUNDS)
def test_a_chart_of_a_report_has_it_and_prints_any_script(page, theme, tmp_path):
    file = kept.write(tmp_path / "r.json", kept.with_names("compare", gpt2="Ж 日本語"))
    assert main(["report", str(file), "-o", str(tmp_path / "r.html")]) == 0
    page.emulate_media(color_scheme=OTHER[theme])
    page.goto((tmp_path / "r.html").as_uri())
    expect_downloads_in(theme, page, page.locator("figure"), "日本語", tmp_path)


def test_a_chart_of_a_page_that_the_site_wrote_has_it(visit, page, tmp_path):
    site = visit(view="languages", t="gpt2,bert", languages="english,hindi")
    expect(group(site, "Heat map")).to_contain_text("Hindi")
    site.locator(".result .card-head .exports select:visible").first.select_option("html")
    with site.expect_download() as download:
        site.locator(".result .card-head .exports:visible").first.get_by_text("Download").click()
    download.value.save_as(tmp_path / "r.html")
    page.goto((tmp_path / "r.html").as_uri())
    for theme in BACKGROUNDS:
        expect_downloads_in(theme, page, page.locator("figure").nth(1), "Hindi", tmp_path)


@pytest.mark.parametrize(
    ("parameters", "table", "words"),
    [
        (
            {"view": "languages", "languages": "english,hindi"},
            "Ranking",
            "bert loses text in Hindi",
        ),
        ({"text": "to be"}, "Figures", "fragmented"),
        ({"view": "vocabulary"}, "Tokens by script", "gpt2 (50,257)"),
        ({"view": "vocabulary"}, "Shared tokens", "only second"),
    ],
)
def test_a_table_s_latex_compiles(visit, parameters, table, words, tmp_path):
    page = visit(t="gpt2,bert", **parameters)
    # Until then, the table may be an earlier test's, with only one of them.
    expect(group(page, table).filter(has_text="gpt2")).to_contain_text("bert")
    page.get_by_label(f"{table} format").select_option("LaTeX")
    assert words in typeset(saved_from(page, f"Export {table}").read_text("utf-8"), tmp_path)


@pytest.mark.parametrize(
    "subject", [{"text": "to be"}, {"chat": json.dumps([{"role": "user", "content": "to be"}])}]
)
def test_a_static_embed_has_the_dialog_s_theme(visit, page, subject, tmp_path):
    site = visit(t="smollm2", **subject)
    site.get_by_role("button", name="Embed", exact=True).click()
    dialog = site.get_by_role("dialog")
    dialog.get_by_label("Theme").select_option("dark")
    for form in ("svg", "html"):
        dialog.get_by_label("Stripes format").select_option(form)
        with site.expect_download() as download:
            dialog.get_by_role("button", name="Download").click()
        download.value.save_as(tmp_path / f"stripes.{form}")
    paper = ElementTree.parse(tmp_path / "stripes.svg").find("{*}rect")
    assert paper.get("fill") == BACKGROUNDS["dark"]
    page.goto((tmp_path / "stripes.html").as_uri())
    expect(page.locator("body")).to_have_css("background-color", "rgb(26, 28, 35)")
