"""A user's own text as a corpus: from a folder, a file, or files picked in a browser."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

from splitbench.errors import Message, Remedy, SplitbenchError
from splitbench.sources.texts.corpora.base import Corpus, Sample, check_aligned, take
from splitbench.sources.texts.corpora.by_column import ColumnCorpus
from splitbench.sources.texts.corpora.by_language import is_ignored, sort_files
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.texts.documents.diagnostics import Diagnostics
from splitbench.sources.texts.documents.file import InputFile, suffix_of, uncompressed
from splitbench.sources.texts.documents.folders import walk
from splitbench.sources.texts.documents.layout import NoColumnError, is_table, layout_of
from splitbench.sources.texts.documents.listing import Entry, Listing, held_entries
from splitbench.sources.texts.documents.metadata import CARD, CARD_BYTES, without_metadata
from splitbench.sources.texts.documents.tables import KINDS
from splitbench.sources.texts.languages import describe, find_language, language
from splitbench.sources.texts.textfile import MIB, readable

Files = Mapping[PurePosixPath, InputFile]  # by the paths that tell their languages
Groups = Mapping[str, Sequence[InputFile]]  # by language

_LACKING = Message("Not read, being tables without the columns to read: {}.", Remedy.COLUMN)
# What a page holds of a language, in samples: line ends shrink, and records have more than text.
_HELD_OF_TEXT = 1.5
_HELD_OF_RECORDS = 4
_LINES_NOT_BY_CHANCE = 20  # Files that all have as many lines, and so many, may be translations.
_NAMES_IN_TITLE = 3
_LANGUAGES_HELD = 8  # of tables with a column for the language
_HELD_TO_TELL = 32 * MIB  # of the starts that tell a table or a data set's card from other files


def corpus_from_path(path: Path, sampling: Sampling) -> Corpus:
    """The corpus in a folder, or in one file of any name."""
    name, source, diagnostics = readable(path.resolve().name), readable(path), Diagnostics()
    if path.is_dir():
        files = _listed([path], path, sampling, diagnostics)
        return _corpus(name, source, files, name, sampling, diagnostics)
    file, only = InputFile.at(path, name), PurePosixPath(name)
    if error := _lack_in(file, sampling):
        raise error
    if sampling.reading.language_column:
        return ColumnCorpus(name, source, [file], sampling, diagnostics)
    stem = uncompressed(PurePosixPath(readable(path.name))).stem
    groups = _grouped({only: file}, "", replace(sampling, parallel=False))
    groups = groups or {find_language(stem) or stem: [file]}
    return _FileCorpus(name, source, groups, sampling, diagnostics)


def corpus_from_translations(paths: Sequence[Path], sampling: Sampling) -> Corpus:
    """One parallel corpus of files and folders that each hold one language."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    root = Path(os.path.commonpath([path.parent for path in whole]))
    files = _listed(whole, root, sampling, diagnostics := Diagnostics())
    return _corpus("files", ", ".join(map(readable, paths)), files, "", sampling, diagnostics)


def corpus_from_files(held: Iterable[InputFile], root: str, sampling: Sampling) -> Corpus:
    """The corpus in a page's files, read as a folder called `root` would be.

    A file's content may be just the start that `bytes_to_read` asks for.
    """
    entries = without_metadata(
        _held(held, diagnostics := Diagnostics()), sampling.reading, diagnostics
    )
    files = {PurePosixPath(entry.file.name): entry.file for entry in entries}
    return _corpus(root or _name_of(files), "your files", files, root, sampling, diagnostics)


def bytes_to_read(held: Iterable[InputFile], root: str, sampling: Sampling) -> dict[str, int]:
    """How many leading bytes of each file a survey may come to. Only git's own need be held yet.

    Translations are needed whole, as their lines are counted.
    """
    files = {PurePosixPath(entry.file.name): entry.file for entry in _held(held, Diagnostics())}
    wanted = {file.name: 0 for file in files.values()}

    def allow(group: Iterable[InputFile], room: float, most: float = float("inf")) -> None:
        for file in group:
            size = int(min(file.size, room, most))
            wanted[file.name], room = max(wanted[file.name], size), room - size

    untold = (file for path, file in files.items() if path.name == CARD or file.suffix == ".json")
    allow(untold, _HELD_TO_TELL, CARD_BYTES)
    encoding = sampling.reading.encoding
    sample = sampling.size * (len("aa".encode(encoding)) - len("a".encode(encoding)))  # 2 in UTF-16
    if sampling.reading.language_column:
        tables = (files[path] for path in sorted(files) if files[path].suffix in KINDS)
        allow(tables, sample * _HELD_OF_RECORDS * _LANGUAGES_HELD)
        return wanted
    for key, paths in _possible_groups(files, root, sampling.parallel):
        has_records = key != "json" and any(files[path].suffix in KINDS for path in paths)
        room = sample * (_HELD_OF_RECORDS if has_records else _HELD_OF_TEXT)
        allow((files[path] for path in paths), float("inf") if sampling.parallel else room)
    return wanted


