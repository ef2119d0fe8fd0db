"""Tell from their paths which language each of a user's files is in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from pathlib import PurePosixPath

from splitbench.sources.texts.corpora.in_names import (
    language_called,
    language_within,
    languages_among,
)
from splitbench.sources.texts.documents.file import suffix_of, uncompressed
from splitbench.sources.texts.documents.tables import KINDS
from splitbench.sources.texts.languages import DEFAULT_NATURAL, find_language, language

_Groups = dict[str, list[PurePosixPath]]

_TEXT = ".txt"
# These hold text only where a name gives their language; FLORES has `deu_Latn.devtest`.
_MAYBE_TEXT = ("", ".text", ".md", ".rst", ".dev", ".devtest")

_EXTENSIONS = {
    "python": "py pyi",
    "javascript": "js mjs cjs jsx",
    "java": "java",
    "c": "c h",
    "cpp": "cpp cc cxx hpp hh hxx",
    "c-sharp": "cs",
    "php": "php",
    "typescript": "ts tsx mts cts",
    "go": "go",
    "rust": "rs",
    "html": "html htm",
    "css": "css",
    "sql": "sql",
    "shell": "sh bash zsh",
    "ruby": "rb",
    "yaml": "yaml yml",
    "json": "json",
    "markdown": "md markdown",
    "dockerfile": "dockerfile",
    "powershell": "ps1 psm1",
    # The built-in corpora lack these, but a source tree may not.
    "dart": "dart",
    "elixir": "ex exs",
    "haskell": "hs",
    "julia": "jl",
    "kotlin": "kt kts",
    "lua": "lua",
    "perl": "pl pm",
    "r": "r",
    "scala": "scala",
    "swift": "swift",
    "toml": "toml",
    "vue": "vue",
    "xml": "xml",
    "zig": "zig",
}
_BY_EXTENSION = {f".{ext}": key for key, listed in _EXTENSIONS.items() for ext in listed.split()}
_GENERATED = {
    *("__MACOSX", "__pycache__", "build", "dist", "node_modules", "site-packages", "venv"),
    *("package-lock.json", "pnpm-lock.yaml"),
}


def is_ignored(name: str) -> bool:
    """Whether a file or folder is hidden, or holds what a tool put there."""
    return name.startswith(".") or name in _GENERATED or name.endswith((".min.js", ".min.css"))


def sort_files(
    paths: Iterable[PurePosixPath], root: str, tables: Set[PurePosixPath], *, parallel: bool
) -> _Groups:
    """Group relative paths by language key, leaving out what is no text, table or source.

    `root` is the name of the folder that holds them, which may be a language's too.
    """
    plains = {path: _plain_name(path, is_table=path in tables) for path in sorted(paths)}
    named, labelled = _grouped(plains, _Names(plains.values(), root), parallel=parallel)
    sources = sum(len(named.get(key, ())) for key in _EXTENSIONS if key != "markdown")
    texts = [files for key, files in named.items() if key not in _EXTENSIONS]
    if not parallel and sources > sum(map(len, (*texts, *labelled.values()))):
        # Among so much code, stopwords_de.txt would weigh as much as all the Python.
        named, labelled = _grouped(plains, _Names((), root, by_words=False), parallel=False)
    # In a source tree, requirements.txt is no language.
    is_source_tree = sources > 0 and sources >= sum(map(len, labelled.values()))
    return dict(named) if is_source_tree and not parallel else {**labelled, **named}


def _grouped(
    plains: Mapping[PurePosixPath, PurePosixPath], names: "_Names", *, parallel: bool
) -> tuple[_Groups, _Groups]:
    """The files that state a language, and the other texts under their labels."""
    named: _Groups = defaultdict(list)
    labelled: _Groups = defaultdict(list)
    for path, plain in plains.items():
        if key := names.language_of(plain, parallel=parallel):
            named[key].append(path)
        elif plain.suffix.lower() == _TEXT:
            labelled[plain.parts[0] if len(plain.parts) > 1 else plain.stem].append(path)
    return named, labelled


def stated_languages(paths: Iterable[PurePosixPath], root: str) -> dict[PurePosixPath, str | None]:
    """The language that each relative path states, by a name in it or as a source file."""
    plains = {path: _plain_name(path, is_table=suffix_of(path) in KINDS) for path in paths}
    names = _Names(plains.values(), root)
    return {path: names.language_of(plain, parallel=False) for path, plain in plains.items()}


def _plain_name(path: PurePosixPath, *, is_table: bool) -> PurePosixPath:
    """The name that a table or a compressed text would have as a plain text."""
    inner = uncompressed(path)
    if is_table or inner.suffix.lower() == _TEXT:
        return inner.with_suffix(_TEXT)
    return inner if _translation_language(inner) and not _source_language(inner) else path


def _translation_language(path: PurePosixPath) -> str | None:
    """Translation data sets end their names in the language: `train.en`, `dev.deu_Latn`."""
    key = language_called(path.suffix[1:])
    is_natural = key in DEFAULT_NATURAL or (key and "_" in path.suffix)
    return key if is_natural else None


def _source_language(path: PurePosixPath) -> str | None:
    by_stem = "dockerfile" if path.stem.lower() == "dockerfile" else None
    return _BY_EXTENSION.get(path.suffix.lower(), by_stem)


class _Names:
    """What the names in some paths say, each seen beside the others in its folder.

    Unless it goes `by_words`, only a whole name or its last dotted part states a language.
    """

    def __init__(self, paths: Iterable[PurePosixPath], root: str, *, by_words: bool = True) -> None:
        self._root, self._by_words = root, by_words
        beside: dict[tuple[str, ...], set[str]] = defaultdict(set)
        # main.cs and main.pl alone are code, and not Czech and Polish.
        self._translated: set[PurePosixPath] = set()
        for path in paths:
            if _translation_language(path) and not _source_language(path):
                self._translated.add(path.with_suffix(""))
            is_text = path.suffix.lower() in (_TEXT, *_MAYBE_TEXT)
            if is_text or _translation_language(path):
                parts = (*path.parts[:-1], path.stem if is_text else path.name)
                for depth, name in enumerate(parts):
                    beside[parts[:depth]].add(name)
        self._words = {folder: languages_among(names) for folder, names in beside.items()}
        self._keys = {
            folder: {find_language(word) for word in {*words.values()} if word}
            for folder, words in self._words.items()
        }

    def language_of(self, path: PurePosixPath, *, parallel: bool) -> str | None:
        source = _source_language(path)
        if key := _translation_language(path):
            # train.cs is Czech beside train.en, and Makefile.am is not Amharic.
            is_set = self._words.get(path.parts[:-1], {}).get(path.name) == path.suffix[1:]
            is_stated = is_set or (not source and language_within(path.name) == key)
            if parallel or (is_stated and path.with_suffix("") in self._translated):
                return key
        # A README or a script beside parallel files is no translation of them.
        return self._named(path) or (None if parallel else source)

    def _named(self, path: PurePosixPath) -> str | None:
        """The language that a text file's folder, or else its own name, states."""
        is_text = path.suffix.lower() == _TEXT
        if not is_text and path.suffix.lower() not in _MAYBE_TEXT:
            return None
        folders, stem = path.parts[:-1], path.stem
        word = self._words.get(folders, {}).get(stem) or ""
        of_folders = [*filter(None, map(language_called, folders))]
        of_root = language_called(self._root)
        spoken = [key for key in (*of_folders, of_root) if key and not language(key).is_code][:1]
        # A code outranks its folder only in a set with the folder's own: de/a_en beside de/a_de.
        is_code = is_text and (len(word) <= 3 or not word.isalpha())
        outranks = is_code and self._keys.get(folders, set()).issuperset(spoken)
        keys = [
            find_language(word) if outranks else None,
            *of_folders,
            language_called(stem, is_stem=is_text),
            language_called(stem.rpartition(".")[2]) if is_text else None,
            *spoken,
            self._within(folders, stem) if is_text or path.suffix.startswith(".dev") else None,
            *(self._within(folders[:depth], name) for depth, name in enumerate(folders)),
            of_root,
            language_within(self._root) if self._by_words else None,
        ]
        # python/README.md is Markdown, but de/intro.md is German.
        return next((key for key in keys if key and (is_text or not language(key).is_code)), None)

    def _within(self, folder: tuple[str, ...], name: str) -> str | None:
        if not self._by_words:
            return None
        words = self._words[folder]
        return find_language(words[name] or "") if name in words else language_within(name)
