"""CSV and TSV. They are data for a model, so a cell that looks like a formula stays as it is."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from splitbench.commands.fit.changes import Notes, OutputRow
from splitbench.commands.fit.forms.base import NewFile, Spool
from splitbench.commands.fit.forms.values import with_cells
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.exact_json import as_json
from splitbench.sources.texts.documents.source_row import CellsAsWritten

_NO_TYPES = "CSV has no types: numbers, lists and objects are written as JSON, and null as nothing."

_Run = tuple[list[str], list[list[str]]]  # the names of some columns, and rows that have just those


@dataclass(frozen=True)
class Separated:
    delimiter: str

    def encode(self, rows: Sequence[OutputRow], notes: Notes) -> list[_Run]:
        runs: list[_Run] = []
        for row, of_source in with_cells(rows, notes):
            if isinstance(row.source.original, CellsAsWritten):
                of_source = row.source.original
            cells = row.cells(of_source, notes)
            if not runs or runs[-1][0] != [*cells]:
                runs.append(([*cells], []))
            if not all(isinstance(value, str) for value in of_source.values()):
                notes[_NO_TYPES] = None
            runs[-1][1].append([*map(_text_of, cells.values())])
        return runs

    def outline(self, row: OutputRow) -> list[_Run]:
        return [(names, []) for names, _ in self.encode([row], {})]

    def writer(self, stream: IO[bytes], new_file: NewFile) -> "_Writer":
        return _Writer(stream, Spool(new_file()), self.delimiter)


def _text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else as_json(value)


class _Writer:
    def __init__(self, stream: IO[bytes], spool: Spool, delimiter: str) -> None:
        self._stream, self._spool, self._delimiter = stream, spool, delimiter
        self._names: dict[str, None] = {}
        self._outline: list[str] = []

    def add(self, encoded: list[_Run]) -> None:
        for names, rows in encoded:
            if rows:
                self._names |= dict.fromkeys(names)
            else:
                self._outline = self._outline or names
        self._spool.add(encoded)

    def finishing(self, notes: Notes) -> Iterator[None]:
        if header := [*self._names] or self._outline:
            self._write([header])
        for runs in self._spool:
            for names, rows in runs:
                self._write(rows if names == header else _under(header, names, rows))
            yield

    def _write(self, rows: Iterable[list[str]]) -> None:
        csv.writer(text := io.StringIO(), delimiter=self._delimiter).writerows(rows)
        try:
            self._stream.write(text.getvalue().encode("utf-8", "surrogateescape"))
        except UnicodeEncodeError:
            cause = "A cell holds half a surrogate pair, which CSV can't."
            raise SplitbenchError(cause, "Write a .jsonl file.") from None


def _under(header: list[str], names: list[str], rows: list[list[str]]) -> Iterator[list[str]]:
    for row in rows:
        cells = dict(zip(names, row, strict=True))
        yield [cells.get(name, "") for name in header]
