"""`splitbench vocab`, against vocabularies that are small enough to work out by eye."""

import json

import pytest

from splitbench.cli.main import main

BYTES = ["Ġthe", "the", "ĠThem", "Ð¶", "Ð", "ing", "=1", "</b>"]  # Ð¶ is ж, and Ð its first byte
WORDS = ["[UNK]", "the", "##ing", "##ж", "山"]


@pytest.fixture
def vocab(tmp_path, capsys, monkeypatch):
    byte_level = {"type": "ByteLevel", "add_prefix_space": False}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    documents = {
        "bytes": {
            "pre_tokenizer": byte_level,
            "decoder": byte_level,
            "model": {"vocab": {t: i for i, t in enumerate(BYTES)}, "merges": []},
        },
        "words": {
            "added_tokens": [{"id": 0, "content": "[UNK]", "special": True, **flags}],
            "model": {
                "vocab": {t: i for i, t in enumerate(WORDS)},
                "unk_token": "[UNK]",
                "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100,
            },
        },
    }
    for name, document in documents.items():
        (tmp_path / name).write_text(json.dumps(document))
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(["vocab", "--format", "json", *line.split()]) == status
        out, err = capsys.readouterr()
        return err if status else out if "--format" in line else json.loads(out)["results"]

    return run


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("-t bytes --search THE", ["the", "Ġthe", "ĠThem"]),
        ("-t bytes --search Ġthe", ["Ġthe"]),
        ("-t bytes --search ж", ["Ð¶"]),
        ("-t bytes --id 5,0", ["ing", "Ġthe"]),
        ("-t bytes,words --script cyrillic", ["Ð¶", "##ж"]),
        ("-t bytes --longest --limit 2", ["ĠThem", "Ġthe"]),
        ("-t bytes,words --shared", ["Ġthe", "Ð¶", "ing", "the", "##ing", "##ж"]),
        ("-t bytes,words --only", ["the", "ĠThem", "Ð", "=1", "</b>", "山"]),
    ],
)
def test_listing(vocab, line, tokens):
    assert [row["token"] for row in vocab(line)] == tokens


def test_overview(vocab):
    rows = vocab("-t bytes,words")
    scripts = {r["script"]: r["tokens"] for r in rows if "share" in r and r["tokenizer"] == "bytes"}
    assert scripts == {"Latin": 5, "Cyrillic": 1, "Partial character": 1, "Common": 1}
    assert rows[-1] == {
        "section": "overlap",
        "tokenizer": "bytes",
        "other": "words",
        "shared": 3,
        "only_tokenizer": 5,
        "only_other": 1,
        "shared_share": 3 / 9,
    }


def test_decode(vocab):
    assert vocab("-t bytes --decode [1,0,3]")[0]["text"] == "the theж"


def test_tokens_stay_text(vocab):
    assert ",'=1,'=1," in vocab("-t bytes --limit 0 --format csv")
    for form in ("html", "markdown"):
        assert "&lt;/b&gt;" in vocab(f"-t bytes --format {form}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-t char", "no fixed vocabulary"),
        ("-t bytes --id 8", "id 8 is out of range"),
        ("-t bytes --decode 1,x", "'x' is not an id"),
        ("-t bytes --script Cyrilic", "Did you mean Cyrillic"),
        ("-t bytes --shared", "compare two"),
    ],
)
def test_refused(vocab, line, cause):
    assert cause in vocab(line, status=2)
