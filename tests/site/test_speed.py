"""The Speed view. The figures of a live run vary, so only their relations are checked."""

import json
import re
from hashlib import sha256

import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.commands.speed.clocks import hurried
from tests.commands.speed.inputs import plain_text
from tests.commands.speed.results import file_of, timed
from tests.site.accessibility import serious_findings
from tests.site.browsers import expect_share_to_say, follow, give, group, saved_from

TEXT = plain_text(1000)
OLD = "Un café.\r\n" * 20


def file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def downloaded(page):
    return json.loads(saved_from(page, "Export Speed").read_bytes())


def test_a_run_on_my_text_with_a_saved_result_beside_it(visit):
    page = visit(view="speed", t="gpt2,char", scenarios="decode")
    view = page.locator("#view-speed")
    page.get_by_role("checkbox", name="cold-start").check()
    give(
        page,
        "Use my own text",
        file("Mine.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
    )
    expect(view).to_contain_text("Timed on Mine.TXT")
    expect(view).to_contain_text("read as LF in Mine.TXT")
    page.get_by_role("button", name="Run", exact=True).click()
    chart = page.get_by_role("group", name="Decode", exact=True)
    expect(chart).to_contain_text("gpt2")
    expect(page).to_have_url(re.compile("scenarios=cold-start,decode"))
    expect(view).not_to_contain_text("The fastest tokenizer")  # char is no rival to gpt2

    expect(group(page, "Export Timings")).to_be_hidden()
    live = downloaded(page)
    here = sb.run_speed(["gpt2", "char"], text=TEXT, filter="decode", quick=True, clock=hurried())
    start, *_ = live["results"]
    assert (start["scenario"], start["matches"]) == ("cold-start", True)
    assert start["peak_memory_mb"] > 2
    assert live["signature"]["corpora"][0]["sha256"] == here.signature["corpora"][0]["sha256"]
    decodes = [row for row in live["results"] if row["scenario"] == "decode"]
    assert [(r["tokenizer"], r["case"], r["status"]) for r in decodes] == [
        (r.tokenizer, r.case, r.status) for r in here
    ]
    tokens = len(sb.load("gpt2").encode_ids(TEXT))
    assert decodes[1]["tokens_per_second"] * decodes[1]["latency_ms"] / 1000 == pytest.approx(
        tokens, rel=1e-4
    )

    name = "<img src=x onerror=alert(1)>"
    saved = file_of(timed("tiktoken", [0.008] * 3, tokenizer=name))
    give(page, "Open saved results", file("desk.json", saved.encode()))
    expect(chart).to_contain_text("gpt2 · splitbench · this browser")
    expect(chart).to_contain_text("125")
    assert saved_from(page, "Export Speed desk.json").read_text(encoding="utf-8").count(name) == 1
    page.get_by_label("Speed desk.json format").select_option("html")
    exported = saved_from(page, "Export Speed desk.json").read_text(encoding="utf-8")
    assert exported.count("<picture>") == 1 and "pip install" not in exported
    both = json.loads(saved_from(page, "Export Timings").read_bytes())
    assert list(both["runs"]) == ["this browser", "desk.json"]
    link = expect_share_to_say(page, "text (Mine.TXT); the results on show (this browser, desk")
    view.get_by_text("Figures").last.click()
    expect(view.get_by_role("row").filter(has_text=name)).to_contain_text("8.00 µs")
    expect(view.locator("img")).to_have_count(0)
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
    page.wait_for_function(
        "(chart) => chart.scrollWidth <= chart.clientWidth", arg=chart.element_handle()
    )
    assert serious_findings(page) == []

    page.get_by_role("button", name="Remove desk.json").click()
    expect(chart).not_to_contain_text("tiktoken")
    page.get_by_role("button", name="Remove this browser").click()
    expect(view).to_contain_text("Press Run")
    page.get_by_role("button", name="Use pseudo-English").click()
    expect(view).not_to_contain_text("No link or reload")
    follow(page, link)
    expect(view).to_contain_text(
        re.compile("No link or reload.*a text file.*timings.*result files")
    )


def test_mistakes_get_a_message_and_cancel_keeps_what_is_finished(visit):
    page = visit(view="speed", t="char", scenarios="encode,decode,<b>", thorough=1, synthetic=1)
    view, run = page.locator("#view-speed"), page.get_by_role("button", name="Run", exact=True)
    expect(view.get_by_role("checkbox", checked=True)).to_have_count(4)
    expect(view).to_contain_text("so not used: <b>.")

    give(page, "Open saved results", file("notes.json", b"[1, 2"))
    expect(view.get_by_role("alert")).to_contain_text("notes.json is not JSON")
    give(page, "Use my own text", file("old.txt", OLD.encode("latin-1")))
    expect(view).to_contain_text("Timed on old.txt")
    expect(view.get_by_role("alert").first).to_contain_text("old.txt")
    view.get_by_label("Encoding").select_option("cp1252")
    view.get_by_label("Keep line ends").check()
    visit(view="speed", t="char", scenarios="decode")
    run.click()
    finished = downloaded(page)
    assert finished["signature"]["corpora"][0]["sha256"] == sha256(OLD.encode()).hexdigest()
    assert "partial" not in finished["signature"]
    view.get_by_label("Encoding").select_option("utf-8")
    view.get_by_label("Keep line ends").uncheck()
    page.get_by_role("button", name="Use pseudo-English").click()

    visit(view="speed", t="char", thorough=1, synthetic=1)
    run.click()
    page.wait_for_function("() => document.querySelector('#view-speed progress').value > 0")
    view.get_by_role("button", name="Cancel").click()
    expect(view).to_contain_text("Cancelled. The cases that were finished are below.")
    expect(page.get_by_role("group", name="Encode", exact=True)).to_contain_text("100 B")
    stopped = downloaded(page)
    rows, done = stopped["results"], stopped["signature"]["partial"]["done"]
    assert 1 <= done == len(rows) < 4 * 12
    assert len(rows[0]["values_ms"].split()) == 7
    expect(view).to_contain_text(f"This run is partial. Only {done} of 48 cases")
    expect(view).to_contain_text(re.compile("Not measured in .*synthetic-50000"))
    assert json.loads(saved_from(page, "Export Speed this browser").read_bytes()) == finished
    for name in ("this browser (2)", "this browser"):
        page.get_by_role("button", name=f"Remove {name}", exact=True).click()
