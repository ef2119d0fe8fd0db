"""The Languages view, against what the same survey gives in CPython."""

import csv
import json
import re
from operator import gt, lt
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from splitbench.cli.main import main
from splitbench.formats.detect import read_tokenizer
from splitbench.measure.survey.results import Survey
from splitbench.measure.survey.run import run_survey
from splitbench.render.survey import ranking_table
from splitbench.sources.corpora.code import CodeCorpus
from tests.engine.inputs import CONFORMANCE
from tests.results import kept
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, give, group, reference_count, saved_from
from tests.sources.corpora.udhr_texts import udhr_corpus

JOB = ["hin_Deva", "jpn_Jpan", "deu_Latn", "python"]
OWN_TOKENIZER = CONFORMANCE / "tokenizers" / "bpe-fallback.json"


@pytest.fixture
def visit(live_page):
    def go(fragment):
        live_page.evaluate("hash => { location.hash = hash }", f"view=languages&{fragment}")
        return live_page

    yield go
    live_page.keyboard.press("Escape")
    live_page.get_by_label("Texts", exact=True).select_option("")


def survey(tokenizers, languages, **options):
    return run_survey(tokenizers, [udhr_corpus(), CodeCorpus()], languages, cache=False, **options)


def expect_ranking(page, standings):
    table = ranking_table(standings)
    cells = [column.show(row) for row in table.rows for column in table.columns]
    expect(group(page, "Ranking").locator("tbody :is(td, th)")).to_have_text(cells)


def click_cell(page, language, tokenizer):
    label = f'[aria-label*="Language: {language}; Tokenizer: {tokenizer};"]'
    group(page, "Heat map").locator(label).click(force=True)
    return page.get_by_role("dialog")


def test_choosing_for_three_languages_and_python_and_exporting(visit, tmp_path):
    page = visit("t=gpt2,bert")
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("Add a language or choose a preset.")).to_be_visible()
    for query in ("hind", "JA", "German", "py"):
        page.get_by_label("Add a language").fill(query)
        page.keyboard.press("Enter")
    page.get_by_label("Price per million tokens").fill("2.5")
    page.get_by_label("Context size").fill("8000")
    page.locator("summary", has_text="Weights").click()
    page.get_by_label("Hindi", exact=True).fill("3")
    expected = survey(["gpt2", "bert"], JOB, weights={"hindi": 3}, price=2.5, context=8000)
    expect_ranking(page, expected.ranking)
    page.wait_for_url(lambda url: f"languages={','.join(JOB)}" in url and "hin_Deva%3A3" in url)

    page.get_by_label("Ranking format").select_option("markdown")
    markdown = saved_from(page, "Export Ranking").read_text(encoding="utf-8")
    assert markdown.strip() == ranking_table(expected.ranking).to_markdown()
    with saved_from(page, "Export All figures").open(encoding="utf-8") as file:
        counts = {(r["tokenizer"], r["language"]): int(r["tokens"]) for r in csv.DictReader(file)}
    assert counts == {(row.tokenizer, row.language): row.tokens for row in expected.rows}
    page.get_by_label("All figures format").select_option("json")
    saved = saved_from(page, "Export All figures")
    assert main(["report", str(saved), "-o", str(tmp_path / "report.md")]) == 0

    for _ in ("ascending", "descending"):
        group(page, "All figures").get_by_role("button", name="Tokens", exact=True).click()
    page.get_by_label("All figures format").select_option("csv")
    with saved_from(page, "Export All figures").open(encoding="utf-8") as file:
        exported = [int(row["tokens"]) for row in csv.DictReader(file)]
    assert exported == sorted(counts.values(), reverse=True)
    group(page, "All figures").get_by_role("button", name="Tokens", exact=True).click()

    svg = ElementTree.parse(saved_from(page, "Download Bars by language", "SVG"))
    assert f"{expected.rows[0].premium:.2f}" in svg.getroot().itertext()
    assert saved_from(page, "Download Heat map", "PNG").read_bytes().startswith(b"\x89PNG")


