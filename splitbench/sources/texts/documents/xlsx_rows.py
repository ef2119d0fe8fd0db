"""The rows of an Excel workbook: those of every sheet, each under its own header."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from splitbench.sources.texts.documents.cells import key_for
from splitbench.sources.texts.documents.csv_rows import header_outline, named_cells
from splitbench.sources.texts.documents.file import BadRow, FileRange, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.workbook import open_workbook, rows_in, text_of

_UNCALCULATED = BadRow(
    "has a formula with no saved value", "Open the workbook in a spreadsheet program, and save it."
)
# pandas saves any text that begins with = as a formula. These can't be one.
_NO_FORMULA = re.compile(r"=\s*[=<>)*/^&,;:]|.*=\s*\Z", re.DOTALL)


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
    with open_workbook(file) as workbook:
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
    with open_workbook(file) as workbook:
        sheets = _sheets(workbook, file, reading)
    outlines = [header_outline(sheet.names, file.name, reading) for sheet in sheets]
    return outlines[0] if outlines else {}


def _sheets(workbook: list[Any], file: InputFile, reading: Reading) -> list[_Sheet]:
    """Those with a header, the wanted ones first. Of the others, the hidden ones are left out."""
    sheets = []
    for cells in workbook:
        texts = ([text_of(cell.value) for cell in row] for row in rows_in(cells, file))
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
    for number, cells in enumerate(rows_in(sheet.cells, file), 1):
        if number <= sheet.header_row:
            continue
        texts = [text_of(cell.value) for cell in cells] + [""] * (len(names) - len(cells))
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
        if any(texts):
            yield number, named_cells(names, texts, reading)


def _is_blank(cell: Any) -> bool:
    """Whether the file lists it with no value, as it does a formula that was never calculated."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "row")


def _formulas(file: InputFile, title: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """openpyxl gives formulas or their values. This second reading starts only if it is needed."""
    with open_workbook(file, formulas=True) as workbook:
        sheet = next(sheet for sheet in workbook if sheet.title == title)
        yield from enumerate(rows_in(sheet, file), 1)
