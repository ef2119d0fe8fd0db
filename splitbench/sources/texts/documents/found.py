"""Find what the user's paths, files or iterable hold, and divide it into parts."""

import glob
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, BinaryIO

from splitbench.chat.messages import Chat, plain, texts_of
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.account import Account
from splitbench.sources.texts.documents.cells import DEFAULT_COLUMNS, is_message, key_for
from splitbench.sources.texts.documents.columns import FIRST_ROWS, NoColumnError, columns_of
from splitbench.sources.texts.documents.document import Document
from splitbench.sources.texts.documents.file import BadRow, InputFile
from splitbench.sources.texts.documents.folders import IgnoreRules, walk
from splitbench.sources.texts.documents.parts import (
    Carried,
    Entry,
    Part,
    Rows,
    TextFiles,
    documents_in,
)
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import JSON, JSON_LINES, KINDS, PARQUET, kind_of
from splitbench.sources.texts.textfile import NotTextError, check_encoding, readable

IGNORED = "Files and folders that .gitignore leaves out ({count}): {}."
_AS_FILES = "Read as plain text, a document to a file ({count}): {}. "
_BY_SUFFIX = f"A table's name ends in one of {', '.join(KINDS)}."
_AS_TEXT = "Counted as text: {}. To read files, give a list in which every item names one."
_NO_TABLES = "Files left out, being no table with those columns ({count}): {}."
_TWICE = "Given more than once, and read once: {}."
_LINKS = "Links to folders, not followed ({count}): {}."
_STDIN, _ITEMS = "stdin", "the input"
_FILES_IN_A_PART = 500
_FIRST_STRINGS = 100
_FILE_NAME = re.compile(r"[\w./\\*-]+\.(txt|md|jsonl?|ndjson|[ct]sv|parquet)(\.\w+)?")


class Found:
    """All the input. `account` has what planning met; add each part's to it.

    `is_local` says that some of it lies in a temporary file, which other machines can't read.
    """

    def __init__(self, reading: Reading) -> None:
        check_encoding(reading.encoding, _ITEMS)
        self.reading, self.account, self.is_local = reading, Account(), False
        self._tables_and_texts: list[Rows | Entry] = []
        self.entries: list[Entry] = []
        self._items: Iterator[object] | None = None

    @property
    def size(self) -> int | None:
        """The sum of the parts' sizes: bytes as they are stored."""
        return None if self._items else sum(each.file.size for each in self._tables_and_texts)

    @property
    def tables(self) -> list[str]:
        """The names of the files that are read by the row."""
        return [each.file.name for each in self._tables_and_texts if isinstance(each, Rows)]

    def parts(self) -> Iterator[Part]:
        """The parts in order, each found only when it is asked for."""
        if self._items:
            yield from self._carried(self._items)
        batch: list[Entry] = []
        size, limit = 0, self.reading.part_bytes
        for each in self._tables_and_texts:
            is_full = size + each.file.size > limit or len(batch) == _FILES_IN_A_PART
            if batch and (is_full or isinstance(each, Rows)):
                yield TextFiles(tuple(batch), self.reading)
                batch, size = [], 0
            if isinstance(each, Rows):
                yield from _divided(each)
            else:
                batch.append(each)
                size += each.file.size
        if batch:
            yield TextFiles(tuple(batch), self.reading)

    def finish(self) -> list[str]:
        """The notes for the user, once every part is read and accounted for."""
        notes = list(self.account)
        if not self.account.has_text:
            raise SplitbenchError(" ".join(["There is no text in the input.", *notes]))
        return notes

    def _add(self, entry: Entry) -> None:
        file = entry.file
        if table := self._table(entry):
            columns = " + ".join(table.reading.columns) or "value"
            self.account.add(
                f"Read as tables, a document to each row's {columns} ({{count}}): {{}}.", file.name
            )
            self._tables_and_texts.append(table)
            self.entries.append(entry)
        elif self.reading.columns and entry.in_folder:
            self.account.add(_NO_TABLES, file.name)
        else:
            is_data = file.suffix in KINDS and file.suffix != ".parquet"
            is_data |= file.name == _STDIN and _begins_as_json(file)
            if not self.reading.whole_files and (is_data or self.reading.columns):
                remedy = _BY_SUFFIX if self.reading.columns else Remedy.AS_TABLE
                self.account.add(_AS_FILES + remedy, file.name)
            self._tables_and_texts.append(entry)
            self.entries.append(entry)

    def _table(self, entry: Entry) -> Rows | None:
        """A data file is a table. In a folder, .json, .csv and .tsv are so only for a named column.

        Where that was a guess and the usual columns are not there, it is a file like any other.
        """
        file, reading = entry.file, self.reading
        by_suffix = KINDS.get(file.suffix)
        if reading.columns:
            is_table = bool(by_suffix) or not (file.suffix or entry.in_folder)
            is_guess = entry.in_folder and by_suffix is JSON
        else:
            is_table = by_suffix in (JSON_LINES, PARQUET) if entry.in_folder else bool(by_suffix)
            is_guess = entry.in_folder or by_suffix is JSON
        if reading.whole_files or not is_table:
            return None
        try:
            kind = kind_of(file, reading)
            columns = columns_of(file, kind, reading)
        except (NoColumnError, NotTextError):
            if is_guess:
                return None
            raise
        if is_guess and kind is not PARQUET:
            rows = (row for _, row in islice(kind.rows(file, None, reading), FIRST_ROWS))
            if not any(map(_is_record, rows)):
                return None
        return Rows(file, kind, replace(reading, columns=columns))

    def _carried(self, items: Iterator[object]) -> Iterator[Part]:
        batch: list[Document] = []
        size = 0
        for number, item in enumerate(items, 1):
            if number <= _FIRST_STRINGS and isinstance(item, str) and _seems_a_path(item):
                self.account.add(_AS_TEXT, item)
            for document in self._documents(number, item):
                batch.append(document)
                size += sum(map(_weight, document.contents))
            if size + 64 * len(batch) >= self.reading.part_bytes:
                yield Carried(tuple(batch), size)
                batch, size = [], 0
        if batch:
            yield Carried(tuple(batch), size)

    def _documents(self, number: int, item: object) -> Iterator[Document]:
        if isinstance(item, Chat):
            self.account.has_text = True
            return iter([Document(_ITEMS, (item,), number, "item")])
        reading = self.reading
        try:
            row = _plain_row(item)
        except SplitbenchError:
            row = BadRow("is no text or chat", f"It is of the type {type(item).__name__}.")
        if isinstance(row, dict) and not reading.columns:
            usual = [name for name in DEFAULT_COLUMNS if key_for(name, row) is not None]
            reading = replace(reading, columns=tuple(usual[:1]) or DEFAULT_COLUMNS)
        return documents_in([(number, row)], _ITEMS, "item", reading, self.account)


