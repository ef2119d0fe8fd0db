"""Texts that are split, dropped and truncated, by the counts of `transformers`."""

import gzip
import json
from collections import defaultdict
from pathlib import Path

import pytest

import splitbench as sb
from splitbench.cli.main import main
from tests.commands.count.data import TEXTS, in_every_format, json_lines, lengths
from tests.commands.fit.written import LONG, rows_in


def whole_inputs(name, texts=TEXTS):
    return lengths(name, texts, special_tokens=True)


def test_chunks_fit_and_lead_back_to_their_rows_from_every_format(fit):
    for path in in_every_format():
        summary = fit(f"{path} --max-length 24 --prefix 'passage: ' -o out.jsonl", "bert")
        rows, by_source = rows_in("out.jsonl"), defaultdict(list)
        assert [row["tokens"] for row in rows] == whole_inputs("bert", [r["text"] for r in rows])
        assert max(row["tokens"] for row in rows) <= 24
        for row in rows:
            by_source[row["file"], row.get("row")].append(row)
        for number, (text, chunks) in enumerate(zip(TEXTS, by_source.values(), strict=True)):
            assert {int(chunk.get("id", number)) for chunk in chunks} == {number}
            slices = [text[chunk["start"] : chunk["end"]] for chunk in chunks]
            assert [chunk["text"] for chunk in chunks] == [f"passage: {one}" for one in slices]
            assert "".join("".join(slices).split()) == "".join(text.split())
        totals = summary["totals"]
        assert totals["whole_rows"] == sum(len(chunks) == 1 for chunks in by_source.values())
        assert totals["whole_rows"] + totals["chunks"] == len(rows)
        assert totals["whole_tokens"] + totals["cut_tokens"] == sum(row["tokens"] for row in rows)


def test_drop_parts_the_rows_as_count_does_for_all_tokenizers(fit):
    lines = Path(json_lines("a.jsonl", ({"text": text} for text in TEXTS))).read_bytes()
    longest = [*map(max, whole_inputs("bert"), whole_inputs("gpt2"))]
    summary = fit("a.jsonl --max-length 30 --over drop -o ok.jsonl --dropped no.jsonl", "bert,gpt2")
    pairs = [*zip(lines.splitlines(keepends=True), longest, strict=True)]
    assert Path("ok.jsonl").read_bytes() == b"".join(line for line, n in pairs if n <= 30)
    assert Path("no.jsonl").read_bytes() == b"".join(line for line, n in pairs if n > 30)
    assert summary["totals"]["dropped_tokens"] == sum(n for n in longest if n > 30)
    assert summary["totals"]["whole_tokens"] == sum(n for n in longest if n <= 30)
    assert not any(limit.too_long for limit in sb.count("gpt2", "ok.jsonl", max_length=30).limits)


def test_truncate_changes_only_the_text_of_rows_that_are_over(fit):
    json_lines("a.jsonl", ({"body": text, "id": at} for at, text in enumerate(TEXTS)))
    totals = fit("a.jsonl --column body --max-length 20 --over truncate -o o.jsonl")["totals"]
    rows, before = rows_in("o.jsonl"), lengths("gpt2")
    after = lengths("gpt2", [row["body"] for row in rows])
    for at, (row, text) in enumerate(zip(rows, TEXTS, strict=True)):
        assert ([*row], row["id"]) == (["body", "id"], at)
        assert text.startswith(row["body"]) and (row["body"] == text) == (before[at] <= 20)
    assert max(after) == 20
    assert totals["removed_tokens"] == sum(before) - sum(after)


@pytest.mark.parametrize("name", ["book.txt", "book.txt.gz"])
def test_a_huge_text_file_is_split_truncated_and_dropped(fit, name):
    text = "\n\n".join(TEXTS)
    Path(name).write_bytes(gzip.compress(text.encode()) if "gz" in name else text.encode())
    fit(f"{name} --max-length 64 -o o.jsonl --workers 2")
    rows = rows_in("o.jsonl")
    assert [text[row["start"] : row["end"]] for row in rows] == [row["text"] for row in rows]
    assert rows[-1]["end"] >= len(text.rstrip())
    fit(f"{name} --max-length 64 --over truncate -o o.jsonl")
    [row] = rows_in("o.jsonl")
    assert text.startswith(row["text"]) and 50 < lengths("gpt2", [row["text"]])[0] <= 64
    totals = fit(f"{name} --max-length 64 --over drop -o o.jsonl --dropped d.jsonl")["totals"]
    assert rows_in("o.jsonl") == []
    assert rows_in("d.jsonl") == [{"text": text, "file": name}]
    assert [totals["dropped_tokens"]] == lengths("gpt2", [text])


