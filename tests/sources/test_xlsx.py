"""The rows of Excel workbooks."""

import pickle
import zipfile
from datetime import date, datetime

import openpyxl
import pandas
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from splitbench import SplitbenchError
from tests.sources.table_rows import numbered_rows, refused_as_damaged, rows_of, saved, texts_of


def workbook(tmp_path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def edited(path, old, new):
    """With a piece of its XML as another program writes it."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old.encode() in data for data in members.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data.replace(old.encode(), new.encode()))
    return path


def test_what_pandas_wrote_comes_back(tmp_path):
    texts = [" a ", "日😀\nb", '"Hi"', "007", "#N/A", "== Title ==", "= Title =", "=)", "<b>&amp;"]
    pandas.DataFrame({"text": [*texts, None]}).to_excel(tmp_path / "a.xlsx")
    assert texts_of(tmp_path / "a.xlsx") == [*texts, ""]
    assert texts_of(saved(tmp_path / "pipe", (tmp_path / "a.xlsx").read_bytes())) == [*texts, ""]


def test_numbers_and_dates_are_text(tmp_path):
    cells = [42, 2.0, 0.1 + 0.2, True, date(2024, 1, 31), datetime(2024, 1, 31, 10, 30)]
    path = workbook(tmp_path, a=[["text"], *([cell] for cell in cells)])
    assert texts_of(path) == ["42", "2", "0.3", "TRUE", "2024-01-31", "2024-01-31 10:30:00"]


def test_rows_have_the_sheet_s_numbers_whatever_size_it_claims(tmp_path):
    path = workbook(tmp_path, a=[[], [None, "text"], [None, "a\nb"], [], [], [None, "c", "note"]])
    rows = numbered_rows(edited(path, 'ref="A2:C6"', 'ref="A1"'))
    assert [(number, row["text"]) for number, row in rows] == [(3, "a\nb"), (6, "c")]


def test_escapes_are_undone_once(tmp_path):
    path = workbook(
        tmp_path, a=[["text"], ["a_x000D_\nb"], ["_x005F_x000D_ x005F_ _xD83D__xDE00_"]]
    )
    assert texts_of(path) == ["a\nb", "_x000D_ x005F_ 😀"]
    assert texts_of(path, keep_line_ends=True)[0] == "a\r\nb"


def test_strings_that_are_shared_as_excel_stores_them(tmp_path):
    strings = (
        f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>_x005F_x000D_ a_x000D_\nb</t></si>'
        "<si><r><t>東</t></r>"
        '<r><rPr><b/></rPr><t>京</t></r><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></si></sst>'
    )
    part = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    path = edited(workbook(tmp_path, a=[["text"], [0], [1]]), "</Types>", part)
    with zipfile.ZipFile(edited(path, 't="n"', 't="s"'), "a") as archive:
        archive.writestr("xl/strings.xml", strings)
    assert texts_of(path) == ["_x000D_ a\nb", "東京"]


def test_a_formula_is_its_saved_value_and_without_one_a_broken_row(tmp_path):
    path = workbook(tmp_path, a=[["text", "n"], ["=1+1"], ["a", "=2+2"], ["=A3"]])
    assert texts_of(path) == [None, "a", None]
    assert "formula with no saved value" in rows_of(path)[0].cause
    assert texts_of(edited(path, "<f>1+1</f><v />", "<f>1+1</f><v>2</v>")) == ["2", "a", None]


def test_every_sheet_is_read_under_its_own_header(tmp_path):
    sheets = {"Train": [["text"], ["a"]], "Empty": [], "Test": [["id", "text"], [], [1, "b"]]}
    path = workbook(tmp_path, ["Lists"], Lists=[["colour"], ["red"]], **sheets)
    rows = pickle.loads(pickle.dumps(numbered_rows(path)))
    assert [(at.sheet, at, row["text"]) for at, row in rows] == [
        ("Train", 2, "a"),
        ("Test", 3, "b"),
    ]


def test_a_sheet_with_other_columns_is_not_passed_over(tmp_path):
    path = workbook(tmp_path, French=[["texte"], ["a"], ["b"]], English=[["text"], ["c"]])
    assert texts_of(path) == ["c", None, None]
    assert "sheet 'French'" in rows_of(path)[1].cause


def test_what_is_no_workbook_is_told(tmp_path):
    data = workbook(tmp_path, a=[["text"], ["a"]]).read_bytes()
    with refused_as_damaged(r"a\.xlsx is damaged"):
        rows_of(edited(tmp_path / "a.xlsx", "</sheetData>", "</other>"))
    for content in (data[:-100], b"text\na\n", b""):
        with refused_as_damaged(r"a\.xlsx is damaged"):
            rows_of(saved(tmp_path / "a.xlsx", content))
    with pytest.raises(SplitbenchError, match="password"):
        rows_of(saved(tmp_path / "a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)))
