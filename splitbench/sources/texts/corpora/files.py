"""A user's own text as a corpus: from a folder, a file, or files picked in a browser."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from splitbench.errors import Remedy, SplitbenchError
from splitbench.sources.texts.corpora.base import (
    DEFAULT_SAMPLE_MB,
    Corpus,
    Sample,
    check_aligned,
    sample_bytes,
    take,
)
from splitbench.sources.texts.corpora.by_column import ColumnCorpus
from splitbench.sources.texts.corpora.by_language import is_ignored, sort_files
from splitbench.sources.texts.corpora.reading import FileReading, ReadOptions
from splitbench.sources.texts.documents.account import Account
from splitbench.sources.texts.documents.columns import NoColumnError, columns_of
from splitbench.sources.texts.documents.file import InputFile, uncompressed
from splitbench.sources.texts.documents.folders import walk
from splitbench.sources.texts.documents.tables import CSV, KINDS, kind_of
from splitbench.sources.texts.languages import describe, find_language, language
from splitbench.sources.texts.textfile import readable

# What a page holds of a language, in samples: line ends shrink, and records have more than text.
_HELD_OF_TEXT, _HELD_OF_RECORDS = 1.5, 4
_LANGUAGES_HELD = 8  # of tables with a column for the language


def corpus_from_path(path: Path, reading: ReadOptions) -> Corpus:
    """The corpus in a folder, or in one file of any name."""
    name = readable(path.resolve().name)
    if path.is_dir():
        return _corpus(name, readable(path), _by_relative_path(_walk(path), path), name, reading)
    file, only = InputFile.at(path, name), PurePosixPath(name)
    if reading.language_column:
        return ColumnCorpus(name, readable(path), [file], reading)
    lacks = _lacks_columns(file, reading)
    stem = uncompressed(PurePosixPath(readable(path.name))).stem
    groups = sort_files([only], tables=not lacks) or {find_language(stem) or stem: [only]}
    return _FileCorpus(name, readable(path), {only: file}, groups, reading, lacks)


def corpus_from_translations(paths: Sequence[Path], reading: ReadOptions) -> Corpus:
    """One parallel corpus of files and folders that each hold one language."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    root = Path(os.path.commonpath([path.parent for path in whole]))
    files = (file for path in whole for file in (_walk(path) if path.is_dir() else [path]))
    source = ", ".join(map(readable, paths))
    return _corpus("files", source, _by_relative_path(files, root), "", reading)


def corpus_from_files(
    files: Iterable[tuple[str, bytes]],
    *,
    root: str = "",
    sizes: Mapping[str, int] | None = None,
    **options: Any,
) -> Corpus:
    """The corpus in (relative path, content) pairs, read as a folder called `root` would be.

    With the files' whole `sizes`, a content may be just the start that `bytes_to_read` asks for.
    """
    held = {
        PurePosixPath(name): InputFile(name, data, (sizes or {}).get(name, len(data)))
        for name, data in files
    }
    held = {path: held[path] for path in _visible(held)}
    reading = ReadOptions(**options)
    may_be_tables = _are_loose_json(held, root) and not reading.names_a_column
    if may_be_tables and not any(_lacks_columns(file, reading) for file in held.values()):
        groups = sort_files(held, parallel=reading.parallel, tables=True)
        return _FileCorpus("files", "your files", held, groups, reading, {})
    return _corpus("files", "your files", held, root, reading)


def _are_loose_json(paths: Iterable[PurePosixPath], root: str) -> bool:
    """Chosen one by one, they may be tables, as a file that the command is given may."""
    return not root and all(len(path.parts) == 1 and _suffix(path) == ".json" for path in paths)


