"""The rows of CSV and TSV, as programs and spreadsheets write them."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import NamedTuple

from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.cells import is_encodable, key_for
from splitbench.sources.texts.documents.file import BadRow, FileRange, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import TEXT_LIMIT

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_QUOTING = 'A cell with a separator, a line break or a " goes in quotes, with each " in it doubled.'
_HEAD_LINES = 1000


class Header(NamedTuple):
    """The columns, how they are separated, and the line where they begin."""

    names: list[str]
    delimiter: str
    line: int
    spaced: bool = False  # A space follows each separator, as in `id, text`.


class RowWithCR(dict[str, str]):
    """A row in whose cells CRLF or CR has been read as LF."""


def header_of(file: InputFile, reading: Reading) -> Header:
    """The first row that is not empty, cut where that gives a wanted column, or else the most."""
    delimiters = sorted(_DELIMITERS, key=lambda d: d != ("\t" if file.suffix == ".tsv" else ","))
    with file.text(reading.encoding) as reader:
        lines, first = islice(reader.lines_with_ends(""), _HEAD_LINES), 0
        for line in lines:
            first += 1
            if line.lower().startswith("sep=") and len(line.rstrip("\r\n")) == 5:  # Excel's hint
                delimiters = [line[4]]
            elif line.strip(',;|" \t\r\n'):
                break
        else:
            return Header([], ",", first)
        copies = zip(delimiters, tee(chain([line], lines), len(delimiters)), strict=True)
        headers = [
            Header(row, delimiter, first)
            for delimiter, copy in copies
            for _, row in islice(_records(copy, delimiter, first), 1)
            if not isinstance(row, BadRow)
        ]
    if not headers:
        raise SplitbenchError(f"The header of {file.name} is not CSV. {_QUOTING}")
    wanted = reading.wanted
    best = max(headers, key=lambda h: (any(key_for(c, h.names) for c in wanted), len(h.names)))
    if not is_encodable("".join(best.names)):
        raise SplitbenchError(f"The header of {file.name} does not decode. {Remedy.ENCODING}")
    if best.names[1:] and all(name.startswith(" ") for name in best.names[1:]):
        names = [name.strip(' "') for name in best.names]
        return best._replace(names=names, spaced=True)
    return best


def csv_rows(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    """Each row by column, with the line where it begins. Rows with nothing in them are no rows."""
    names, delimiter, first, spaced = header_of(file, reading)
    with file.text(reading.encoding, span) as reader:
        lines = reader.lines_with_ends("")
        for line, row in _records(lines, delimiter, span.first if span else 1, spaced):
            if line <= first:
                continue
            if isinstance(row, BadRow):
                yield line, row
            elif not any(row) or (len(row) != len(names) and not "".join(row).strip()):
                continue
            elif len(row) < len(names) or any(row[len(names) :]):
                cells = f"It has {len(row)} and the header {len(names)}, separated by "
                cells += f"{_DELIMITERS.get(delimiter, delimiter)}. {_QUOTING}"
                yield line, BadRow("has the wrong number of cells", cells)
            elif reading.keep_line_ends or "\r" not in "".join(row):
                yield line, dict(zip(names, row, strict=False))
            else:
                texts = (text.replace("\r\n", "\n").replace("\r", "\n") for text in row)
                yield line, RowWithCR(zip(names, texts, strict=False))


def csv_spans(file: InputFile, reading: Reading) -> Iterator[FileRange]:
    """Runs of whole rows. Only the parser knows which line breaks are quoted, so it runs here."""
    _, delimiter, _, spaced = header_of(file, reading)
    start, first, at, count = 0, 1, 0, 0

    def measured(lines: Iterable[str]) -> Iterator[str]:
        nonlocal at, count
        for line in lines:
            at, count = at + len(line), count + 1
            yield line if count > 1 else line.removeprefix("\xef\xbb\xbf")

    with file.text("latin-1") as reader:  # a character for each byte
        for _ in _records(measured(reader.lines_with_ends("")), delimiter, 1, spaced):
            if at - start >= reading.part_bytes:
                yield FileRange(start, at, first, at - start)
                start, first = at, count + 1
    if at > start:
        yield FileRange(start, at, first, at - start)


def _records(
    lines: Iterable[str], delimiter: str, first: int, spaced: bool = False
) -> Iterator[tuple[int, list[str] | BadRow]]:
    csv.field_size_limit(max(csv.field_size_limit(), TEXT_LIMIT))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    while True:
        line = first + reader.line_num
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if (last := first + reader.line_num - 1) > line:
                yield line, BadRow(f"opens a quote that takes in all up to line {last}", _QUOTING)
            elif "expected after" in str(error):
                yield line, BadRow("has text after a closing quote", _QUOTING)
            else:
                yield line, BadRow("opens a quote that is never closed", _QUOTING)
