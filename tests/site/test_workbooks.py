"""Each view that takes files reads an Excel workbook, with a library that comes only then."""

import json

import pandas
import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.site.browsers import drop, give, go, group, reference_count, saved_from, wait_ready
from tests.site.test_offline import clear_http_cache, visit_and_store, wait_until_stored
from tools.site.server import PagesServer

TEXTS = ["Guten Morgen, wie geht es dir?", 'Er sagte "Grüße"\nund ging. 😀', "Morgen geht es gut."]


@pytest.fixture
def workbook(tmp_path):
    with pandas.ExcelWriter(path := tmp_path / "de.xlsx") as book:
        dated = {"text": TEXTS[:2], "day": pandas.to_datetime(["2024-01-31", "2024-02-01"])}
        pandas.DataFrame(dated).to_excel(book, sheet_name="One")
        pandas.DataFrame({"text": TEXTS[2:]}).to_excel(book, sheet_name="Two")
    return path


def expect_total(page, workbook):
    give(page, "Choose files", [workbook])
    expect(group(page, "Count summary")).to_contain_text("gpt2")
    (total,) = json.loads(saved_from(page, "Export Count").read_bytes())["totals"]
    assert total["tokens"] == sum(reference_count("gpt2", text) for text in TEXTS)


def test_openpyxl_comes_with_the_first_workbook_and_then_works_offline(page, site_folder, workbook):
    with PagesServer(site_folder) as server:
        visit_and_store(page, f"{server.url}#t=gpt2")
        assert not [name for name, _ in server.sent if "openpyxl" in name]
        expect_total(go(page, view="count", t="gpt2"), workbook)
        wait_until_stored(page, server, "openpyxl")
    clear_http_cache(page)
    page.goto(f"{server.url}?again#view=count&t=gpt2")
    wait_ready(page)
    expect_total(page, workbook)


def test_languages_reads_a_workbook_that_is_the_page_s_first_file(page, site, workbook):
    page.goto(f"{site.url}#view=languages&t=char")
    wait_ready(page)
    give(page, "Choose text files", [workbook])
    german = group(page, "All figures").get_by_role("row", name="German char")
    expect(german.locator("td").nth(4)).to_have_text(str(len("".join(TEXTS))))


def test_training_and_an_audit_take_a_workbook(visit, workbook):
    page = visit(view="train", t="char")
    drop(page.locator("#view-train .drop-area"), workbook)
    with pytest.raises(sb.SplitbenchError) as refusal:
        sb.train(TEXTS, 1000)
    expect(page.locator("#view-train")).to_contain_text(str(refusal.value).partition(",")[0])

    page = visit(view="check", t="bert")
    drop(page.locator("#view-check [aria-label='Your texts'] .drop-area"), workbook)
    expect(page.locator("#view-check")).to_contain_text("de.xlsx")
    saved = json.loads(saved_from(page, "Export Audit").read_bytes())
    assert saved["results"] == sb.audit("bert", corpus=workbook, examples=50).to_dict()["results"]
