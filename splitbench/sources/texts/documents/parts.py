"""The shares of the input that a worker reads by itself."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from splitbench.chat.messages import Chat
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents.account import Account
from splitbench.sources.texts.documents.cells import (
    CHAT_COLUMNS,
    cell,
    contents_of,
    is_encodable,
    label_in,
    no_language,
)
from splitbench.sources.texts.documents.csv_rows import RowWithCR
from splitbench.sources.texts.documents.document import Content, Document, LongText, place_of
from splitbench.sources.texts.documents.file import BadRow, DamagedError, FileRange, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import PARQUET, TableKind
from splitbench.sources.texts.textfile import HEAD_BYTES, LINE_ENDS_CHANGED, NotTextError

BINARY = "Binary files left out ({count}): {}."
UNDECODED = "Files left out, as they do not decode ({count}): {}. " + Remedy.ENCODING
BAD_ROWS = "Broken rows skipped ({count}): {}."
EMPTY_CELLS = "Null or empty cells, which count as no text ({count}): {}."
_SEVERAL_CHATS = "Rows with several chats, each counted as a whole prompt ({count}): {}."
_NULL_FIELDS = (
    "Tools or calls with null fields, which are counted ({count}): {}. Parquet adds those where "
    "rows have different fields, unless they are stored as JSON text."
)


class Part(Protocol):
    @property
    def size(self) -> int:
        """Its share of the input's bytes."""

    def read(self, account: Account) -> Iterator[Document]:
        """Its documents, in order. What is left out or worth a remark goes into `account`."""


class Entry(NamedTuple):
    """A file, and whether the user named it or it was only met in a folder or by a pattern."""

    file: InputFile
    named: bool = True
    in_folder: bool = False


@dataclass(frozen=True)
class TextFiles:
    """Files that are a document each."""

    entries: tuple[Entry, ...]
    reading: Reading

    @property
    def size(self) -> int:
        return sum(entry.file.size for entry in self.entries)

    def read(self, account: Account) -> Iterator[Document]:
        for file, named, _ in self.entries:
            may_skip = self.reading.skip_bad or not named
            try:
                if may_skip and self._is_binary(file):
                    account.add(BINARY, file.name)
                    continue
                content = self._content(LongText(file, self.reading, account), check=may_skip)
            except (NotTextError, DamagedError) as error:
                if not may_skip:
                    raise
                account.add(UNDECODED if isinstance(error, NotTextError) else BINARY, file.name)
                continue
            account.has_text |= bool(content)
            yield Document(file.name, (content,) if content else ())

    def _is_binary(self, file: InputFile) -> bool:
        """As git decides it, where text has no NUL of its own."""
        with file.open() as stream:
            head = stream.read(HEAD_BYTES)
        return b"\0" in head and b"\0" not in "a".encode(self.reading.encoding)

    def _content(self, text: LongText, *, check: bool) -> Content:
        """With `check` a long text is read through, since half a document can't be taken back."""
        blocks, room = [], self.reading.part_bytes
        for block in text.chunks():
            if (room := room - len(block)) >= 0:
                blocks.append(block)
            elif not check:
                break
        return "".join(blocks) if room >= 0 else text


@dataclass(frozen=True)
class Rows:
    """A table, or a span of it. `reading` has the columns that this table is read by."""

    file: InputFile
    kind: TableKind
    reading: Reading
    span: FileRange | None = None

    @property
    def size(self) -> int:
        return (self.span or self.file).size

    def read(self, account: Account) -> Iterator[Document]:
        rows = self.kind.rows(self.file, self.span, self.reading)
        return documents_in(rows, self.file.name, self.kind.unit, self.reading, account)


@dataclass(frozen=True)
class Carried:
    """Documents from an iterable, which no worker could fetch."""

    documents: tuple[Document, ...]
    size: int

    def read(self, account: Account) -> Iterator[Document]:
        return iter(self.documents)


def documents_in(
    rows: Iterable[tuple[int, object]], name: str, unit: str, reading: Reading, account: Account
) -> Iterator[Document]:
    only = reading.columns[0] if len(reading.columns) == 1 else None
    by = reading.language_column
    only = None if by or str(only).lower() in CHAT_COLUMNS else only
    for number, row in rows:
        if type(row) is RowWithCR:
            account.add(LINE_ENDS_CHANGED, place_of(name, number, unit))
        # Nearly every row is one text, and for short ones the general way takes as long as parsing.
        text = row.get(only) if only and isinstance(row, dict) else None
        if text and isinstance(text, str) and is_encodable(text):
            account.has_text = True
            yield Document(name, (text,), number, unit)
            continue
        found = contents_of(row, reading.columns)
        language = label_in(row, by) if by else ""
        if by and not language and not isinstance(found, BadRow):
            found = no_language(by)
        if isinstance(found, BadRow):
            fault = f"{place_of(name, number, unit)} {found.cause}"
            if not reading.skip_bad:
                message = f"{fault[0].upper()}{fault[1:]}. {found.advice} {Remedy.SKIP_BAD}"
                raise SplitbenchError(message)
            is_last = "after it" in found.advice
            account.add(BAD_ROWS, fault + " (and all after it is lost)" * is_last)
            continue
        contents, empty = found
        for _ in range(empty):
            account.add(EMPTY_CELLS, place_of(name, number, unit))
        if sum(isinstance(each, Chat) for each in contents) > 1:
            account.add(_SEVERAL_CHATS, place_of(name, number, unit))
        if unit == PARQUET.unit and _has_null_in_tools(row, reading.columns, contents):
            account.add(_NULL_FIELDS, place_of(name, number, unit))
        if contents:
            account.has_text = True
        yield Document(name, tuple(contents), number, unit, language)


def _has_null_in_tools(row: object, columns: Iterable[str], contents: Iterable[Content]) -> bool:
    """In a chat's tools or the arguments of its calls, as they are stored."""
    places = ("tools", *(f"{column}.tool_calls.function.arguments" for column in columns))
    is_chat = any(isinstance(each, Chat) for each in contents)
    return is_chat and any(_has_null(cell(row, place, []) or []) for place in places)


def _has_null(value: object) -> bool:
    inner = [*value.values()] if isinstance(value, dict) else value
    return any(map(_has_null, inner)) if isinstance(inner, list) else value is None
