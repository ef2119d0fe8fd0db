"""The sheets of an Excel workbook, with each cell as text. openpyxl does the reading."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from functools import partial
from itertools import islice
from typing import Any

from splitbench.sources.texts.documents.arrow_values import time_text
from splitbench.sources.texts.documents.file import InputFile, library
from splitbench.sources.texts.textfile import check_size

_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, SyntaxError)
_FAULTS_OF_CONTENT = (AttributeError, LookupError, TypeError, ValueError)
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_ROWS_AT_ONCE = 64


@contextmanager
def open_workbook(file: InputFile, *, formulas: bool = False) -> Iterator[list[Any]]:
    """Its sheets. A cell with a formula has the value that was saved, or with `formulas` that."""
    excel = library("openpyxl.reader.excel", file.name)
    with file.open() as stream:
        with _guarded(file):
            reader = excel.ExcelReader(
                stream, read_only=True, data_only=not formulas, keep_links=False
            )
            reader.read_strings = partial(_read_strings, reader, file.name)
            reader.read()
        with reader.archive:
            yield reader.wb.worksheets


def rows_in(sheet: Any, file: InputFile) -> Iterator[tuple[Any, ...]]:
    """The cells of every row from the first, whether it is empty or not."""
    sheet.reset_dimensions()  # Some programs state too few rows, and openpyxl would stop there.
    rows = sheet.iter_rows()
    while True:
        with _guarded(file):
            some = list(islice(rows, _ROWS_AT_ONCE))
        if not some:
            return
        yield from some


def text_of(value: object) -> str:
    """As a cell with no format of its own shows it, and a date in ISO 8601."""
    if isinstance(value, str):
        return _ESCAPES.sub(_unescaped, value)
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


def _read_strings(reader: Any, name: str) -> None:
    """openpyxl's own drops the escape that tells the text `_x000D_` from a CR."""
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    if (part := reader.package.find(SHARED_STRINGS)) is None:
        return
    member, names = reader.archive.getinfo(part.PartName[1:]), {"": SHEET_MAIN_NS}
    check_size(member.file_size, f"The text in {name}")
    with reader.archive.open(member) as source:
        for _, node in iterparse(source):
            if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                runs = [*node.iterfind("t", names), *node.iterfind("r/t", names)]
                reader.shared_strings.append("".join(run.text or "" for run in runs))
                node.clear()


@contextmanager
def _guarded(file: InputFile) -> Iterator[None]:
    """openpyxl warns of what it would lose in saving, and has no error of its own for damage."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (*_FAULTS, *_FAULTS_OF_CONTENT) as error:
        raise file.damaged(error) from error
