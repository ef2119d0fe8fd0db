"""Which documents are kept from training, to be measured on."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

MEASURED_BYTES = 1_000_000  # of each language; more would not move a figure
LONGEST_LINE = 1000


def lines(chunks: Iterable[str]) -> Iterator[str]:
    """A text as documents: each line, with the blank or indented ones that follow it.

    Where that is longer than `LONGEST_LINE`, as if every line is indented, each stands alone. A
    longer line is cut before a space. Where the chunks end changes nothing.
    """
    block: list[str] = []
    size, has_ended = 0, False
    for line in _single_lines(chunks):
        if has_ended and not line[0].isspace():
            if block:
                yield "".join(block)
            block, size = [], 0
        block.append(line)
        size, has_ended = size + len(line), line[-1] == "\n"
        if size > LONGEST_LINE:
            yield from block
            block = []
    if block:
        yield "".join(block)


def _single_lines(chunks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for chunk in chunks:
        *whole, rest = (rest + chunk).split("\n")
        for line in whole:
            yield from _shortened(line + "\n")
        *done, rest = _shortened(rest)
        yield from done
    if rest:
        yield rest


def _shortened(line: str) -> Iterator[str]:
    start = 0
    while len(line) - start > LONGEST_LINE:
        space = line.rfind(" ", start + 1, start + LONGEST_LINE)
        end = space if space > 0 else start + LONGEST_LINE
        yield line[start:end]
        start = end
    yield line[start:]


class HeldOut:
    """One language's held-out documents. Neither their order nor their number of copies counts."""

    def __init__(self, share: float) -> None:
        self._below = int(share * 2**256)
        self._documents: set[tuple[int, str]] = set()
        self._bytes = self._sum = 0

    def takes(self, text: str) -> bool:
        """Whether a document is held out. That goes by its content, less the blanks around it."""
        number = int.from_bytes(sha256(text.strip().encode()).digest())
        self._sum += number
        if number >= self._below:
            return False
        self._documents.add((number, text))
        self._bytes += len(text)
        if self._bytes > 2 * MEASURED_BYTES:
            self.documents()
        return True

    def documents(self) -> list[str]:
        """Those with the lowest hashes, up to `MEASURED_BYTES`. The others are forgotten."""
        lowest, self._bytes = [], 0
        for document in sorted(self._documents):
            if self._bytes < MEASURED_BYTES:
                lowest.append(document)
                self._bytes += len(document[1].encode())
        self._documents = set(lowest)
        return [text for _, text in lowest]

    def fingerprint(self) -> str:
        """A hash of all the documents that it was shown, in whatever order."""
        return sha256(b"%x" % self._sum).hexdigest()
