"""Tell from their paths which language each of a user's files is in."""

from collections import defaultdict
from collections.abc import Iterable, Set
from pathlib import PurePosixPath

from splitbench.sources.texts.documents.file import suffix_of, uncompressed
from splitbench.sources.texts.documents.tables import KINDS
from splitbench.sources.texts.languages import DEFAULT_NATURAL, as_key, find_language, language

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
) -> dict[str, list[PurePosixPath]]:
    """Group relative paths by language key, leaving out what is no text, table or source.

    `root` is the name of the folder that holds them, which may be a language's too.
    """
    named: dict[str, list[PurePosixPath]] = defaultdict(list)
    labelled: dict[str, list[PurePosixPath]] = defaultdict(list)
    for path in sorted(paths):
        plain = _plain_name(path, is_table=path in tables)
        # A README or a script beside parallel files is no translation of them.
        by_extension = _translation_language(plain) if parallel else _source_language(plain)
        if key := _named_language(plain, root) or by_extension:
            named[key].append(path)
        elif plain.suffix.lower() == _TEXT:
            labelled[plain.parts[0] if len(plain.parts) > 1 else plain.stem].append(path)
    # In a source tree, requirements.txt is no language.
    sources = sum(len(named.get(key, ())) for key in _EXTENSIONS if key != "markdown")
    is_source_tree = sources > 0 and sources >= sum(map(len, labelled.values()))
    return dict(named) if is_source_tree and not parallel else {**labelled, **named}


def language_of(path: PurePosixPath, root: str) -> str | None:
    """The language that a relative path states, by a name in it or as a source file."""
    plain = _plain_name(path, is_table=suffix_of(path) in KINDS)
    return _named_language(plain, root) or _source_language(plain) or _translation_language(plain)


def _plain_name(path: PurePosixPath, *, is_table: bool) -> PurePosixPath:
    """The name that a table or a compressed text would have as a plain text."""
    inner = uncompressed(path)
    return inner.with_suffix(_TEXT) if is_table or inner.suffix.lower() == _TEXT else path


def _translation_language(path: PurePosixPath) -> str | None:
    """Translation data sets end their names in the language: `train.en`, `train.de`."""
    key = find_language(path.suffix[1:]) if len(path.suffix) == 3 else None
    return key if key in DEFAULT_NATURAL else None


def _source_language(path: PurePosixPath) -> str | None:
    by_stem = "dockerfile" if path.stem.lower() == "dockerfile" else None
    return _BY_EXTENSION.get(path.suffix.lower(), by_stem)


def _named_language(path: PurePosixPath, root: str) -> str | None:
    """The language that a text file's folder, or else its own name, states."""
    suffix = path.suffix.lower()
    if suffix == _TEXT:
        stems = [path.stem, path.stem.rpartition(".")[2]]
    elif suffix in _MAYBE_TEXT:
        stems = [path.stem]
    else:
        return None
    for name in (*path.parts[:-1], *stems, root):
        key = _plain_language(name, is_stem=suffix == _TEXT and name == path.stem)
        # python/README.md is Markdown, but de/intro.md is German.
        if key and (suffix == _TEXT or not language(key).is_code):
            return key
    return None


def _plain_language(name: str, *, is_stem: bool) -> str | None:
    """The language that a name can be trusted to mean.

    Every short name is some language's code: `src` is Sardinian, `bin` Edo and `io` Ido. So in a
    folder's name, a bare code counts only for the default languages.
    """
    key = find_language(name)
    if key is None:
        # `test_data` has the shape of a key too, but not its capital.
        return name if name == as_key(name) else None
    trusted = is_stem or len(name) > 3 or key in DEFAULT_NATURAL or language(key).is_code
    return key if trusted else None