def test_one_button_ranks_all_that_the_site_carries_and_the_charts_fill_their_cards(visit, site):
    carried = [pack.name.rpartition("-")[0] for pack in site.folder.glob("packs/*")]
    page = visit("t=gpt2&languages=hindi,ja,de,python")
    page.get_by_role("button", name=re.compile("^Rank .* too")).click()
    expect(group(page, "Ranking").locator("tbody tr")).to_have_count(len(carried))
    for name in ("Heat map", "Bars by language", "Vocabulary size against efficiency"):
        chart = group(page, name)
        expect(chart).to_contain_text("t5")
        assert (
            0.85 < chart.locator("svg").bounding_box()["width"] / chart.bounding_box()["width"] <= 1
        )


def test_head_to_head_counts_where_a_tokenizer_beats_another(visit):
    languages = ["eng_Latn", "hin_Deva", "jpn_Jpan", "deu_Latn", "rus_Cyrl", "fra_Latn", "spa_Latn"]
    counts = [
        [sum(reference_count(model, text) for text in texts) for model in ("gpt2", "smollm2")]
        for texts in (udhr_corpus().sample(language).documents for language in languages)
    ]
    wins, losses = (str(sum(compare(*pair) for pair in counts)) for compare in (lt, gt))
    page = visit(f"t=gpt2,smollm2&languages={','.join(languages)}&versus=gpt2")
    cells = group(page, "Head to head").locator(
        "td:is(:nth-child(1), :nth-child(2), :nth-child(4))"
    )
    expect(cells).to_have_text(["smollm2", wins, losses])
    page.get_by_label("Challenger").select_option("smollm2")
    expect(cells).to_have_text(["gpt2", losses, wins])


def test_the_address_restores_the_charts_and_a_cell_shows_its_stripes(visit):
    page = visit("t=gpt2,bert&languages=hindi,yor_Latn,<b>klingon&heatmap=tokens&bars=nonsense")
    expect(page.get_by_text("so left out: <b>klingon.")).to_be_visible()
    articles = [
        reference_count("gpt2", text) for text in udhr_corpus().sample("yor_Latn").documents
    ]
    expect(group(page, "Heat map")).to_contain_text(f"{sum(articles):,}")
    expect(group(page, "Vocabulary by script")).to_contain_text("gpt2 (50,257)")
    for title, label in {
        "Efficiency": "Bytes per token",
        "Coverage": "Vocabulary used",
        "Word splitting": "Units split",
        "Fertility": "Fertility",
        "Premium": "95% intervals",
    }.items():
        page.get_by_role("button", name=title, exact=True).first.click()
        expect(group(page, "Bars by language")).to_contain_text(label)
    dialog = click_cell(page, "Yoruba", "gpt2")
    expect(dialog.locator("[data-tokenizer=gpt2]")).to_have_attribute(
        "data-count", f"{articles[0]}"
    )
    dialog.get_by_label("Document").fill("3")
    dialog.get_by_label("Tokenizer").select_option("All of them")
    expect(dialog.locator("[data-tokenizer]")).to_have_count(2)
    expect(dialog.locator("[data-tokenizer=gpt2]")).to_have_attribute(
        "data-count", f"{articles[2]}"
    )
    assert serious_findings(page) == []


def test_an_added_tokenizer_is_surveyed_live_and_can_be_cancelled(visit):
    page = visit("t=gpt2&languages=all")
    page.get_by_role("button", name="Add tokenizer").click()
    give(page, "Choose a tokenizer file", OWN_TOKENIZER)
    expect(page.locator("#picker .chip")).to_have_count(2)
    page.keyboard.press("Escape")
    key = page.locator("#picker .chip").last.get_attribute("data-key")
    expect(page.locator("#view-languages .progress")).to_contain_text(f"{key}: ")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text(f"Cancelled. Not surveyed: {key}.")).to_be_visible()
    expect(group(page, "Ranking").locator("tbody tr")).to_have_count(1)
    expect(page.get_by_text("languages are in the heat map only")).to_be_visible()

    own = read_tokenizer(OWN_TOKENIZER.read_bytes(), name=key, source=key)
    # The second choice is measured only where the first was not, and the parts are merged.
    for languages in (JOB[:2], JOB):
        visit(f"t=gpt2,{key},naive-bpe&languages={','.join(languages)}")
        expect_ranking(page, survey(["gpt2", own, "naive-bpe"], languages).ranking)