@contextmanager
def open_paths(paths: Iterable[str | os.PathLike[str]], reading: Reading) -> Iterator[Found]:
    """Files, folders, patterns with * ? or [], and `-` for stdin."""
    found, seen = Found(reading), set()
    with ExitStack() as cleanup:
        for given in paths:
            if not isinstance(given, str | os.PathLike):
                raise SplitbenchError(f"{given!r:.40} stands among paths, and is none.")
            for entry in _entries(os.fspath(given), found, cleanup):
                if isinstance(entry.file.place, str):
                    if (place := os.path.normpath(entry.file.place)) in seen:
                        found.account.add(_TWICE, entry.file.name)
                        continue
                    seen.add(place)
                    if reading.outputs and os.path.realpath(place) in reading.outputs:
                        if entry.named:
                            raise SplitbenchError(f"{given} is an input, and would be overwritten.")
                        continue
                found._add(entry)
        yield found


@contextmanager
def open_held(files: Iterable[tuple[str, bytes]], reading: Reading) -> Iterator[Found]:
    """A page's files, as (name, content). A name with a slash is that of a file in a folder."""
    found = Found(reading)
    pairs = [(PurePosixPath(name), data) for name, data in files]
    held: Mapping[PurePath, bytes] = dict(pairs)
    rules = IgnoreRules(PurePosixPath(), lambda path: held.get(path, b""))
    ignored = set()
    for path, data in pairs:
        in_folder = len(path.parts) > 1
        way = [*reversed(path.parents[:-2]), path] if in_folder else []
        if ".git" in path.parts:
            continue
        if (first := next((p for p in way if rules.ignores(p, p != path)), None)) is None:
            found._add(Entry(InputFile(str(path), data, len(data)), not in_folder, in_folder))
        elif first not in ignored:
            ignored.add(first)
            found.account.add(IGNORED, first)
    yield found


@contextmanager
def open_sources(sources: object, reading: Reading) -> Iterator[Found]:
    """A path or pattern, several of them, or an iterable of texts, message lists or rows.

    Strings are paths only if each of the first hundred names something that exists.
    """
    if isinstance(sources, str | os.PathLike):
        sources = [Path(sources)]
    if isinstance(sources, bytes | Mapping) or not isinstance(sources, Iterable):
        raise SplitbenchError(
            f"A {type(sources).__name__} is no input. Give paths, or a list of texts or chats."
        )
    if hasattr(sources, "to_dict") and hasattr(sources, "columns"):  # a frame iterates its header
        names = list(sources.columns)
        rows = zip(*(sources[name] for name in names), strict=True)  # type: ignore[index]
        sources = (dict(zip(names, row, strict=True)) for row in rows)
    items: Iterator[Any] = iter(sources)
    first = []
    for item in islice(items, _FIRST_STRINGS):
        first.append(item)
        if not _is_path(item):
            break
    items = chain(first, items)
    is_column = hasattr(sources, "dtype")  # the strings in an array are texts
    are_paths = not is_column and all(map(_is_path, first))
    if are_paths or not first or isinstance(first[0], os.PathLike):
        with open_paths(items, reading) as found:
            yield found
        return
    found = Found(reading)
    found._items = iter([list(items)]) if is_message(first[0]) else items
    yield found


