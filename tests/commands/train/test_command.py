import io
import json
import os
import sys
import warnings
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.train.corpora import END, nasty, prose

FILES = {"tokenizer.json", "tokenizer_config.json", "tokenizer.tiktoken", "tiktoken.json"}


@pytest.fixture
def train(capsys, monkeypatch, tmp_path):
    """Run the command in a folder with corpus/en.txt and hi.txt."""
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    Path("corpus/en.txt").write_text("\n".join(prose(1)))
    Path("corpus/hi.txt").write_text("\n".join(prose(1, 200, "कखगघ")), encoding="utf-8")

    def run(*argv, status=0, size=400):
        assert main(["train", *argv, "--vocab-size", str(size)]) == status
        return capsys.readouterr()

    return run


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.slow
def test_the_folder_opens_everywhere_with_equal_ids(train):
    from tokenizers import Tokenizer
    from transformers import AutoTokenizer

    train("corpus", "-o", "new/mine", "--special", END, "--special", "<pad>")
    assert {path.name for path in contents("new/mine")} == {*FILES, "train.json"}
    with warnings.catch_warnings(action="error"):
        ours = sb.load("new/mine")
    auto = AutoTokenizer.from_pretrained("new/mine")
    bare = Tokenizer.from_file("new/mine/tokenizer.json")
    assert (len(auto), auto.eos_token_id, auto.pad_token_id) == (400, 398, 399)
    for text in nasty(1) + prose(2, 5):
        assert ours.encode_ids(text) == auto.encode(text) == bare.encode(text).ids
        assert auto.decode(auto.encode(text)) == text


def test_the_result_is_printed_saved_and_reported(train, capsys):
    printed = train("corpus", "-o", "mine", "-t", "<b>=char", "--weights", "hindi=2").out
    assert all(word in printed for word in ("mine: 400 tokens", "English", "Hindi", "<b>"))
    saved = json.loads(Path("mine/train.json").read_bytes())
    assert f"{saved['results'][-2]['bytes_per_token']:.2f}" in printed
    assert saved["signature"]["tokenizers"][0]["sha256"] == sb.load("mine").provenance.sha256
    again = train(
        "corpus", "-o", "mine", "-t", "<b>=char", "--weights", "hindi=2", "--format", "json"
    )
    assert json.loads(again.out) == saved
    assert main(["report", "mine/train.json", "--format", "markdown"]) == 0
    assert "Bytes per token by vocabulary size" in capsys.readouterr().out


@pytest.mark.slow
def test_the_report_draws_the_curve(train):
    train("corpus", "-o", "mine", "-t", "<b>=gpt2")
    assert main(["report", "mine/train.json", "-o", "curve.svg"]) == 0
    drawn = Path("curve.svg").read_text(encoding="utf-8")
    assert "What each vocabulary size buys" in drawn and "&lt;b&gt;" in drawn


@pytest.mark.parametrize("damage", [{"languages": []}, {"merges": [{"left": 1}]}, "vocab_size"])
def test_a_damaged_result_is_refused(damage, train, capsys):
    saved = json.loads(train("corpus", "--format", "json").out)
    if isinstance(damage, str):
        saved["results"][0][damage], damage = None, {}
    Path("bad.json").write_text(json.dumps(saved | damage))
    assert main(["report", "bad.json", "--format", "csv"]) == 2
    assert "bad.json is damaged" in capsys.readouterr().err


def test_stdin_and_no_folder(train, monkeypatch):
    before, piped = contents(), io.BytesIO(Path("corpus/en.txt").read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert "Nothing was written" in train().err
    assert contents() == before


def test_a_run_into_the_corpus_can_be_repeated_and_keeps_the_other_files(train):
    before = contents()
    train("corpus", "-o", "corpus")
    first = contents()
    train("corpus", "-o", "corpus")
    assert contents() == first and before.items() < first.items()


def test_a_rank_file_of_an_earlier_run_does_not_outlive_it(train):
    train("corpus", "-o", "mine")
    assert (
        "no rank file" in train("corpus", "-o", "mine", "--special", "<a", "--special", "<ab").err
    )
    assert not Path("mine/tokenizer.tiktoken").exists()


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["corpus", "-o", "model"], "already holds tokenizer.json, which no training wrote"),
        (["corpus", "-o", "corpus/en.txt"], "is a file"),
        (["mine/tokenizer.json", "-o", "mine"], "is an input"),
        (["corpus", "-o", "mine", "--extend", "mine"], "which this training reads"),
        (["corpus", "-o", "new/deep", "--held-out", "0.9999"], "can fill only"),
    ],
)
def test_a_refusal_changes_nothing(argv, message, train):
    train("corpus", "-o", "mine", size=300)
    Path("model").mkdir()
    Path("model/tokenizer.json").write_text("theirs")
    before = contents()
    assert message in train(*argv, status=2).err
    assert contents() == before and not Path("new").exists()


@pytest.mark.parametrize("folder", ["mine", "new"])
def test_a_full_disk_leaves_what_was_there(folder, train, monkeypatch):
    train("corpus", "-o", "mine", size=300)
    before, room = contents(), iter(range(3))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left" in train("corpus", "-o", folder, status=1).err
    assert contents() == before and not Path("new").exists()


@pytest.mark.parametrize("name", ["curve.pdf", "table.TEX"])
def test_a_figure_s_name_does_not_become_a_folder(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("en.txt").write_text("low lower lowest")
    assert main(["train", "en.txt", "--vocab-size", "258", "-o", name]) == 2
    assert "report FOLDER/train.json" in " ".join(capsys.readouterr().err.split())
    assert not Path(name).exists()
