import csv
import io
import json
import sys
from xml.etree import ElementTree

import pytest

import splitbench as sb
from splitbench import commands
from splitbench.cli.main import main
from tests.golden.cases import CASES, without_timings
from tools.assets import tokenizer_json

CLEAN = "première ligne\nsecond line\n"
FORMATS = ["text", "json", "csv", "markdown", "html", "svg"]


@pytest.fixture
def compare(capsys, monkeypatch, tmp_path):
    """Run the command in a new folder, and return stdout, or stderr if `status` is not 0."""
    monkeypatch.chdir(tmp_path)

    def run(*argv, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        assert main(["compare", *map(str, argv)]) == status
        out, err = capsys.readouterr()
        assert not (status and out)
        return err if status else out

    return run


@pytest.fixture
def counts(compare):
    def run(*argv, **keywords):
        document = json.loads(compare(*argv, "--format", "json", **keywords))
        return {row["tokenizer"]: row["tokens"] for row in document["results"]}

    return run


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_pipe_gets_the_golden_stripes_and_table(compare, case):
    out = compare("-t", ",".join(case.tokenizers), case.text)
    assert out.startswith(case.stripes + "\n")
    assert case.table in without_timings(out)


def test_fragmented_words_and_round_trip_are_shown(compare):
    assert compare("-t", "char", "-t", "bert", "I AM 🦜").split("\n")[-11:] == [
        "tokenizer  fragmented words  lost characters  round trip",
        "---------  ----------------  ---------------  ----------",
        "char                  33.3%                0  yes",
        "bert                   0.0%                1  no",
        "",
        "tokenizer  text lost             changes  first difference",
        "---------  --------------------  -------  " + "-" * 51,
        "bert       25.0% (characters) !  case     "
        'at character 0, "I AM 🦜" came back as "i am [UNK]"',
        "",
        "The text is too short to time: rates need 10,000 characters.",
        "",
    ]


def test_the_defaults_are_the_sample_and_the_teaching_tokenizers(counts):
    defaults = sb.create_default_tokenizers()
    assert counts() == {each.name: len(each.encode(sb.DEFAULT_CORPUS)) for each in defaults}


def test_json(compare):
    document = json.loads(compare("-t", "gpt2", "Hello world", "--format", "json"))
    assert (document["format"], document["kind"]) == (1, "compare")
    assert document["signature"]["tokenizers"][0]["source"] == "openai-community/gpt2"
    assert not any(isinstance(value, dict | list) for value in document["results"][0].values())
    last = {"token": "Ġworld", "text": " world", "start": 5, "end": 11, "id": 995}
    assert document["spans"]["gpt2"][-1] == last


def test_the_extension_chooses_the_format(compare, tmp_path):
    for name in ("r.CSV", "r.md", "r.html", "r.svg"):
        assert compare("-t", "char", "to be", "-o", name) == ""
    (row,) = csv.DictReader((tmp_path / "r.CSV").read_text().splitlines())
    assert (row["tokenizer"], row["tokens"], row["avg_tokens_per_word"]) == ("char", "5", "2.0")
    assert "```text\nchar (5 tokens)\n[t][o][ ][b][e]\n" in (tmp_path / "r.md").read_text()
    assert 'data-count="5"' in (tmp_path / "r.html").read_text()
    assert ElementTree.parse(tmp_path / "r.svg").getroot().tag.endswith("svg")


def test_training_and_the_teaching_options(counts, tmp_path):
    (tmp_path / "corpus.txt").write_text("xy xy")
    both = ("-t", "naive-bpe,toy-unigram", "ab ab")
    assert list(counts(*both).values()) == [3, 1]
    assert list(counts(*both, "--train", "corpus.txt").values()) == [7, 5]
    assert list(counts(*both, "--num-merges", 1, "--max-token-length", 2).values()) == [5, 3]
    assert counts(*both, "--vocab-size", 1)["toy-unigram"] == 5


def test_a_long_text_is_counted_whole_and_drawn_in_a_window(compare):
    text = " ".join(f"w{number:04}" for number in range(5000))
    heading, cells = compare("-t", "whitespace", text).split("\n")[:2]
    assert (heading, cells[-7:]) == ("whitespace (9999 tokens)", "[w1666]")
    later = compare("-t", "whitespace", text, "--start", 6 * 4000, "--window", 8)
    assert later.split("\n")[1] == "[w4000][ ][w4001]"
    assert compare("-t", "whitespace", text, "--window", 0).startswith("tokenizer ")


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        (CLEAN.encode("utf-8-sig"), ()),
        (CLEAN.replace("\n", "\r\n").encode(), ()),
        (CLEAN.replace("\n", "\r").encode(), ()),
        (CLEAN.encode("cp1252"), ("--encoding", "cp1252")),
        (CLEAN.replace("\n", "\r\n").encode("utf-16"), ("--encoding", "UTF-16")),
    ],
)
def test_files_and_pipes_as_people_save_them(counts, tmp_path, data, flags):
    path = tmp_path / "мой текст.TXT"
    path.write_bytes(data)
    assert counts("-f", path, *flags) == counts(*flags, stdin=data) == counts(CLEAN)


