"""JSON Lines. A row that was read from JSON Lines and is unchanged is the very same line."""

from collections.abc import Iterator, Sequence
from typing import IO

from splitbench.commands.fit.changes import Edited, Notes, OutputRow
from splitbench.commands.fit.forms.base import NewFile
from splitbench.commands.fit.forms.values import as_json, with_cells
from splitbench.sources.texts.documents.source_row import JsonLine


class JsonLines:
    def encode(self, rows: Sequence[OutputRow], notes: Notes) -> bytes:
        lines = []
        for row, cells in with_cells(rows, notes):
            value, original, _ = row.source
            is_line = isinstance(original, JsonLine)
            if is_line and not row.change:
                lines.append(str(original).encode("utf-8", "surrogateescape"))
                continue
            written: object = (cells := row.cells(cells, notes))
            if is_line and isinstance(row.change, Edited) and not isinstance(value, dict):
                [written] = cells.values()  # It stays as bare as the lines around it.
            # Half a surrogate pair comes out as the escape that JSON has for it.
            lines.append(as_json(written).encode("utf-8", "backslashreplace"))
        return b"\n".join([*lines, b""])

    def outline(self, row: OutputRow) -> None:
        return None

    def writer(self, stream: IO[bytes], new_file: NewFile) -> "_Writer":
        return _Writer(stream)


class _Writer:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def add(self, encoded: bytes) -> None:
        self._stream.write(encoded)

    def finishing(self, notes: Notes) -> Iterator[None]:
        return iter(())
