"""The rows of JSON Lines, and of one JSON value."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from splitbench.chat.fields import ends_in_a_string
from splitbench.chat.requests import is_message
from splitbench.sources.texts.documents.document import line_start
from splitbench.sources.texts.documents.file import BadRow, FileRange, InputFile
from splitbench.sources.texts.documents.json_recovery import (
    OPENING_CHARACTERS,
    is_last_item,
    next_item,
)
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.source_row import JsonLine, JsonText, SourceRow
from splitbench.sources.texts.textfile import MIB, TextReader, check_size

_DECODER = json.JSONDecoder()
_SPACE = " \t\r\n"
_SEPARATOR = re.compile(r"[ \t\r\n]*(,?)")
_LOOK_AHEAD = MIB // 4


def line_rows(
    file: InputFile, span: FileRange | None, reading: Reading, *, as_sources: bool = False
) -> Iterator[tuple[int, object]]:
    """Each line's value or `SourceRow`, with its number. Blank lines are no rows."""
    with file.text(reading.encoding, span) as reader:
        number = span.first - 1 if span else 0
        for line in reader.lines_with_ends("\n"):
            row = _parsed(line)
            # A file whose lines end in CR alone comes as one line, which is no JSON.
            if isinstance(row, BadRow) and "}\r" in line.rstrip():
                for piece in line.rstrip().split("\r"):
                    number += 1
                    if piece.strip():
                        row = _parsed(piece)
                        yield number, _source(row, piece) if as_sources else row
                continue
            number += 1
            if not isinstance(row, BadRow) or line.strip():
                yield number, _source(row, line) if as_sources else row


def _source(row: object, line: str) -> SourceRow:
    return SourceRow(row, JsonLine(line.rstrip("\r\n")), len(line))


def line_spans(file: InputFile, reading: Reading) -> Iterator[FileRange]:
    """Runs of whole lines. Counting the lines here is what lets each run number its own."""
    start, first = 0, 1
    with file.open() as stream:
        while block := stream.read(min(reading.part_bytes, file.size - start)):
            stop = min(line_start(stream, start + len(block)), file.size)
            yield FileRange(start, stop, first, stop - start)
            start, first = stop, first + block.count(b"\n") + (not block.endswith(b"\n"))


def value_rows(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    return ((number, source.value) for number, source in value_sources(file, span, reading))


def value_sources(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, SourceRow]]:
    """Each item of an array with its number. A list of messages, or any other value, is one row."""
    with file.text(reading.encoding) as reader:
        items = _Values(reader, file).items()
        for first in islice(items, 1):
            is_chat = is_message(first.value) and not reading.columns
            yield 1, _joined([first, *items]) if is_chat else first
        yield from enumerate(items, 2)


def _joined(items: list[SourceRow]) -> SourceRow:
    if broken := [item for item in items if isinstance(item.value, BadRow)]:
        return broken[0]
    text = JsonText(f"[{', '.join(str(item.original) for item in items)}]")
    return SourceRow([item.value for item in items], text, len(text))


def holds_lines(file: InputFile, reading: Reading) -> bool:
    """Whether a .json file is JSON Lines, as many data sets' are."""
    with file.text(reading.encoding) as reader:
        values = _Values(reader, file)
        if values.peek() != "{":
            return False
        line = values.line
        return not isinstance(values.take().value, BadRow) and values.line == line


def _parsed(line: str) -> object:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        advice = "A .jsonl file holds one object on each line. "
        if line.strip() == "[":
            advice += "If this one is a single list, end its name in .json. "
        return _not_json(error, advice=advice)


def _not_json(error: Exception, place: str = "", advice: str = "") -> BadRow:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "Too deep or too long"
    advice += f"The parser says: {cause.removesuffix(' at')}."
    return BadRow(f"is not JSON{place}", advice)


