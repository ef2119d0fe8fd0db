"""A user's own text as a corpus: from a folder, a file, or files picked in a browser."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path, PurePosixPath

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
from splitbench.sources.corpora.layout import JSON_LINES, TEXT, is_ignored, sort_files
from splitbench.sources.languages import describe, find_language, language

_LINE_END = re.compile(r"\r\n|\r|\n")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_NAMES_SHOWN = 4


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
    name = _readable(path.resolve().name)
    if path.is_dir():
        on_disk = {PurePosixPath(_readable(f.relative_to(path).as_posix())): f for f in _walk(path)}
        groups = sort_files(on_disk, name)
    else:
        on_disk = {PurePosixPath(name): path}
        stem = _readable(path.stem)
        groups = sort_files(on_disk) or {find_language(stem) or stem: list(on_disk)}
    corpus = _FileCorpus(
        name, _readable(str(path)), groups, lambda f: textfile.read_bytes(on_disk[f]), reading
    )
    corpus.note_skipped(on_disk)
    return corpus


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
    groups = sort_files(contents, root)
    corpus = _FileCorpus("files", "your files", groups, contents.__getitem__, reading)
    corpus.note_skipped(contents)
    return corpus


class _FileCorpus(Corpus):
    def __init__(
        self,
        name: str,
        source: str,
        groups: dict[str, list[PurePosixPath]],
        read: Callable[[PurePosixPath], bytes],
        reading: Reading,
    ) -> None:
        if reading.parallel:
            groups = _without_source_files(groups)
        if not groups:
            raise SplitbenchError(
                f"There is no text to measure in {source}. Give <language>.txt or .jsonl files, "
                "a folder for each language, or source files."
            )
        super().__init__(name, sorted(groups), source=source, parallel=reading.parallel)
        self._groups = groups
        self._read = read
        self._reading = reading
        self._size = sample_bytes(reading.sample_mb)
        self._line_count = self._align() if self.parallel else None

    def note_skipped(self, paths: Iterable[PurePosixPath]) -> None:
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
            self.notes.append(f"Not read from {self.name}, being binary or UTF-16: {path}.")
            return ""
        return textfile.decode_text(
            data, str(path), encoding=reading.encoding, keep_line_ends=reading.keep_line_ends
        )

    def _records(self, path: PurePosixPath) -> Iterator[str]:
        # Not splitlines(): U+2028 may stand unescaped inside a JSON string.
        for number, line in enumerate(_LINE_END.split(self._text(path)), 1):
            if line.strip():
                yield _record_text(line, self._reading.text_field, f"Line {number} of {path}")


def _record_text(line: str, field: str, where: str) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
        raise SplitbenchError(
            f"{where} is not JSON ({cause}). A .jsonl file holds one object on each line."
        ) from error
    if not isinstance(record, dict):
        raise SplitbenchError(f'{where} is not an object such as {{"{field}": "..."}}.')
    text = record.get(field)
    if not isinstance(text, str):
        fields = ", ".join(key for key, value in record.items() if isinstance(value, str))
        raise SplitbenchError(
            f"{where} has no text in {field!r}. Name the right field with --text-field "
            f"(it has text in: {fields[:200] or 'none'})."
        )
    if _SURROGATE.search(text):
        raise SplitbenchError(
            f"{where} holds half of a surrogate pair, which is not text. Mend or remove that line."
        )
    return text


def _without_source_files(groups: dict[str, list[PurePosixPath]]) -> dict[str, list[PurePosixPath]]:
    """A README or a script beside parallel files is no translation of them."""
    return {
        key: paths
        for key, paths in groups.items()
        if language(key).script or all(path.suffix.lower() in TEXT for path in paths)
    }


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SplitbenchError(f"Cannot read {error.filename}: {error.strerror}.") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not is_ignored(name)]
        paths = (Path(parent, name) for name in names if not is_ignored(name))
        yield from filter(Path.is_file, paths)


def _readable(name: str) -> str:
    """A file name as UTF-8, which an ASCII locale would have left as surrogates."""
    return os.fsencode(name).decode(errors="replace")
