"""A folder as a set of files."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.formats import ranks
from splitbench.formats.files import MAX_FILE_BYTES, File, FileSet
from splitbench.formats.folder.adapter import is_adapter
from splitbench.formats.folder.config import CONFIG, OVERRIDING, TEMPLATES
from splitbench.formats.folder.settings import MODEL_FILES
from splitbench.formats.table import (
    FORMATS,
    SUFFIX,
    USUAL_NAMES,
    format_of,
    has_tokenizer,
    is_companion,
    pick,
)
from splitbench.sources.texts.textfile import read_bytes

TRAINING_RECORD = "train.json"  # It is a result too, but a training's folder is known by it.
# Beside a tokenizer, a file of one of these names is obeyed as soon as it exists.
_OBEYED = (
    *USUAL_NAMES,
    *OVERRIDING,
    CONFIG,
    ranks.SETTINGS,
    "config.json",
    *MODEL_FILES,
)
_PARTS = ("vocab.json", "vocab.txt", "merges.txt", TRAINING_RECORD)


class Folder(FileSet):
    """The files directly in a folder, and its named chat templates."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._whole: dict[str, bytes] = {}  # a pipe can be read only once

    def path(self, name: str) -> Path:
        return self.folder / name

    def names(self) -> Iterable[str]:
        # Unlike Path.is_file, this is False for a link to a place that may not be entered.
        paths = [*self.folder.iterdir(), *self.folder.glob(f"{TEMPLATES}*.jinja")]
        found = filter(os.path.isfile, paths)
        return sorted(path.relative_to(self.folder).as_posix() for path in found)

    def read(self, name: str, size: int | None) -> bytes:
        path = self.path(name)
        if size is not None and path.is_file():
            with suppress(OSError), path.open("rb") as file:  # `read_bytes` words the error
                return file.read(size)
        if name not in self._whole:
            self._whole[name] = read_bytes(path, limit=MAX_FILE_BYTES)
        return self._whole[name]

    def digest(self, name: str, size: int | None) -> bytes:
        """A block at a time, which for a large file takes half as long as reading it whole."""
        if size is None and name not in self._whole and self.path(name).is_file():
            with self.path(name).open("rb") as file:
                return file_digest(file, "sha256").digest()
        return super().digest(name, size)


def holds_tokenizer(path: Path) -> bool:
    """Whether a file or folder is meant as a tokenizer, even a damaged one, or is an adapter."""
    try:
        if path.is_dir():
            if has_tokenizer(folder := Folder(path)) or is_adapter(folder):
                return True
            path /= pick(folder, str(path))
        if not path.is_file():
            return True  # a pipe can be read only once
        file = File(Folder(path.parent), path.name)
        return bool(any(row.seems(file) for row in FORMATS) or format_of(file))
    except (SplitbenchError, OSError, RecursionError):
        return False


def would_spoil_tokenizer(path: Path, is_result: Callable[[Path], bool]) -> bool:
    """Whether a result in that file would be read as a part of a tokenizer, or replace one."""
    name = path.name.lower()
    if not (name in _OBEYED or (name in _PARTS and path.exists())):
        return False
    if (name != TRAINING_RECORD and is_result(path)) or not os.access(path.parent, os.R_OK):
        return False
    return bool(Folder(path.parent).find(*USUAL_NAMES, CONFIG, "merges.txt"))


def tokenizer_files(path: Path) -> list[Path]:
    """Every file that may be part of the tokenizer in a folder, or go with the one in a file."""
    folder = Folder(path if path.is_dir() else path.parent)
    return [
        folder.path(name)
        for name in folder.names()
        if is_companion(name) or name in USUAL_NAMES or (path.is_dir() and SUFFIX.search(name))
    ]
