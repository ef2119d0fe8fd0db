"""JSON Lines. A row that was read from JSON Lines and is unchanged is the very same line.

A source's NaN or infinity is written as `NaN` or `Infinity`, which Python reads and strict JSON
does not.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import IO

from splitbench.commands.fit.changes import Cells, Edited, Notes, OutputRow
from splitbench.commands.fit.forms.base import NewFile
from splitbench.commands.fit.forms.values import with_cells
from splitbench.sources.texts.documents.exact_json import as_json
from splitbench.sources.texts.documents.source_row import JsonLine


class JsonLines:
    def encode(self, rows: Sequence[OutputRow], notes: Notes) -> bytes:
        lines: list[bytes] = []
        for are_ready, run in groupby(rows, _is_ready):
            if are_ready:
                lines += (
                    str(row.source.original).encode("utf-8", "surrogateescape") for row in run
                )
            else:
                lines += (_line(row, cells, notes) for row, cells in with_cells(run, notes))
        return b"\n".join([*lines, b""])

    def outline(self, row: OutputRow) -> None:
        return None

    def writer(self, stream: IO[bytes], new_file: NewFile) -> "_Writer":
        return _Writer(stream)


def _is_ready(row: OutputRow) -> bool:
    return isinstance(row.source.original, JsonLine) and not row.change


def _line(row: OutputRow, of_source: Cells, notes: Notes) -> bytes:
    value, original, _ = row.source
    written: object = (cells := row.cells(of_source, notes))
    is_bare = isinstance(original, JsonLine) and not isinstance(value, dict)
    if is_bare and isinstance(row.change, Edited):
        [written] = cells.values()  # It stays as bare as the lines around it.
    # Half a surrogate pair comes out as the escape that JSON has for it.
    return as_json(written).encode("utf-8", "backslashreplace")


class _Writer:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def add(self, encoded: bytes) -> None:
        self._stream.write(encoded)

    def finishing(self, notes: Notes) -> Iterator[None]:
        return iter(())
