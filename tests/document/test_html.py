"""The HTML and SVG stripes, read back with parsers."""

from xml.etree import ElementTree

import pytest
import regex
import tokenizers

import splitbench as sb
from tests.document.drawn import Page, standings, stripes_html
from tests.own_tokenizers import Own
from tests.web.page import added, ask
from tools import assets

SVG = "{http://www.w3.org/2000/svg}"
MIXED = "Größe नमस्ते क्षत्रिय เก้า 👨‍👩‍👧 🇯🇵🇧🇷 ❤️ می‌خواهم <b>&amp;\n\tend"
HOSTILE = '"><script>alert(1)</script>\x1b[31m\u202e\x00\ud800]]>'


@pytest.fixture(scope="module", params=["gpt2", "bert"])
def pair(request):
    path = str(assets.tokenizer_json(request.param))
    return sb.load(path), tokenizers.Tokenizer.from_file(path)


def test_boxes_hold_the_text_and_every_id_of_the_reference(pair):
    ours, reference = pair
    page = Page(stripes_html([ours], MIXED))
    expected = reference.encode(MIXED, add_special_tokens=False).ids
    found = [regex.search(r"· id ([\d ]+)", box.attributes["title"]) for box in page.boxes]
    assert [int(id_) for ids in found if ids for id_ in ids[1].split()] == expected
    assert page.rows[0]["data-count"] == str(len(expected))
    assert "".join(box.text for box in page.boxes) == MIXED


def test_char_is_drawn_in_whole_clusters_with_their_counts():
    page = Page(stripes_html([sb.CharTokenizer()], MIXED))
    drawn = [(box.text, int(box.attributes.get("data-n", 1))) for box in page.boxes]
    assert drawn == [(cluster, len(cluster)) for cluster in regex.findall(r"\X", MIXED)]


def test_a_split_character_shows_its_count_and_bytes():
    (box,) = Page(stripes_html([sb.load(str(assets.tokenizer_json("gpt2")))], "日")).boxes
    assert (box.text, box.attributes["data-n"]) == ("日", "2")
    assert box.attributes["title"].endswith("bytes e6 97|a5")


def test_lost_text_is_marked_and_explained():
    html = stripes_html([sb.load(str(assets.tokenizer_json("bert")))], "a 🦜 \u200b b")
    kinds = {box.text.strip(): box.attributes["class"] for box in Page(html).boxes}
    assert (kinds["🦜"], kinds["\\u200b"]) == ("sb-unknown", "sb-dropped")
    assert "became the unknown token" in html
    assert "loses 33% of the text" in html


def test_only_joining_scripts_lose_their_padding():
    boxes = Page(stripes_html([sb.WhitespaceTokenizer()], "سلام שלום")).boxes
    assert ["sb-joined" in box.attributes["class"] for box in boxes] == [True, False, False]


def test_hostile_text_and_names_stay_text():
    tokenizer = sb.WhitespaceTokenizer()
    tokenizer.name = HOSTILE
    shown = '"><script>alert(1)</script>\\x1b[31m\\u202e\\x00\\ud800]]>'
    page = Page(stripes_html([tokenizer], HOSTILE))
    assert page.tags <= {"div", "span", "bdi", "b", "i", "svg", "rect"}
    assert (page.rows[0]["data-tokenizer"], page.boxes[0].text) == (shown, shown)
    with added(HOSTILE, assets.tokenizer_json("gpt2")):
        drawn = ask("compare.text.export", keys=[HOSTILE, "whitespace"], text=HOSTILE, form="svg")
    picture = ElementTree.fromstring(drawn.encode())
    assert picture.find(f".//{SVG}tspan").text == shown
    assert picture.find(f".//{SVG}script") is None


def test_ranks_put_ties_together_and_losers_of_text_last():
    def scoring(tokens, kept=100):
        return Own("own", lambda _: ["a"] * tokens, lambda _: "a" * kept)

    rivals = [scoring(12), scoring(3, 50), scoring(10), scoring(10, 99), scoring(25)]
    heads = standings(stripes_html(rivals, "a" * 100))
    assert [rank for rank, _ in heads] == [3, 5, 1, 1, 4]
    remarks = ["+20%", "loses 50% of the text", "fewest", "fewest, loses 1.0%", "2.5×"]
    assert [remark for _, remark in heads] == remarks
