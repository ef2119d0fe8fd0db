"""One document, and a text too long to hold."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from splitbench.chat.messages import REASONING, Chat, texts_of
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.file import FileRange, InputFile, NotHeldError
from splitbench.sources.texts.documents.place import Place
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.source_row import SourceRow
from splitbench.sources.texts.textfile import NotTextError

ENDS_EARLY = "The sample ends early, as a page reads only so far: {}."


@dataclass(frozen=True)
class LongText:
    """A text file that is read a chunk at a time, as often as wanted and in any process."""

    file: InputFile
    reading: Reading
    diagnostics: Diagnostics = field(default_factory=Diagnostics, compare=False)
    span: FileRange | None = None  # only these bytes of it, if the file `can_split`

    def chunks(self) -> Iterator[str]:
        """The text, cut anywhere."""
        try:
            yield from self._blocks(self.span)
        except NotTextError:
            if self.span:  # Only a reading from the start can name the position and the line.
                deque(self._blocks(None), 0)
            raise

    def start(self, size: int) -> str:
        """At least `size` bytes of it, if it has that many and a page holds them."""
        blocks = []
        try:
            for block in self._blocks(None, size):
                blocks.append(block)
        except NotHeldError:
            if not blocks:
                raise
            self.diagnostics.add(ENDS_EARLY, self.file.name)
        return "".join(blocks)

    def _blocks(self, span: FileRange | None, size: int | None = None) -> Iterator[str]:
        with self.file.text(self.reading.encoding, span) as reader:
            for block in reader.blocks(keep_line_ends=self.reading.keep_line_ends):
                yield block
                if size is not None and (size := size - len(block.encode())) <= 0:
                    break
        for remark in reader.remarks:
            if self.file.name not in self.diagnostics.named(remark):
                self.diagnostics.add(remark, self.file.name)


Content = str | Chat | LongText


class Document(NamedTuple):
    """`number` counts from 1 in `unit`: a `line`, a `row` or an `item`. A whole file has none."""

    file: str
    contents: tuple[Content, ...]
    number: int | None = None
    unit: str = "line"
    language: str = ""  # as the reading's column for that has it
    separate: bool = False  # Each content is a model's whole input, as a preference's two are.
    source: SourceRow | None = None  # of a row, if the reading is to `keep_rows`

    @property
    def place(self) -> Place:
        return Place(self.file, self.number, self.unit)

    def texts(self) -> Iterator[str | LongText]:
        """Its contents, with what the messages say in the place of a chat."""
        for content in self.contents:
            yield from message_texts(content) if isinstance(content, Chat) else (content,)


def message_texts(chat: Chat) -> Iterator[str]:
    """Reasoning stands in a message under several names, and is given once."""
    for message in chat.messages:
        if len(places := texts_of(message)) == 1:
            [(holder, key)] = places
            yield holder[key]
            continue
        yield from dict.fromkeys(holder[key] for holder, key in places if key in REASONING)
        yield from (holder[key] for holder, key in places if key not in REASONING)


def line_start(stream: BinaryIO, at: int) -> int:
    """Where the first line that begins at or after `at` does."""
    if not at:
        return 0
    stream.seek(at - 1)
    while (piece := stream.readline(2**16)) and not piece.endswith(b"\n"):
        pass
    return stream.tell()
