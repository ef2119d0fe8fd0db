"""The Languages view, against what the same survey gives in CPython."""

import bz2
import csv
import gzip
import json
import lzma
import re
from base64 import b64decode
from html import unescape
from operator import gt, lt
from xml.etree import ElementTree

import pyarrow
import pytest
from playwright.sync_api import expect

from splitbench import run_survey
from splitbench.cli.main import main
from splitbench.formats.detect import read_tokenizer
from splitbench.sources.texts.corpora.code import CodeCorpus
from tests.engine.inputs import CONFORMANCE
from tests.results import kept
from tests.results.opening import opened, reported
from tests.site.accessibility import serious_findings
from tests.site.browsers import (
    drop,
    expect_share_to_say,
    follow,
    give,
    group,
    opening_keys,
    reference_count,
    saved_from,
)
from tests.sources.corpora.udhr_texts import udhr_corpus

JOB = ["hin_Deva", "jpn_Jpan", "deu_Latn", "python"]
SEVEN = ["eng_Latn", "hin_Deva", "jpn_Jpan", "deu_Latn", "rus_Cyrl", "fra_Latn", "spa_Latn"]
OWN_TOKENIZER = CONFORMANCE / "tokenizers" / "bpe-fallback.json"


@pytest.fixture
def visit(live_page):
    yield lambda fragment: follow(live_page, f"view=languages&{fragment}")
    live_page.keyboard.press("Escape")
    live_page.get_by_label("Texts", exact=True).select_option("")


def survey(tokenizers, languages, **options):
    return run_survey(tokenizers, [udhr_corpus(), CodeCorpus()], languages, cache=False, **options)


def expect_ranking(page, expected):
    markup = re.search(
        'data-name="ranking"[^>]*><table.*?</table>', expected._repr_html_(), re.DOTALL
    )
    cells = [*map(unescape, re.findall("<td.*?>(.*?)</td>", markup[0]))]
    expect(group(page, "Ranking").locator("tbody :is(td, th)")).to_have_text(cells)


def expect_values(page, values):
    for label, value in values.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(value)


def open_weights(page):
    page.locator("summary", has_text="Weights").evaluate("one => { one.parentNode.open = true }")


def answer(page):
    return page.locator("#view-languages h2[data-name=ranking]")


def export_of(page, form):
    page.get_by_label("Survey format").select_option(form)
    return saved_from(page, "Export Survey")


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
    open_weights(page)
    page.get_by_label("Hindi", exact=True).fill("3")
    expected = survey(["gpt2", "bert"], JOB, weights={"hindi": 3}, price=2.5, context=8000)
    expect_ranking(page, expected)
    page.wait_for_url(lambda url: f"languages={','.join(JOB)}" in url and "hin_Deva%3A3" in url)

    page.get_by_label("Ranking format").select_option("markdown")
    markdown = saved_from(page, "Export Ranking").read_text(encoding="utf-8")
    assert markdown == reported("--table ranking --format markdown", saved=expected.to_dict())
    assert answer(page).inner_text() in markdown
    with saved_from(page, "Export All figures").open(encoding="utf-8") as file:
        counts = {(r["tokenizer"], r["language"]): int(r["tokens"]) for r in csv.DictReader(file)}
    assert counts == {(row.tokenizer, row.language): row.tokens for row in expected.rows}
    saved = export_of(page, "json")
    assert main(["report", str(saved), "-o", str(tmp_path / "report.md")]) == 0

    for _ in ("ascending", "descending"):
        group(page, "All figures").get_by_role("button", name="Tokens", exact=True).click()
    with saved_from(page, "Export All figures").open(encoding="utf-8") as file:
        exported = [int(row["tokens"]) for row in csv.DictReader(file)]
    assert exported == sorted(counts.values(), reverse=True)
    group(page, "All figures").get_by_role("button", name="Tokens", exact=True).click()

    svg = ElementTree.parse(saved_from(page, "Download Bars by language", "SVG"))
    assert f"{max(row.premium for row in expected.rows):.2f}" in svg.getroot().itertext()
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
    counts = [
        [sum(reference_count(model, text) for text in texts) for model in ("gpt2", "smollm2")]
        for texts in (udhr_corpus().sample(language).documents for language in SEVEN)
    ]
    wins, losses = (str(sum(compare(*pair) for pair in counts)) for compare in (lt, gt))
    page = visit(f"t=gpt2,smollm2&languages={','.join(SEVEN)}&versus=gpt2")
    cells = group(page, "Head to head").locator(
        "td:is(:nth-child(1), :nth-child(2), :nth-child(4))"
    )
    expect(cells).to_have_text(["smollm2", wins, losses])
    page.get_by_label("Challenger").select_option("smollm2")
    expect(cells).to_have_text(["gpt2", losses, wins])


