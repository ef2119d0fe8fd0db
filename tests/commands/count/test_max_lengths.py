"""Several lengths in one run, and a model's own."""

import json
import shutil
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.count.data import TEXTS, json_lines, lengths
from tools import assets


def model(folder, name, **files):
    Path(folder).mkdir()
    shutil.copy(assets.tokenizer_json(name), Path(folder, "tokenizer.json"))
    for stem, settings in files.items():
        Path(folder, f"{stem}.json").write_text(json.dumps(settings))
    return folder


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("8k", [8000]),
        ("2K, 1k,1000,0.5k", [500, 1000, 2000]),
        ("1,500", [1500]),
        ("64,128,256", [64, 128, 256]),
        ("32,768", [32768]),
        ("40,960", [40960]),
        ("64,512", [64, 512]),
        ("128,000", [128000]),
    ],
)
def test_lengths_as_they_are_typed(capsys, typed, meant):
    Path("a.txt").write_text("a" * 3000)
    assert main(["count", "-t", "char", "a.txt", "--max-length", typed, "--format", "json"]) == 0
    limits = json.loads(capsys.readouterr().out)["limits"]
    cut = [(length, max(0, 3000 - length)) for length in meant]
    assert [(one["max_length"], one["truncated"]) for one in limits] == cut


@pytest.mark.parametrize("typed", ["", ",", "1k,0", "1.5", "nan", "inf", "k", "1k,models", "1e99"])
def test_what_is_no_length_is_refused(capsys, typed):
    assert main(["count", "-t", "char", "a.txt", "--max-length", typed]) == 2
    assert "as in 2048 or 2k, or model" in capsys.readouterr().err


@pytest.mark.parametrize("given", ["8", [8, 0], [[8]], 1.5, {8: 8}])
def test_the_library_refuses_likewise(given):
    with pytest.raises(sb.SplitbenchError, match="max length must be a whole number"):
        sb.count("char", ["a"], max_length=given)


def test_each_model_has_its_own_length_and_says_where_it_is_from():
    config = {"max_position_embeddings": 90}
    short = model("short", "bert", config=config, sentence_bert_config={"max_seq_length": 20})
    result = sb.count(
        [short, model("long", "gpt2", config=config)], TEXTS, max_length=["model", 50]
    )
    known = {"short": lengths("bert", special_tokens=True), "long": lengths("gpt2")}
    assert [(one.tokenizer, one.max_length, one.too_long) for one in result.limits] == [
        (name, length, sum(one > length for one in known[name]))
        for name, length in (("short", 20), ("short", 50), ("long", 50), ("long", 90))
    ]
    assert [total.at["model_max_length"] for total in result.totals] == [20, 90]
    text = result.write("text")
    assert "short, 20, is from max_seq_length in sentence_bert_config.json" in text
    assert "long, 90, is from max_position_embeddings in config.json" in text


def test_a_model_that_states_no_length_is_refused_before_anything_is_read():
    with pytest.raises(sb.SplitbenchError, match="bare: its files don't say how long"):
        sb.count(model("bare", "gpt2"), "missing.jsonl", max_length="model")


def test_a_gate_names_each_length_that_does_not_hold(capsys):
    name = json_lines("a.jsonl", [{"text": "a" * size} for size in (2, 4, 6)])
    gate = ["count", "-t", "char", name, "--fail-on", "too-long", "--max-length"]
    assert main([*gate, "6,7"]) == 0
    assert main([*gate, "6,5,3"]) == 1
    err = capsys.readouterr().err
    assert "2 of 3 documents are over 3 " in err and "1 of 3 documents is over 5 " in err
    assert "over 6" not in err


@pytest.mark.parametrize(
    ("names", "texts", "max_length", "sentence"),
    [
        ("char", ["a"], None, "1 document has 1 token with char."),
        ("char", ["abc"], 3, "1 document has 3 tokens with char; it fits in 3 tokens."),
        (
            ["char", "gpt2"],
            ["Hello", "Hello world"],
            [50, 4],
            "2 documents have from 3 tokens with gpt2 to 16 with char; at 4 tokens, up to 2 "
            "documents are cut short.",
        ),
    ],
)
def test_a_count_of_texts_opens_with_its_answer(names, texts, max_length, sentence):
    result = sb.count(names, texts, max_length=max_length)
    for shown in (str(result), result.write("text")):
        assert " ".join(shown.split()).startswith(sentence)
    assert sentence in result.write("markdown") and sentence in result.write("html")
