"""Keep the results of slow build steps, by the content of what went into them."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from splitbench.sources.files import write_whole
from tools.environment import ROOT

CACHE = ROOT / ".cache" / "site"
PACKAGE = ROOT / "splitbench"
# Enough to go back and forth between two branches.
_KEPT_PER_LABEL = 3

Input = Path | str | bytes


@dataclass(frozen=True)
class Cache:
    """With `quick`, a result is reused even though the package's code has changed since."""

    quick: bool = False
    folder: Path = CACHE

    def get(
        self,
        label: str,
        make: Callable[[], bytes],
        inputs: Sequence[Input] = (),
        code: Sequence[str] = (),
    ) -> bytes:
        """What `make` returns for these inputs and for this `code`: paths within the package."""
        shelf = self.folder / quote(label, safe=" ")
        shelf.mkdir(parents=True, exist_ok=True)
        prefix = digest(inputs)
        exact = shelf / f"{prefix}-{digest(PACKAGE / part for part in code)}"
        # A second build waits for the first one's result instead of making its own.
        with FileLock(shelf / ".lock"):
            usable = _newest_first(shelf.glob(f"{prefix}-*" if self.quick else exact.name))
            if usable:
                return usable[0].read_bytes()
            say(f"Making {label}")
            result = make()
            write_whole(exact, result)
            for old in _newest_first(shelf.glob("[!.]*"))[_KEPT_PER_LABEL:]:
                old.unlink()
            return result


def digest(inputs: Iterable[Input]) -> str:
    """A short hash of strings, bytes, and the content of files and folders."""
    total = hashlib.sha256()
    for item in inputs:
        data = _path_digest(item) if isinstance(item, Path) else item
        total.update(hashlib.sha256(data.encode() if isinstance(data, str) else data).digest())
    return total.hexdigest()[:12]


def say(message: str) -> None:
    """Report progress."""
    print(message, file=sys.stderr, flush=True)


def _path_digest(path: Path) -> str:
    if not path.is_dir():
        status = path.stat()
        return _file_digest(path, status.st_mtime_ns, status.st_size)
    members = sorted(member for member in path.iterdir() if member.name != "__pycache__")
    return digest(part for member in members for part in (member.name, member))


@cache
def _file_digest(path: Path, *_version: int) -> str:
    return digest([path.read_bytes()])


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)
