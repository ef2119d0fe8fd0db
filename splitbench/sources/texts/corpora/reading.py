"""Read a corpus's files no further than a sample needs, and keep account of what is left out."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

from splitbench.chat.messages import texts_of
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.corpora.base import DEFAULT_SAMPLE_MB
from splitbench.sources.texts.corpora.by_language import JSON_LINES, TEXT
from splitbench.sources.texts.documents.account import Account
from splitbench.sources.texts.documents.cells import (
    ABSENT,
    DEFAULT_COLUMNS,
    cell,
    contents_of,
    label_in,
    no_language,
)
from splitbench.sources.texts.documents.columns import NoColumnError, columns_of
from splitbench.sources.texts.documents.csv_rows import RowWithCR
from splitbench.sources.texts.documents.document import place_of
from splitbench.sources.texts.documents.file import BadRow, DamagedError, InputFile, NotHeldError
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.tables import KINDS, kind_of
from splitbench.sources.texts.textfile import LINE_ENDS_CHANGED, NotTextError, TextReader


@dataclass(frozen=True)
class ReadOptions:
    """How to read a user's files. `columns` take the place of `text_field`."""

    sample_mb: float = DEFAULT_SAMPLE_MB
    parallel: bool = False
    text_field: str = "text"
    encoding: str = "utf-8"
    keep_line_ends: bool = False
    columns: tuple[str, ...] = ()
    language_column: str | None = None

    @property
    def names_a_column(self) -> bool:
        return bool(self.columns or self.language_column)

    @property
    def reading(self) -> Reading:
        named = self.columns or (() if self.text_field == "text" else (self.text_field,))
        return Reading(named, encoding=self.encoding, keep_line_ends=self.keep_line_ends)

    def signature(self) -> dict[str, Any]:
        """Columns are there only if they are named, so that other results stay as they were."""
        fields = asdict(self)
        columns = [*fields.pop("columns")], fields.pop("language_column")
        named = zip(("column", "language_column"), columns, strict=True)
        return fields | {key: value for key, value in named if value}


class FileReading:
    """One pass over some files. `fault` is the first reason why something was left out.

    The files in `plain` are text, though they have a table's name.
    """

    def __init__(self, options: ReadOptions, plain: Iterable[str] = ()) -> None:
        self._options, self._plain = options, set(plain)
        self.findings = Account()
        self.fault: str | None = None

    def documents(self, files: Iterable[InputFile], size: int) -> Generator[str, None, None]:
        """Each record, and each other file as far as a sample of `size` bytes can reach in it."""
        for file in files:
            blocks: list[str] = []
            try:
                if self._is_table(file):
                    yield from (text for _, text in self._records(file) if text)
                    continue
                for block in self._blocks(file, size):
                    blocks.append(block)
            except (NotTextError, DamagedError, NoColumnError) as error:
                self._leave_out(file, error)
                continue
            except NotHeldError as error:
                self._leave_out(file, error)
                yield "".join(blocks)
                return
            document = "".join(blocks)
            size -= len(document.encode())
            yield document

    def labelled(self, files: Iterable[InputFile]) -> Iterator[tuple[str, str]]:
        """Each record's language, as its column has it, and text."""
        for file in files:
            if not self._is_table(file):
                self.findings.add("Not read, being no table: {}.", file.name)
                continue
            try:
                yield from ((label, text) for label, text in self._records(file) if text)
            except (NotTextError, DamagedError, NoColumnError, NotHeldError) as error:
                self._leave_out(file, error)

    def lines(self, files: Iterable[InputFile]) -> Generator[str | None, None, None]:
        """Each line or record, but for a file's last blank lines. A bad record is None."""
        for file in files:
            if self._is_table(file):
                yield from (text for _, text in self._records(file))
                continue
            blank: list[str] = []
            with self._reader(file) as reader:
                for line in reader.lines() if reader else ():
                    blank.append(line)
                    if line.strip():
                        yield from blank
                        blank.clear()

    def _is_table(self, file: InputFile) -> bool:
        return file.suffix in KINDS and file.name not in self._plain

    def _leave_out(self, file: InputFile, error: SplitbenchError) -> None:
        self.fault = self.fault or str(error)
        if isinstance(error, NotHeldError):
            self.findings.add("The sample ends early, as a page reads only so far: {}.", file.name)
        elif isinstance(error, NotTextError):
            cause = f"Left out, not being {self._options.encoding} text: {{}}. "
            self.findings.add(cause + Remedy.ENCODING, file.name)
        else:
            self.findings.add("Left out: {}", error)

    def _blocks(self, file: InputFile, size: int) -> Iterator[str]:
        with self._reader(file) as reader:
            if not reader:
                return
            for block in reader.blocks(keep_line_ends=self._options.keep_line_ends):
                yield block
                if (size := size - len(block.encode())) <= 0:
                    break
            for remark in reader.remarks:
                self.findings.add(remark, file.name)

    def _records(self, file: InputFile) -> Iterator[tuple[str, str | None]]:
        """Each row's language, if a column has it, and its text, or None for a bad row."""
        reading, by = self._options.reading, self._options.language_column
        kind = kind_of(file, reading)
        # JSON Lines may lack a field in any line, so each line answers for itself.
        columns = reading.columns if file.suffix in JSON_LINES else columns_of(file, kind, reading)
        reading = replace(reading, columns=(*(columns or ("text",)), *filter(None, [by])))
        if by:
            columns_of(file, kind, replace(reading, columns=(by,)))
        for number, row in kind.rows(file, None, reading):
            if isinstance(row, RowWithCR):
                self.findings.add(LINE_ENDS_CHANGED, place_of(file.name, number, kind.unit))
            label, text = label_in(row, by) if by else "", _text(row, columns)
            if isinstance(text, str) and by and not label:
                text = no_language(by)
            if isinstance(text, BadRow):
                where = place_of(file.name, number, kind.unit)
                fault = f"{where[0].upper()}{where[1:]} {text.cause}. {text.advice}"
                self.fault = self.fault or fault.replace(Remedy.COLUMN, Remedy.TEXT_FIELD)
                self.findings.add(f"Left out, as the record {text.cause}: {{}}.", where)
            yield label, text if isinstance(text, str) else None

    @contextmanager
    def _reader(self, file: InputFile) -> Iterator[TextReader | None]:
        """None for a binary file that only has a source file's name."""
        encoding = self._options.encoding
        with file.text(encoding) as reader:
            if b"\0" in reader.head and encoding == "utf-8" and file.suffix not in TEXT:
                self.findings.add("Left out, being binary, compressed or UTF-16: {}.", file.name)
                yield None
            else:
                yield reader


def _text(row: object, columns: tuple[str, ...]) -> str | BadRow:
    """Several cells, or a chat's messages, are the lines of one text."""
    if not columns:
        usual = (name for name in DEFAULT_COLUMNS if cell(row, name) is not ABSENT)
        columns = (next(usual, "text"),)
    if isinstance(found := contents_of(row, columns), BadRow):
        return found
    lines: list[str] = []
    for each in found[0]:
        if isinstance(each, str):
            lines.append(each)
        else:
            lines += (part[key] for message in each.messages for part, key in texts_of(message))
    if not lines and all(cell(row, column) != "" for column in columns):
        return BadRow(f"has no text in {columns[0]!r}", Remedy.TEXT_FIELD)
    return "\n".join(lines)
