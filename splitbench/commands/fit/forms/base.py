"""What every form of output does. Rows are encoded where they are fitted, and written in order."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any, Protocol

from splitbench.commands.fit.changes import Notes, OutputRow

NewFile = Callable[[], IO[bytes]]  # gives an empty temporary file


class Form(Protocol):
    def encode(self, rows: Sequence[OutputRow], notes: Notes) -> Any:
        """Some rows, as a small object that can leave its process."""

    def outline(self, row: OutputRow) -> Any:
        """No rows, encoded with this one's columns, for a file that stays empty. Or None."""


class Writer(Protocol):
    def add(self, encoded: Any) -> None: ...

    def finishing(self, notes: Notes) -> Iterator[None]:
        """Write what is left, with pauses."""


class FileForm(Form, Protocol):
    def writer(self, stream: IO[bytes], new_file: NewFile) -> Writer: ...


class Spool:
    """Keeps rows until the last has come: a header or a schema must have the columns of all."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._items = file, 0

    def add(self, item: object) -> None:
        pickle.dump(item, self._file)
        self._items += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._items))
