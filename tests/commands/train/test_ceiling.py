"""What the split pattern allows, and how the curve is drawn under it."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import regex

import splitbench as sb
from tests.commands.train.corpora import END, drawn_charts, is_held, prose, reference
from tests.sources.corpora.udhr_texts import udhr_corpus

HINDI = udhr_corpus().sample("hin_Deva").documents
# Other sentences of the same words, so that little is left to learn.
WORDS = " ".join(HINDI).split()
SHUFFLED = [" ".join(WORDS[start::97]) for start in range(97)]


@pytest.mark.parametrize("pattern", ["o200k", "llama3", "gpt2"])
def test_the_ceiling_is_the_bytes_over_the_pieces_of_tokenizers(pattern):
    texts = [f"{text}{END}" for text in SHUFFLED]
    result = sb.train({"hi": texts}, 300, pattern=pattern, special_tokens=END, held_out=0.3)
    (one,), cut = result.languages, reference(result).pre_tokenizer.pre_tokenize_str
    held = [text for text in texts if is_held(text, 0.3)]
    pieces = sum(len(cut(text.removesuffix(END))) + 1 for text in held)
    assert one.ceiling == len("".join(held).encode()) / pieces
    starts = [text[start] for text in HINDI for _, (start, _) in cut(text)]
    assert one.eval_ceiling == len("".join(HINDI).encode()) / len(starts)
    assert one.mark_cut_rate == len(regex.findall(r"\p{M}", "".join(starts))) / len(starts)
    assert ("vowel signs" in result.write("markdown")) == (pattern != "o200k")
    (chart,) = drawn_charts(result)
    labels = {record["limit"].partition(",")[0] for record in chart["datasets"]["records"]}
    assert labels == {f"ceiling {ceiling:.2f}" for ceiling in (one.ceiling, one.eval_ceiling)}


@pytest.mark.parametrize("held_out", [0.1, 0])
def test_a_pattern_that_is_the_cause_is_named_in_place_of_more_text(held_out, tmp_path):
    sb.train(prose(1), 300, tmp_path / "old", pattern="llama3")
    with pytest.raises(sb.SplitbenchError) as refusal:
        sb.train(SHUFFLED, 9000, extend=tmp_path / "old", held_out=held_out)
    said = str(refusal.value)
    assert "old's split pattern cuts at combining marks" in said and "more text" not in said
    assert ("The cause is old's split pattern" in said) == bool(held_out)


def test_more_text_is_asked_for_where_that_is_the_cause():
    with pytest.raises(sb.SplitbenchError, match="give more text") as refusal:
        sb.train(prose(1, 100), 9000, held_out=0.2)
    assert "pattern" not in str(refusal.value)


def test_a_tokenizer_above_the_ceiling_is_told_from_one_that_is_not_reached_yet(tmp_path):
    sb.train(SHUFFLED, 1200, tmp_path / "wide")
    sb.train(SHUFFLED, 500, tmp_path / "narrow", pattern="llama3")
    others = [tmp_path / "wide", tmp_path / "narrow"]
    result = sb.train({"hi": SHUFFLED}, 300, pattern="llama3", tokenizers=others)
    wide, narrow = result.rows[-2:]
    ceiling = result.languages[0].eval_ceiling
    assert wide.eval_bytes_per_token > ceiling > narrow.eval_bytes_per_token
    shown = result.write("markdown")
    assert "wide is above the ceiling on Hindi" in shown and "narrow is above" not in shown
    unreached = [line for line in shown.splitlines() if "not reached" in line]
    assert ["ceiling" in line for line in unreached] == [True, False]


def labels_of(element, x=0.0, y=0.0, in_axis=False):
    """The height, the two ends and the text of each label on an x axis, at 7 pixels a character."""
    if moved := re.match(r"translate\((.+?),(.+?)\)", element.get("transform", "")):
        x, y = x + float(moved[1]), y + float(moved[2])
    in_axis = in_axis or element.get("aria-label", "").startswith("X-axis")
    if in_axis and (element.text or "")[:1].isdigit() and element.get("opacity") != "0":
        width = 7 * len(element.text)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
        yield round(y), left, left + width, element.text
    for child in element:
        yield from labels_of(child, x, y, in_axis)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "extend"), [(700, None), (50_400, "gpt2")])
def test_only_panels_have_axes_and_no_labels_collide(size, extend):
    texts = {f"tongue {n}": prose(n, 60) for n in range(5)}
    result = sb.train(texts, size, extend=extend, tokenizers="gpt2", held_out=0.2)
    svg = result.write("svg")
    assert svg.count(">vocabulary size<") == 5
    labels = sorted(labels_of(ElementTree.fromstring(svg)))
    assert len(labels) >= 10 and not any("e+" in text for *_, text in labels)
    for (y, _, end, _), (next_y, start, _, _) in pairwise(labels):
        assert y != next_y or end + 4 < start
