"""The files that a user's paths stand for, or a page's choice: each once, less what git ignores."""

import errno
import os
import re
import stat
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path, PurePath, PurePosixPath
from typing import BinaryIO, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.folders import leads_up, matches, walk
from splitbench.sources.texts.documents.git import IgnoreRules
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import arriving, read_bytes, readable
from splitbench.sources.written import WrittenResults

IGNORED = "Files and folders that .gitignore leaves out ({count}): {}."
_TWICE = "Reached more than once, and read once ({count}): {}."
_RESULTS = "Results that splitbench wrote into the folder, left out ({count}): {}."
_DANGLING = "Links that lead to nothing ({count}): {}."
_LEFT_BY_PROGRAMS = "Copies and locks that Jupyter, Office or macOS keeps, left out ({count}): {}."
_LITTER = re.compile(r"\.ipynb_checkpoints|__MACOSX|\._.+|~\$.+\.(xls|doc|ppt)[xm]?")

PassOver = Callable[[str], bool]  # is told the name of a file or folder


class Entry(NamedTuple):
    """A file, and whether it was met in a folder.

    `top` is the folder that was given, by its name or by naming all that it holds.
    """

    file: InputFile
    in_folder: bool = False
    top: str | None = None
    identity: object = None  # the same for all names of one file on disk


class Listing:
    """Lists paths on disk. A pipe that is too long to hold is copied, until `cleanup` is closed.

    A folder's files go by strings and one `stat`: a `Path` for each would take longer than reading.
    """

    def __init__(
        self,
        reading: Reading,
        diagnostics: Diagnostics,
        cleanup: ExitStack | None = None,
        pass_over: PassOver = lambda _: False,
    ) -> None:
        self._reading, self._diagnostics = reading, diagnostics
        self._cleanup, self._pass_over = cleanup, pass_over
        self._outputs = {
            _identity(path, Path(path).stat())
            for path in reading.outputs
            if os.access(path, os.F_OK)
        }
        self.has_copy = False

    def entries(self, given: Iterable[str]) -> list[Entry]:
        """For files, folders, patterns with * ? or [], and `-` for stdin."""
        paths = [(path, one, is_named) for one in given for path, is_named in _expanded(one)]
        parents = [path.parent for path, *_ in paths]
        whole = _given_whole(zip(parents, (path.name for path, *_ in paths), strict=True))
        tops = {
            parent: next((one for one in (*reversed(parent.parents), parent) if one in whole), None)
            for parent in set(parents)
        }
        entries: list[Entry] = []
        for (path, one, is_named), parent in zip(paths, parents, strict=True):
            try:
                entries += self._at(path, one, is_named, tops[parent] if path.name else None)
            except OSError as error:
                raise SplitbenchError(f"Cannot read {readable(path)}: {error.strerror}.") from error
        entries = self._once(entries)
        return [*map(_held_if_empty, entries)] if self._reading.keep_rows else entries

    def _at(self, path: Path, given: str, is_named: bool, top: Path | None) -> Iterator[Entry]:
        if given == "-":
            yield Entry(self._spooled(sys.stdin.buffer, "stdin"))
        elif (top or not is_named) and _LITTER.fullmatch(path.name):
            self._diagnostics.add(_LEFT_BY_PROGRAMS, readable(path))
        elif not (status := _status(place := str(path))):
            self._diagnostics.miss(_DANGLING, readable(path))
        elif stat.S_ISDIR(status.st_mode):
            is_covered = not is_named and given.endswith(("**", "**/*"))
            if not is_covered and not ((top or not is_named) and leads_up(path)):
                yield from self._in_folder(path, top or path)
        elif not stat.S_ISREG(status.st_mode):
            if not top:
                with path.open("rb") as pipe:
                    yield Entry(self._spooled(pipe, readable(given)))
        elif not self._is_output(place, status):
            file = InputFile(readable(path.as_posix()), str(path.absolute()), status.st_size)
            top_name = readable(top.as_posix()) if top else None
            yield Entry(file, False, top_name, _identity(place, status))
        elif is_named and not top:
            raise SplitbenchError(f"{given} is an input, and would be overwritten.")

    def _in_folder(self, folder: Path, top: Path) -> Iterator[Entry]:
        whole, top_name, written = folder.resolve(), readable(top.as_posix()), WrittenResults()
        rules = IgnoreRules.around(whole)
        in_whole = cache(lambda parent: whole / parent.relative_to(folder))

        def leave_out(parent: Path, name: str, is_folder: bool) -> bool:
            if name == ".git" or self._pass_over(name):
                return True
            # To git, a link to a folder is a file.
            is_folder = is_folder and not (parent / name).is_symlink()
            if _LITTER.fullmatch(name):
                self._diagnostics.add(_LEFT_BY_PROGRAMS, readable(parent / name))
            elif rules.leaves_out(in_whole(parent), name, is_folder):
                self._diagnostics.add(IGNORED, readable(parent / name))
            else:
                return False
            return True

        for parent, names in walk(folder, leave_out):
            way, whole_way = (parent / "_").as_posix()[:-1], str(parent.absolute() / "_")[:-1]
            for name in names:
                if not (status := _status(place := whole_way + name)):
                    self._diagnostics.miss(_DANGLING, readable(parent / name))
                elif not stat.S_ISREG(status.st_mode) or self._is_output(place, status):
                    continue
                elif status in written:
                    self._diagnostics.add(_RESULTS, readable(parent / name))
                else:
                    file = InputFile(readable(way + name), place, status.st_size)
                    yield Entry(file, True, top_name, _identity(place, status))

    def _is_output(self, place: str, status: os.stat_result) -> bool:
        """Its other hard links keep what they hold."""
        is_same = _identity(place, status) in self._outputs
        return is_same and os.path.realpath(place) in self._reading.outputs

    def _once(self, entries: Sequence[Entry]) -> list[Entry]:
        """A file that links reach too goes by its own name."""
        first: dict[object, int] = {}
        for at, (file, _, _, identity) in enumerate(entries):
            key = identity or at
            if key in first:
                earlier = entries[first[key]].file
                if _is_link(earlier) and not _is_link(file):
                    first[key], file = at, earlier
                self._diagnostics.add(_TWICE, file.name)
            first.setdefault(key, at)
        return [entries[at] for at in sorted(first.values())]

    def _spooled(self, pipe: BinaryIO, name: str) -> InputFile:
        """A pipe can be read once, and by one process. What a part can't carry goes to disk."""
        assert self._cleanup
        chunks, start = arriving(pipe), bytearray()
        while len(start) < self._reading.part_bytes:
            if not (chunk := next(chunks, b"")):
                return InputFile(name, bytes(start), len(start))
            start += chunk
        import tempfile  # Few runs need it.

        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="splitbench-"))
        with (path := Path(folder, "input")).open("wb") as copy:
            copy.write(start)
            copy.writelines(chunks)
        self.has_copy = True
        return InputFile(name, str(path), path.stat().st_size)


