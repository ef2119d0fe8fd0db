"""Write files whole or not at all, and say where the cache is."""

import errno
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

from splitbench.errors import SplitbenchError
from splitbench.sources.privacy import FILE_MODE, FOLDER_MODE, close_cache


class WriteError(SplitbenchError):
    """A result could not be stored, for instance because the disk is full."""


def write_whole(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Put `data` (text as UTF-8) at `path`. If that fails, what was there before stays."""
    content = data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data
    target = Path(path)
    with _writing(target):
        if _is_stream(target):
            target.write_bytes(content)
            return
        with _draft(target) as draft:
            _fill(draft, content)
            _replace(target, draft)


def write_cached(path: Path, data: str | bytes) -> None:
    """As `write_whole`, for a file in the cache: only the user may read it or its new folders."""
    with _writing(path):
        make_cache_folder(path.parent)
        with _draft(path, FILE_MODE) as draft:
            _fill(draft, data.encode() if isinstance(data, str) else data)
            draft.replace(path)


def make_cache_folder(folder: Path) -> None:
    """Make it and what it lacks of the cache above it, for the user alone."""
    root = cache_dir()
    root.parent.mkdir(parents=True, exist_ok=True)
    for path in (*reversed(folder.parents), folder):
        if path.is_relative_to(root):
            path.mkdir(FOLDER_MODE, exist_ok=True)


def write_together(folder: Path, files: Mapping[str, bytes], without: Iterable[str] = ()) -> None:
    """Put files in a folder, which is made if need be, and remove those that it is to be `without`.

    None is replaced until all are written. From then on, an interruption waits for the rest.
    """
    with _made(folder), ExitStack() as stack:
        drafts: dict[Path, Path] = {}
        for name, content in files.items():
            with _writing(target := folder / name):
                drafts[target] = stack.enter_context(_draft(target))
                _fill(drafts[target], content)
        _put_in_place(drafts, [folder / name for name in without])


@contextmanager
def writing_together(targets: Sequence[Path]) -> Iterator[list[IO[bytes]]]:
    """A stream for each file. If the block fails, none of them appears or changes."""
    drafts: dict[Path, Path] = {}
    with ExitStack() as stack:
        streams = []
        for target in targets:
            with _writing(target):
                if not _is_stream(target):
                    drafts[target] = stack.enter_context(_draft(target))
                streams.append(drafts.get(target, target).open("wb"))
                stack.callback(_abandon, streams[-1])
        with _writing(targets[0]) if targets else nullcontext():
            yield [*streams]
        for target, stream in zip(targets, streams, strict=True):
            with _writing(target), stream:
                stream.flush()
                if target in drafts:
                    os.fsync(stream.fileno())
        _put_in_place(drafts)


def _abandon(stream: IO[bytes]) -> None:
    """On a full disk, closing would fail too, and hide the first error."""
    with suppress(OSError):
        stream.close()


def _put_in_place(drafts: Mapping[Path, Path], stale: Sequence[Path] = ()) -> None:
    """An interruption waits for the rest."""

    def replace_all() -> None:
        for target, draft in drafts.items():
            with _writing(target):
                if draft.exists():
                    _replace(target, draft)
        for path in stale:
            with _writing(path):
                path.unlink(missing_ok=True)

    try:
        replace_all()
    except KeyboardInterrupt:
        replace_all()
        raise


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Fail now if `write_together` is sure to fail later."""
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112 (Path's can raise)
        raise SplitbenchError(f"{folder} is a file. Name a folder.")
    with _made(folder):
        for name in names:
            if _is_stream(folder / name):
                raise SplitbenchError(f"{folder / name} is not a file. Write to another folder.")
            check_writable(folder / name)


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """The folder exists meanwhile. What was made of it and is still empty afterwards goes again."""
    new = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        with _writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in new:
            with suppress(OSError):
                path.rmdir()


def _fill(draft: Path, content: bytes) -> None:
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _replace(target: Path, draft: Path) -> None:
    if target.exists():
        draft.chmod(target.stat().st_mode)
    draft.replace(os.path.realpath(target))


def check_writable(target: Path) -> None:
    """Fail now if `write_whole` is sure to fail later."""
    with _writing(target):
        if not _is_stream(target):
            with _draft(target):
                pass


def _is_stream(target: Path) -> bool:
    """A device or a named pipe, such as /dev/stdout, must not be replaced."""
    return target.exists() and not target.is_file()


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        # A rename would replace a read-only file, and root may write to any.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise PermissionError(errno.EACCES, "it is read-only")
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(
            f"Cannot write {target}: {error.strerror}. Nothing was changed; try another place."
        ) from error


@contextmanager
def _draft(target: Path, mode: int = 0o666) -> Iterator[Path]:
    # The random name keeps two runs apart. Unlike tempfile's, this file gets the usual permissions.
    draft = Path(os.path.realpath(target)).with_name(f".splitbench-{os.urandom(8).hex()}.tmp")
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def cache_dir() -> Path:
    """The folder for downloads and finished work. `write_cached` creates it."""
    if chosen := os.environ.get("SPLITBENCH_CACHE"):
        root = Path(chosen)
    else:
        root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "splitbench"
    close_cache(root, chosen=bool(chosen))
    return root
