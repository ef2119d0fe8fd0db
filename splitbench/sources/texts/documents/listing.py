"""The files that a user's paths stand for, or a page's choice: each once, less what git ignores."""

import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePath, PurePosixPath
from typing import BinaryIO, NamedTuple

from splitbench.errors import SplitbenchError
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.file import InputFile
from splitbench.sources.texts.documents.folders import leads_up, matches, walk
from splitbench.sources.texts.documents.git import IgnoreRules
from splitbench.sources.texts.documents.reading import Reading
from splitbench.sources.texts.textfile import arriving, read_bytes, readable
from splitbench.sources.written import was_written_here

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


class Listing:
    """Lists paths on disk. A pipe that is too long to hold is copied, until `cleanup` is closed."""

    def __init__(
        self,
        reading: Reading,
        diagnostics: Diagnostics,
        cleanup: ExitStack | None = None,
        pass_over: PassOver = lambda _: False,
    ) -> None:
        self._reading, self._diagnostics = reading, diagnostics
        self._cleanup, self._pass_over = cleanup, pass_over
        self.has_copy = False

    def entries(self, given: Iterable[str]) -> list[Entry]:
        """For files, folders, patterns with * ? or [], and `-` for stdin."""
        paths = [(path, one) for one in given for path in self._expanded(one)]
        whole = _given_whole([path for path, _ in paths])
        entries: list[Entry] = []
        for path, one in paths:
            top = next((parent for parent in reversed(path.parents) if parent in whole), None)
            try:
                entries += self._at(path, one, top)
            except OSError as error:
                raise SplitbenchError(f"Cannot read {readable(path)}: {error.strerror}.") from error
        entries = self._once(entries)
        return [*map(_held_if_empty, entries)] if self._reading.keep_rows else entries

    def _expanded(self, given: str) -> list[Path]:
        if given == "-" or os.path.lexists(given):
            return [Path(given)]
        if found := matches(given):
            return found
        raise SplitbenchError(
            f"No file or folder matches {readable(given)!r:.200}. Check the path."
        )

    def _at(self, path: Path, given: str, top: Path | None) -> Iterator[Entry]:
        if given == "-":
            yield Entry(self._spooled(sys.stdin.buffer, "stdin"))
        elif (top or path != Path(given)) and _is_litter(path, self._diagnostics):
            return
        elif path.is_dir():
            is_named = path == Path(given)
            is_covered = not is_named and given.endswith(("**", "**/*"))
            if not is_covered and not ((top or not is_named) and leads_up(path)):
                yield from self._in_folder(path, top or path)
        elif path.exists() and not path.is_file() and not top:
            with path.open("rb") as pipe:
                yield Entry(self._spooled(pipe, readable(given)))
        elif self._is_output(path) and path == Path(given) and not top:
            raise SplitbenchError(f"{given} is an input, and would be overwritten.")
        elif self._is_input(path):
            yield Entry(InputFile.at(path), False, readable(top.as_posix()) if top else None)

    def _in_folder(self, folder: Path, top: Path) -> Iterator[Entry]:
        whole = folder.resolve()
        rules = IgnoreRules.around(whole)

        def leave_out(path: Path, is_folder: bool) -> bool:
            if (
                path.name == ".git"
                or self._pass_over(path.name)
                or _is_litter(path, self._diagnostics)
            ):
                return True
            # To git, a link to a folder is a file.
            is_folder = is_folder and not path.is_symlink()
            if is_ignored := rules.leaves_out(whole / path.relative_to(folder), is_folder):
                self._diagnostics.add(IGNORED, readable(path))
            return is_ignored

        for path in walk(folder, leave_out):
            if not self._is_input(path):
                continue
            if was_written_here(path):
                self._diagnostics.add(_RESULTS, readable(path))
            else:
                yield Entry(InputFile.at(path), True, readable(top.as_posix()))

    def _is_input(self, path: Path) -> bool:
        if not path.exists():
            self._diagnostics.miss(_DANGLING, readable(path))
        return path.is_file() and not self._is_output(path)

    def _is_output(self, path: Path) -> bool:
        return bool(self._reading.outputs) and os.path.realpath(path) in self._reading.outputs

    def _once(self, entries: Sequence[Entry]) -> list[Entry]:
        """A file that links reach too goes by its own name."""
        first: dict[object, int] = {}
        for at, (file, *_) in enumerate(entries):
            key: object = at
            if isinstance(file.place, str):
                status = Path(file.place).stat()
                key = (status.st_dev, status.st_ino or os.path.realpath(file.place))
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
        if (first := next((p for p in way if rules.leaves_out(p, p != path)), None)) is None:
            entries.append(Entry(file, len(way) > 1, "." if has_loose else path.parts[0]))
        elif first not in ignored:
            ignored.add(first)
            diagnostics.add(IGNORED, first)
    return entries


def _given_whole(paths: Iterable[Path]) -> set[Path]:
    """The folders of which all is named, as a shell does for `folder/*`."""
    by_folder = defaultdict(set)
    for path in paths:
        by_folder[path.parent].add(path.name)
    return {
        folder
        for folder, names in by_folder.items()
        if len(names) > 1
        and os.access(folder, os.R_OK)
        and all(path.name in names or path.name[0] == "." for path in folder.iterdir())
    }


def _is_litter(path: Path, diagnostics: Diagnostics) -> bool:
    if is_litter := bool(_LITTER.fullmatch(path.name)):
        diagnostics.add(_LEFT_BY_PROGRAMS, readable(path))
    return is_litter


def _held_if_empty(entry: Entry) -> Entry:
    """A shell or a program may have just made it for these very rows, which would then not end."""
    file = entry.file
    if file.size or isinstance(file.place, bytes):
        return entry
    data = read_bytes(Path(file.place))  # The system's own files have content, but no size.
    return entry._replace(file=InputFile(file.name, data, len(data)))


def _is_link(file: InputFile) -> bool:
    return isinstance(file.place, str) and Path(file.place).is_symlink()
