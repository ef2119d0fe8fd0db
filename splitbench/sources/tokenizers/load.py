"""Turn what a user types after -t into a tokenizer."""

import os
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, overload

from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import SplitbenchError, TokenizerWarning
from splitbench.formats.encodings import as_encoding
from splitbench.formats.files import File
from splitbench.formats.folder.adapter import BORROWED
from splitbench.formats.folder.config import CONFIG
from splitbench.formats.folder.settings import with_model_files
from splitbench.formats.table import HUB_NAMES
from splitbench.sources.texts.textfile import readable
from splitbench.sources.tokenizers.cache import read_cached
from splitbench.sources.tokenizers.finding import (
    TokenizerFiles,
    find_local,
    find_named,
    is_hub_id,
    name_and_revision,
)
from splitbench.sources.tokenizers.folder import holds_tokenizer
from splitbench.sources.tokenizers.hub import Repository, cached_file
from splitbench.sources.tokenizers.model_names import is_listed, resolve, why_refused
from splitbench.sources.tokenizers.names import (
    AS_NAME,
    LibraryTokenizer,
    ambiguous,
    exists,
    library_of,
    teaching_name,
)
from splitbench.sources.tokenizers.objects import converted
from splitbench.teaching import TEACHING
from splitbench.teaching.base import TeachingTokenizer, TrainableTokenizer
from splitbench.tokenizer import Tokenizer

NameOrPath = str | os.PathLike[str]


# A type checker can't tell which strings name a teaching tokenizer unless they are written out.
@overload
def load(  # type: ignore[overload-overlap]
    spec: Literal["naive-bpe", "toy-unigram"], *, pattern: str | None = None
) -> TrainableTokenizer: ...
@overload
def load(  # type: ignore[overload-overlap]
    spec: Literal["whitespace", "char"], *, pattern: str | None = None
) -> TeachingTokenizer: ...
@overload
def load(
    spec: NameOrPath | LibraryTokenizer, *, pattern: str | None = None
) -> PretrainedTokenizer: ...
def load(spec: NameOrPath | LibraryTokenizer, *, pattern: str | None = None) -> Tokenizer:
    """Load a tokenizer by its name or its model's, by Hub id[@revision], or from a file or folder.

    `spec` may also be a tokenizer of `transformers`, `tokenizers`, `tiktoken` or `sentencepiece`.
    If a folder `qwen3` holds another tokenizer than that name's, write `./qwen3` or `name:qwen3`.
    A tiktoken rank file that is none of the well-known ones needs `pattern`, its split pattern or a
    preset's name.

    A `Path` is never taken for a name. Where a model's files leave its ids in doubt, this issues a
    `TokenizerWarning`.

    >>> load("smollm3").encode("Hello world")
    ['Hello', 'Ġworld']
    """
    if name := teaching_name(spec):
        return TEACHING[name]()
    if not isinstance(spec, str | os.PathLike):
        if library := library_of(spec):
            return converted(spec, library)
        raise SplitbenchError(f"Give one name or path to load, not a {type(spec).__name__}.")
    located = _find(spec, pattern)
    return _with_warnings(_read(located, pattern), located)


def _read(located: TokenizerFiles, pattern: str | None) -> PretrainedTokenizer:
    try:
        file = located.file(pattern)
        tokenizer = read_cached(file, located.path, name=located.name, source=located.source)
    except SplitbenchError as error:
        if not isinstance(located.files, Repository):
            raise
        raise SplitbenchError(
            error.message,
            f"If the cached copy is damaged, delete {located.path.resolve()} and run again.",
        ) from error
    if (entry := located.entry) and entry.encoding:
        tokenizer = as_encoding(tokenizer, entry.encoding, entry.chat, entry.name)
    if isinstance(located.files, Repository):
        tokenizer.settings = partial(with_model_files, tokenizer.settings, located.files.later())
    else:  # at once, since a folder may be gone or rewritten by the time that they are asked for
        tokenizer.settings = with_model_files(tokenizer.settings, located.files)
    return tokenizer


def _with_warnings(tokenizer: PretrainedTokenizer, located: TokenizerFiles) -> PretrainedTokenizer:
    """Say what the files beside it did to a tokenizer, and what is in doubt."""
    if tokenizer.provenance.file_sha256 and not isinstance(located.files, Repository):
        tokenizer.provenance = replace(tokenizer.provenance, source=readable(located.files.folder))
    # The catalog's vocabularies are chosen to stand alone.
    if (
        any(CONFIG in files.unfetched for files in (located.files, *located.adapters))
        and not located.entry
    ):
        doubt = f"its {CONFIG} is not in the Hub cache and could not be fetched, so ids may differ."
        tokenizer.warnings = [doubt, *tokenizer.warnings]
    if located.adapters:
        tokenizer.warnings = [BORROWED.format(located.source), *tokenizer.warnings]
    for warning in tokenizer.warnings:
        warnings.warn(TokenizerWarning(f"{tokenizer.name}:", warning), stacklevel=3)
    return tokenizer


def locate(spec: NameOrPath) -> Path:
    """The local file of a pretrained tokenizer, downloaded if need be."""
    return _find(spec).path


def open_file(spec: NameOrPath) -> File:
    """That file, from which its companions can be located."""
    return _find(spec).file()


def _find(spec: NameOrPath, pattern: str | None = None) -> TokenizerFiles:
    """A string that is both a path to a tokenizer and a name must mean one tokenizer."""
    if not isinstance(spec, str):
        return find_local(Path(spec))
    if spec.startswith(AS_NAME):
        return find_named(spec.removeprefix(AS_NAME))
    if not exists(spec):
        return find_named(spec)
    if not holds_tokenizer(Path(spec)):
        return _find_past_namesake(spec)
    local = find_local(Path(spec))
    if _is_name(spec):
        from splitbench.sources.tokenizers.equivalence import are_equivalent

        ours = _read(local, pattern)
        try:
            named = _read(find_named(spec), pattern)
        except SplitbenchError as error:
            raise SplitbenchError(
                ambiguous(spec), "The name's can't be had:", error.message
            ) from error
        if not are_equivalent(ours, named):
            raise SplitbenchError(ambiguous(spec))
    return local


def _find_past_namesake(spec: str) -> TokenizerFiles:
    """The file or folder `spec` holds no tokenizer, which is said only if it is no name either."""
    name, _ = name_and_revision(spec)
    if _is_name(spec) or why_refused(name):
        return find_named(spec)
    if is_hub_id(name) and Path(spec).is_dir():
        with suppress(SplitbenchError):
            return find_named(spec)
    return find_local(Path(spec))


def _is_name(spec: str) -> bool:
    """Most relative paths have the form of a Hub id, and the Hub is not to hear of them all. So an
    id counts if the catalog or the Hub cache has it."""
    name, revision = name_and_revision(spec)
    if resolve(name):
        return True
    return is_hub_id(name) and (is_listed(name) or bool(cached_file(name, HUB_NAMES, revision)))
