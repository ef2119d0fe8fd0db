"""The Train view shows, and hands over, what the command makes of the same text."""

import json
import re
from base64 import b64decode
from math import log
from random import Random
from string import ascii_lowercase
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import splitbench as sb
from tests.commands.train.corpora import END, prose, reference, twin
from tests.formats.split_patterns import PATTERNS
from tests.site.accessibility import serious_findings
from tests.site.browsers import (
    drop,
    expect_count,
    expect_share_to_say,
    give,
    go,
    group,
    reference_count,
    saved_from,
)
from tests.sources.corpora.udhr_texts import udhr_corpus

TEXT = "Everyone has the right to tokens: <b>नमस्ते</b>"
# In the page itself, so that the training can't finish first.
CANCEL_AT = """(view, stage) => {
  const watcher = new MutationObserver(() => {
    const bars = [...view.querySelectorAll(".progress")];
    const bar = bars.find((one) => one.textContent.includes(stage));
    if (!bar || bar.hidden) return;
    watcher.disconnect();
    bar.querySelector("button").click();
  });
  watcher.observe(view, { subtree: true, childList: true });
}"""


def tokens(result, text=TEXT):
    return len(reference(result).encode(text).ids)


def waiting_for_files(visit, **parameters):
    """The view, once it has found that there is nothing to train on."""
    page = visit(view="train", t="char", languages="", **parameters)
    expect(view := page.locator("#view-train")).to_contain_text("Add a language that the site has")
    return page, view


def set_size(page, size):
    page.get_by_label("Exact size").fill(str(size))
    page.keyboard.press("Enter")


def test_a_weight_in_percent_is_that_share_of_the_text(visit):
    page = visit(view="train", t="char", languages="en,hi", size=300, weigh="hindi=80%")
    expect(group(page, "Languages")).to_contain_text(re.compile(r"20(\.0)?%.*80(\.0)?%", re.S))


def test_the_slider_moves_the_stripes_the_merges_and_the_curve(visit):
    texts = {
        key: "\n".join(udhr_corpus().sample(key).documents) for key in ("eng_Latn", "hin_Deva")
    }

    def trained(size):
        return sb.train(texts, size, held_out=0.2, tokenizers="gpt2")

    page = visit(view="train", t="gpt2,char", languages="en,hi", size=700, text=TEXT)
    view, marker = page.locator("#view-train"), page.locator("[class*=marker] path").last
    expect_count(view, "trained", tokens(whole := trained(700)))
    expect_count(view, "gpt2", reference_count("gpt2", TEXT))
    expect(group(page, "Curve")).to_contain_text("gpt2")
    expect(view).to_contain_text("char is left out")
    saved = json.loads(saved_from(page, "Export Training").read_bytes())
    assert saved["results"] == whole.to_dict()["results"]

    place = marker.get_attribute("transform")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_label("Exact size")).to_have_value("690")
    set_size(page, 333)
    expect_count(view, "trained", tokens(small := trained(333)))
    hindi = [row for row in small.rows if row.trained][-1]
    expect(group(page, "Languages")).to_contain_text(f"{hindi.bytes_per_token:.2f}")
    expect(marker).not_to_have_attribute("transform", place)
    saved = json.loads(saved_from(page, "Export Training").read_bytes())
    assert [row for row in saved["results"] if row["trained"]] == [
        row for row in small.to_rows() if row["trained"]
    ]
    others = (
        [row for row in rows if not row["trained"]]
        for rows in (saved["results"], whole.to_rows(), small.to_rows())
    )
    for row, on_whole_curve, at_size in zip(*others, strict=True):
        matching = {key: value for key, value in on_whole_curve.items() if "matched_at" in key}
        assert row == at_size | matching
    rest = [row for row in whole.to_rows() if row["trained"] and row["vocab_size"] > 333]
    assert saved["larger"] == rest
    assert serious_findings(page) == []
    link = expect_share_to_say(page, "It restores this view")
    assert {"at=333", "size=700", "languages=en,hi"} < {*link.split("&")}
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 390)


