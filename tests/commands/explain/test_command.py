"""`splitbench explain`."""

import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from splitbench.cli.main import main

HOSTILE = "=1+1 </script><b>\x1b[31m\u202e|*x* " * 2


def run(capsys, *arguments):
    assert main(["explain", *arguments]) == 0
    return capsys.readouterr().out


def test_text(capsys):
    lines = run(capsys, "low lower", "-t", "naive-bpe").splitlines()
    assert "     1  [lo] + [w]      2" in lines
    assert "    [low][e][r][‹end›]      merge [lo] and [w], rank 1" in lines
    assert lines[-2:] == ["Tokens (7)", "  [low][‹end›][ ][low][e][r][‹end›]"]


def test_the_end_of_a_word_stays_in_sight_once_it_is_merged(capsys):
    """By hand: each pair occurs twice, and of those o with the end is the smallest."""
    lines = run(capsys, "to to", "-t", "naive-bpe").splitlines()
    assert "    [t][o‹end›]    merge [o] and the end of the word, rank 0" in lines
    assert "    [to‹end›]      merge [t] and [o‹end›], rank 1" in lines
    assert lines[-1] == "  [to‹end›][ ][to‹end›]"


@pytest.mark.parametrize(
    ("line", "cause", "remedy"),
    [
        ("slower -t naive-bpe", "no pair occurs twice", "Give --train a file"),
        ("banana -t naive-bpe --num-merges 0", "number of merges is 0", "Raise --num-merges."),
        ("שלום -t naive-bpe --train low.txt", "none of the pairs", "Give --train a file"),
        ("ow -t naive-bpe --train low.txt --num-merges 1", "none of the", "Raise --num-merges."),
        ("banana -t toy-unigram --vocab-size 3", "has 3 different ones", "Raise --vocab-size."),
        ("banana -t toy-unigram --max-token-length 1", "set to 1", "Raise --max-token-length."),
        ("a -t toy-unigram", "has just one", "Give --train a file"),
    ],
)
def test_one_that_learns_nothing_says_why(capsys, monkeypatch, tmp_path, line, cause, remedy):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "low.txt").write_text("low low")
    said = " ".join(run(capsys, *line.split()).split())
    assert cause in said
    assert remedy in said
    run(capsys, *line.split(), "-o", "saved.json")
    assert main(["report", "saved.json", "--format", "text"]) == 0
    assert cause in " ".join(capsys.readouterr().out.split())


def test_one_that_learns_has_no_such_note(capsys):
    document = json.loads(run(capsys, "banana", "-t", "naive-bpe,toy-unigram", "--format", "json"))
    assert [one.get("training_note") for one in document["explanations"]] == [None, None]


def test_a_tie_is_explained(capsys):
    """Every substring of "abc" occurs once, so a+bc and ab+c score alike."""
    assert "paths tie" in run(capsys, "abc", "-t", "toy-unigram", "--max-token-length", "2")
    assert "paths tie" not in run(capsys, "abc", "-t", "toy-unigram")


def test_json(capsys):
    document = json.loads(run(capsys, "Hello world", "-t", "gpt2,char", "--format", "json"))
    assert (document["format"], document["kind"]) == (1, "explain")
    assert {row["tokenizer"] for row in document["results"]} == {"gpt2", "char"}
    assert not any(isinstance(v, dict | list) for row in document["results"] for v in row.values())
    assert document["explanations"][0]["ids"] == [15496, 995]


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "html"])
def test_text_stays_text(capsys, form):
    out = run(capsys, HOSTILE, "-t", "whitespace,naive-bpe,toy-unigram,bert", "--format", form)
    assert not {"\x1b", "\u202e"} & set(out)
    if form == "markdown":
        out = MarkdownIt().render(out)
    if form in ("html", "markdown"):
        assert "</script><b>" not in out
        assert "&lt;/script&gt;&lt;b&gt;" in out
    if form == "csv":
        assert not any(cell[:1] == "=" for row in csv.reader(out.splitlines()) for cell in row)


def test_a_file_as_windows_saves_it(capsys, tmp_path):
    (tmp_path / "a b.TXT").write_bytes("\ufeffto be\r\nor".encode())
    saved = run(capsys, "-f", str(tmp_path / "a b.TXT"), "-t", "gpt2")
    assert saved == run(capsys, "to be\nor", "-t", "gpt2")


def test_a_pipe_is_a_text_and_an_empty_one_is_none(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"to be")))
    assert run(capsys, "-t", "char") == run(capsys, "to be", "-t", "char")
    assert main(["explain", "-t", "char"]) == 2
    assert "Give a text to explain" in capsys.readouterr().err


def test_a_file_name_given_as_the_text_gets_a_hint(capsys):
    assert main(["explain", __file__, "-t", "char"]) == 0
    assert "use -f" in capsys.readouterr().err


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("a" * 1001, "at most 1,000")])
def test_refused(capsys, text, cause):
    assert main(["explain", text, "-t", "char"]) == 2
    assert cause in capsys.readouterr().err


def test_what_a_token_stands_for_comes_before_its_spelling(capsys):
    lines = run(capsys, "फल", "-t", "gpt2").splitlines()
    assert lines[3:5] == ["  [फल]", "  spelled [à¤«à¤²]"]
    assert "merge [‹⅓ फ›] and [‹⅓ फ›], rank 11,720" in "".join(lines)
    assert lines[-3:-1] == ["  [‹⅔ फ›][‹⅓ फ›][‹⅔ ल›][‹⅓ ल›]", "  spelled [à¤][«][à¤][²]"]
    html = run(capsys, "फल", "-t", "gpt2", "--format", "html")
    assert '<bdi>फल</bdi><small class="sb-spelling">à¤«à¤²</small>' in html
    document = json.loads(run(capsys, "é é", "-t", "gpt2", "--format", "json"))
    (whole,), last = document["explanations"], document["results"][-1]
    assert (whole["tokens"], whole["stands_for"]) == (["Ã©", "ĠÃ©"], ["é", " é"])
    assert (last["state"], last["state_stands_for"]) == ("[ĠÃ©]", "[ é]")


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "html"])
def test_changes_that_cannot_be_seen_are_named(capsys, form):
    out = run(capsys, "Mu\u0308de\xa0a\u200b", "-t", "t5,bert", "--format", form)
    assert "u + combining diaeresis (U+0308) becomes latin small letter u with diaeresis" in out
    assert "no-break space (U+00A0) becomes space" in out
    assert "zero width space (U+200B) is removed" in out
    assert "M becomes" not in out
