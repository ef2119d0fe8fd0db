"""Morphemes and lexemes in the Languages view, against what the same survey gives in CPython."""

import json

import pytest
from playwright.sync_api import expect

from splitbench import run_survey
from splitbench.sources.texts.corpora.code import CodeCorpus
from tests.site.accessibility import serious_findings
from tests.site.browsers import drop, expect_share_to_say, give, go, group, saved_from, wait_ready
from tests.site.test_chosen_files import VIDEO, enlarge
from tests.site.test_languages import click_cell
from tests.site.test_offline import clear_http_cache, visit_and_store, wait_until_stored
from tests.sources.corpora.udhr_texts import udhr_corpus
from tools.site.server import PagesServer


def cuts_in(rows):
    kinds = ("morpheme", "whole_words", "lexeme", "identifier", "operator")
    return {
        (row["tokenizer"], row["language"]): {k: v for k, v in row.items() if k.startswith(kinds)}
        for row in rows
    }


def expect_export_of(page, survey):
    saved = json.loads(saved_from(page, "Export Survey").read_bytes())
    assert cuts_in(saved["results"]) == cuts_in(map(vars, survey.rows))
    return saved


@pytest.fixture
def view(page, site):
    page.goto(f"{site.url}#view=languages&t=gpt2,char&languages=en,de,python")
    wait_ready(page)
    return page


def test_morphemes_are_added_changed_and_removed(view, tmp_path):
    def survey():
        corpora, languages = [udhr_corpus(), "code"], "en,de,python"
        return run_survey(["gpt2", "char"], corpora, languages, morphemes=path, cache=False)

    (path := tmp_path / "english.txt").write_text("token|ization\nun|happi|ness\ncat|s\nsun\n")
    give(view, "Add morphemes", [path])
    expect(view.get_by_role("status").filter(has_text="3 words")).to_contain_text("1 of one part")
    rows = group(view, "Morphemes").locator("tbody tr")
    expect(rows).to_have_count(2)
    expected = survey()
    saved = expect_export_of(view, expected)
    hashes = (
        one["morphemes"]["eng_Latn"]["sha256"] for one in (saved["signature"], expected.signature)
    )
    assert len({*hashes}) == 1
    expect(group(view, "Heat map")).to_contain_text("33.3%")
    expect(click_cell(view, "English", "gpt2")).to_contain_text("token+ization → token|ization")
    assert serious_findings(view) == []
    view.keyboard.press("Escape")
    expect_share_to_say(view, "your morphemes (english.txt)")
    view.keyboard.press("Escape")

    path.write_text("tokeniz|ation\n")
    give(view, "Add morphemes", [path])
    expect(view.get_by_text("english.txt replaced what had that name.")).to_be_visible()
    expect(rows.filter(has_text="gpt2").locator("td").nth(4)).to_have_text("0.0%")
    expect(rows).to_have_count(2)
    expect_export_of(view, survey())

    view.locator("#view-languages").get_by_role("button", name="Remove", exact=True).click()
    expect(rows).to_have_count(0)
    expect(group(view, "Ranking").locator("tbody tr")).to_have_count(2)

    # Neither a folder of morphemes nor one of texts is too large for a video that it holds.
    (video := tmp_path / "talk.mp4").write_bytes(VIDEO)
    enlarge(video)
    drop(view.locator(".drop-area").filter(has_text="Add morphemes"), tmp_path)
    expect(rows).to_have_count(2)
    expect(view.locator("#view-languages")).not_to_contain_text("talk.mp4")
    drop(view.locator("#lede"), tmp_path)
    expect(view.locator("#view-languages")).to_contain_text("no language's text: talk.mp4")


def test_a_file_without_a_chosen_language_says_so(view, tmp_path):
    (path := tmp_path / "words.txt").write_text("sag|te|st\n")
    give(view, "Add morphemes", [path])
    expect(view.get_by_role("alert")).to_contain_text("Choose it under Language of the words.")
    view.get_by_label("Language of the words").select_option("deu_Latn")
    expect(group(view, "Morphemes")).to_contain_text("German")

    (turkish := tmp_path / "turkish_data.txt").write_text("ev|ler\n")
    give(view, "Add morphemes", [turkish])
    view.get_by_role("button", name="Add Turkish").click()
    expect(group(view, "Morphemes")).to_contain_text("Turkish")
    expect(group(view, "Morphemes")).not_to_contain_text("German")

    # That file took the other's place, since the language that was chosen would hold for both.
    expect(view.get_by_text("turkish_data.txt replaced words.txt.")).to_be_visible()
    view.get_by_role("button", name="Undo").click()
    expect(view.get_by_label("Language of the words")).to_have_value("deu_Latn")
    expect(group(view, "Morphemes")).to_contain_text("German")

    view.locator("#view-languages").get_by_role("button", name="Remove", exact=True).click()
    for name, words in {"english.txt": "cat|s", "german.txt": "sag|te"}.items():
        (tmp_path / name).write_text(words)
        give(view, "Add morphemes", [tmp_path / name])
    expect(group(view, "Morphemes").locator("tbody tr")).to_have_count(4)
    view.get_by_role("button", name="Remove german.txt").click()
    expect(group(view, "Morphemes")).not_to_contain_text("German")
    expect(group(view, "Morphemes")).to_contain_text("English")


def test_pygments_comes_with_the_user_s_own_code_and_then_works_offline(
    page, site_folder, tmp_path
):
    corpus = CodeCorpus()
    suffixes = "py js java c cpp cs php ts go rs html css sql sh rb yaml json md dockerfile ps1"
    for language, suffix in zip(corpus.languages, suffixes.split(), strict=True):
        (tmp_path / f"program.{suffix}").write_text(corpus.sample(language).documents[1])
    expected = run_survey("gpt2", tmp_path, cache=False)
    assert len(expected.rows) == 20

    def expect_own_code():
        give(page, "Choose a folder", tmp_path)
        expect(group(page, "All figures")).to_contain_text(tmp_path.name)
        expect_export_of(page, expected)

    with PagesServer(site_folder) as server:
        visit_and_store(page, f"{server.url}#t=gpt2")
        go(page, view="languages", t="char", languages="coding")
        expect(group(page, "Lexemes").locator("tbody tr")).to_have_count(20)
        assert not [name for name, _ in server.sent if "pygments" in name]
        go(page, view="languages", t="gpt2", heatmap="identifier_split_rate")
        expect_own_code()
        expect(click_cell(page, "Python", "gpt2")).to_contain_text("pr│imes")
        wait_until_stored(page, server, "pygments")
    clear_http_cache(page)
    page.goto(f"{server.url}?again#view=languages&t=gpt2")
    wait_ready(page)
    expect_own_code()