def _begins_as_json(file: InputFile) -> bool:
    with file.open() as stream:
        return stream.read(1) in (b"{", b"[")


def _is_record(row: object) -> bool:
    return isinstance(row, dict) or (isinstance(row, list) and any(map(is_message, row)))


def _divided(table: Rows) -> Iterator[Rows]:
    file, reading = table.file, table.reading
    can_split = file.can_split("utf-8" if table.kind is PARQUET else reading.encoding)
    if table.kind.spans and can_split and (file.size > reading.part_bytes or table.kind is PARQUET):
        spans = table.kind.spans(file, reading)
        yield replace(table, span=next(spans, None))
        yield from (replace(table, span=span) for span in spans)
    else:
        yield table


def _entries(given: str, found: Found, cleanup: ExitStack) -> Iterator[Entry]:
    path = Path(given)
    try:
        if given == "-":
            yield Entry(_spooled(sys.stdin.buffer, _STDIN, found, cleanup))
        elif os.path.isdir(given):  # noqa: PTH112 (an empty string is not this folder)
            yield from _in_folder(path, found.account)
        elif os.path.isfile(given):  # noqa: PTH113 (pathlib raises for a name that is too long)
            yield Entry(InputFile.at(path))
        elif os.path.exists(given):  # noqa: PTH110
            with path.open("rb") as pipe:
                yield Entry(_spooled(pipe, readable(given), found, cleanup))
        elif matches := _matches(given):
            for match in matches:
                if match.is_file():
                    yield Entry(InputFile.at(match), named=False)
                elif match.is_dir() and not given.endswith(("**", "**/*")):
                    yield from _in_folder(match, found.account)
        else:
            raise SplitbenchError(
                f"No file or folder matches {readable(given)!r:.200}. Check the path."
            )
    except OSError as error:
        raise SplitbenchError(f"Cannot read {readable(given)}: {error.strerror}.") from error


def _in_folder(folder: Path, account: Account) -> Iterator[Entry]:
    whole = folder.resolve()
    rules = IgnoreRules.around(whole)

    def leave_out(path: Path, is_folder: bool) -> bool:
        if path.name == ".git":
            return True
        is_link = is_folder and path.is_symlink()
        is_ignored = rules.ignores(whole / path.relative_to(folder), is_folder and not is_link)
        if is_ignored or is_link:
            account.add(IGNORED if is_ignored else _LINKS, readable(path))
        return is_ignored or is_link

    return (Entry(InputFile.at(path), False, True) for path in walk(folder, leave_out))


def _spooled(pipe: BinaryIO, name: str, found: Found, cleanup: ExitStack) -> InputFile:
    """A pipe can be read once, and by one process. What a part can't carry goes to disk."""
    start = pipe.read(found.reading.part_bytes)
    if len(start) < found.reading.part_bytes:
        return InputFile(name, start, len(start))
    path = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="splitbench-")), "input")
    with path.open("wb") as copy:
        copy.write(start)
        shutil.copyfileobj(pipe, copy)
    found.is_local = True
    return InputFile(name, str(path), path.stat().st_size)


def _matches(pattern: str) -> list[Path]:
    if "\0" in pattern:
        return []
    return sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207 (may be absolute)


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if not any(map(str.isalnum, item[:300])):
        return False
    is_pattern = "*" in item and "." in item and len(item.split()) == 1
    return os.path.exists(item) or (is_pattern and bool(_matches(item)))  # noqa: PTH110


def _seems_a_path(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text[:300])) or _is_path(text)


def _plain_row(item: object) -> object:
    """JSON's types. A row's other columns may hold anything, such as dates and pictures."""
    if not isinstance(item, Mapping):
        return plain(item)
    row = {}
    for key, value in item.items():
        try:
            row[key] = plain(value)
        except SplitbenchError:
            row[key] = type(value)
    return row


def _weight(content: object) -> int:
    if isinstance(content, Chat):
        places = (place for message in content.messages for place in texts_of(message))
        return sum(len(holder[key]) for holder, key in places)
    return len(content) if isinstance(content, str) else 0
