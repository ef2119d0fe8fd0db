"""The rows of CSV and TSV, as programs and spreadsheets write them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice, tee
from typing import NamedTuple

from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.cells import is_encodable, key_for
from splitbench.sources.texts.documents.csv_quotes import quoting_evidence
from splitbench.sources.texts.documents.csv_records import QUOTING, Records, fits
from splitbench.sources.texts.documents.file import BadRow, FileRange, InputFile, NotHeldError
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.source_row import CellsAsWritten, SourceRow
from splitbench.sources.texts.textfile import MIB, TextReader, with_lf

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_HEAD_LINES = 1000


class Header(NamedTuple):
    """The columns, how they are separated, and where they stand."""

    names: list[str]
    delimiter: str
    lines_before: int
    row: int
    spaced: bool = False  # A space follows each separator, as in `id, text`.


class RowWithCR(dict[str, str]):
    """A row in whose cells CRLF or CR has been read as LF."""


def header_of(file: InputFile, reading: Reading) -> Header:
    """The first row that is not empty, cut where that gives a wanted column, or else the most."""
    delimiters = sorted(_DELIMITERS, key=lambda d: d != ("\t" if file.suffix == ".tsv" else ","))
    with file.text(reading.encoding) as reader:
        lines, before, row = islice(reader.lines_with_ends(""), _HEAD_LINES), 0, 1
        for line in lines:
            if line.lower().startswith("sep=") and len(line.rstrip("\r\n")) == 5:  # Excel's hint
                delimiters = [line[4]]
            elif line.strip(',;|" \t\r\n'):
                break
            else:
                row += 1
            before += 1
        else:
            return Header([], ",", before, row)
        copies = zip(delimiters, tee(chain([line], lines), len(delimiters)), strict=True)
        headers = [
            Header(names, delimiter, before, row)
            for delimiter, copy in copies
            for names in islice(Records(copy, delimiter), 1)
            if not isinstance(names, BadRow)
        ]
    if not headers:
        raise SplitbenchError(f"The header of {file.name} is not CSV. {QUOTING}")
    wanted = reading.wanted
    best = max(headers, key=lambda h: (any(key_for(c, h.names) for c in wanted), len(h.names)))
    if not is_encodable("".join(best.names)):
        raise SplitbenchError(f"The header of {file.name} does not decode.", Remedy.ENCODING)
    if best.names[1:] and all(name.startswith(" ") for name in best.names[1:]):
        names = [name.strip(' "') for name in best.names]
        return best._replace(names=names, spaced=True)
    return best


def csv_rows(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    """Each row by column, with its number in a spreadsheet. Rows with nothing in them are none."""
    header = header_of(file, reading)
    names, is_start = header.names, not (span and span.start)
    bare_quotes = span.bare_quotes if span else _has_bare_quotes(file, header, reading)
    with file.text(reading.encoding, span) as reader:
        lines = islice(reader.lines_with_ends(""), header.lines_before if is_start else 0, None)
        records = Records(lines, header.delimiter, len(names), header.spaced, bare_quotes)
        for number, row in enumerate(records, span.first if span and span.start else header.row):
            if number == header.row:
                continue
            if isinstance(row, BadRow):
                yield number, row
            elif not any(row) or (len(row) != len(names) and not "".join(row).strip()):
                continue
            elif not fits(row, len(names)):
                cells = f"It has {len(row)} and the header {len(names)}, separated by "
                cells += f"{_DELIMITERS.get(header.delimiter, header.delimiter)}. {QUOTING}"
                yield number, BadRow("has the wrong number of cells", cells)
            else:
                if reading.keep_rows:
                    check_distinct(names, row, file)
                yield number, named_cells(names, row, reading)


def csv_sources(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    """The same rows, each as a `SourceRow`."""
    for number, row in csv_rows(file, span, replace(reading, keep_line_ends=True)):
        if not isinstance(row, dict):
            yield number, row
            continue
        value = named_cells([*row], [*row.values()], reading)
        yield number, SourceRow.of(value, CellsAsWritten(row) if value != row else None)


def check_distinct(names: list[str], cells: list[str], file: InputFile) -> None:
    """A row that is to be written again can't have two cells under one name."""
    if len(set(names)) == len(names):
        return
    last = dict(zip(names, cells, strict=False))
    for name, cell in zip(names, cells, strict=False):
        if cell != last[name] or (name and names.count(name) > 1):
            raise SplitbenchError(f"{file.name} has two columns named {name!r}. Rename one.")


def named_cells(names: list[str], cells: list[str], reading: Reading) -> dict[str, str]:
    if reading.keep_line_ends or "\r" not in "".join(cells):
        return dict(zip(names, cells, strict=False))
    return RowWithCR(zip(names, map(with_lf, cells), strict=False))


def header_outline(names: list[str], place: str, reading: Reading) -> dict[str, object]:
    """A row with every column and no values."""
    for column in reading.wanted:
        if (key := key_for(column, names)) is not None and names.count(key) > 1:
            raise SplitbenchError(f"{place} has two columns named {key!r}. Rename one.")
    return dict.fromkeys(names, "")


def csv_outline(file: InputFile, reading: Reading) -> dict[str, object]:
    return header_outline(header_of(file, reading).names, file.name, reading)


def csv_spans(file: InputFile, reading: Reading) -> Iterator[FileRange]:
    """Runs of whole rows. Only the parser knows which line breaks are quoted, so it runs here."""
    header = header_of(file, reading)
    bare_quotes = _has_bare_quotes(file, header, reading)
    with file.open() as stream:
        # A character for each byte, those of a byte order mark too.
        lines = TextReader(stream, file.name, "latin-1", at_start=False).lines_with_ends("")
        opening = next(lines, "")
        without_bom = opening.removeprefix("\xef\xbb\xbf")
        lines = chain([without_bom], lines)
        start, first = 0, header.row
        at = len(opening) - len(without_bom) + sum(map(len, islice(lines, header.lines_before)))
        records = Records(lines, header.delimiter, len(header.names), header.spaced, bare_quotes)
        for number, _ in enumerate(records, header.row):
            at += sum(map(len, records.lines))
            if at - start >= reading.part_bytes and not records.is_behind:
                yield FileRange(start, at, first, at - start, bare_quotes)
                start, first = at, number + 1
    if at > start:
        yield FileRange(start, at, first, at - start, bare_quotes)


def _has_bare_quotes(file: InputFile, header: Header, reading: Reading) -> bool:
    """Commas and semicolons are too common in text for a writer to do without quoting."""
    if header.delimiter not in "\t|" or header.spaced:
        return False
    with suppress(NotHeldError), file.open() as stream:  # This is much quicker than parsing.
        if not any(b'"' in block for block in iter(partial(stream.read, MIB), b"")):
            return False
    with file.text(reading.encoding) as reader:
        lines = islice(reader.lines_with_ends(""), header.lines_before, None)
        evidence = quoting_evidence(lines, header.delimiter, len(header.names))
    wanted = {key_for(column, header.names) for column in reading.wanted}
    if unclear := [header.names[at] for at in evidence.unclear() if header.names[at] in wanted]:
        raise SplitbenchError(
            f"Every cell of {unclear[0]!r} in {file.name} stands in quotes, which may or may not "
            "be part of its text. If they are not, put the header's names in quotes too. If they "
            "are, save it as CSV or JSON Lines."
        )
    return evidence.has_bare_quotes()
