"""Keep a result from taking the place of anything that the command line names as an input."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from splitbench.errors import SplitbenchError
from splitbench.jobs.call import split_commas
from splitbench.jobs.flags import InputKind
from splitbench.jobs.saved import is_saved
from splitbench.sources.tokenizers.folder import tokenizer_files
from splitbench.sources.tokenizers.names import split_label
from splitbench.sources.written import WrittenResults


def protect(args: argparse.Namespace, output: Path) -> None:
    """Refuse an -o that is an input by any name or link. An earlier result among them may go."""
    if not output.is_file():
        return
    status = output.stat()
    named = any(_is(status, path) for _, path in _named(args)) or _is_stdin(status)
    inside = any(_is(status, path) for path in _inside(args, output))
    if named or (inside and not (status in WrittenResults() or is_saved(output))):
        raise SplitbenchError(f"{output} is one of the inputs. Write to another file.")
    if _in_hub_cache(output):
        raise SplitbenchError(f"{output} is a download in the Hub's cache. Write to another file.")


def protect_from_stdout(args: argparse.Namespace) -> None:
    """Data that a shell's >> adds to an input would be read again, without end."""
    if (stdout := Path("/dev/stdout")).is_file() and stdout.stat().st_size:
        protect(args, stdout.resolve())


def mark_result(args: argparse.Namespace, output: Path) -> None:
    """Once a result is written among the inputs, let later runs know that it is none of them."""
    if output.is_file() and any(_is(output.stat(), path) for path in _inside(args, output)):
        WrittenResults().add(output)


def _given(args: argparse.Namespace) -> Iterator[tuple[InputKind, str]]:
    for option, kind in getattr(args, "inputs", {}).items():
        given = getattr(args, option) or []
        for one in map(str, given if isinstance(given, list) else [given]):
            if kind == "morphemes":
                yield from (("documents", path) for path in (one, one.partition("=")[2]) if path)
            else:
                yield kind, one


def _named(args: argparse.Namespace) -> Iterator[tuple[InputKind, Path]]:
    for kind, given in _given(args):
        for value in split_commas([given]):
            name = str(split_label(value)[1]) if kind == "tokenizer" else value
            if os.access(path := os.path.expanduser(name), os.F_OK):  # noqa: PTH111 (can raise)
                yield kind, Path(path)


def _inside(args: argparse.Namespace, output: Path) -> Iterator[Path]:
    """The files that a named folder, pattern or tokenizer brings with it.

    The readers are slow to import, so each waits for an input of its kind.
    """
    for pattern in (given for kind, given in _given(args) if kind == "documents"):
        from splitbench.sources.texts.documents.folders import matches

        for match in (Path(pattern), *matches(pattern)):  # a folder's name may have brackets
            yield output if match.resolve() in output.resolve().parents else match
    for kind, path in _named(args):
        with suppress(OSError, SplitbenchError):  # Whoever reads it will say what is wrong.
            if kind == "tokenizer":
                yield from tokenizer_files(path)
            elif kind == "corpus" and path.is_dir():
                from splitbench.sources.texts.corpora.files import text_files

                named = (getattr(args, option, None) for option in ("column", "language_column"))
                yield from text_files(path, tables=any(named))


def _is(status: os.stat_result, path: Path) -> bool:
    return os.access(path, os.F_OK) and os.path.samestat(status, path.stat())


def _is_stdin(status: os.stat_result) -> bool:
    try:
        return bool(sys.stdin) and os.path.samestat(status, os.fstat(sys.stdin.fileno()))
    except (OSError, ValueError):
        return False


def _in_hub_cache(path: Path) -> bool:
    """Which of its files a Hub id stands for is known only after a download."""
    from huggingface_hub.constants import HF_HUB_CACHE

    cache = Path(HF_HUB_CACHE).resolve()
    return any(
        folder.parent == cache and folder.name.startswith(("models--", "blobs"))
        for folder in path.resolve().parents
    )