def text_files(folder: Path, *, tables: bool) -> list[Path]:
    """The files that a corpus in `folder` may be made of. With `tables`, a column is named."""
    folders = walk(folder, lambda _, name, __: is_ignored(name))
    found = (parent / name for parent, names in folders for name in names)
    on_disk = {PurePosixPath(readable(path.relative_to(folder).as_posix())): path for path in found}
    root = readable(folder.resolve().name)
    groups = [*_possible_groups(on_disk, root, False), *_possible_groups(on_disk, root, True)]
    paths = [path for _, group in groups for path in group]
    paths += (path for path in on_disk if tables and suffix_of(path) in KINDS)
    sampling = Sampling.checked()
    return [
        on_disk[path]
        for path in dict.fromkeys(paths)
        if tables or not _lack_in(InputFile.at(on_disk[path]), sampling)
    ]


def _possible_groups(
    paths: Iterable[PurePosixPath], root: str, parallel: bool
) -> list[tuple[str, list[PurePosixPath]]]:
    """By their names alone, which leave open whether .json files are tables."""
    paths = list(paths)
    tables = {path for path in paths if suffix_of(path) in KINDS}
    certain = {path for path in tables if suffix_of(path) != ".json"}
    sortings = (sort_files(paths, root, each, parallel=parallel) for each in (certain, tables))
    return [group for groups in sortings for group in groups.items()]


def _listed(
    paths: Sequence[Path], root: Path, sampling: Sampling, diagnostics: Diagnostics
) -> Files:
    entries = Listing(sampling.reading, diagnostics, pass_over=is_ignored).entries(map(str, paths))
    start = PurePosixPath(readable(root.as_posix()))
    files = (entry.file for entry in without_metadata(entries, sampling.reading, diagnostics))
    inside = ((PurePosixPath(file.name).relative_to(start), file) for file in files)
    return {path: replace(file, name=str(path)) for path, file in inside}


def _name_of(files: Files) -> str:
    """For files and folders that came with no folder around them: "de.txt, en, hi and 2 more"."""
    names = sorted({path.parts[0] for path in files})
    more = len(names) - _NAMES_IN_TITLE
    return ", ".join(names[:_NAMES_IN_TITLE]) + (f" and {more} more" if more > 0 else "")


def _held(files: Iterable[InputFile], diagnostics: Diagnostics) -> list[Entry]:
    return [entry._replace(top=".") for entry in held_entries(files, diagnostics, is_ignored)]


def _corpus(
    name: str, source: str, files: Files, root: str, sampling: Sampling, diagnostics: Diagnostics
) -> Corpus:
    if sampling.reading.language_column:
        tables = _with_columns({"": [files[path] for path in sorted(files)]}, sampling, diagnostics)
        return ColumnCorpus(name, source, tables.get("", ()), sampling, diagnostics)
    groups = _grouped(files, root, sampling)
    read = {file.name for group in groups.values() for file in group}
    for unread in sorted({file.name for file in files.values()} - read):
        diagnostics.add("Not read, being no language's text: {}.", unread)
    return _FileCorpus(
        name, source, _with_columns(groups, sampling, diagnostics), sampling, diagnostics
    )


def _with_columns(groups: Groups, sampling: Sampling, diagnostics: Diagnostics) -> Groups:
    """Less the tables that lack theirs, such as a de.csv of labels. If that is all, it is refused.

    A note does not list their columns, since a table with no header has the user's text there.
    """
    errors = {f.name: _lack_in(f, sampling) for group in groups.values() for f in group}
    lacking = {name: error for name, error in errors.items() if error}
    kept = {key: [f for f in group if f.name not in lacking] for key, group in groups.items()}
    for name, error in lacking.items():
        if not any(kept.values()):
            raise error
        diagnostics.add(_LACKING, name)
    return {key: group for key, group in kept.items() if group}


def _grouped(files: Files, root: str, sampling: Sampling) -> Groups:
    def is_data(file: InputFile) -> bool:
        return file.suffix in KINDS and (file.suffix != ".json" or is_table(file, sampling.reading))

    tables = {path for path, file in files.items() if is_data(file)}
    groups = sort_files(files, root, tables, parallel=sampling.parallel)
    return {key: [files[path] for path in paths] for key, paths in groups.items()}


