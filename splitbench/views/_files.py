"""The files that a reader has chosen, as a request brings them."""

import io
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import PurePosixPath
from typing import Any

from splitbench.sources.texts.documents import Dataset, Reading, open_held
from splitbench.sources.texts.documents.file import InputFile

_PART_BYTES = 2**16  # sets how much of a long text is read between two pauses

# A file's path, its size, and how many of the request's bytes are its content or its start.
Listing = Sequence[tuple[str, int, int]]


def held_files(files: Listing, data: bytes) -> list[InputFile]:
    """In the command's order: a folder's files by name, then its folders."""
    stream = io.BytesIO(data)
    held = [InputFile(path, stream.read(length), size) for path, size, length in files]
    return sorted(held, key=lambda file: (PurePosixPath(file.name).parent.parts, file.name))


def open_listed(files: Listing, data: bytes, **reading: Any) -> AbstractContextManager[Dataset]:
    return open_held(held_files(files, data), Reading.checked(**reading, part_bytes=_PART_BYTES))


def names_in(files: Listing) -> list[str]:
    """The files and folders as they were chosen."""
    return [*dict.fromkeys(path.split("/")[0] for path, _, _ in files)]
