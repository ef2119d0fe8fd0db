"""Refuse, by what it is, a file that is about to be read as one text and is none."""

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.signatures import FileType, type_of
from splitbench.sources.texts.textfile import HEAD_BYTES


class UnreadableError(SplitbenchError):
    """A file holds documents or data in a form that is not read, such as PDF."""


class BinaryError(SplitbenchError):
    """A file holds no text: a picture, sound, an archive, weights or object code."""


def check_readable(file: InputFile, encoding: str = "utf-8") -> None:
    """Raise `UnreadableError` or `BinaryError`, which says what the file is and what to do.

    It takes one short read. Text passes, even if it is not in `encoding`.
    """
    if found := file_type(file, encoding):
        raise (UnreadableError if found.has_text else BinaryError)(found.told_of(file.name))


def file_type(file: InputFile, encoding: str = "utf-8") -> FileType | None:
    """What the file is once any compression is undone, or None for text."""
    with file.open() as stream:
        return type_of(stream.read(HEAD_BYTES), stream, file.name, encoding)