def _past_separator(text: str, end: int) -> int:
    """Where an item that ends at `end` has had its comma, unless it is the last."""
    match = _SEPARATOR.match(text, end)
    if match and (match[1] or text.startswith("]", match.end())):
        return match.end()
    raise json.JSONDecodeError("Expecting ',' or ']'", text, match.end() if match else end)


class _Values:
    """JSON values from a stream. The standard parser does the work, on a window that slides."""

    def __init__(self, reader: TextReader, file: InputFile) -> None:
        self._blocks = reader.blocks(keep_line_ends=False, errors="surrogateescape")
        self._file, self._text, self._at, self.line = file, "", 0, 1
        self._opening = ""  # of the last sound item

    def items(self) -> Iterator[SourceRow]:
        """Those of an array, or else the values that follow one another."""
        if self.peek() != "[":
            while self.peek():
                yield (item := self.take())
                if isinstance(item.value, BadRow):
                    self._skip_value()
            return
        self._advance(self._at + 1)
        while self.peek() != "]":
            item, size = self._parse(in_array=True)
            if isinstance(item.value, BadRow):
                self._skip_item(item.value, size)
            else:
                self._opening = self._text[self._at : self._at + OPENING_CHARACTERS]
                self._advance(self._at + size)
            yield item
        self._advance(self._at + 1)
        if self.peek():
            raise self._file.damaged(f"more follows the array's closing ] in line {self.line}")

    def peek(self) -> str:
        """The next character that is no space."""
        while self._at < len(self._text) or self._extend():
            if (character := self._text[self._at]) not in _SPACE:
                return character
            self.line += character == "\n"
            self._at += 1
        return ""

    def take(self) -> SourceRow:
        """The next value. A broken one stays unread."""
        item, size = self._parse(in_array=False)
        if not isinstance(item.value, BadRow):
            self._advance(self._at + size)
        return item

    def _parse(self, *, in_array: bool) -> tuple[SourceRow, int]:
        """The next value and its length with any comma, or the fault and how far off that is."""
        while True:
            try:
                value, stop = _DECODER.raw_decode(self._text, self._at)
                end = _past_separator(self._text, stop) if in_array else stop
            except json.JSONDecodeError as error:
                at_edge = error.pos > len(self._text) - 16 or ends_in_a_string(error)
                if at_edge and self._extend():
                    continue
                line = self.line + self._text.count("\n", self._at, error.pos)
                return SourceRow(_not_json(error, f" (line {line})")), error.pos - self._at
            except (ValueError, RecursionError) as error:
                return SourceRow(_not_json(error, f" (line {self.line})")), 0
            if end < len(self._text) - 16 or not self._extend():  # a number may go on
                text = JsonText(self._text[self._at : stop])
                return SourceRow(value, text, len(text)), end - self._at

    def _skip_item(self, bad: BadRow, fault: int) -> None:
        while len(self._text) - self._at < fault + _LOOK_AHEAD and self._extend():
            pass
        while (at := next_item(self._text, self._at, self._at + fault, self._opening)) is None:
            if self._extend():
                continue
            rest = self._text[self._at :].rstrip()
            if not is_last_item(rest):
                cause = f"an item {bad.cause}, and the array's end was not found after it"
                raise self._file.damaged(cause)
            at = self._at + len(rest) - 1
            break
        self._advance(at)

    def _skip_value(self) -> None:
        """Programs that write one value after another begin each on a new line."""
        while (at := self._text.find("\n{", self._at)) < 0 and self._extend():
            pass
        self._advance(len(self._text) if at < 0 else at)

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _extend(self) -> bool:
        """At least double what is unread, so that a long value is parsed only a few times."""
        pieces = [self._text[self._at :]]
        check_size(len(pieces[0]), f"A value in {self._file.name}")
        room = max(len(pieces[0]), MIB // 8)
        while room > 0 and (block := next(self._blocks, "")):
            pieces.append(block)
            room -= len(block)
        if len(pieces) > 1:
            self._text, self._at = "".join(pieces), 0
        return len(pieces) > 1
