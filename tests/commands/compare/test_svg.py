"""The SVG stripes, read back with a parser. tests/site/test_picture.py measures them."""

from xml.etree import ElementTree

from splitbench.cli.main import main
from tests.web.page import added, ask
from tools import assets

SVG = "{http://www.w3.org/2000/svg}"


def picture(key, text, *show):
    drawn = ask("compare.text.export", keys=[key], text=text, form="svg", show=show)
    return ElementTree.fromstring(drawn)


def labels(drawn):
    row = drawn.find(f".//{SVG}g[@data-tokenizer]")
    return [
        text.text.replace("\xa0", " ").strip("\u200f") for text in row.findall(f"{SVG}text")[1:]
    ]


def test_the_picture_wraps_and_loses_nothing():
    text = "a few words " * 30 + "\n" + "語" * 200 + " 👨‍👩‍👧 \u200d a\\b\x1b"
    drawn = picture("whitespace", text)
    shown = text.replace("\n", "↵").replace(" \u200d", " \\u200d").replace("\x1b", "\\x1b")
    assert "".join(labels(drawn)) == shown
    boxes = [
        (int(box.get("y")), float(box.get("x")) + float(box.get("width")))
        for box in drawn.findall(f".//{SVG}rect[@x]")
    ]
    assert boxes == sorted(boxes)
    assert max(right for _, right in boxes) <= 820


def test_the_switches_of_the_screen_show():
    with added("bert", assets.tokenizer_json("bert")):
        drawn = picture("bert", "hello", "special", "ids")
    assert labels(drawn) == ["[CLS]", "101", "hello", "7592", "[SEP]", "102"]
    assert drawn.find(f".//{SVG}g[@data-tokenizer]").get("data-count") == "3"
    with added("gpt2", assets.tokenizer_json("gpt2")):
        drawn = picture("gpt2", "a b\n日", "whitespace", "bytes")
    assert labels(drawn) == ["a", "·b", "↵", "日", "e6 97|a5", "×2"]
    legend = [entry[-1].text for entry in drawn.findall(f".//{SVG}g[@class='sb-legend']")]
    assert legend == ["several tokens share these characters"]


def test_a_part_of_a_text_says_so_and_has_only_its_own_special_tokens(capsys):
    flags = ["-t", "bert", "--special-tokens", "--window", "3", "--format", "svg"]
    assert main(["compare", *flags, "one two three"]) == 0
    drawn = ElementTree.fromstring(capsys.readouterr().out)
    assert labels(drawn) == ["[CLS]", "one"]
    assert "characters 0 to 3 of 13" in "".join(drawn.itertext())
    assert "5 tokens" in "".join(drawn.itertext())


def test_an_arabic_word_keeps_its_shape_across_tokens():
    drawn = labels(picture("char", "باب"))
    # Beh joins the alef after it, and alef joins nothing that follows.
    assert drawn == ["ب", "\u200dا", "ب\u200d"]