def test_line_ends_can_be_kept(counts):
    assert counts("-t", "char", "--keep-line-ends", stdin=b" a\r\n") == {"char": 4}


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["-f", "old.txt"], "old.txt is not utf-8 text: byte 0xe8 at position 5 (line 1)"),
        (["-f", "old.txt"], "--encoding"),
        (["-f", "old.txt", "--encoding", "base64"], "name of a text encoding"),
        (["-f", "missing\x1b.txt"], r"missing\x1b.txt: No such file"),
        (["-f", "."], "Is a directory"),
        (["-f", "empty.txt"], "empty.txt is empty"),
        (["a", "--train", "empty.txt"], "empty.txt is empty"),
        ([""], "TEXT is empty"),
        (["a", "-f", "old.txt"], "not allowed with"),
        (["two", "words"], "unrecognized arguments: words"),
        (["a", "-t", ","], "names no tokenizer"),
        (["a", "-t", "naive_bpe"], "Did you mean naive-bpe?"),
        (["a", "--iterations", "0"], "from 1 up"),
        (["a", "--window", "0", "--format", "svg"], "only stripes"),
        (["a", "--start", "1"], "past the text"),
        (["a", "-o", "nowhere/r.json"], "nowhere does not exist"),
    ],
)
def test_refusals_name_the_cause(compare, tmp_path, argv, cause):
    (tmp_path / "old.txt").write_bytes(CLEAN.encode("cp1252"))
    (tmp_path / "empty.txt").touch()
    assert cause in compare(*argv, status=2)


@pytest.mark.parametrize("form", FORMATS)
def test_text_and_names_stay_text(compare, tmp_path, form):
    name = "=1+1<img src=x>\x1b[2J\u202e.json"
    (tmp_path / name).symlink_to(tokenizer_json("bert"))
    text = "</script><img> ``` \x1b]0;title\x07 \x9b \u202e"
    out = compare("-t", "whitespace", "-t", name, text, "--format", form)
    assert "".join(out.split()).isprintable()
    if form == "csv":
        assert "\n'=1+1" in out
    if form == "markdown":
        assert out.startswith("````text\n")
        assert "<img" not in out.split("````")[2]
    if form in ("html", "svg"):
        assert "&lt;img" in out
        assert "<img" not in out


def test_two_files_with_one_name_are_told_apart(counts, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.json").symlink_to(tokenizer_json("bert"))
    assert list(counts("-t", "a/mine.json,b/mine.json", "x")) == ["a/mine.json", "b/mine.json"]


@pytest.mark.parametrize("command", [[], *([name] for name in commands.names())], ids=str)
def test_every_help_has_an_example(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--help"])
    _, _, examples = capsys.readouterr().out.lower().partition("example")
    assert " ".join(["splitbench", *command]) in examples
