"""The rows of JSON Lines, and of one JSON value."""

import json
from collections.abc import Iterator

from splitbench.chat.requests import is_message
from splitbench.sources.texts.documents.document import line_start
from splitbench.sources.texts.documents.file import BadRow, FileRange, InputFile
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import MIB, TextReader, check_size

_DECODER = json.JSONDecoder()
_SPACE = " \t\r\n"


def line_rows(
    file: InputFile, span: FileRange | None, reading: Reading
) -> Iterator[tuple[int, object]]:
    """Each line's value, with its number. Blank lines are no rows."""
    with file.text(reading.encoding, span) as reader:
        number = span.first - 1 if span else 0
        for line in reader.lines_with_ends("\n"):
            row = _parsed(line)
            # A file whose lines end in CR alone comes as one line, which is no JSON.
            if isinstance(row, BadRow) and "}\r" in line.rstrip():
                for piece in line.rstrip().split("\r"):
                    number += 1
                    if piece.strip():
                        yield number, _parsed(piece)
                continue
            number += 1
            if not isinstance(row, BadRow) or line.strip():
                yield number, row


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
    """Each item of an array with its line. A list of messages, or any other value, is one row."""
    with file.text(reading.encoding) as reader:
        items = _Values(reader, file.name).items()
        for line, item in items:
            if is_message(item) and not reading.columns:
                rest = list(items)
                broken = [row for row in rest if isinstance(row[1], BadRow)]
                yield broken[0] if broken else (line, [item, *(other for _, other in rest)])
                return
            yield line, item
            break
        yield from items


def holds_lines(file: InputFile, reading: Reading) -> bool:
    """Whether a .json file is JSON Lines, as many data sets' are."""
    with file.text(reading.encoding) as reader:
        values = _Values(reader, file.name)
        if values.peek() != "{":
            return False
        line = values.line
        return not isinstance(values.take(), BadRow) and values.line == line


def _parsed(line: str) -> object:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        return _not_json(error, "A .jsonl file holds one object on each line.")


def _not_json(error: Exception, advice: str) -> BadRow:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "Too deep or too long"
    return BadRow("is not JSON", f"{advice} The parser says: {cause.removesuffix(' at')}.")


class _Values:
    """JSON values from a stream. The standard parser does the work, on a window that slides."""

    def __init__(self, reader: TextReader, name: str) -> None:
        self._blocks = reader.blocks(keep_line_ends=False, errors="surrogateescape")
        self._name, self._text, self._at, self.line = name, "", 0, 1

    def items(self) -> Iterator[tuple[int, object]]:
        """After a fault nothing tells where the next item begins, so it is the last."""
        lost = "Nothing after it can be read."
        is_array = self.peek() == "["
        self._advance(self._at + is_array)
        more = self.peek() != "]" if is_array else bool(self.peek())
        while more:
            line, item = self.line, self.take()
            yield self.line if isinstance(item, BadRow) else line, item
            if isinstance(item, BadRow):
                return
            if more := self.peek() == "," if is_array else bool(self.peek()):
                self._advance(self._at + is_array)
                self.peek()
        if is_array and self.peek() != "]":
            yield self.line, BadRow("is not JSON", f"A comma or the closing ] is missing. {lost}")
        elif is_array:
            self._advance(self._at + 1)
            if self.peek():
                yield self.line, BadRow("is not JSON", "More follows the array's closing ].")

    def peek(self) -> str:
        """The next character that is no space."""
        while self._at < len(self._text) or self._extend():
            if (character := self._text[self._at]) not in _SPACE:
                return character
            self.line += character == "\n"
            self._at += 1
        return ""

    def take(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_edge = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if at_edge and self._extend():
                    continue
                self._advance(error.pos)
                return _not_json(error, "Nothing after it can be read.")
            except (ValueError, RecursionError) as error:
                return _not_json(error, "Nothing after it can be read.")
            if end < len(self._text) - 16 or not self._extend():  # a number may go on
                self._advance(end)
                return value

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _extend(self) -> bool:
        """At least double what is unread, so that a long value is parsed only a few times."""
        pieces = [self._text[self._at :]]
        check_size(len(pieces[0]), f"A value in {self._name}")
        room = max(len(pieces[0]), MIB // 8)
        while room > 0 and (block := next(self._blocks, "")):
            pieces.append(block)
            room -= len(block)
        if len(pieces) > 1:
            self._text, self._at = "".join(pieces), 0
        return len(pieces) > 1