def test_no_column_is_overwritten_even_in_its_own_output(fit):
    json_lines("a.jsonl", [{"start": 1.5, "source_start": "x", "body": LONG, "text": "title"}])
    summary = fit("a.jsonl --column body --max-length 40 -o b.jsonl")
    assert any("'start' is kept as 'source_source_start'" in one for one in summary["warnings"])
    fit("b.jsonl --max-length 20 -o c.jsonl")
    first = rows_in("b.jsonl")
    for row in rows_in("c.jsonl"):
        assert "body" not in row and row["source_text"] == "title"
        assert (row["source_start"], row["source_source_start"]) == ("x", 1.5)
        assert row["source_source_source_start"] == first[row["row"] - 1]["start"]
        assert (row["file"], row["source_file"]) == ("b.jsonl", "a.jsonl")


@pytest.mark.parametrize("spell", [dict, json.dumps])
def test_a_nested_text_is_cut_where_it_stands(spell):
    def meta(over):
        rows = [{"Meta": spell({"body": LONG, "by": "me"})}]
        [row, *_] = sb.fit("gpt2", rows, column="meta.body", max_length=5, over=over)
        return row["Meta"]

    assert meta("split") == spell({"body": None, "by": "me"})
    assert meta("truncate") == spell({"body": "The tide comes in.", "by": "me"})


def test_a_special_tokens_spelling_is_text_unless_it_is_matched(fit):
    json_lines("a.jsonl", [{"text": "a<|endoftext|>"}])
    line = "a.jsonl --max-length 2 --over drop -o o.jsonl"
    assert any("spell a special token" in one for one in fit(line)["warnings"])
    assert rows_in("o.jsonl") == []
    fit(f"{line} --match-special")
    assert rows_in("o.jsonl") == rows_in("a.jsonl")


def test_a_row_with_no_text_is_accounted_for(fit):
    empty = [{"id": 1, "text": None}, {"id": 2, "text": "\n" * 99}]
    json_lines("a.jsonl", [*empty, {"id": 3, "text": "a"}])
    totals = fit("a.jsonl --max-length 8 -o o.jsonl --dropped d.jsonl")["totals"]
    assert (totals["dropped_rows"], rows_in("d.jsonl")) == (2, empty)
    fit("a.jsonl --max-length 8 --over drop -o o.jsonl")
    assert [row["id"] for row in rows_in("o.jsonl")] == [1, 3]


def test_several_texts_add_up_and_are_not_split(fit, refused):
    rows = [{"q": "one two", "a": "three"}, {"q": "one two", "a": "three four"}]
    json_lines("a.jsonl", rows)
    assert "line 1 of a.jsonl holds several texts" in refused(
        "a.jsonl --column q,a --max-length 3 -o o.jsonl"
    )
    for over in ("drop", "truncate"):
        fit(f"a.jsonl --column q,a --max-length 3 --over {over} -o o.jsonl --dropped d.jsonl")
        assert (rows_in("o.jsonl"), rows_in("d.jsonl")) == (rows[:1], rows[1:])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--max-length 2", "leaves no room"),
        ("--max-length 2 --over drop", "leaves no room"),
        ("--max-length 8 --overlap 6", "overlap"),
        ("--max-length 8 --overlap 2 --over truncate", "An overlap is between chunks"),
        ("--max-length 8 --prefix a --over drop", "A prefix changes the text"),
        ("--max-length 8,16", "expected one length"),
        ("", "--max-length"),
    ],
)
def test_options_that_make_no_sense_are_refused(refused, options, words):
    json_lines("a.jsonl", [{"text": LONG}])
    assert words in refused(f"a.jsonl {options} -o o.jsonl", "bert")


def test_a_character_that_cant_fit_is_named_with_its_row(refused):
    json_lines("a.jsonl", [{"text": "a"}, {"text": "𝒜"}])
    message = refused("a.jsonl --max-length 1 -o o.jsonl")
    assert "U+1D49C" in message and "line 2 of a.jsonl" in message


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_broken_rows_stop_the_run_or_are_reported(fit, refused, name):
    data = b'{"text": "a"}\n' * 400 + b'{"text": \n{"text": "b"}\n'
    Path(name).write_bytes(gzip.compress(data) if "gz" in name else data)
    assert f"Line 401 of {name}" in refused(f"{name} --max-length 8 -o o.jsonl --workers 2")
    summary = fit(f"{name} --max-length 8 -o o.jsonl --skip-bad")
    assert len(rows_in("o.jsonl")) == 401
    assert any(one.startswith("Broken rows skipped (1): line 401") for one in summary["warnings"])


@pytest.mark.slow
def test_the_summary_says_where_the_limit_is_from_and_leaves_stdout_to_the_data(capsys):
    json_lines("a.jsonl", [{"text": "word " * 600}])
    assert main(["fit", "a.jsonl", "-t", "bert", "--max-length", "model", "-o", "-"]) == 0
    out, err = capsys.readouterr()
    assert sum(json.loads(line)["tokens"] for line in out.splitlines()) == 604
    assert "1 row became 2 rows within 512 tokens of bert" in err
    assert "The length of bert, 512, is from" in err