BLOCKS = """root => Array.from(
  root.querySelectorAll("h2, .sb-notes li, caption, th, td"),
  (one) => `${one.tagName} ${one.textContent}`,
)"""


def test_the_html_export_is_what_the_screen_shows_after_changes(visit, page, tmp_path):
    site = visit(f"t=gpt2,smollm2,bert&languages={','.join(SEVEN)}&versus=gpt2")
    site.get_by_label("Heat map metric").select_option("Bytes per token")
    site.get_by_role("button", name="Coverage").click()
    site.get_by_label("Challenger").select_option("bert")
    open_weights(site)
    site.get_by_label("Hindi", exact=True).fill("4")
    expect_ranking(site, survey(["gpt2", "smollm2", "bert"], SEVEN, weights={"hindi": 4}))
    on_screen = site.locator(".language-dashboard").evaluate(BLOCKS)
    for words in ("H2 bert against each", "CAPTION Bytes per token: ", "Hindi 40.0%"):
        assert any(words in block for block in on_screen)

    page.goto(export_of(site, "html").rename(tmp_path / "survey.html").as_uri())
    assert page.locator("main").evaluate(BLOCKS) == on_screen
    pictures = page.locator("figure img").evaluate_all("all => all.map((one) => one.src)")
    assert len(pictures) == site.locator(".language-dashboard figure").count()
    _, heat_map, bars, *_ = (b64decode(one.partition(",")[2]).decode() for one in pictures)
    assert "Bytes per token" in heat_map and "Vocabulary used" in bars


def test_a_redrawing_leaves_the_focus_the_sorting_and_the_other_charts_alone(visit):
    page = visit(f"t=gpt2,smollm2&languages={','.join(SEVEN)}&versus=gpt2")
    sorter = group(page, "All figures").get_by_role("columnheader", name="Tokens", exact=True)
    sorter.get_by_role("button").click()
    page.locator("#view-languages summary", has_text="Figures").click()
    page.wait_for_selector("#view-languages[aria-busy=false]")
    scripts = group(page, "Vocabulary by script").locator("svg").element_handle()
    open_weights(page)
    for label, term in (("Price per million tokens", "price"), ("Hindi", "weights")):
        page.get_by_label(label, exact=True).select_text()
        for key, figure in (("2", 2), ("5", 25)):
            page.keyboard.press(key)
            terms = {"price": 25, term: figure if term == "price" else {"hindi": figure}}
            expect_ranking(page, survey(["gpt2", "smollm2"], SEVEN, **terms))
    page.get_by_label("Challenger").press("s")
    expect(page.get_by_role("heading", name="smollm2 against each")).to_be_visible()
    expect(page.get_by_label("Challenger")).to_be_focused()
    page.wait_for_selector("#view-languages[aria-busy=false]")
    assert scripts.evaluate("svg => svg.isConnected")
    expect(page.locator("#view-languages caption").first).to_be_visible()
    expect(sorter).to_have_attribute("aria-sort", "ascending")
    for _ in ("descending", "unsorted"):
        sorter.get_by_role("button").click()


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
        expect_ranking(page, survey(["gpt2", own, "naive-bpe"], languages))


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
    expect_ranking(page, run_survey(["gpt2", "char"], tmp_path, cache=False))
    page.get_by_role("button", name="Remove docs").click()
    expect(group(page, "All figures").locator("tbody tr")).to_have_count(6)
    click_cell(page, "English", "gpt2").get_by_label("Tokenizer").select_option("char")
    stripe = page.get_by_role("dialog").locator("[data-tokenizer=char]")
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
    drop(page.locator("#view-languages .drop-area").first, tmp_path / "German", tmp_path / "hindi")
    expect(group(page, "Chosen languages").locator(".chip")).to_have_text(["German×", "Hindi×"])
    german = group(page, "All figures").get_by_role("row", name="German char")
    expect(german.locator("td").nth(4)).to_have_text(str(len("JaNein")))

    (tmp_path / "es.txt").write_bytes("Adiós".encode("cp1252"))
    give(page, "Choose text files", [tmp_path / "EN.TXT", tmp_path / "es.txt"])
    expect(page.locator("li[data-tone=fault]:visible")).to_contain_text("es.txt is not utf-8 text")

    view = page.locator("#view-languages")
    expect(view.locator(".decoding")).to_contain_text("read as LF in EN.TXT")
    view.get_by_label("Encoding", exact=True).select_option("cp1252")
    view.get_by_label("Keep line ends").check()
    tokens = group(page, "All figures").get_by_role("row", name=re.compile("(Eng|Span)\\w+ char"))
    english, spanish = (str(len(text)) for text in ("Good morning.\r\nThank you.\r\n", "Adiós"))
    expect(tokens.locator("td:nth-of-type(5)")).to_have_text(["n/a", spanish])
    expect(page.locator("li[data-tone=fault]:visible")).to_contain_text("UTF-8's byte order mark")
    view.get_by_label("Encoding", exact=True).select_option("utf-8")
    expect(tokens.locator("td:nth-of-type(5)")).to_have_text([english, "n/a"])
    view.get_by_label("Keep line ends").uncheck()


