"""Quotes and the numbers of rows in CSV and TSV."""

import csv
from random import Random

import pandas
import pyarrow.csv
import pytest

from splitbench import SplitbenchError
from tests.sources.table_rows import numbered_rows, saved, texts_of

BARE = ['"Hi" she said', '"Hi"', '"never closed', 'never opened"', 'a 5" nail', '"', '"a" or "b"']


def joined(texts, layout, end="\n"):
    return "".join(layout.format(text) + end for text in ["text", *texts])


@pytest.mark.parametrize("layout", ["{}", "1\t{}", "{}\t1", "1\t{}\t2"])
@pytest.mark.parametrize("text", BARE)
def test_one_bare_quote_is_text_wherever_it_stands(tmp_path, text, layout):
    for texts in ([text], [text, "a", "b"], [*["a, b"] * 30, text]):
        assert texts_of(saved(tmp_path / "a.tsv", joined(texts, layout))) == texts


@pytest.mark.parametrize("seed", range(30))
def test_bare_quotes_that_pair_up_across_rows_join_none(tmp_path, seed):
    texts = Random(seed).choices([*BARE[1:4], "plain", '"Hi, you"'], k=6)
    assert texts_of(saved(tmp_path / "a.tsv", joined(texts, "1\t{}"))) == texts


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL, None])
@pytest.mark.parametrize("columns", [["text"], ["id", "text"], ["text", "id"]])
def test_what_a_quoting_program_wrote_is_read_back(tmp_path, columns, quoting):
    chance, path = Random(0), tmp_path / "a.tsv"
    for _ in range(25):
        texts = chance.choices([*BARE, "a\nb", "a\tb", "a, b", "plain"], k=chance.randint(1, 5))
        frame = pandas.DataFrame({"id": range(len(texts)), "text": texts})[columns]
        if quoting is None:
            pyarrow.csv.write_csv(
                pyarrow.table(frame), path, pyarrow.csv.WriteOptions(delimiter="\t")
            )
        else:
            frame.to_csv(path, sep="\t", index=False, quoting=quoting)
        assert texts_of(path) == texts


def test_a_sign_far_down_decides_for_the_rows_above_it(tmp_path):
    start, path = ['"a ""b"""', *["plain"] * 300], tmp_path / "a.tsv"
    assert texts_of(saved(path, joined(start, "1\t{}")))[0] == 'a "b"'
    assert texts_of(saved(path, joined([*start, *BARE], "1\t{}"))) == [*start, *BARE]


def test_one_bare_quote_outweighs_a_few_texts_that_look_quoted(tmp_path):
    texts = ['"""Add."""', '"""Subtract."""', 'print("a")']
    assert texts_of(saved(tmp_path / "a.tsv", joined(texts, "1\t{}"))) == texts


def test_excel_quotes_a_cell_with_a_comma(tmp_path):
    path = saved(tmp_path / "a.tsv", joined(['"a, b"', "c"], "1\t{}", "\r\n"))
    assert texts_of(path) == ["a, b", "c"]
    assert texts_of(saved(path, joined(['"a, b"', "c"] * 5, "1\t{}"))) == ["a, b", "c"] * 5


def test_a_column_that_is_all_in_quotes_under_a_bare_header_is_refused(tmp_path):
    content = joined(['"Hi"'] * 10, "1\t{}")
    with pytest.raises(SplitbenchError, match=r"Every cell of 'text' in a\.tsv stands in quotes"):
        texts_of(saved(tmp_path / "a.tsv", content))
    assert texts_of(saved(tmp_path / "a.tsv", content.replace("text", '"text"'))) == ["Hi"] * 10


def test_a_quoted_tsv_with_one_broken_row_stays_quoted(tmp_path):
    content = joined(['"a ""b"""', '"c', "d", '"e ""f"""'], "{}\t1")
    assert texts_of(saved(tmp_path / "a.tsv", content)) == ['a "b"', None, "d", 'e "f"']


@pytest.mark.parametrize("layout", ["{}", "1,{}", "{},1"])
@pytest.mark.parametrize("last", ["z", '"z"', '"y\nz"'])
def test_a_stray_quote_takes_in_no_other_row(tmp_path, layout, last):
    texts = [f"row {at}" for at in range(40)]
    path = saved(tmp_path / "a.csv", joined(["a", '"stray', *texts, last], layout))
    assert texts_of(path) == ["a", None, *texts, last.strip('"')]
    assert [number for number, _ in numbered_rows(path)] == [*range(2, 45)]


def test_a_broken_row_of_several_lines_is_one_row(tmp_path):
    path = saved(tmp_path / "a.csv", 'id,text\n1,"a\nb\nc"d\n2,e\n')
    assert texts_of(path) == [None, "e"]


@pytest.mark.parametrize(
    ("start", "numbers"), [("", [2, 5, 6]), ("\ufeffsep=,\n", [2, 5, 6]), ("\n,\n", [4, 7, 8])]
)
def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path, start, numbers):
    path = saved(tmp_path / "a.csv", start + '"the\nid",text\n1,"a\n\nb"\n\n,\n2,c\r\n3,d')
    assert [number for number, _ in numbered_rows(path)] == numbers
