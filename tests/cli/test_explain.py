"""`splitbench explain`."""

import csv
import io
import json

import pytest

from splitbench.cli.main import main

HOSTILE = "=1+1 </script><b>\x1b[31m\u202e|*x* " * 2


def run(capsys, *arguments):
    assert main(["explain", *arguments]) == 0
    return capsys.readouterr().out


def test_text(capsys):
    lines = run(capsys, "low lower", "-t", "naive-bpe").splitlines()
    assert "     1  [lo] + [w]      2" in lines
    assert "    [low][e][r][]      merge [lo] and [w], rank 1" in lines
    assert lines[-2:] == ["Tokens (7)", "  [low][][ ][low][e][r][]"]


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
    if form in ("html", "markdown"):
        assert "</script>" not in out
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
