"""A user's own text as a corpus: from a folder, a file, or files picked in a browser."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import TypeVar

from splitbench.errors import SplitbenchError
from splitbench.sources import textfile
from splitbench.sources.corpora.base import (
    DEFAULT_SAMPLE_MB,
    Corpus,
    Sample,
    check_aligned,
    sample_bytes,
    take,
)
from splitbench.sources.corpora.json_lines import record_texts
from splitbench.sources.corpora.layout import JSON_LINES, TEXT, is_ignored, sort_files
from splitbench.sources.languages import describe, find_language
from splitbench.sources.textfile import readable

# Not splitlines(): U+2028 may stand inside a sentence or a JSON string.
_LINE_END = re.compile(r"\r\n|\r|\n")
_NAMES_SHOWN = 4

_File = TypeVar("_File")


@dataclass(frozen=True)
class Reading:
    """How to read a user's files."""

    sample_mb: float = DEFAULT_SAMPLE_MB
    parallel: bool = False
    text_field: str = "text"
    encoding: str = "utf-8"
    keep_line_ends: bool = False


def corpus_from_path(path: Path, reading: Reading) -> Corpus:
    """The corpus in a folder, or in one file of any name."""
    name = readable(path.resolve().name)
    if path.is_dir():
        on_disk = _by_relative_path(_walk(path), path)
        groups = sort_files(on_disk, name, parallel=reading.parallel)
    else:
        on_disk = {PurePosixPath(name): path}
        stem = readable(path.stem)
        groups = sort_files(on_disk) or {find_language(stem) or stem: list(on_disk)}
    return _FileCorpus(name, readable(path), on_disk, textfile.read_bytes, groups, reading)


def corpus_from_translations(paths: Sequence[Path], reading: Reading) -> Corpus:
    """One parallel corpus of files and folders that each hold one language."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    root = Path(os.path.commonpath([path.parent for path in whole]))
    files = (file for path in whole for file in (_walk(path) if path.is_dir() else [path]))
    on_disk = _by_relative_path(files, root)
    groups = sort_files(on_disk, parallel=True)
    source = ", ".join(map(readable, paths))
    return _FileCorpus("files", source, on_disk, textfile.read_bytes, groups, reading)


def corpus_from_files(
    files: Iterable[tuple[str, bytes]],
    *,
    root: str = "",
    parallel: bool = False,
    encoding: str = "utf-8",
) -> Corpus:
    """The corpus in (relative path, content) pairs, read as a folder called `root` would be."""
    contents = {
        path: data
        for name, data in files
        if not any(map(is_ignored, (path := PurePosixPath(name)).parts))
    }
    reading = Reading(parallel=parallel, encoding=encoding)
    groups = sort_files(contents, root, parallel=parallel)
    return _FileCorpus("files", "your files", contents, bytes, groups, reading)


class _FileCorpus(Corpus):
    """`read` gives the content of a value of `files`; `groups` holds their keys by language."""

    def __init__(
        self,
        name: str,
        source: str,
        files: Mapping[PurePosixPath, _File],
        read: Callable[[_File], bytes],
        groups: dict[str, list[PurePosixPath]],
        reading: Reading,
    ) -> None:
        if not groups:
            raise SplitbenchError(
                f"There is no text to measure in {source}. Give <language>.txt or .jsonl files, "
                "a folder for each language, or source files."
            )
        super().__init__(name, sorted(groups), source=source, parallel=reading.parallel)
        self._groups = groups
        self._read: Callable[[PurePosixPath], bytes] = lambda path: read(files[path])
        self._reading = reading
        self._size = sample_bytes(reading.sample_mb)
        self._line_count = self._align() if self.parallel else None
        self._note_skipped(files)

    def _note_skipped(self, paths: Iterable[PurePosixPath]) -> None:
        """Say which of `paths` belong to no language."""
        skipped = sorted(set(paths).difference(*self._groups.values()))
        if skipped:
            more = len(skipped) - _NAMES_SHOWN
            names = ", ".join(map(str, skipped[:_NAMES_SHOWN])) + f" and {more} more" * (more > 0)
            self.notes.append(f"Not read from {self.name}, being no language's text: {names}.")

    def sample(self, language: str) -> Sample:
        if self.parallel:
            return Sample(self.name, language, tuple(self._lines(language)[: self._line_count]))
        documents, full = take(self._documents(language), self._size)
        if full:
            self.notes.append(
                f"Longer texts in {self.name} were cut to their first "
                f"{self._reading.sample_mb:g} MB; --sample-mb changes that."
            )
        return Sample(self.name, language, documents)

    def _align(self) -> int:
        """Check the line counts, and return how many lines fill the reference's sample."""
        counts = {}
        kept = 0
        for key in self.languages:
            lines = self._lines(key)
            first, *others = self._groups[key]
            counts[describe(key) if others else str(first)] = len(lines)
            if key == self.reference:
                sizes = accumulate(len(line.encode()) for line in lines)
                kept = next((n for n, s in enumerate(sizes, 1) if s >= self._size), len(lines))
        check_aligned(counts, "lines")
        if kept < len(lines):
            self.notes.append(
                f"Only the first {kept:,} of {len(lines):,} lines in {self.name} were measured; "
                "--sample-mb changes that."
            )
        return kept

    def _lines(self, language: str) -> list[str]:
        lines: list[str] = []
        for path in self._groups[language]:
            if path.suffix.lower() in JSON_LINES:
                lines += self._records(path)
                continue
            found = _LINE_END.split(self._text(path))
            while found and not found[-1].strip():
                found.pop()
            lines += found
        return lines

    def _documents(self, language: str) -> Iterator[str]:
        for path in self._groups[language]:
            if path.suffix.lower() in JSON_LINES:
                yield from self._records(path)
            else:
                yield self._text(path)

    def _text(self, path: PurePosixPath) -> str:
        """A file's text; none if it is a binary file that only has a source file's name."""
        data, reading = self._read(path), self._reading
        if b"\0" in data[:8192] and reading.encoding == "utf-8" and path.suffix.lower() not in TEXT:
            self.notes.append(
                f"Not read from {self.name}, being binary, compressed or UTF-16: {path}."
            )
            return ""
        return textfile.decode_text(
            data, str(path), encoding=reading.encoding, keep_line_ends=reading.keep_line_ends
        )

    def _records(self, path: PurePosixPath) -> Iterator[str]:
        return record_texts(_LINE_END.split(self._text(path)), self._reading.text_field, str(path))


def _by_relative_path(files: Iterable[Path], root: Path) -> dict[PurePosixPath, Path]:
    return {PurePosixPath(readable(file.relative_to(root).as_posix())): file for file in files}


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SplitbenchError(f"Cannot read {error.filename}: {error.strerror}.") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not is_ignored(name)]
        paths = (Path(parent, name) for name in names if not is_ignored(name))
        yield from filter(Path.is_file, paths)