def test_the_exported_page_has_what_the_screen_has_with_its_chart(visit, page, tmp_path):
    site = visit(view="train", t="gpt2", languages="en,hi", size=700, at=333, text=TEXT)
    expect(shown := site.locator("#view-train .result")).to_contain_text("on a curve up to 700")
    expect(group(site, "Curve")).to_contain_text("gpt2")
    (menu := group(site, "Export Training").get_by_role("combobox")).select_option("html")
    saved_from(site, "Export Training").replace(file := tmp_path / "training.html")
    menu.select_option("json")  # The tests share the site's page.
    page.goto(file.as_uri())
    for part in "h2", "th", "td", ".sb-notes":
        expect(page.locator(part)).to_have_text(shown.locator(part).all_text_contents())
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.get_by_role("img").bounding_box()["width"] < 390
    image, pictures = page.get_by_role("img"), []
    for scheme, source in ("light", image), ("dark", page.locator("source")):
        page.emulate_media(color_scheme=scheme)
        address = source.get_attribute("src" if scheme == "light" else "srcset")
        expect(image).to_have_js_property("currentSrc", address)
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
        pictures.append(b64decode(address.partition(",")[2]).decode())
    assert pictures[0] != pictures[1]
    for svg in pictures:
        assert "Hindi" in svg and "gpt2" in svg
        marks = re.findall(r'marker_marks"[^>]*><path transform="translate\(([\d.]+)', svg)
        ends = re.findall(r'"line mark" d="[^"]*L([\d.]+),', svg)
        # On the log scale, from 256 to the mark and to the curve's end.
        start = float(re.search(r'"line mark" d="M([\d.]+)', svg)[1])
        shares = [(float(a) - start) / (float(b) - start) for a, b in zip(marks, ends, strict=True)]
        assert shares == pytest.approx([log(333 / 256) / log(700 / 256)] * 2, abs=0.01)


def test_other_files_and_the_udhr_are_measured_on_as_by_the_command(visit, tmp_path):
    files = {"en.txt": prose(1), "de.txt": prose(2, letters="enisrat"), "news.en.txt": prose(3)}
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    corpus, news = [tmp_path / "en.txt", tmp_path / "de.txt"], tmp_path / "news.en.txt"
    page, view = waiting_for_files(visit, size=400)
    give(page, "Choose files", corpus)
    expect(languages := group(page, "Languages")).to_contain_text("udhr")
    give(page, "Measure on other files", news)
    expect(languages).to_contain_text("news.en.txt")
    saved = json.loads(saved_from(page, "Export Training").read_bytes())
    theirs = sb.train(corpus, 400, eval=news)
    assert [one.compared_on for one in theirs.languages] == ["udhr", "news.en.txt"]
    assert saved["results"] == theirs.to_rows()
    expect_share_to_say(page, "the files that you measure on (news.en.txt)")
    view.get_by_role("button", name="Remove these").click()
    expect(languages).to_contain_text("udhr")
    expect(languages).not_to_contain_text("news.en.txt")


def test_a_smaller_size_keeps_the_focus_and_what_the_whole_curve_says(visit):
    text = "\n".join(udhr_corpus().sample("jpn_Jpan").documents)
    theirs = sb.train({"jpn_Jpan": text}, 700, held_out=0.2, tokenizers="gpt2").rows[-1]
    page = visit(view="train", t="gpt2", languages="ja", size=700, text=TEXT)
    expect(page.locator("#view-train")).to_contain_text("trained: 700 tokens")
    set_size(page, 300)
    (menu := page.get_by_label("Training format")).focus()
    expect(page.locator("#view-train")).to_contain_text("trained: 300 tokens")
    expect(menu).to_be_focused()
    assert theirs.matched_at > 300
    expect(group(page, "Matching sizes")).to_contain_text(str(theirs.matched_at))
    sizes = group(page, "Sizes").locator("tbody td:nth-child(2)")
    expect(sizes).to_have_text(["256", "300", "512", "700", "50,257"])


def test_the_slider_does_not_undo_cancel(visit):
    page, view = waiting_for_files(visit, size=400, text=TEXT)
    view.evaluate(CANCEL_AT, "Comparing")
    go(page, view="train", t="gpt2", languages="en,hi", size=400, text=TEXT)
    expect(again := view.get_by_role("button", name="Draw the curve")).to_be_visible()
    set_size(page, 300)
    expect(view).to_contain_text("Merge 44 of 144.")
    again.click()
    expect(view).to_contain_text("trained: 300 tokens")


def test_the_first_merges_are_the_twin_s(visit):
    text = "\n".join(udhr_corpus().sample("eng_Latn").documents)
    page = visit(view="train", t="char", languages="en", size=300, held=0, split="gpt2", text=TEXT)
    steps, current = group(page, "Steps"), group(page, "Merges").locator("[aria-current] > *")
    expect(page.locator("#view-train")).to_contain_text("No text was held out")
    steps.get_by_role("button", name="Start").click()
    expect_count(page.locator("#view-train"), "trained", len(TEXT.encode()))
    saved = json.loads(saved_from(page, "Export Training").read_bytes())
    assert (saved["signature"]["options"]["vocab_size"], saved["merges"]) == (256, [])
    for step, (left, right, count) in enumerate(twin([(text, 1)], PATTERNS["gpt2"], 9), 1):
        steps.get_by_role("button", name="Forward").click()
        spelled = [part.decode().replace(" ", "␣") for part in (left, right, left + right)]
        expect(current).to_have_text([str(step), *spelled, str(count)])
    steps.get_by_role("button", name="Back").click()
    expect(page.locator("#view-train")).to_contain_text("Merge 8 of 44.")