def bytes_to_read(sizes: Mapping[str, int], *, root: str = "", **options: Any) -> dict[str, int]:
    """By relative path, how many leading bytes of each file a survey may come to: often none.

    Translations are needed whole, as their lines are counted.
    """
    reading, names = ReadOptions(**options), {PurePosixPath(name): name for name in sizes}
    wanted, is_loose = dict.fromkeys(sizes, 0), _are_loose_json(names, root)
    if reading.language_column:
        groups = [[path for path in sorted(_visible(names)) if _suffix(path) in KINDS]]
    elif is_loose:
        groups = [[path] for path in names]
    else:
        groups = [*_grouped(_visible(names), root, reading).values()]
    for paths in groups:
        code = () if reading.names_a_column or is_loose else (".json",)
        has_records = any(_suffix(path) in KINDS and path.suffix not in code for path in paths)
        samples = _HELD_OF_RECORDS if has_records else _HELD_OF_TEXT
        samples *= _LANGUAGES_HELD if reading.language_column else 1
        room = len("aa".encode(reading.encoding)) - len("a".encode(reading.encoding))  # 2 in UTF-16
        room *= sample_bytes(DEFAULT_SAMPLE_MB * samples)
        for name in (names[path] for path in paths):
            wanted[name] = sizes[name] if reading.parallel else min(sizes[name], room)
            room -= wanted[name]
    return wanted


def text_files(folder: Path, *, tables: bool) -> list[Path]:
    """The files that a corpus in `folder` may be made of. With `tables`, a column is named."""
    on_disk, root = _by_relative_path(_walk(folder), folder), readable(folder.resolve().name)
    sortings = (sort_files(on_disk, root, parallel=parallel) for parallel in (False, True))
    paths = [path for groups in sortings for paths in groups.values() for path in paths]
    paths += (path for path in on_disk if tables and _suffix(path) in KINDS)
    return [Path(os.fsdecode(on_disk[path].place)) for path in paths]


def _corpus(
    name: str,
    source: str,
    files: Mapping[PurePosixPath, InputFile],
    root: str,
    reading: ReadOptions,
) -> Corpus:
    if reading.language_column:
        return ColumnCorpus(name, source, (files[path] for path in sorted(files)), reading)
    code = [path for path in files if path.suffix.lower() == ".json" and not reading.columns]
    plain = dict.fromkeys((files[path].name for path in code), "")
    groups = _grouped(files, root, reading)
    # Beside texts, a de.csv of translated labels is no failed sample of German.
    texts = {
        key: paths
        for key, paths in groups.items()
        if not all(_is_other_table(files[path], reading) for path in paths)
    }
    return _FileCorpus(name, source, files, texts or groups, reading, plain)


def _is_other_table(file: InputFile, options: ReadOptions) -> bool:
    """Whether it is CSV with none of the usual columns, and no other is named."""
    if KINDS.get(file.suffix) is CSV and not options.reading.columns:
        try:
            columns_of(file, CSV, options.reading)
        except SplitbenchError as error:  # Reading it will tell of any other.
            return isinstance(error, NoColumnError)
    return False


def _grouped(
    paths: Iterable[PurePosixPath], root: str, reading: ReadOptions
) -> dict[str, list[PurePosixPath]]:
    return sort_files(paths, root, parallel=reading.parallel, tables=reading.names_a_column)


def _lacks_columns(file: InputFile, options: ReadOptions) -> dict[str, str]:
    """With no column named, a .json, .csv or .tsv file that lacks the usual ones is plain text."""
    is_named = options.columns if file.suffix == ".json" else options.reading.columns
    if is_named or file.suffix not in (".json", ".csv", ".tsv"):
        return {}
    try:
        columns = columns_of(file, kind := kind_of(file, options.reading), options.reading)
        rows = (row for _, row in kind.rows(file, None, options.reading))
        is_table = columns and (kind is CSV or isinstance(next(rows, None), dict))
    except SplitbenchError as error:
        return {file.name: "" if file.suffix == ".json" else str(error)}
    return {} if is_table else {file.name: ""}


def _suffix(path: PurePosixPath) -> str:
    return uncompressed(path).suffix.lower()


