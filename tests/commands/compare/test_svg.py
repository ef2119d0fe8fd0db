"""The SVG stripes, read back with a parser. tests/site/test_picture.py measures them."""

from xml.etree import ElementTree

import splitbench as sb
from splitbench.commands.compare.result import TextComparison, Window
from splitbench.document.display import Display
from splitbench.document.stripes.html import Look
from splitbench.metrics.cells import whole_stripe, window_cells
from splitbench.sources.tokenizers.prepare import prepare
from tools import assets

SVG = "{http://www.w3.org/2000/svg}"


def picture(stripe, window=None, **look):
    comparison = TextComparison(signature={}, rows=[], window=window, _stripes=[stripe])
    return ElementTree.fromstring(comparison.write("svg", Display(look=Look(**look))))


def labels(drawn):
    row = drawn.find(f".//{SVG}g[@data-tokenizer]")
    return [
        text.text.replace("\xa0", " ").strip("\u200f") for text in row.findall(f"{SVG}text")[1:]
    ]


def test_the_picture_wraps_and_loses_nothing():
    text = "a few words " * 30 + "\n" + "語" * 200 + " 👨‍👩‍👧 \u200d a\\b\x1b"
    drawn = picture(whole_stripe(prepare(sb.WhitespaceTokenizer()), text))
    shown = text.replace("\n", "↵").replace(" \u200d", " \\u200d").replace("\x1b", "\\x1b")
    assert "".join(labels(drawn)) == shown
    boxes = [
        (int(box.get("y")), float(box.get("x")) + float(box.get("width")))
        for box in drawn.findall(f".//{SVG}rect[@x]")
    ]
    assert boxes == sorted(boxes)
    assert max(right for _, right in boxes) <= 820


def test_the_switches_of_the_screen_show():
    bert, gpt2 = (prepare(assets.tokenizer_json(name)) for name in ("bert", "gpt2"))
    drawn = picture(whole_stripe(bert, "hello").with_special_tokens(bert, 5), ids=True)
    assert labels(drawn) == ["[CLS]", "101", "hello", "7592", "[SEP]", "102"]
    assert drawn.find(f".//{SVG}g[@data-tokenizer]").get("data-count") == "3"
    drawn = picture(whole_stripe(gpt2, "a b\n日"), whitespace=True, bytes=True)
    assert labels(drawn) == ["a", "·b", "↵", "日", "e6 97|a5", "×2"]
    legend = [entry[-1].text for entry in drawn.findall(f".//{SVG}g[@class='sb-legend']")]
    assert legend == ["several tokens share these characters"]


def test_a_part_of_a_text_says_so_and_has_only_its_own_special_tokens():
    bert, text = prepare(assets.tokenizer_json("bert")), "one two three"
    stripe = whole_stripe(bert, text)._replace(cells=window_cells(bert, text, 0, 3).cells)
    drawn = picture(stripe.with_special_tokens(bert, len(text)), Window.of(0, 3, len(text)))
    assert labels(drawn) == ["[CLS]", "one"]
    assert "characters 0 to 3 of 13" in "".join(drawn.itertext())
    assert "5 tokens" in "".join(drawn.itertext())


def test_an_arabic_word_keeps_its_shape_across_tokens():
    drawn = labels(picture(whole_stripe(prepare(sb.CharTokenizer()), "باب")))
    # Beh joins the alef after it, and alef joins nothing that follows.
    assert drawn == ["ب", "\u200dا", "ب\u200d"]