HOLD_NEXT_READ = """() => {
  const read = Blob.prototype.arrayBuffer;
  Blob.prototype.arrayBuffer = function () {
    Blob.prototype.arrayBuffer = read;
    return new Promise((go) => { window.letRead = go }).then(() => read.call(this));
  };
}"""


@pytest.mark.parametrize("entered", ["during the reading", "after it"])
def test_a_slow_reading_keeps_the_column_that_was_typed_meanwhile(visit, tmp_path, entered):
    (tmp_path / "a.csv").write_text("lang,text\nde,Guten Morgen\nhi,नमस्ते\n", encoding="utf-8")
    page = visit("t=gpt2,char")
    page.evaluate(HOLD_NEXT_READ)
    give(page, "Choose text files", [tmp_path / "a.csv"])
    box = page.locator("#view-languages").get_by_label("Language column")
    box.fill("lang")
    if entered == "during the reading":
        box.press("Enter")
    page.wait_for_function("() => window.letRead !== undefined")
    page.evaluate("() => { letRead(); delete window.letRead }")
    if entered == "after it":
        expect_ranking(page, run_survey(["gpt2", "char"], tmp_path))
        box.press("Enter")
    expect_ranking(page, run_survey(["gpt2", "char"], tmp_path, language_column="lang"))
    expect(box).to_have_value("lang")


def test_dropped_json_tables_are_their_languages(visit, tmp_path):
    texts = {"de": ["Guten Morgen", "Danke"], "hi": ["नमस्ते"]}
    for key, said in texts.items():
        (tmp_path / f"{key}.json").write_text(json.dumps([{"text": text} for text in said]))
    page = visit("t=gpt2,char")
    drop(page.locator("#view-languages .drop-area").first, *tmp_path.iterdir())
    expect_ranking(page, run_survey(["gpt2", "char"], texts))


