"""Load a file that a test has made in memory, as a user would: from a path."""

from pathlib import Path
from tempfile import TemporaryDirectory

import splitbench as sb


def load_bytes(data: bytes, pattern: str | None = None):
    """The file is called `given`, so that only its content tells the format."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "given")).write_bytes(data)
        return sb.load(path, pattern=pattern)
