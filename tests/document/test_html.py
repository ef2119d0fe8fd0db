"""The HTML and SVG stripes, read back with parsers."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import regex
import tokenizers

import splitbench as sb
from splitbench.document.stripes.html import stripes_html
from splitbench.document.stripes.standing import Score, standings
from splitbench.document.stripes.svg import rows_svg
from splitbench.metrics.cells import whole_stripe
from splitbench.metrics.round_trip import LOSS_LIMIT
from splitbench.sources.tokenizers.prepare import prepare
from tools import assets

SVG = "{http://www.w3.org/2000/svg}"
MIXED = "Größe नमस्ते क्षत्रिय เก้า 👨‍👩‍👧 🇯🇵🇧🇷 ❤️ می‌خواهم <b>&amp;\n\tend"
HOSTILE = '"><script>alert(1)</script>\x1b[31m\u202e\x00\ud800]]>'


@dataclass
class Drawn:
    attributes: dict
    text: str = ""


@dataclass
class Page(HTMLParser):
    """The tags of a fragment, and each row's boxes."""

    html: str
    tags: set = field(default_factory=set)
    boxes: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    inside: bool = False

    def __post_init__(self):
        super().__init__()
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.add(tag)
        assert "style" not in attributes
        if "data-tokenizer" in attributes:
            self.rows.append(attributes)
        if self.inside and tag == "span":
            self.boxes.append(Drawn(attributes))
        self.inside |= attributes.get("class") == "sb-tokens"

    def handle_endtag(self, tag):
        self.inside &= tag != "div"

    def handle_data(self, data):
        if self.inside:
            self.boxes[-1].text += data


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
    picture = ElementTree.fromstring(rows_svg([whole_stripe(prepare(tokenizer), HOSTILE)]).encode())
    assert picture.find(f".//{SVG}tspan").text == shown
    assert picture.find(f".//{SVG}script") is None


def test_ranks_put_ties_together_and_losers_of_text_last():
    ranked = standings([Score(12), Score(3, 0.5), Score(10), Score(10, LOSS_LIMIT), Score(25)])
    assert [one.rank for one in ranked] == [3, 5, 1, 1, 4]
    remarks = ["+20%", "loses 50% of the text", "fewest", "fewest, loses 1.0%", "2.5×"]
    assert [one.remark for one in ranked] == remarks
