"""A budget or a maximum length holds only for what was measured."""

import json
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.count.data import json_lines, lengths

PDF = b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n%%EOF\n"
ONLY_USERS = "{% for m in messages if m.role == 'user' %}{{ m.content }}{% endfor %}"
WORDS = "word " * 300


@pytest.fixture
def count(capsys):
    def run(*argv):
        return main(["count", "-t", "gpt2", *argv]), *capsys.readouterr()

    Path("docs").mkdir()
    Path("docs/small.txt").write_text("Hello")
    return run


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.txt", WORDS.encode() + b"\xe9", "--encoding"),
        ("big.txt", WORDS.encode("utf-16"), "utf-16"),
        ("big", WORDS.encode("utf-16-le"), "utf-16"),
        ("big.txt.gz", b"\x1f\x8b\x08", "damaged"),
        ("big.pdf", PDF, "PDF"),
        ("big.jsonl", b'{"text": "a"}\n{"text": "' + WORDS.encode(), "not JSON"),
    ],
)
def test_what_cannot_be_read_is_refused_and_once_skipped_fails_the_gate(
    count, name, content, cause
):
    Path("docs", name).write_bytes(content)
    for gate in ([], ["--budget", "100"]):
        status, out, err = count("docs", *gate)
        assert (status, out) == (2, "") and name in err and cause in err and "--skip-bad" in err
    assert count("docs", "--skip-bad")[0] == 0
    for gate in (["--budget", "100"], ["--max-length", "100", "--fail-on", "too-long"]):
        status, _, err = count("docs", "--skip-bad", *gate)
        assert status == 1 and name in err.partition("not shown to hold")[2]


def test_an_archive_or_a_dangling_link_fails_a_gate_and_a_picture_does_not(count):
    Path("docs/a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0")
    assert count("docs", "--budget", "100")[:2] == (0, "1\n")
    Path("docs/gone.txt").symlink_to("nowhere")
    status, out, err = count("docs", "--budget", "100")
    assert (status, out) == (1, "1\n") and "lead to nothing (1): docs/gone.txt" in err
    Path("docs/gone.txt").unlink()
    Path("docs/a.zip").write_bytes(b"PK\5\6" + bytes(18))
    assert count("docs")[0] == 0 and count("docs", "--budget", "100")[0] == 1


@pytest.mark.parametrize(("role", "is_measured"), [("User", True), ("Critic", False)])
def test_a_message_passes_no_budget_for_its_role(role, is_measured):
    chat = [{"role": "user", "content": "Hi"}, {"role": role, "content": WORDS}]
    result = sb.count("gpt2", [chat], template=ONLY_USERS, budget=100)
    assert result.failed and (result.tokens["gpt2"] > 300) == is_measured
    assert bool(result.unmeasured) != is_measured


def test_a_saved_count_keeps_its_verdict(count):
    json_lines("a.jsonl", [{"text": "a"}, {"text": 7}])
    assert count("a.jsonl", "--skip-bad", "--budget", "9", "-o", "saved.json")[0] == 1
    assert len(json.loads(Path("saved.json").read_text())["unmeasured"]) == 1
    main(["report", "saved.json", "-o", "report.md"])
    assert "not shown to hold" in Path("report.md").read_text()


@pytest.mark.parametrize("special_tokens", [False, True])
@pytest.mark.parametrize("words", [510, 511, 3000])
def test_a_question_of_fit_is_about_the_whole_input(words, special_tokens):
    Path("a.txt").write_text(text := "word " * words)
    (whole,) = lengths("bert", [text], special_tokens=True)
    options = {"max_length": 512, "fail_on": "too-long", "special_tokens": special_tokens}
    for source in ([text], "a.txt"):
        result = sb.count("bert", source, **options)
        (total,) = result.totals
        assert total.tokens == (whole if special_tokens else words)
        assert (total.too_long, total.truncated) == (whole > 512, max(0, whole - 512))
        assert bool(result.failed) == (whole > 512) and result.longest[0].input_length == whole


def test_too_long_fails_only_when_asked(count):
    json_lines("a.jsonl", [{"text": "a"}, {"text": "a b c"}])
    assert count("a.jsonl", "--max-length", "2")[0] == 0
    assert count("a.jsonl", "--max-length", "3", "--fail-on", "too-long")[0] == 0
    status, _, err = count("a.jsonl", "--max-length", "2", "--fail-on", "too-long")
    assert status == 1 and "gpt2: 1 of 2 documents is over 2 tokens." in err
    status, _, err = count("a.jsonl", "--fail-on", "too-long")
    assert status == 2 and "maximum length" in err
    with pytest.raises(sb.SplitbenchError, match="not on 'too-short'"):
        sb.count("gpt2", ["a"], max_length=1, fail_on="too-short")


def test_a_row_s_number_is_a_number(count):
    Path("a.csv").write_text('id,text\n1,"a\nb"\n\n3,c\n')
    _, out, _ = count("a.csv", "docs", "--by", "document", "--format", "json")
    rows = json.loads(out)["results"]
    assert [(row["place"], row.get("row")) for row in rows] == [
        ("row 2", 2),
        ("row 4", 4),
        ("", None),
    ]