class _FileCorpus(Corpus):
    """`groups` has the keys of `files` by language. `plain` has seeming tables, with why not."""

    def __init__(
        self,
        name: str,
        source: str,
        files: Mapping[PurePosixPath, InputFile],
        groups: dict[str, list[PurePosixPath]],
        reading: ReadOptions,
        plain: Mapping[str, str],
    ) -> None:
        if not groups:
            raise SplitbenchError(
                f"There is no text to measure in {source}. Give <language>.txt or .jsonl files, "
                "a folder for each language, or source files."
            )
        super().__init__(name, sorted(groups), source=source, parallel=reading.parallel)
        self._groups = {key: [files[path] for path in paths] for key, paths in groups.items()}
        self._plain = plain
        self._reading = reading
        self._size = sample_bytes(reading.sample_mb)
        # By language, since a page asks for a sample more than once.
        self._findings = {"": Account()}
        for path in sorted(set(files).difference(*groups.values())):
            self._findings[""].add("Not read, being no language's text: {}.", path)
        for cause in filter(None, plain.values()):
            self._findings[""].add("Read as plain text: {}", cause)
        self._bad_lines: set[int] = set()
        self._line_count = self._align() if self.parallel else None
        self._write_notes()

    @property
    def hint(self) -> str:
        labels = Account()
        for key in self.languages:
            if not (language(key).script or language(key).is_code):
                labels.add(
                    "No language was found in the name of {}. To state one, name a file like "
                    "hi.txt or tickets.hi.jsonl, or put it in a folder like hi.",
                    key,
                )
        return "".join(labels)

    def rough_bytes(self, language: str) -> int:
        return min(self._size, sum(file.size for file in self._groups.get(language, ())))

    def sample(self, language: str) -> Sample:
        reading, files = FileReading(self._reading, self._plain), self._groups[language]
        if self.parallel:
            with closing(reading.lines(files)) as lines:
                start = enumerate(islice(lines, self._line_count))
                kept = tuple(line or "" for at, line in start if at not in self._bad_lines)
            return Sample(self.name, language, kept)
        with closing(reading.documents(files, self._size)) as found:
            documents, full = take(found, self._size)
        if reading.fault and not documents:
            raise SplitbenchError(reading.fault)
        if full:
            cut = f"Only the first {self._reading.sample_mb:g} MB of {{}} were measured. "
            reading.findings.add(cut + Remedy.SAMPLE_SIZE, describe(language))
        self._findings[language] = reading.findings
        self._write_notes()
        size = sum(file.size for file in files)
        return Sample(self.name, language, documents, full_bytes=size)

    def _align(self) -> int:
        """Check the line counts, and return how many lines fill the reference's sample."""
        counts = {}
        kept, room = 0, self._size
        for key in self.languages:
            reading, count, bad = FileReading(self._reading, self._plain), 0, set()
            for count, line in enumerate(reading.lines(self._groups[key]), 1):
                if line is None:
                    bad.add(count - 1)
                if key == self.reference and room > 0:
                    kept, room = count, room - len((line or "").encode())
            if reading.fault and len(bad) == count:
                raise SplitbenchError(reading.fault)
            first, *others = self._groups[key]
            counts[describe(key) if others else first.name] = count
            self._bad_lines |= bad
            self._findings[key] = reading.findings
        check_aligned(counts, "lines")
        if self._bad_lines:
            remark = "To keep them aligned, every language is short of the same lines: {} in all."
            self._findings[""].add(remark, f"{len(self._bad_lines):,}")
        if kept < count:
            remark = "Only the first {} lines were measured. " + Remedy.SAMPLE_SIZE
            self._findings[""].add(remark, f"{kept:,} of {count:,}")
        return kept

    def _write_notes(self) -> None:
        everything = Account()
        for key in sorted(self._findings):
            everything.update(self._findings[key])
        self.notes = [f"{self.name}: {remark}" for remark in everything]


def _visible(paths: Iterable[PurePosixPath]) -> Iterator[PurePosixPath]:
    return (path for path in paths if not any(map(is_ignored, path.parts)))


def _by_relative_path(paths: Iterable[Path], root: Path) -> dict[PurePosixPath, InputFile]:
    files = (InputFile.at(path, readable(path.relative_to(root).as_posix())) for path in paths)
    return {PurePosixPath(file.name): file for file in files}


def _walk(folder: Path) -> Iterator[Path]:
    return walk(folder, lambda path, _: is_ignored(path.name))
