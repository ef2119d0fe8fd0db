"""The files that git would pass over: those that its rules match, unless it tracks them."""

import os
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from splitbench.sources.texts.documents.file import library

Reader = Callable[[PurePath], bytes]  # gives no bytes for an absent file

_RULE_FILES = (".git/info/exclude", ".gitignore")
_EXTENDED = 0x4000  # in the flags of an index entry
_LENGTH = 0xFFF  # in the flags of an index entry
# pathspec does not know the classes that may stand in brackets, as in [[:upper:]].
_CLASSES = {
    "alnum": "A-Za-z0-9",
    "alpha": "A-Za-z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class _Pattern(NamedTuple):
    regex: re.Pattern[str]
    ignores: bool
    only_folders: bool


class IgnoreRules:
    """The .gitignore files from `top` down."""

    def __init__(self, top: PurePath, read: Reader) -> None:
        self._top, self._read = top, read
        self._tracked = cache(lambda folder: _tracked_paths(folder, read))
        self._is_ignored_folder = cache(self._is_within_ignored)
        self._rules_in = cache(self._rules_from_above)

    @classmethod
    def around(cls, folder: Path) -> "IgnoreRules":
        """The rules of an absolute path's repository, unless they leave out the folder itself."""
        top = next((path for path in (folder, *folder.parents) if (path / ".git").exists()), folder)
        rules = cls(top, _read_if_there)
        return cls(folder, _read_if_there) if rules._is_ignored_folder(folder) else rules

    def leaves_out(self, folder: PurePath, name: str, is_folder: bool) -> bool:
        """Of the file or folder that has that name in `folder`."""
        if not self._is_ignored(folder, name, is_folder):
            return False
        for above in (path := folder / name).parents:
            if (tracked := self._tracked(above)) is not None:
                return path.relative_to(above).as_posix() not in tracked
        return True

    def _is_within_ignored(self, folder: PurePath) -> bool:
        return folder != self._top and self._is_ignored(folder.parent, folder.name, True)

    def _is_ignored(self, folder: PurePath, name: str, is_folder: bool) -> bool:
        """Unless its folder is ignored, the nearest file's last match decides."""
        if self._is_ignored_folder(folder):
            return True
        for way, patterns in self._rules_in(folder):
            relative = way + name
            for pattern in patterns:
                # pathspec also matches what is inside a matching folder, and marks that with a
                # group. Git does not: after `*.log`, `!src` brings back no src/a.log.
                match = (is_folder or not pattern.only_folders) and pattern.regex.search(relative)
                if match and not match.lastgroup:
                    return pattern.ignores
        return False

    def _rules_from_above(self, folder: PurePath) -> list[tuple[str, list[_Pattern]]]:
        """Each file's patterns that hold in a folder, after the way from that file to there."""
        above = [] if folder == self._top else self._rules_in(folder.parent)
        texts = (os.fsdecode(self._read(folder / name)) for name in _RULE_FILES)
        lines = [line for text in texts for line in text.removeprefix("\ufeff").split("\n")]
        own = [*filter(None, map(_pattern, filter(None, reversed(lines))))]
        inherited = [(f"{way}{folder.name}/", patterns) for way, patterns in above]
        return [("", own), *inherited] if own else inherited


def _tracked_paths(folder: PurePath, read: Reader) -> frozenset[str] | None:
    """The files in a repository's index, and their folders. None if `folder` is no repository."""
    pointer = os.fsdecode(read(folder / ".git"))  # a file, in a submodule or a second work tree
    home = folder / (pointer.removeprefix("gitdir:").strip() or ".git")
    if not (index := read(home / "index")):
        return None
    names, more = _index_names(index)
    if more.startswith(b"link"):  # A split index names the file that has most of its entries.
        shared = more[8 : 8 + 20].hex(), more[8 : 8 + 32].hex()
        names += _index_names(b"".join(read(home / f"sharedindex.{one}") for one in shared))[0]
    paths = {os.fsdecode(name) for name in names}
    folders = {path.rpartition("/")[0] for path in paths}
    above = (parent.as_posix() for one in folders for parent in PurePosixPath(one).parents)
    return frozenset([*paths, *folders, *above])


def _index_names(index: bytes) -> tuple[list[bytes], bytes]:
    """The entries' names and what follows them, as gitformat-index(5) lays out versions 2 to 4.

    Git is not asked, since a page has none, and it would run a repository's own commands.
    """
    for hash_bytes in (20, 32):  # Only the repository's settings say which.
        with suppress(ValueError, IndexError, struct.error):
            version, count = struct.unpack_from(">4xII", index)
            names, name, at = [], b"", 12
            for _ in range(count):
                (flags,) = struct.unpack_from(">H", index, start := at + 40 + hash_bytes)
                start += 4 if flags & _EXTENDED else 2
                dropped = len(name)
                if version == 4:  # Each name is the last one, less so many bytes, plus its own.
                    dropped = index[start] & 127
                    while index[start] & 128:
                        start += 1
                        dropped = (dropped + 1) << 7 | index[start] & 127
                    start += 1
                end = index.index(0, start)
                names.append(name := name[: len(name) - dropped] + index[start:end])
                if min(len(name), _LENGTH) != flags & _LENGTH:
                    raise ValueError(name)
                at = end + 1 if version == 4 else at + (end - at + 8) // 8 * 8
            return names, index[at:]
    return [], b""


def _pattern(line: str) -> _Pattern | None:
    line = re.sub(
        r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], name[0]), line.removesuffix("\r")
    )
    only_folders = line.rstrip(" ").endswith("/")
    module = library("pathspec.patterns.gitignore.spec", ".gitignore")
    try:
        pattern = module.GitIgnoreSpecPattern(line.rstrip(" ")[:-1] if only_folders else line)
    except (ValueError, re.error):  # Git passes over what it can't read.
        return None
    return (
        None if pattern.include is None else _Pattern(pattern.regex, pattern.include, only_folders)
    )


def _read_if_there(path: PurePath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError:
        return b""
