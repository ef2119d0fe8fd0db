"""The options for reading a user's text, from those of one file to those of a data set."""

import io
import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, fields
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from splitbench.jobs.flags import typed_text
from splitbench.jobs.options import Options, option

if TYPE_CHECKING:
    from splitbench.sources.texts.documents import Dataset, Reading
    from splitbench.sources.texts.documents.file import InputFile

# One path or pattern, or any collection of texts, chats, rows and `Path`s.
Sources = str | os.PathLike[str] | Iterable[Any]
# A file's path, its size, and how many of a request's bytes are its content or its start.
Listing = Sequence[tuple[str, int, int]]

TEXT_GROUP = "reading text files"
DOCUMENTS_GROUP = "documents"
_PAGE_PART_BYTES = 2**16  # sets how much of a long text a page reads between two pauses


class TextOptions(Options):
    _: KW_ONLY
    encoding: str = option(
        default="utf-8",
        group=TEXT_GROUP,
        metavar="NAME",
        help="their encoding (default: %(default)s)",
    )
    keep_line_ends: bool = option(
        default=False, group=TEXT_GROUP, help="keep CRLF and CR, which are otherwise LF"
    )


class ColumnOption(Options):
    _: KW_ONLY
    column: str | Iterable[str] | None = option(
        default=None,
        group=DOCUMENTS_GROUP,
        action="append",
        type=typed_text,
        metavar="NAME",
        help="a table's column, with dots for a nested field; repeat it or use commas (default: "
        "a text, a chat, a prompt and its answers, Alpaca's columns or a batch request)",
    )


class DocumentOptions(ColumnOption, TextOptions):
    """Enough for a sample, which leaves out what it can't read."""

    _: KW_ONLY
    whole_files: bool = option(
        default=False, group=DOCUMENTS_GROUP, help="take every file as one text, none as a table"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "column", self.reading().columns or None)

    def reading(self, **more: Any) -> "Reading":
        """The reader's settings: each of these options that it knows by name, and `more`."""
        from splitbench.sources.texts.documents import Reading

        known = {one.name for one in fields(Reading)}
        chosen = {name: value for name, value in vars(self).items() if name in known}
        return Reading.checked(self.column, **chosen | more)


class LanguageColumnOption(Options):
    _: KW_ONLY
    language_column: str | None = option(
        default=None,
        group=DOCUMENTS_GROUP,
        type=typed_text,
        metavar="NAME",
        help="the column that has each row's language (default: go by file and folder names)",
    )


class DatasetOptions(DocumentOptions):
    _: KW_ONLY
    skip_bad: bool = option(
        default=False,
        group=DOCUMENTS_GROUP,
        help="leave out broken rows and files that can't be read as text, and say how many",
    )

    def open(self, sources: Sources, **more: Any) -> AbstractContextManager["Dataset"]:
        from splitbench.sources.texts.documents import open_held, open_sources

        if isinstance(sources, PageFiles):
            return open_held(sources, self.reading(part_bytes=_PAGE_PART_BYTES, **more))
        return open_sources(sources, self.reading(**more))


class PageFiles(list["InputFile"]):
    """What a page was handed, in the command's order: a folder's files, then its folders."""

    def __init__(self, listing: Listing, data: bytes) -> None:
        from splitbench.sources.texts.documents.file import InputFile

        stream = io.BytesIO(data)
        super().__init__(
            InputFile(path, stream.read(length), size) for path, size, length in listing
        )
        self.sort(key=lambda file: (PurePosixPath(file.name).parent.parts, file.name))
