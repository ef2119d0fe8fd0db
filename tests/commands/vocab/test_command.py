"""`splitbench vocab`, against vocabularies that are small enough to work out by eye."""

import json
import re

import pytest
from tokenizers import Tokenizer

from splitbench.cli.main import main
from tools import assets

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
        ("-t bytes --search Ġthe", ["Ġthe", "ĠThem"]),
        ("-t bytes --search ж", ["Ð¶"]),
        ("-t bytes --id 5,0", ["ing", "Ġthe"]),
        ("-t bytes,words --script cyrillic", ["Ð¶", "##ж"]),
        ("-t bytes --longest --limit 2", ["ĠThem", "Ġthe"]),
        ("-t bytes,words --shared", ["Ġthe", "Ð¶", "ing", "the", "##ing", "##ж"]),
        ("-t bytes,words --only", ["the", "ĠThem", "Ð", "=1", "</b>", "[UNK]", "山"]),
    ],
)
def test_listing(vocab, line, tokens):
    assert [row["token"] for row in vocab(line)] == tokens


def test_a_backslash_and_an_n_look_unlike_a_line_feed(vocab):
    lines = vocab(r"-t gpt2 --id 198,59,6852 --format text").splitlines()[-3:]
    assert [line.split()[2] for line in lines] == [r"[\n]", r"[\\]", r"[\\\\]"]
    assert [row["text"] for row in vocab(r"-t gpt2 --search \\ --limit 2")] == ["\\\\", "\\"]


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


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("-t bytes --search the --limit 1", "Tokens: 1 of 3 in bytes"),
        ("-t bytes,words --search zzz", "Tokens: 0 of 0 in bytes, 0 of 0 in words"),
        ("-t bytes --decode 1 --longest", "Tokens: 8 of 8 in bytes"),
    ],
)
def test_a_saved_search_reads_as_it_did(vocab, capsys, line, heading):
    vocab(f"{line} -o saved.json --format json")
    assert main(["report", "saved.json", "--format", "text"]) == 0
    reopened = capsys.readouterr().out
    assert heading in reopened
    assert reopened == vocab(f"{line} --format text")


def test_a_token_with_damaged_bytes_is_refused(vocab, tmp_path, capsys):
    saved = vocab("-t bytes --id 1 --format json")
    (tmp_path / "saved.json").write_text(saved.replace("74 68 65", "the"))
    assert main(["report", "saved.json"]) == 2
    assert "saved.json is damaged" in capsys.readouterr().err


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


def listed_tokens(capsys, *arguments):
    assert main(["vocab", *arguments, "--limit", "0", "--format", "json"]) == 0
    return [row["token"] for row in json.loads(capsys.readouterr().out)["results"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "query", "spelled"),
    [
        ("gpt2", "Ġtok", "Ġ[tT][oO][kK]"),
        ("gpt2", "à¤", "à¤"),
        ("gpt2", r"\xe0\xa4", "à¤$"),
        ("gpt2", r"\n", r"Ċ|\\[nN]"),
        ("gpt2", "15496, 995", "^(Hello|Ġworld)$"),
        ("gpt2", "[995 99999999]", "^Ġworld$"),
        ("t5", "▁über", "▁[üÜ]ber"),
        ("t5", "Ġüber", "▁[üÜ]ber"),
        ("bert", "##", "##"),
        ("bert", "##izat", "##izat"),
    ],
)
def test_a_search_takes_spellings_escapes_and_ids(capsys, name, query, spelled):
    file = str(assets.tokenizer_json(name))
    tokens = Tokenizer.from_file(file).get_vocab()
    expected = {token for token in tokens if re.search(spelled, token)}
    assert expected
    assert set(listed_tokens(capsys, "-t", file, "--search", query)) == expected


@pytest.mark.slow
def test_special_tokens_are_listed_when_vocabularies_are_compared(capsys):
    pair = ("-t", "gpt2,smollm2", "--search", "<|")
    assert listed_tokens(capsys, *pair, "--only") == ["<|im_end|>", "<|im_start|>"]
    assert listed_tokens(capsys, *pair, "--shared") == ["<|endoftext|>"] * 2


@pytest.mark.parametrize(
    "typed", ["5 ", " 5", "5\t", "5\r\n", "5\xa0", "[5] ", "tensor([[5]])", "5, "]
)
def test_an_id_is_found_and_decoded_whatever_was_copied_with_it(vocab, capsys, typed):
    for flag in ("--search", "--id", "--decode"):
        assert main(["vocab", "-t", "bytes", "--format", "json", flag, typed]) == 0
        assert [row["text"] for row in json.loads(capsys.readouterr().out)["results"]] == ["ing"]
