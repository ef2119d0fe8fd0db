"""The Languages view answers what the user last did, and says each thing once."""

import csv
import json

import pytest
from playwright.sync_api import expect

from splitbench import run_survey
from tests.document.paper import typeset
from tests.results import kept
from tests.site.browsers import drop, follow, give, group, saved_from, wait_ready
from tests.site.test_checks import CANCEL_AT
from tests.site.test_languages import JOB, expect_ranking, open_weights, survey

PAIR = ["gpt2", "mbert"]


@pytest.fixture
def visit(live_page):
    yield lambda fragment: follow(live_page, f"view=languages&t=gpt2,mbert&{fragment}")
    live_page.get_by_label("Texts", exact=True).select_option("")


def test_what_is_opened_is_shown_whole_and_on_its_own_terms(visit, tmp_path):
    texts = {"wiki2024_de": "Grüße\r\n", "wiki2024_ru": "Привет", "wiki2024_ja": "こんにちは"}
    files = [tmp_path / f"{name}.txt" for name in texts]
    for file, text in zip(files, texts.values(), strict=True):
        file.write_bytes(text.encode())
    whole = run_survey(PAIR, tmp_path, cache=False)
    assert {row.language_name for row in whole.rows} == {"German", "Russian", "Japanese"}
    page = visit("languages=de,ja&weights=de:9&versus=mbert")
    view = page.locator("#view-languages")
    expect_ranking(page, survey(PAIR, ["de", "ja"], weights={"de": 9}))
    give(page, "Choose text files", files)
    expect_ranking(page, whole)
    assert view.inner_text().count("line ends were read as LF") == 1
    page.get_by_label("Survey format").select_option("markdown")
    assert "line ends were read as LF" in saved_from(page, "Export Survey").read_text("utf-8")

    (words := tmp_path / "german.txt").write_text("Haus|tür\nSonne\n", encoding="utf-8")
    give(page, "Add morphemes", [words])
    expect(group(page, "Morphemes")).to_be_visible()
    assert view.inner_text().count("Morphemes of German") == 1
    view.get_by_role("button", name="Remove", exact=True).click()

    page.get_by_role("button", name="Remove Russian").click()
    expect(view).to_contain_text("This is for 2 of the 3 languages")
    view.get_by_label("Encoding", exact=True).select_option("cp1251")
    give(page, "Choose text files", files)
    expect_ranking(page, whole)

    page.get_by_role("button", name="Remove Russian").click()
    saved = survey(["gpt2", "bert"], JOB)
    give(page, "Open results", kept.write(tmp_path / "saved.json", saved.to_dict()))
    expect_ranking(page, saved)
    expect(view.locator(".notice.warning")).to_have_count(0)


def test_a_second_choice_of_texts_says_what_it_replaced(visit, tmp_path):
    def surveyed(*files):
        return run_survey(PAIR, files, cache=False)

    german, russian = tmp_path / "news_de.txt", tmp_path / "news_ru.txt"
    german.write_text("Grüße aus Köln", encoding="utf-8")
    russian.write_text("Привет\nмир", encoding="utf-8")
    page = visit("languages=en")
    view = page.locator("#view-languages")
    give(page, "Choose text files", [german])
    expect_ranking(page, surveyed(german))
    (parallel := view.get_by_label("The files are translations")).check()
    drop(page.locator("#lede"), russian)
    expect(view).to_contain_text("news_ru.txt replaced news_de.txt. Settings that were reset: Tr")
    expect(parallel).not_to_be_checked()
    expect_ranking(page, surveyed(russian))
    view.get_by_role("button", name="Undo").click()
    expect(parallel).to_be_checked()
    parallel.uncheck()
    expect_ranking(page, surveyed(german))

    give(page, "Choose text files", [russian])
    view.get_by_role("button", name="Read both").click()
    expect_ranking(page, run_survey(PAIR, tmp_path, cache=False))
    page.get_by_label("Survey format").select_option("json")
    saved = json.loads(saved_from(page, "Export Survey").read_bytes())
    assert {row["corpus"] for row in saved["results"]} == {"news_de.txt, news_ru.txt"}
    titles = page.get_by_label("Texts", exact=True).locator("option").all_inner_texts()
    assert len(set(titles)) == len(titles)


