import csv
import io
import json

import pytest

from splitbench.cli.main import main

NAMES = {
    *("whitespace", "char", "naive-bpe", "toy-unigram", "gpt2", "smollm2", "bert", "mbert"),
    *("xlm-r", "t5", "gpt-oss", "qwen3", "gpt-4", "deepseek-v3", "kimi-k2", "llama3", "gemma3"),
}


def listed(capsys, *arguments):
    assert main(["list", *arguments]) == 0
    return capsys.readouterr().out


def test_json_has_every_name_with_its_terms(capsys):
    document = json.loads(listed(capsys, "--format", "json"))
    assert (document["format"], document["kind"]) == (1, "list")
    rows = {row["tokenizer"]: row for row in document["results"]}
    assert rows.keys() >= NAMES
    assert {name for name in NAMES if rows[name]["gated"]} == {"llama3", "gemma3"}
    assert (rows["qwen3"]["licence"], rows["t5"]["hub_id"]) == ("Apache-2.0", "google-t5/t5-small")


def test_csv_has_a_row_for_each_name(capsys):
    rows = csv.DictReader(io.StringIO(listed(capsys, "--format", "csv")))
    assert {row["tokenizer"] for row in rows} >= NAMES


@pytest.mark.parametrize("output_format", ["text", "markdown", "html"])
def test_tables_show_name_id_and_licence_on_one_line(capsys, output_format):
    lines = listed(capsys, "--format", output_format).replace("\\", "").splitlines()
    (line,) = (line for line in lines if "google-t5/t5-small" in line)
    assert "Apache-2.0" in line


@pytest.mark.parametrize("words", [[], ["a"], ["gpt-4o-2024-08-06"]])
def test_the_text_fits_80_columns_and_cuts_no_name_or_id(capsys, words):
    text = listed(capsys, *words)
    assert max(map(len, text.splitlines())) <= 80
    for row in json.loads(listed(capsys, *words, "--format", "json"))["results"]:
        assert {row["tokenizer"], row["hub_id"] or "(built"} <= set(text.split())


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("LLAMA 3.3", ["llama3.3"]),
        ("embedding-3", ["text-embedding-3-small", "text-embedding-3-large"]),
        ("answerdotai", ["modernbert"]),
        ("naive", ["naive-bpe"]),
    ],
)
def test_words_search_names_models_and_makers(capsys, words, names):
    rows = json.loads(listed(capsys, *words.split(), "--format", "json"))["results"]
    assert [row["tokenizer"] for row in rows] == names


@pytest.mark.parametrize(("word", "said"), [("claude", "not public"), ("zzz", "No name matches")])
def test_a_search_that_finds_nothing_says_why(capsys, word, said):
    assert main(["list", word]) == 0
    assert said in capsys.readouterr().err