def test_own_files_give_the_counts_of_the_command(visit, tmp_path):
    (tmp_path / "EN.TXT").write_bytes("\ufeffGood morning.\r\nThank you.\r\n".encode())
    (tmp_path / "this, that.txt").write_text(
        "Guten Morgen.\nDanke schön.\nBitte.\n", encoding="utf-8"
    )
    (tmp_path / "main.py").write_text("print('hello')\n", encoding="utf-8")
    (tmp_path / ".DS_Store").write_bytes(b"\0\xff")
    (tmp_path / "docs.txt").write_text("More.\nText.\n", encoding="utf-8")
    page = visit("t=gpt2,char")
    give(page, "Choose a folder", tmp_path)
    expect_ranking(page, run_survey(["gpt2", "char"], tmp_path, cache=False).ranking)
    page.get_by_role("button", name="Remove docs").click()
    expect(group(page, "All figures").locator("tbody tr")).to_have_count(6)
    stripe = click_cell(page, "English", "char").locator("[data-tokenizer=char]")
    expect(stripe).to_have_attribute("data-count", str(len("Good morning.\nThank you.\n")))
    page.keyboard.press("Escape")
    page.get_by_label("The files are translations").check()
    expect(page.get_by_role("alert")).to_contain_text("2 lines and this, that.txt has 3")
    page.get_by_label("The files are translations").uncheck()
    expect(page.get_by_role("alert")).to_have_count(0)

    (tmp_path / "hindi").mkdir()
    (tmp_path / "hindi" / "1.txt").write_text("नमस्ते", encoding="utf-8")
    give(page, "Choose a folder", tmp_path / "hindi")
    expect(group(page, "Chosen languages").locator(".chip")).to_have_text(["Hindi×"])

    (tmp_path / "German").mkdir()
    (tmp_path / "German" / "1.JSONL").write_bytes(
        b'\xef\xbb\xbf{"text": "Ja"}\r\r{"text": "Nein"}\r'
    )
    drop(page.locator("#view-languages .drop-area"), tmp_path / "German", tmp_path / "hindi")
    expect(group(page, "Chosen languages").locator(".chip")).to_have_text(["German×", "Hindi×"])
    german = group(page, "All figures").get_by_role("row", name="German char")
    expect(german.locator("td").nth(4)).to_have_text(str(len("JaNein")))

    (tmp_path / "es.txt").write_bytes("Adiós".encode("cp1252"))
    give(page, "Choose text files", [tmp_path / "EN.TXT", tmp_path / "es.txt"])
    expect(page.locator(".notice.warning")).to_contain_text("es.txt is not utf-8 text")

    with (tmp_path / "fr.txt").open("wb") as file:
        file.truncate(17 * 2**20)
    give(page, "Choose text files", tmp_path / "fr.txt")
    expect(page.get_by_role("alert")).to_contain_text("limit of 16 MB")
    page.get_by_role("button", name="Dismiss").click()


def test_result_files_open_merge_and_stay_text(visit, tmp_path):
    page = visit("t=gpt2")
    parts = [kept.write(tmp_path / f"{n}.json", kept.survey_part([n])) for n in ("bert", "char")]
    give(page, "Open results", parts)
    expect(group(page, "Ranking").locator("tbody tr")).to_contain_text(["char", "bert"])

    newer = kept.write(tmp_path / "newer.json", kept.document_of("survey") | {"format": 2})
    for file, message in ((newer, "result format 2"), (kept.path_of("speed"), "a speed result")):
        give(page, "Open results", file)
        expect(page.get_by_role("alert")).to_contain_text(message)

    page.evaluate(
        """text => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "<img src=x>.JSON"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        json.dumps(kept.hostile("survey")),
    )
    expect(group(page, "Heat map")).to_contain_text("__proto__")
    expect(group(page, "Ranking")).to_contain_text("<img src=x")
    page.get_by_role("button", name="Browse the cells").press("Enter")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Tokenizer").select_option("constructor")
    expect(dialog.locator("bdi").nth(1)).to_have_text("train")
    expect(page.locator("#view-languages img, dialog img")).to_have_count(0)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_dashboard_is_accessible_at_any_width(visit, scheme, width):
    page = visit("t=gpt2")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    give(page, "Open results", kept.path_of("survey"))
    expect_ranking(page, Survey.from_dict(kept.document_of("survey")).ranking)
    expect(group(page, "Tokens used by script")).to_contain_text("Latin")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_findings(page) == []