def test_a_dropped_folder_gives_the_command_s_tokenizer(visit, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "en.txt").write_bytes("\r\n".join(prose(1)).encode("utf-8-sig"))
    rows = (json.dumps({"text": line}) for line in prose(1, 200, "कखगघ"))
    (corpus / "hi.jsonl").write_text("\n".join(rows))
    text, options = f"{prose(2, 1)[0]}{END}", {"special_tokens": END, "weights": {"hindi": 2.5}}
    theirs = sb.train(corpus, 400, **options)
    page, view = waiting_for_files(visit, special=END, weigh="hindi=2.5", text=text)
    drop(view.locator(".drop-area"), corpus)
    expect(view).to_contain_text("The text can fill a vocabulary of")
    set_size(page, 400)
    expect_count(view, "trained", tokens(theirs, text))
    with ZipFile(saved_from(page, "The tokenizer", "Download the folder")) as archive:
        archive.extractall(tmp_path)
    ours, expected = (
        {p.name: p.read_bytes() for p in tmp_path.glob("trained-400/*")},
        theirs.files(),
    )
    assert json.loads(ours.pop("train.json"))["results"] == theirs.to_dict()["results"]
    del expected["train.json"]
    assert ours == expected
    ranks = saved_from(page, "The tokenizer", "Download the rank file")
    assert ranks.read_bytes() == expected["tokenizer.tiktoken"]
    expect_share_to_say(page, "leaves out your files (corpus) and the tokenizer")

    page.get_by_role("button", name="Use in every view").click()
    expect(group(page, "Matching sizes")).to_contain_text("trained-400")
    page.get_by_role("link", name="Compare", exact=True).click()
    expect_count(page.locator("#view-compare"), "trained-400", tokens(theirs, text))


def test_a_saved_training_opens(visit, tmp_path):
    sb.train({"<i>x": prose(1)}, 50_300, tmp_path / "mine", extend="gpt2")
    page, view = waiting_for_files(visit)
    give(page, "Open a saved training", tmp_path / "mine" / "tiktoken.json")
    expect(view.get_by_role("alert")).to_contain_text("tiktoken.json")
    drop(view.locator(".drop-area"), tmp_path / "mine" / "train.json")
    expect(group(page, "Curve")).to_contain_text("<i>x")
    expect(view).to_contain_text("mine: 50,300 tokens, extending gpt2")
    view.get_by_text("The first merges").click()
    expect(group(page, "First merges").locator("tbody tr")).to_have_count(43)
    expect(page.get_by_role("slider")).to_have_count(0)
    give(page, "Open a saved training", tmp_path / "mine" / "tokenizer_config.json")
    expect(view.get_by_role("alert")).to_contain_text("tokenizer_config.json")
    expect(group(page, "Curve")).to_contain_text("<i>x")
    saved = json.loads((tmp_path / "mine" / "train.json").read_bytes())
    assert json.loads(saved_from(page, "Export Training").read_bytes()) == saved
    expect_share_to_say(page, "the saved training on show (train.json)")
    view.get_by_role("button", name="Remove", exact=True).click()
    go(page, view="train", t="char", corpus="own")
    expect(view).to_contain_text("No link or reload keeps the files")


def test_cancel_and_refusals(visit):
    def file(text):
        return {"name": "a.txt", "mimeType": "text/plain", "buffer": text.encode()}

    page, view = waiting_for_files(visit, size=30_000)
    view.evaluate(CANCEL_AT, "Merging")
    give(
        page, "Choose files", file("".join(Random(0).choices(f"{ascii_lowercase}  \n", k=400_000)))
    )
    expect(view.get_by_role("button", name="Train again")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)
    give(page, "Choose files", file(""))
    expect(view.get_by_role("alert")).to_contain_text("There is no text in the input")
    for settings, message in (
        ({"size": 256}, "leaves no room for a merge"),
        ({"weigh": "hindi=0,5"}, "Write a language or a folder and its weight"),
        ({"weigh": "hindi=150%"}, "It is over 100%"),
        ({"split": "(.+)+x"}, "Choose one in the list"),
    ):
        go(page, view="train", t="char", **settings)
        expect(view.get_by_role("alert")).to_contain_text(message)
