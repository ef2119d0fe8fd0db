"""Decide what becomes of each document: kept whole, cut, or dropped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from splitbench.chat.messages import Chat
from splitbench.commands.fit.changes import Cells, Chunked, Edited, OutputRow, as_row
from splitbench.commands.fit.lengths import Lengths, Measure
from splitbench.commands.fit.setup import WorkerSetup
from splitbench.commands.fit.tally import Tally
from splitbench.engine.splitting import Chunk
from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.documents import Completion, Document, LongText
from splitbench.sources.texts.documents.editing import with_text
from splitbench.sources.texts.documents.layout import columns_in
from splitbench.sources.texts.documents.shapes import shape_of
from splitbench.sources.texts.documents.source_row import SourceRow
from splitbench.sources.texts.textfile import NotTextError

_BLANK = "Rows dropped, as they have no text to make a chunk of ({count}): {}."
_UNCUT = "Rows dropped, as no cut at a whole turn or within one text makes them fit ({count}): {}."
_DROPPED = "Rows dropped, as they are too long ({count}): {}."
_ONE_COLUMN = "Name one column with one text, and each chunk keeps the others."
_BYTES_AROUND_A_ROW = 128
_NO_COLUMNS = SourceRow({})


class Fitter:
    """It adds to `kept` and `dropped`, and about how many bytes that is to `size`.

    `fitting` does so for one document, with pauses.
    """

    def __init__(self, setup: WorkerSetup, tally: Tally) -> None:
        self.kept: list[OutputRow] = []
        self.dropped: list[OutputRow] = []
        self.size = 0
        self._options, self._splitter = setup.options, setup.splitter
        self._totals, self._diagnostics = tally.totals, tally.diagnostics
        self._measure = Measure(setup, tally.diagnostics)
        self._wants_dropped = len(setup.forms) > 1
        self._columns: Sequence[str] = tuple(setup.options.column or ())
        ways = {"split": self._split, "drop": self._keep_or_drop, "truncate": self._truncate}
        self.fitting: Callable[[Document], Iterator[None]] = ways[setup.options.over]

    def _keep_or_drop(self, document: Document) -> Iterator[None]:
        if (lengths := (yield from self._measure.of_document(document))) is None:
            return
        if self._measure.is_over(lengths):
            self._drop(document, max(lengths), _DROPPED)
        else:
            self._keep(document, max(lengths))

    def _split(self, document: Document) -> Iterator[None]:
        text = _only_text(document)
        column = self._text_column(document, text)
        if text is None or column is None:
            raise _unsplittable(document)
        source, place = document.source or _NO_COLUMNS, _place_columns(document)
        chunks = tokens = 0
        repeated = source.size
        try:
            for chunk in self._splitter.split(_blocks(text)):
                if chunks == 1 and isinstance(text, str):
                    repeated = source.size_without(text)
                if chunks:
                    yield
                added = {"text": chunk.text, **place}
                added["start"], added["end"], added["tokens"] = chunk[1:]
                self.kept.append(OutputRow(document, source, Chunked(column, added)))
                self.size += repeated + len(chunk.text) + _BYTES_AROUND_A_ROW
                chunks, tokens = chunks + 1, tokens + chunk.tokens
        except SplitbenchError as error:
            raise _placed(error, document) from None
        if not chunks:
            lengths = yield from self._measure.of_document(document)
            self._drop(document, max(lengths or [0]), _BLANK)
        elif chunks == 1:
            self._totals.whole_rows += 1
            self._totals.whole_tokens += tokens
        else:
            self._count_cut(chunks, tokens)

    def _truncate(self, document: Document) -> Iterator[None]:
        text, prefix = _only_text(document), self._options.prefix
        column = None if text is None else self._text_column(document, text)
        if prefix and column is None:
            raise SplitbenchError(
                f"A prefix goes before one text, and {document.place} holds {_holdings(document)}.",
                "Leave it out.",
            )
        if (lengths := (yield from self._measure.of_document(document))) is None:
            return
        is_over = self._measure.is_over(lengths)
        if not (is_over or (prefix and text)):
            self._keep(document, max(lengths))
        elif text and column is not None:
            self._truncate_text(document, text, column, max(lengths))
        else:
            self._truncate_chat(document, lengths)

    def _truncate_text(
        self, document: Document, text: str | LongText, column: str, tokens: int
    ) -> None:
        try:
            chunk = self._splitter.truncate(_blocks(text))
        except SplitbenchError as error:
            raise _placed(error, document) from None
        if document.source:
            change = Edited(column, partial(with_text, text=chunk.text))
            self._add(self.kept, OutputRow(document, document.source, change))
        else:
            self._add(self.kept, _file_row(document, chunk.text))
        removed = max(0, tokens - self._without_prefix(chunk))
        if chunk.end - chunk.start == len(text) if isinstance(text, str) else not removed:
            self._totals.whole_rows += 1
            self._totals.whole_tokens += chunk.tokens
        else:
            self._count_cut(1, chunk.tokens)
            self._totals.removed_tokens += removed

    def _without_prefix(self, chunk: Chunk) -> int:
        if prefix := self._options.prefix:
            return max(self._measure.of_short_text(chunk.text[len(prefix) :]))
        return chunk.tokens

    def _truncate_chat(self, document: Document, lengths: Lengths) -> None:
        from splitbench.commands.fit.turns import shortened

        if document.source and [isinstance(one, Chat) for one in document.contents] == [True]:
            row = as_row(document.source.value)
            if found := shortened(row, columns_in(row, self._columns), self._measure):
                change, shorter = found
                self._add(self.kept, OutputRow(document, document.source, change))
                self._count_cut(1, max(shorter))
                self._totals.removed_tokens += max(lengths) - max(shorter)
                return
        self._drop(document, max(lengths), _UNCUT)

    def _text_column(self, document: Document, text: object) -> str | None:
        """The one that has the row's text, or None if several are read."""
        if not document.source:
            return "text"
        row, columns = as_row(document.source.value), self._columns or ("text",)
        if len(columns) == 1 and row.get(columns[0]) is text:
            return columns[0]
        if self._columns:
            columns = columns_in(row, columns)
        elif shape := shape_of(row):
            columns = shape.keys
        return columns[0] if len(columns) == 1 or not text else None

    def _keep(self, document: Document, tokens: int) -> None:
        self._add(self.kept, _unchanged(document))
        self._totals.whole_rows += 1
        self._totals.whole_tokens += tokens

    def _drop(self, document: Document, tokens: int, remark: str) -> None:
        # Even if it is unwanted, one gives its columns to a file that would otherwise have none.
        if self._wants_dropped or (document.source and not self.dropped):
            self._add(self.dropped, _unchanged(document))
        self._diagnostics.add(remark, document.place)
        self._totals.dropped_rows += 1
        self._totals.dropped_tokens += tokens

    def _add(self, rows: list[OutputRow], row: OutputRow) -> None:
        rows.append(row)
        self.size += row.source.size + _BYTES_AROUND_A_ROW

    def _count_cut(self, chunks: int, tokens: int) -> None:
        self._totals.cut_rows += 1
        self._totals.chunks += chunks
        self._totals.cut_tokens += tokens