def test_a_compressed_table_with_a_column_for_the_language(visit, tmp_path):
    table = "Lang;body\r\nde;Guten Morgen\r\nhi;नमस्ते\r\nde;Danke\r\n".encode()
    packers = {"a.csv.gz": gzip.compress, "b.csv.bz2": bz2.compress, "c.csv.xz": lzma.compress}
    packers["d.csv.zst"] = lambda data: pyarrow.compress(data, "zstd", asbytes=True)
    for name, pack in packers.items():
        (tmp_path / name).write_bytes(pack(table))
    page = visit("t=gpt2,char")
    give(page, "Choose text files", [tmp_path / name for name in packers])
    view = page.locator("#view-languages")
    for label, name in (("Text column", "body"), ("Language column", "lang")):
        view.get_by_label(label).fill(name)
        view.get_by_label(label).press("Enter")
    survey = run_survey(["gpt2", "char"], tmp_path, column="body", language_column="lang")
    expect_ranking(page, survey)
    german = group(page, "All figures").get_by_role("row", name="German char")
    expect(german.locator("td").nth(4)).to_have_text(str(4 * len("Guten MorgenDanke")))
    (tmp_path / "de.parquet").write_bytes(b"PAR1")
    give(page, "Choose text files", [tmp_path / "de.parquet"])
    expect(view).to_contain_text("A page cannot read de.parquet")


def test_of_large_files_only_the_sample_is_read_and_their_whole_size_weighs(visit, tmp_path):
    for name, line, size in (("de.txt", "Guten Morgen", 200_000_000), ("fr.txt", "Oui", 40_000)):
        with (tmp_path / name).open("wb") as file:
            file.write(f"{line * 50}\n".encode() * 6000)
            file.truncate(size)
    page = visit("t=whitespace,gpt2")
    give(page, "Choose a folder", tmp_path)
    page.get_by_label("Weigh by the full size").check()
    expected = run_survey(["whitespace", "gpt2"], tmp_path, weights="size", cache=False)
    expect_ranking(page, expected)
    expect(page.locator("summary", has_text="Weights")).to_contain_text("German 200,000,000")
    expect(page.get_by_text("The splitbench command can measure more.")).to_be_visible()
    exported = json.loads(export_of(page, "json").read_bytes())
    rows = sorted(expected.to_rows(), key=lambda row: row["language"])
    assert exported["results"] == [pytest.approx(row) for row in rows]

    page.get_by_label("The files are translations").check()
    expect(page.get_by_role("alert")).to_contain_text("limit of 128 MiB")
    page.get_by_label("The files are translations").uncheck()


def test_the_opening_teaching_tokenizer_is_ranked_only_when_asked_for(visit, site):
    opening = opening_keys(site.folder)
    page = visit("languages=en")
    names = group(page, "Ranking").locator("tbody tr")
    expect(names).to_have_count(len(opening))
    expect(group(page, "Ranking chart")).to_contain_text(opening[0])
    expect(answer(page)).not_to_contain_text("naive-bpe")
    page.get_by_role("button", name="Include naive-bpe").click()
    expect(names.nth(len(opening))).to_contain_text("naive-bpe")


def test_a_link_takes_the_commands_names_and_says_what_it_cannot_use(visit):
    names = "languages=hin,pt-BR,de,py&weights=hindi:50,coding=4,de:2%252C50,elvish:2,ja:3,7"
    page = visit(f"t=gpt2,mbert&{names}&bars=nonsense&versus=nobody")
    weights = {"hindi": 50, "python": 4}
    expected = survey(["gpt2", "mbert"], ["hi", "pt", "de", "py"], weights=weights)
    expect_ranking(page, expected)
    view = page.locator("#view-languages")
    for words in ("not used: elvish:2, ja:3, 7.", "German: “2,50” is not", "“nonsense”", "nobody"):
        expect(view).to_contain_text(words)
    visit("t=gpt2&results=absent.json")
    expect(view.get_by_role("alert")).to_be_visible()
    expect(group(page, "Ranking")).to_be_hidden()


