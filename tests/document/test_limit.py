"""The mark of a limit in stripes, against the truncation of `tokenizers`."""

import random
import re
from functools import cache
from xml.etree import ElementTree

import pytest
import tokenizers

import splitbench as sb
from splitbench.document.blocks import Stripes
from splitbench.document.stripes.html import Look, rows_html
from splitbench.document.stripes.svg import rows_svg
from splitbench.document.text import text as as_text
from splitbench.metrics.cells import Stripe, whole_stripe, window_cells
from splitbench.metrics.cutoff import cutoff_steps
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.steps import finish
from tests.document.drawn import Page
from tools.assets import tokenizer_json

MIXED = "Unbelievably,  naïve 日本語 🍓🦜\nनमस्ते مرحبا بالعالم  1234567 end. "
NAMES = ["gpt2", "bert", pytest.param("xlm-r", marks=pytest.mark.slow)]


@cache
def both(name):
    path = str(tokenizer_json(name))
    return prepare(sb.load(path)), tokenizers.Tokenizer.from_file(path)


def truncated(name, text, limit, *, special=True):
    """The ids that are kept of the text itself."""
    reference = both(name)[1]
    reference.enable_truncation(limit)
    encoding = reference.encode(text, add_special_tokens=special)
    pairs = zip(encoding.ids, encoding.sequence_ids, strict=True)
    return [id_ for id_, sequence in pairs if sequence is not None]


def limited(name, text, limit, **options):
    tokenizer = both(name)[0]
    cutoff = finish(cutoff_steps(tokenizer, text, limit, **options))
    return whole_stripe(tokenizer, text).with_cutoff(cutoff)


def kept_ids(stripe):
    """As a reader of the page would find them."""
    ids = []
    boxes = Page(rows_html([stripe])).boxes
    for box in boxes:
        if box.attributes.get("role") == "deletion":
            continue
        own = re.search(r" id ([\d ]+)", " " + box.attributes["title"])
        ids += map(int, own[1].split()) if own else []
        if share := re.search(r"after (\d+) of these (\d+)", box.attributes.get("aria-label", "")):
            del ids[int(share[1]) - int(share[2]) :]
    return ids


@pytest.mark.parametrize("name", NAMES)
def test_at_every_limit_the_kept_tokens_are_those_of_truncation(name):
    whole = len(truncated(name, MIXED, 1000))
    for limit in range(3, whole + 4):
        stripe, expected = limited(name, MIXED, limit), truncated(name, MIXED, limit)
        assert kept_ids(stripe) == expected
        lost = whole - len(expected)
        assert stripe.note == (f"{lost} cut off" if lost else "")
        assert rows_html([stripe]).count('class="sb-limit"') == bool(lost)


def test_a_prompt_gets_no_special_tokens():
    stripe = limited("bert", MIXED, 6, prompt=True)
    assert kept_ids(stripe) == truncated("bert", MIXED, 6, special=False)


@pytest.mark.parametrize("name", NAMES)
def test_a_long_text_is_marked_in_the_window_of_the_cut(name):
    words = [*MIXED.split(" "), "7" * 50]
    text = " ".join(random.Random(1).choices(words, k=4000)) + "1234567890" * 900 + " the end"
    tokenizer, reference = both(name)
    reference.no_truncation()
    offsets = reference.encode(text, add_special_tokens=False).offsets
    for limit in (5000, len(offsets) - 20):
        cutoff = finish(cutoff_steps(tokenizer, text, limit))
        assert (cutoff.start, cutoff.end) == offsets[len(truncated(name, text, limit))]
    cutoff, seen = finish(cutoff_steps(tokenizer, text, 5000)), []
    for start in (0, cutoff.start - 50, cutoff.start + 200):
        stripe = Stripe(name, 0, window_cells(tokenizer, text, start, 100).cells, cutoff=cutoff)
        roles = {box.attributes.get("role") for box in Page(rows_html([stripe])).boxes}
        seen.append(roles)
    assert seen == [{None}, {None, "img", "deletion"}, {"deletion"}]


def test_plain_text_marks_the_limit_and_what_follows():
    stripe = limited("bert", "to be or not", 4).with_special_tokens(both("bert")[0], 12)
    heading, cells, bar, *rest = as_text([Stripes([stripe])]).split("\n")
    assert heading.endswith("(6 tokens: 2 cut off)")
    assert cells == "[special:[CLS]][to]{ }[be]<cut off at 4>{ }[or]{ }[not][special:[SEP]]"
    assert bar == "===============----...====!!!!!!!!!!!!!!xxxxxxxxxxxxxxx---------------"
    assert "past the model's limit" in "".join(rest)


def test_a_limit_inside_a_character_says_how_much_of_it_is_kept():
    _, cells, bar, *_ = as_text([Stripes([limited("gpt2", "a🍓b", 2)])]).split("\n")
    assert cells == "[a][🍓 ×3 f0 9f|8d|93]<cut off at 2, after 1 of these 3>[b]"
    assert re.fullmatch("===/+!+xxx", bar)


def test_the_picture_has_the_mark_and_describes_it():
    stripes = [limited(name, "to be or not", 3) for name in ("gpt2", "bert")]
    picture = ElementTree.fromstring(rows_svg(stripes, Look(faded=True)))
    rows = picture.findall(".//{*}g[@data-tokenizer]")
    assert ["".join(row.find("{*}g[@class='sb-limit']").itertext()) for row in rows] == [
        "cut off at 3"
    ] * 2
    lost = [row.findall(".//{*}g[@class='sb-cut-off']") for row in rows]
    assert [["".join(box.itertext()).strip() for box in row] for row in lost] == [
        ["not"],
        ["", "be", "", "or", "", "not"],
    ]
    assert 'is cut off at 3. It ends with "to be or".' in picture.find("{*}desc").text