def test_weights_in_percent_and_warnings_that_go(visit):
    page = visit("languages=hi,ja,de,python&weights=hindi:50%25&heatmap=lexeme_alignment")
    warning = page.locator("#view-languages .notice.warning")
    expect_ranking(page, survey(PAIR, JOB, weights={"hi": 3}))
    open_weights(page)
    page.get_by_label("Japanese", exact=True).fill("70%")
    expect(warning).to_contain_text("add up to 120%")
    page.get_by_label("Japanese", exact=True).fill("30 %")
    expect_ranking(page, survey(PAIR, JOB, weights={"hi": 5, "ja": 3}))

    for name in ("Hindi", "Python"):
        page.get_by_role("button", name=f"Remove {name}").click()
    expect_ranking(page, survey(PAIR, ["ja", "de"], weights={"ja": 3, "de": 7}))
    page.wait_for_url(lambda url: "hin_Deva" not in url and "lexeme" not in url)
    expect(warning).to_have_count(0)

    visit("languages=ja,de,go,c,elvish&weights=coding:80%25,hi:2&versus=nobody")
    expect_ranking(page, survey(PAIR, ["ja", "de", "go", "c"], weights={"go": 4, "c": 4}))
    expect(warning).to_contain_text("not used: hi:2")
    warning.get_by_role("button", name="Dismiss").click()
    expect(warning).to_have_count(0)
    assert "Go 40%" in page.locator("summary", has_text="Weights").inner_text()


def test_the_tokens_used_are_charted_for_all_after_a_cancel_in_the_download(page, site):
    page.goto(f"{site.url}#view=languages&t=gpt2&languages=de,ja")
    wait_ready(page)
    held = []
    page.context.route("**/packs/mbert*", lambda route: held.append(route))
    follow(page, "view=languages&t=gpt2,mbert&languages=de,ja")
    page.get_by_role("button", name="Chart the tokens used by all 2").click()
    page.get_by_role("button", name="Cancel").click()
    resume = page.get_by_role("button", name="Resume")
    expect(resume).to_be_visible()
    for route in held:
        route.continue_()
    page.context.unroute("**/packs/mbert*")
    resume.click()
    for one in survey(PAIR, ["de", "ja"]).vocabulary:
        if one.scope == "used":
            panel = f"{one.tokenizer} ({one.size:,})"
            expect(group(page, "Tokens used by script")).to_contain_text(panel)
    picture = saved_from(page, "Download Tokens used by script", "SVG").read_text("utf-8")
    assert "gpt2 (" in picture and "mbert (" in picture and "Not shown" not in picture
    expect(page.get_by_role("button", name="Chart the tokens used")).to_be_hidden()


def test_the_figures_of_an_opened_file_can_be_resumed(page, site, tmp_path):
    (path := tmp_path / "long.txt").write_text("one two three " * 20_000)
    page.goto(f"{site.url}#t=whitespace")
    wait_ready(page)
    card = page.locator(".card").filter(has=page.get_by_role("heading", name="Figures"))
    card.evaluate(CANCEL_AT, "Measuring")
    drop(page.locator("#text"), path)
    card.get_by_role("button", name="Resume").click()
    expect(group(page, "Figures")).to_contain_text(f"{2 * 3 * 20_000:,}")  # words and spaces


def test_the_heat_map_s_table_goes_into_a_paper_or_a_spreadsheet_alone(visit, tmp_path):
    page = visit("languages=en,hi,am&heatmap=premium")
    expect_ranking(page, expected := survey(PAIR, ["en", "hi", "am"]))
    fold = page.locator(".card[data-name=heatmap] summary")
    fold.click()
    title = "Premium: udhr, against English"
    with saved_from(page, f"Export {title}").open(encoding="utf-8") as file:
        lines = {line["language"]: line for line in csv.DictReader(file)}
    page.get_by_label(f"{title} format").select_option("latex")
    paper = typeset(saved_from(page, f"Export {title}").read_text("utf-8"), tmp_path)
    fold.click()
    for row in expected.rows:
        figure = float(lines[row.language_name][f"premium_{row.tokenizer}"])
        assert figure == pytest.approx(row.premium, abs=1e-3) and f"{row.premium:.2f}" in paper
    assert lines["Amharic"]["loses_text"] == "mbert" and "Worst language" not in paper
