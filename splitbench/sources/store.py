"""Keep finished work in the cache. An entry is whole and intact, or it counts as absent."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from splitbench.sources.files import WriteError, cache_dir, write_whole


class Store:
    """JSON values by JSON key, a file to each, so that two runs at once need no lock."""

    def __init__(self, name: str) -> None:
        self.folder = cache_dir() / name

    def get(self, key: object) -> Any:
        """The value that was put under `key`, or None."""
        try:
            checksum, _, body = self._path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(body)["value"] if checksum == _checksum(body) else None

    def put(self, key: object, value: object) -> bool:
        """Store `value`, and say whether that worked: a full disk must not end a run."""
        body = json.dumps({"key": key, "value": value}).encode()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._path(key), _checksum(body) + b"\n" + body)
        except (OSError, WriteError):
            return False
        return True

    @property
    def unwritable_note(self) -> str:
        """What to tell the user when `put` fails."""
        return (
            f"The {self.folder.name} could not be cached, so a rerun will repeat that work. "
            "Free some space, or set SPLITBENCH_CACHE to a folder that you can write to."
        )

    def _path(self, key: object) -> Path:
        return self.folder / _checksum(json.dumps(key, sort_keys=True).encode()).decode()


def _checksum(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()