def _only_text(document: Document) -> str | LongText | None:
    """None unless all that it holds is one plain text, or nothing."""
    first, *others = document.contents or ("",)
    return None if others or isinstance(first, Chat | Completion) else first


def _blocks(text: str | LongText) -> str | Iterable[str]:
    return text if isinstance(text, str) else text.chunks()


def _unchanged(document: Document) -> OutputRow:
    if document.source:
        return OutputRow(document, document.source)
    return _file_row(document, "".join(_blocks(_only_text(document) or "")))


def _file_row(document: Document, text: str) -> OutputRow:
    return OutputRow(document, SourceRow({"text": text, "file": document.file}, None, len(text)))


def _place_columns(document: Document) -> Cells:
    if document.number is None:
        return {"file": document.file}
    sheet = document.unit.rpartition(", ")[0]  # Each of a workbook's numbers its rows anew.
    return {"file": f"{document.file}, {sheet}" if sheet else document.file, "row": document.number}


def _holdings(document: Document) -> str:
    if any(isinstance(one, Chat) for one in document.contents):
        return "a chat"
    if any(isinstance(one, Completion) for one in document.contents):
        return "a prompt with an answer"
    return "several texts"


def _unsplittable(document: Document) -> SplitbenchError:
    cause = f"Only a single text can be split, and {document.place} holds {_holdings(document)}."
    is_texts = not any(isinstance(one, Chat | Completion) for one in document.contents)
    return SplitbenchError(cause, _ONE_COLUMN if is_texts else Remedy.OVER)


def _placed(error: SplitbenchError, document: Document) -> SplitbenchError:
    if isinstance(error, NotTextError):  # It comes from reading a long text, and has a place.
        return error
    return SplitbenchError(error.message, f"That is in {document.place}.")
