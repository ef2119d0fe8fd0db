"""Cache finished work. An entry is whole and intact, or it counts as absent."""

import json
import os
from contextlib import suppress
from functools import cache
from hashlib import sha256
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splitbench.sources.files import WriteError, cache_dir, write_cached
from splitbench.sources.privacy import is_entry
from splitbench.version import __version__

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable


class Store:
    """JSON values by JSON key, a file to each, so that two runs at once need no lock."""

    def __init__(self, name: str) -> None:
        self.folder = cache_dir() / name

    def get(self, key: object) -> Any:
        """The value that was put under `key`, or None."""
        try:
            checksum, _, body = self.path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(body)["value"] if checksum == _checksum(body) else None

    def put(self, key: object, value: object) -> bool:
        """Store `value`, and say whether that worked: a full disk must not end a run."""
        body = json.dumps({"key": key, "value": value}).encode()
        try:
            write_cached(self.path(key), _checksum(body) + b"\n" + body)
        except (OSError, WriteError):
            return False
        return True

    def trim(self, limit_bytes: int) -> None:
        """Delete the oldest entries until the rest fit the limit."""
        with suppress(OSError):  # another run may be doing the same
            entries = [(path.stat(), path) for path in self.folder.iterdir() if is_entry(path)]
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
                limit_bytes -= status.st_size
                if limit_bytes < 0:
                    path.unlink()

    @property
    def unwritable_note(self) -> str:
        """What to tell the user when `put` fails."""
        return (
            f"The {self.folder.name} could not be cached, so a rerun will repeat that work. "
            "Free some space, or set SPLITBENCH_CACHE to a folder that you can write to."
        )

    def path(self, key: object) -> Path:
        """The file of an entry."""
        return self.folder / _checksum(json.dumps(key, sort_keys=True).encode()).decode()


def _checksum(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()


def digest(path: "Traversable", without: tuple[str, ...] = ()) -> str:
    """A hash of a file's content, or of the names and content of all that is in a folder."""
    if path.is_file():
        return sha256(path.read_bytes()).hexdigest()
    parts = [
        (entry.name, digest(entry))
        for entry in path.iterdir()
        if entry.name not in without and not entry.name.startswith((".", "__pycache__"))
    ]
    return sha256(ascii(sorted(parts)).encode()).hexdigest()


@cache
def reading_code() -> list[str]:
    """The version, and a hash of all the code that turns a tokenizer's files into ids."""
    package, whole = Path(__file__).parent.parent, sha256()
    for name in ("errors.py", "tokenizer.py"):
        whole.update((package / name).read_bytes())
    # Every load waits for this, and `digest` takes twice as long.
    for part in ("chat", "engine", "formats", "sources/tokenizers"):
        for folder, inner, names in os.walk(package / part):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(name for name in names if name[0] != "."):
                with FileIO(f"{folder}/{name}") as file:
                    whole.update(name.encode() + file.read())
    return [__version__, whole.hexdigest()]
