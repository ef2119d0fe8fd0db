"""Words with their morphemes, from the user's files.

`layouts` reads one file, and `matching` says which surveyed language its words belong to.
"""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any
from zlib import crc32

Parts = tuple[str, ...]


class Morphemes:
    """One language's words, the name and SHA-256 of each of their `files`, and notes on those.

    Neither the layout of the files nor their order shows in the words, or in their `sha256`.
    """

    def __init__(
        self, words: Iterable[Parts], files: list[dict[str, str]], notes: list[str]
    ) -> None:
        # The first ones become examples, which should not all begin with A.
        self.words = sorted(words, key=lambda parts: (crc32(ascii(parts).encode()), parts))
        self.sha256 = sha256(ascii(self.words).encode()).hexdigest()
        self.files, self.notes = files, notes

    def describe(self) -> dict[str, Any]:
        """Its entry in a signature."""
        return {"words": len(self.words), "sha256": self.sha256, "files": self.files}