def test_own_files_are_never_passed_off_and_a_change_of_texts_loses_nothing(visit, tmp_path):
    files = [tmp_path / "de.txt", tmp_path / "fr.txt"]
    for file, text in zip(files, ("Donaudampfschiff", "Où est-il ?"), strict=True):
        file.write_text(text, encoding="utf-8")
    mine = run_survey(["gpt2", "mbert"], tmp_path, cache=False)
    weighed = run_survey(["gpt2", "mbert"], tmp_path, weights={"de": 9}, cache=False)
    theirs = survey(["gpt2", "mbert"], ["de", "ja"], weights={"de": 9})
    page = visit("t=gpt2,mbert&languages=de,ja&weights=de:9")
    expect_ranking(page, theirs)
    give(page, "Choose text files", files)
    expect_ranking(page, mine)
    for title, expected in (("UDHR and code samples", theirs), ("de.txt, fr.txt", mine)):
        page.get_by_label("Texts", exact=True).select_option(label=title)
        expect_ranking(page, expected)

    link = expect_share_to_say(page, "leaves out your files (de.txt, fr.txt)")
    # Another reader's page, like a reloaded one, has nothing under the link's id.
    visit(link.replace("own=texts-", "weights=de:9&own=texts-0"))
    expect(page.get_by_text("made from text files, which no link or reload")).to_be_visible()
    expect(group(page, "Ranking")).to_be_hidden()
    give(page, "Choose text files", files)
    expect_ranking(page, weighed)


def test_a_result_opens_on_its_saved_terms_and_one_can_be_changed(visit, tmp_path):
    def ranked(weights, **terms):
        return survey(["gpt2", "mbert"], JOB, weights=weights, **terms)

    saved = ranked({"hi": 5, "ja": 3}, price=2.5, context={"gpt2": 1024})
    page = visit("t=gpt2&price=7&weights=de:2")
    give(page, "Open results", kept.write(tmp_path / "terms.json", saved.to_dict()))
    expect_ranking(page, saved)
    open_weights(page)
    price = "Price per million tokens"
    expect_values(page, {"Hindi": "5", "Japanese": "3", "German": "1", price: "2.5"})
    expect(page.get_by_text("The saved context: gpt2 1024.")).to_be_visible()
    expect_share_to_say(page, "leaves out your results (terms.json)")

    page.get_by_label("Hindi", exact=True).fill("1")
    page.get_by_label(price).fill("")
    changed = ranked({"ja": 3}, context={"gpt2": 1024})
    expect_ranking(page, changed)
    exported = json.loads(export_of(page, "json").read_bytes())
    # The page's exp and log may differ from this machine's in the last digit.
    standings = changed.to_dict()["ranking"]
    assert exported["ranking"] == [pytest.approx(one) for one in standings]
    page.get_by_label("Texts", exact=True).select_option("")
    expect_values(page, {"German": "2", "Japanese": "1", price: "7"})


def test_result_files_open_merge_and_stay_text(visit, tmp_path):
    page = visit("t=gpt2")
    parts = [kept.write(tmp_path / f"{n}.json", kept.survey_part([n])) for n in ("bert", "char")]
    for count, part in enumerate(parts, 1):
        give(page, "Open results", part)
        expect(group(page, "Ranking").locator("tbody tr")).to_have_count(count)
    other = kept.survey_part(["bert"])
    for corpus in other["signature"]["corpora"]:
        corpus["samples"] = dict.fromkeys(corpus["samples"], "another text")
    give(page, "Open results", kept.write(tmp_path / "other.json", other))
    expect(page.get_by_text("can't be merged")).to_be_visible()
    expect(group(page, "Ranking").locator("tbody tr")).to_have_count(1)
    page.get_by_label("Texts", exact=True).select_option(label="bert.json, char.json")
    expect(group(page, "Ranking").locator("tbody tr")).to_have_count(2)
    visit("t=gpt2")

    newer = kept.write(tmp_path / "newer.json", kept.document_of("survey") | {"format": 2})
    for file, message in ((newer, "result format 2"), (kept.path_of("speed"), "a result of speed")):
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
    expect(dialog.locator(".sb-tokens > *").nth(1)).to_have_text("train")
    expect(page.locator("#view-languages img, dialog img")).to_have_count(0)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_dashboard_is_accessible_at_any_width(visit, scheme, width):
    page = visit("t=gpt2")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    give(page, "Open results", kept.path_of("survey"))
    expect_ranking(page, opened(kept.document_of("survey")))
    expect(group(page, "Tokens used by script")).to_contain_text("Latin")
    expect(group(page, "Ranking chart").locator("svg")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_findings(page) == []