def _lack_in(file: InputFile, sampling: Sampling) -> NoColumnError | None:
    try:
        layout_of(file, sampling.reading)
    except SplitbenchError as error:  # Reading it will tell of any other.
        return error if isinstance(error, NoColumnError) else None
    return None


class _FileCorpus(Corpus):
    """`groups` has the files by language, and `diagnostics` what was met in finding them."""

    def __init__(
        self,
        name: str,
        source: str,
        groups: Groups,
        sampling: Sampling,
        diagnostics: Diagnostics,
    ) -> None:
        if not groups:
            advice = (
                f"There is no text to measure in {source}. Give <language>.txt or .jsonl files, "
                "a folder for each language, or source files."
            )
            raise SplitbenchError(advice, *diagnostics)
        super().__init__(name, sorted(groups), source=source, parallel=sampling.parallel)
        self._groups, self._sampling = groups, sampling
        # By language, since a page asks for a sample more than once.
        self._diagnostics = {"": diagnostics}
        self._bad_lines: set[int] = set()
        self._lines: dict[str, int] = {}  # of each sample that is one whole text, and else 0
        self._line_count = self._align() if self.parallel else None
        self._write_notes()

    @property
    def hint(self) -> str:
        labels = Diagnostics()
        for key in self.languages:
            if not (language(key).script or language(key).is_code):
                labels.add(
                    "No language was found in the name of {}. To state one, name a file like "
                    "hi.txt or tickets.hi.jsonl, or put it in a folder like hi.",
                    key,
                )
        for name in self._diagnostics[""].named(_LACKING):
            labels.add(_LACKING, name)
        return Message(*labels)

    def rough_bytes(self, language: str) -> int:
        return min(self._sampling.size, sum(file.size for file in self._groups.get(language, ())))

    def sample(self, language: str) -> Sample:
        files, diagnostics = self._groups[language], Diagnostics()
        if self.parallel:
            with closing(self._sampling.lines(files, diagnostics)) as lines:
                start = enumerate(islice(lines, self._line_count))
                kept = tuple(line or "" for at, line in start if at not in self._bad_lines)
            return Sample(self.name, language, kept)
        with closing(self._sampling.texts(files, diagnostics)) as texts:
            documents, full = take((text for _, text in texts), self._sampling.size)
        if diagnostics.fault and not documents:
            raise SplitbenchError(diagnostics.fault)
        if full:
            diagnostics.add(self._sampling.cut_remark, describe(language))
        is_one_text = len(documents) == 1 and not full
        self._lines[language] = documents[0].rstrip().count("\n") + 1 if is_one_text else 0
        if diagnostics.counts:  # A folder of many files may have as many languages.
            self._diagnostics[language] = diagnostics
        if diagnostics.counts or len(self._lines) == len(self._groups):
            self._write_notes()
        size = sum(file.size for file in files)
        return Sample(self.name, language, documents, full_bytes=size)

    def _align(self) -> int:
        """Check the line counts, and return how many lines fill the reference's sample."""
        counts = {}
        kept, room = 0, self._sampling.size
        for key in self.languages:
            diagnostics, count, bad = Diagnostics(), 0, set()
            for count, line in enumerate(self._sampling.lines(self._groups[key], diagnostics), 1):
                if line is None:
                    bad.add(count - 1)
                if key == self.reference and room > 0:
                    kept, room = count, room - len((line or "").encode())
            if diagnostics.fault and len(bad) == count:
                raise SplitbenchError(diagnostics.fault)
            first, *others = self._groups[key]
            counts[describe(key) if others else first.name] = count
            self._bad_lines |= bad
            self._diagnostics[key] = diagnostics
        check_aligned(counts, "lines")
        if self._bad_lines:
            remark = "To keep them aligned, every language is short of the same lines: {} in all."
            self._diagnostics[""].add(remark, f"{len(self._bad_lines):,}")
        if kept < count:
            remark = Message("Only the first {} lines were measured.", Remedy.SAMPLE_SIZE)
            self._diagnostics[""].add(remark, f"{kept:,} of {count:,}")
        return kept

    def _write_notes(self) -> None:
        everything = Diagnostics()
        for key in sorted(self._diagnostics):
            everything.update(self._diagnostics[key])
        count, *others = {self._lines.get(key, 0) for key in self._groups}
        if len(self._groups) > 1 and not others and count >= _LINES_NOT_BY_CHANCE:
            everything.add(Message("Each file has {} lines.", Remedy.PARALLEL), f"{count:,}")
        self.notes = [Message(f"{self.name}:", remark) for remark in everything]
