"""A letter under thousands of marks gets the reference's ids, for work that grows as they do."""

import json
import unicodedata
from collections import Counter

import pytest
import sentencepiece

import splitbench as sb
from tests.engine import inputs
from tests.engine.alphabet import ALPHABET
from tests.engine.parity import check_text, load_both, named
from tests.engine.work import assert_linear, lines_run
from tests.formats import parity, samples
from tests.web.page import ask

MARKS = {
    "out of order": "\u0301\u0323",
    "marks once decomposed": "\u0f73\u0344",
    "marks by compatibility": "\u0301\uff9e",
    "newer than Unicode 9": "\u1ac1\u1ac3",
    "joined by cleaning": "\u0301\u200b\u0323",
    "some of them letters": "\u0301\u0323\u0301\u0323\u09be",
}
FORMS = ("NFC", "NFD", "NFKC", "NFKD")
BERT = {"clean_text": True, "handle_chinese_chars": True, "lowercase": True}
NORMALIZERS = {
    **{kind: {"type": kind} for kind in (*FORMS, "StripAccents")},
    "BERT": {"type": "BertNormalizer", **BERT},
    "Precompiled": samples.precompiled([("\u0344", "\u0308\u0301"), ("\u0323", ""), ("e", "E")]),
}


def document(normalizer):
    """Its ids spell out the normalized text, less one byte, which is unknown."""
    tokens = ["<unk>", *ALPHABET.replace("£", "")]
    byte_level = {"add_prefix_space": False, "trim_offsets": False, "use_regex": False}
    stages = [
        {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"},
        {"type": "ByteLevel", **byte_level},
    ]
    return {
        "normalizer": NORMALIZERS[normalizer],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": stages},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": [[token, -1.0] for token in tokens]},
    }


def use(tokenizer, text):
    tokenizer.pipeline.clear_cache()
    tokenizer.encode_ids(text)
    tokenizer.pipeline.lost_characters(text)
    inputs.stream_ids(tokenizer, [text[at : at + 500] for at in range(0, len(text), 500)])
    return tokenizer.pipeline.spans(text)


@pytest.fixture
def swaps(monkeypatch):
    """For each call of `unicodedata.normalize`, the steps that its insertion sort takes."""
    normalize, counts = unicodedata.normalize, []

    def counting(form, text):
        run, count = Counter(), 0
        for char in "".join(normalize(form[:-1] + "D", char) for char in text):
            if rank := unicodedata.combining(char):
                count += sum(times for earlier, times in run.items() if earlier > rank)
                run[rank] += 1
            else:
                run.clear()
        counts.append(count)
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", counting)
    return counts


@pytest.mark.slow
@pytest.mark.parametrize("normalizer", NORMALIZERS)
def test_ids_and_the_cost_of_sorting_and_of_spans(normalizer, swaps):
    ours, reference = load_both(json.dumps(document(normalizer)).encode())
    for name, marks in MARKS.items():
        for text in ("e" + marks * 300, f"é ệ{marks * 300}a\u0301\u0323 b"):
            with named(name):
                check_text(ours, reference, text)
                assert inputs.stream_ids(ours, [text[:250], text[250:]]) == ours.encode_ids(text)
                swaps.clear()
                spans = use(ours, text)
                assert sum(swaps) < 30 * len(text)
                assert sum(len(span.text) for span in spans) < 30 * len(text)


@pytest.mark.slow
@pytest.mark.parametrize("normalizer", ["NFC", "StripAccents", "BERT", "Precompiled"])
def test_the_work_in_python_is_linear(normalizer):
    ours, _ = load_both(json.dumps(document(normalizer)).encode())
    assert_linear(lambda size: lines_run(use, ours, "e" + "\u0301\u0323" * size))


def test_sentencepiece_rules(tmp_path):
    (tmp_path / "x.model").write_bytes(data := samples.sentencepiece_model())
    ours, theirs = sb.load(tmp_path / "x.model"), sentencepiece.SentencePieceProcessor(None, data)
    for marks in MARKS.values():
        parity.check_long_text(ours, theirs, "e" + marks * 300)
    assert_linear(lambda size: lines_run(use, ours, "e" + "\u0301\u0323" * size))


def test_stripes_keep_the_cluster_in_one_box():
    def boxes(text):
        (row,) = ask("compare.draw", keys=["char"], text=text)["rows"]
        return row["edit"]["html"].count("<span")

    assert boxes("e" + "\u0301\u0323" * 300) == 1
    assert_linear(lambda size: lines_run(boxes, "é" + "\u0301\u0323" * size))