def held_entries(
    files: Iterable[InputFile], diagnostics: Diagnostics, pass_over: PassOver = lambda _: False
) -> list[Entry]:
    """A page's files. A name with a slash is that of a file in a folder."""
    held = [(PurePosixPath(file.name), file) for file in files]
    contents: dict[PurePath, bytes] = {p: f.place for p, f in held if isinstance(f.place, bytes)}
    rules = IgnoreRules(PurePosixPath(), lambda path: contents.get(path, b""))
    has_loose = any(len(path.parts) == 1 for path, _ in held)
    entries, ignored = [], set()
    for path, file in held:
        if ".git" in path.parts or any(map(pass_over, path.parts)):
            continue
        if any(map(_LITTER.fullmatch, path.parts)):
            diagnostics.add(_LEFT_BY_PROGRAMS, path)
            continue
        way = [*reversed(path.parents[:-1]), path]
        if (
            first := next((p for p in way if rules.leaves_out(p.parent, p.name, p != path)), None)
        ) is None:
            entries.append(Entry(file, len(way) > 1, "." if has_loose else path.parts[0]))
        elif first not in ignored:
            ignored.add(first)
            diagnostics.add(IGNORED, first)
    return entries


def _expanded(given: str) -> list[tuple[Path, bool]]:
    """Each path, and whether it was named or only matched."""
    if given == "-" or os.path.lexists(given):
        return [(Path(given), True)]
    if found := matches(given):
        return [(path, False) for path in found]
    raise SplitbenchError(f"No file or folder matches {readable(given)!r:.200}. Check the path.")


def _given_whole(named: Iterable[tuple[Path, str]]) -> set[Path]:
    """The folders of which all is named, as a shell does for `folder/*`."""
    by_folder = defaultdict(set)
    for folder, name in named:
        by_folder[folder].add(name)
    return {
        folder
        for folder, names in by_folder.items()
        if len(names) > 1
        and os.access(folder, os.R_OK)
        and all(name in names or name[0] == "." for name in os.listdir(folder))  # noqa: PTH208
    }


def _status(place: str) -> os.stat_result | None:
    """None if nothing is there, as at the end of a broken link."""
    try:
        return os.stat(place)  # noqa: PTH116
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            return None
        raise


def _identity(place: str, status: os.stat_result) -> object:
    return status.st_dev, status.st_ino or os.path.realpath(place)


def _held_if_empty(entry: Entry) -> Entry:
    """A shell or a program may have just made it for these very rows, which would then not end."""
    file = entry.file
    if file.size or isinstance(file.place, bytes):
        return entry
    data = read_bytes(Path(file.place))  # The system's own files have content, but no size.
    return entry._replace(file=InputFile(file.name, data, len(data)))


def _is_link(file: InputFile) -> bool:
    return isinstance(file.place, str) and Path(file.place).is_symlink()
