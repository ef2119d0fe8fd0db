"""What a reader is given: one file of a set, read no further than the reader asks."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from splitbench.chat.templates import NO_CHAT, ChatFormat
from splitbench.engine.pipeline import Pipeline
from splitbench.errors import SplitbenchError
from splitbench.formats.json_object import read_float
from splitbench.formats.mistakes import describe_json_error
from splitbench.model_settings import NO_SETTINGS, ModelSettings

HEAD_BYTES = 4096
MAX_FILE_BYTES = 256 * 2**20


class FetchError(SplitbenchError):
    """A file's bytes could not be had. The message names the file."""


class Loaded(NamedTuple):
    """What a reader returns in place of a bare pipeline, if its files hold more.

    `changes` spells out what a folder's settings made of the file, if they change any id.
    """

    pipeline: Pipeline
    chat: ChatFormat = NO_CHAT
    warnings: Sequence[str] = ()
    changes: bytes = b""
    settings: ModelSettings = NO_SETTINGS


class FileSet(ABC):
    """Files that lie together: in a folder, in a Hub repository, or as a page was given them."""

    unfetched: Sequence[str] = ()
    """What was looked for and may well exist, while the Hub could not be asked."""

    @abstractmethod
    def names(self) -> Iterable[str]:
        """The files' names. A set that can't be listed gives none, and has its own `find`."""

    @abstractmethod
    def read(self, name: str, size: int | None) -> bytes:
        """At least the first `size` bytes of a file. With None, or if it is shorter, all of it."""

    def digest(self, name: str, size: int | None) -> bytes:
        """The SHA-256 of the first `size` bytes of a file, or of all."""
        return sha256(self.read(name, size)[:size]).digest()

    def find(self, *names: str) -> str | None:
        """The first of `names` that is here in any letter case, as it is spelled here."""
        here = {name.lower(): name for name in self.names()}
        return next(filter(None, (here.get(name.lower()) for name in names)), None)


class File:
    """A file of a set, and the split pattern that the user gave for it.

    Unless it is meant `alone`, it stands for its model, and the settings beside it apply.
    """

    parse_float: Callable[[str], float] = staticmethod(read_float)

    def __init__(
        self, files: FileSet, name: str, pattern: str | None = None, *, alone: bool = True
    ) -> None:
        self.files = files
        self.name = name
        self.pattern = pattern
        self.alone = alone
        self.companions: list[File] = []
        self.seen = b""
        self.needed_bytes = 0  # to read it again, where that is more than what makes its hash

    def read(self, size: int | None = None) -> bytes:
        """The first `size` bytes, or all. `seen` keeps the longest start that was asked for."""
        try:
            data = self.files.read(self.name, size)[:size]
        except SplitbenchError as error:
            raise FetchError(error.message) from error
        self.seen = max(self.seen, data, key=len)
        return data

    @cached_property
    def head(self) -> bytes:
        return self.read(HEAD_BYTES)

    @cached_property
    def data(self) -> bytes:
        return self.read()

    @cached_property
    def text(self) -> str:
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise SplitbenchError(f"byte {error.start:,} is not UTF-8. Save it as that.") from error

    @cached_property
    def document(self) -> Any:
        """The file as JSON."""
        try:
            return json.loads(self.data, parse_float=self.parse_float)
        except ValueError as error:
            raise SplitbenchError(describe_json_error(error)) from error

    def beside(self, *names: str) -> "File | None":
        """The first of `names` in the same set, which from now on is part of this tokenizer.

        Ask before parsing: a page starts the reader again for each file that it has to fetch.
        """
        if not (name := self.files.find(*names)):
            return None
        if all(known.name != name for known in self.companions):
            self.companions.append(File(self.files, name))
        return next(known for known in self.companions if known.name == name)


class InMemory(FileSet):
    """Files whose bytes are at hand."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self.contents = contents

    def names(self) -> Iterable[str]:
        return self.contents

    def read(self, name: str, size: int | None) -> bytes:
        return self.contents[name]
