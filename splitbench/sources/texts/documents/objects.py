"""The documents in what a program hands over: lists, data frames and the objects of `datasets`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from splitbench.chat.messages import Chat, plain
from splitbench.chat.requests import is_message
from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.arrow_rows import dataset_rows
from splitbench.sources.texts.documents.arrow_values import without_padding
from splitbench.sources.texts.documents.cell_contents import TOO_DEEP
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.document import Document
from splitbench.sources.texts.documents.file import BadRow
from splitbench.sources.texts.documents.layout import columns_in
from splitbench.sources.texts.documents.parts import InMemoryPart, documents_in
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.documents.source_row import SourceRow

Convert = Callable[[Any], object]  # copies a value, in JSON's types

_INPUT = "the input"
_AS_TEXT = "Counted as text: {}. To read a file, give a Path."
_FIRST_STRINGS = 100
_FILE_NAME = re.compile(r"[\w./\\*-]+\.(txt|md|jsonl?|ndjson|[ct]sv|parquet|arrow|xlsx)(\.\w+)?")


class Item(NamedTuple):
    """One of the things that were handed over, and its number in its source."""

    source: str
    number: int
    value: object
    convert: Convert


Items = Iterator[Item]


def paths_and_items(sources: Any, reading: Reading) -> tuple[list[str], Items | None]:
    """One string is a path. In a collection, a string is a text and a `Path` is a file."""
    if isinstance(sources, str | os.PathLike):
        return [os.fspath(sources)], None
    if is_splits(sources):
        splits = sources.items()
        return [], chain.from_iterable(
            _numbered(str(name), *_rows(one, reading)) for name, one in splits
        )
    rows, convert = _rows(sources, reading)
    first = list(islice(rows, 1))
    if first and is_message(first[0]):
        return [], _numbered(_INPUT, [[*first, *rows]], convert)
    items = _numbered(_INPUT, chain(first, rows), convert)
    if first and not isinstance(first[0], os.PathLike) and not isinstance(sources, list | tuple):
        return [], items  # It may be endless.
    listed = list(items)
    paths = [os.fspath(item.value) for item in listed if isinstance(item.value, os.PathLike)]
    others = [item for item in listed if not isinstance(item.value, os.PathLike)]
    return paths, iter(others) if others else None


def is_splits(sources: object) -> bool:
    """Whether it is a `DatasetDict`, or the streamed form of one."""
    return isinstance(sources, Mapping) and _library_of(sources) == "datasets"


def in_memory_parts(
    items: Items, reading: Reading, diagnostics: Diagnostics
) -> Iterator[InMemoryPart]:
    batch: list[Document] = []
    size = 0
    for item in items:
        if item.number <= _FIRST_STRINGS and _seems_a_path(item.value):
            diagnostics.add(_AS_TEXT, item.value)
        if document := _document(item, reading, diagnostics):
            batch.append(document)
            size += sum(len(text) for text in document.texts() if isinstance(text, str))
        if size + 64 * len(batch) >= reading.part_bytes:
            yield InMemoryPart(tuple(batch), size)
            batch, size = [], 0
    if batch:
        yield InMemoryPart(tuple(batch), size)


def _seems_a_path(text: object) -> bool:
    if not isinstance(text, str):
        return False
    is_a_name = len(text) < 300 and any(map(str.isalnum, text)) and "\0" not in text
    return is_a_name and bool(_FILE_NAME.fullmatch(text) or os.path.lexists(text))


def _library_of(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def _rows(sources: Any, reading: Reading) -> tuple[Iterator[object], Convert]:
    library = _library_of(sources)
    if library in ("datasets", "pyarrow") and hasattr(sources, "num_rows"):
        return dataset_rows(sources, reading.wanted, as_sources=reading.keep_rows), plain
    if isinstance(sources, bytes | Mapping) or not isinstance(sources, Iterable):
        raise SplitbenchError(
            f"A {type(sources).__name__} is no input. Give paths, or a list of texts or chats."
        )
    if hasattr(sources, "to_dict") and hasattr(sources, "columns"):  # a frame iterates its header
        names = list(sources.columns)
        cells = zip(*(sources[name] for name in names), strict=True)  # type: ignore[index]
        sources = (dict(zip(names, row, strict=True)) for row in cells)
    is_from_arrow = library in ("datasets", "pandas", "polars")
    return iter(sources), without_padding if is_from_arrow else plain


def _numbered(source: str, values: Iterable[object], convert: Convert) -> Items:
    return (Item(source, number, value, convert) for number, value in enumerate(values, 1))


def _document(item: Item, reading: Reading, diagnostics: Diagnostics) -> Document | None:
    given = item.value
    if isinstance(given, Chat):
        diagnostics.has_text = True
        source = SourceRow.of(vars(given)) if reading.keep_rows else None
        return Document(item.source, (given,), item.number, "item", source=source)
    value, original = given[:2] if isinstance(given, SourceRow) else (given, given)
    row = _plain_row(value, item.convert)
    if any("," in column for column in reading.columns):
        reading = replace(reading, columns=columns_in(row, reading.columns))
    if reading.keep_rows:
        row = SourceRow.of(row, original)
    return next(documents_in([(item.number, row)], item.source, "item", reading, diagnostics))


def _plain_row(row: object, convert: Convert) -> object:
    """JSON's types. A row's other columns may hold anything, such as pictures."""
    if isinstance(row, os.PathLike):
        return BadRow("is a path", "Give paths and texts together in a list.")
    if isinstance(row, Mapping):
        return {key: _plain_cell(value, convert) for key, value in row.items()}
    return _plain_cell(row, convert)


def _plain_cell(value: object, convert: Convert) -> object:
    try:
        return value if isinstance(value, str | BadRow) else convert(value)
    except SplitbenchError as error:
        return BadRow("is no text or chat", error.message)
    except RecursionError:
        return TOO_DEEP
