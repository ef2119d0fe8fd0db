"""Write files whole or not at all, and say where the cache is."""

import os
from pathlib import Path

from splitbench.errors import SplitbenchError


class WriteError(SplitbenchError):
    """A result could not be stored, for instance because the disk is full."""


def write_whole(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Put `data` (text as UTF-8) at `path`. If that fails, what was there before stays."""
    content = data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            # A device or a named pipe, such as /dev/stdout, must not be replaced.
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(
            f"Cannot write {target}: {error.strerror}. Nothing was changed; try another place."
        ) from error


def _replace(target: Path, content: bytes) -> None:
    # The random name keeps two runs apart. Unlike tempfile's, this file gets the usual permissions.
    draft = target.with_name(f".splitbench-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def cache_dir() -> Path:
    """The folder for downloads and finished work. Whoever writes there first creates it."""
    if chosen := os.environ.get("SPLITBENCH_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "splitbench"
