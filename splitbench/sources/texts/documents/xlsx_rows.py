"""The rows of an Excel workbook, read by openpyxl: every sheet's, each under its own header."""

import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

from splitbench.sources.texts.documents.arrow_values import time_text
from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.csv_rows import check_distinct, header_outline, named_cells
from splitbench.sources.texts.documents.file import BadRow, FileRange, InputFile, library
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import check_size

_UNCALCULATED = BadRow(
    "has a formula with no saved value", "Open the workbook in a spreadsheet program, and save it."
)
# pandas saves any text that begins with = as a formula. These can't be one.
_NO_FORMULA = re.compile(r"=\s*[=<>)*/^&,;:]|.*=\s*\Z", re.DOTALL)
_FAULTS = (zlib.error, EOFError, OSError, NotImplementedError, SyntaxError)
_FAULTS_OF_CONTENT = (AttributeError, LookupError, TypeError, ValueError)
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_ROWS_AT_ONCE = 64


class SheetRow(int):
    """The number of a row in a workbook where several sheets have rows."""

    sheet = ""


class _Sheet(NamedTuple):
    cells: Any
    names: list[str]
    header_row: int
    is_wanted: bool


def xlsx_rows(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    """Each row by column, with its number. Rows with nothing in them are none.

    A sheet that lacks the columns which another has is not passed over: its rows are broken.
    """
    with _open_workbook(file) as workbook:
        sheets = _sheets(workbook, file, reading)
        for sheet in sheets:
            title, fault = sheet.cells.title, None
            if sheets[0].is_wanted and not sheet.is_wanted:
                names = ", ".join(filter(None, sheet.names))[:400]
                theirs = f"The sheet has {names}. If it is hidden, it is passed over."
                fault = BadRow(f"is in the sheet {title!r}, which has other columns", theirs)
            for number, row in _rows(sheet, file, reading):
                if len(sheets) > 1:
                    number = SheetRow(number)
                    number.sheet = title
                yield number, fault or row


def xlsx_outline(file: InputFile, reading: Reading) -> dict[str, object]:
    """The columns of the first sheet that has a wanted one."""
    with _open_workbook(file) as workbook:
        sheets = _sheets(workbook, file, reading)
    outlines = [header_outline(sheet.names, file.name, reading) for sheet in sheets]
    return outlines[0] if outlines else {}


def _sheets(workbook: list[Any], file: InputFile, reading: Reading) -> list[_Sheet]:
    """Those with a header, the wanted ones first. Of the others, the hidden ones are left out."""
    sheets = []
    for cells in workbook:
        texts = ([_text_of(cell.value) for cell in row] for row in _rows_in(cells, file))
        number, names = next(
            ((n, t) for n, t in enumerate(texts, 1) if "".join(t).strip()), (0, [])
        )
        is_wanted = any(key_for(column, names) is not None for column in reading.wanted)
        if names and (is_wanted or cells.sheet_state == "visible"):
            sheets.append(_Sheet(cells, names, number, is_wanted))
    return sorted(sheets, key=lambda sheet: not sheet.is_wanted)


def _rows(sheet: _Sheet, file: InputFile, reading: Reading) -> Iterator[tuple[int, object]]:
    names = sheet.names
    needed = {key_for(column, names) for column in reading.needed}
    formulas = _formulas(file, sheet.cells.title)
    for number, cells in enumerate(_rows_in(sheet.cells, file), 1):
        if number <= sheet.header_row:
            continue
        texts = [_text_of(cell.value) for cell in cells] + [""] * (len(names) - len(cells))
        pairs = enumerate(zip(names, cells, strict=False))
        if blanks := [at for at, (name, cell) in pairs if name in needed and _is_blank(cell)]:
            written = next(row for at, row in formulas if at == number)
            found = {at: written[at].value for at in blanks if written[at].value}
            if not all(
                isinstance(text, str) and _NO_FORMULA.match(text) for text in found.values()
            ):
                yield number, _UNCALCULATED
                continue
            texts = [found.get(at, text) for at, text in enumerate(texts)]
        if reading.keep_rows:
            check_distinct(names, texts, file)
        if any(texts):
            yield number, named_cells(names, texts, reading)


def _is_blank(cell: Any) -> bool:
    """Whether the file lists it with no value, as it does a formula that was never calculated."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "row")


def _formulas(file: InputFile, title: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """openpyxl gives formulas or their values. This second reading starts only if it is needed."""
    with _open_workbook(file, formulas=True) as workbook:
        sheet = next(sheet for sheet in workbook if sheet.title == title)
        yield from enumerate(_rows_in(sheet, file), 1)


@contextmanager
def _open_workbook(file: InputFile, *, formulas: bool = False) -> Iterator[list[Any]]:
    """Its sheets. A cell with a formula has the value that was saved, or with `formulas` that."""
    excel = library("openpyxl.reader.excel", file.name)
    with file.open() as stream:
        with _guarded(file):
            reader = excel.ExcelReader(
                stream, read_only=True, data_only=not formulas, keep_links=False
            )
            reader.read_strings = lambda: None
            reader.shared_strings = _SharedStrings(_strings_in(reader, file.name))
            reader.read()
        with reader.archive:
            yield reader.wb.worksheets


def _rows_in(sheet: Any, file: InputFile) -> Iterator[tuple[Any, ...]]:
    """The cells of every row from the first, whether it is empty or not."""
    sheet.reset_dimensions()  # Some programs state too few rows, and openpyxl would stop there.
    rows = sheet.iter_rows()
    while True:
        with _guarded(file):
            some = list(islice(rows, _ROWS_AT_ONCE))
        if not some:
            return
        yield from some


def _text_of(value: object) -> str:
    """As a cell with no format of its own shows it, and a date in ISO 8601."""
    if isinstance(value, str):
        return _ESCAPES.sub(_unescaped, value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15G}"
    if isinstance(value, date | time):
        return time_text(value).replace("T", " ")
    return "" if value is None else str(value)


def _unescaped(match: re.Match[str]) -> str:
    """`_x000D_` is CR. The numbers are UTF-16, where two may make one character."""
    units = bytes.fromhex(match[0].replace("_x", "").replace("_", ""))
    return units.decode("utf-16-be", "surrogatepass")


class _SharedStrings:
    """A workbook's texts, read only as far as they are asked for: its first rows need few."""

    def __init__(self, strings: Iterator[str]) -> None:
        self._rest, self._read = strings, list[str]()

    def __getitem__(self, at: int) -> str:
        if at >= len(self._read):
            self._read += islice(self._rest, at + 1 - len(self._read))
        return self._read[at]


def _strings_in(reader: Any, name: str) -> Iterator[str]:
    """openpyxl's own reading drops the escape that tells the text `_x000D_` from a CR."""
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    if (part := reader.package.find(SHARED_STRINGS)) is None:
        return
    member, space = reader.archive.getinfo(part.PartName[1:]), f"{{{SHEET_MAIN_NS}}}"
    check_size(member.file_size, f"The text in {name}")
    with reader.archive.open(member) as source:
        for _, node in iterparse(source):
            if node.tag == f"{space}si":
                runs = [
                    run
                    for one in (node, *node.findall(f"{space}r"))
                    for run in one.findall(f"{space}t")
                ]
                yield "".join(run.text or "" for run in runs)
                node.clear()


@contextmanager
def _guarded(file: InputFile) -> Iterator[None]:
    """openpyxl warns of what it would lose in saving, and has no error of its own for damage."""
    from zipfile import BadZipFile

    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (BadZipFile, *_FAULTS, *_FAULTS_OF_CONTENT) as error:
        raise file.damaged(error) from error
