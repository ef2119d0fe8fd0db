"""Which documents are kept from training, to be measured on."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from splitbench.commands.train.measured_text import Place, Placed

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
            yield from shortened(line + "\n")
        *done, rest = shortened(rest)
        yield from done
    if rest:
        yield rest


def shortened(line: str) -> Iterator[str]:
    """In parts of at most `LONGEST_LINE`."""
    start = 0
    while len(line) - start > LONGEST_LINE:
        space = line.rfind(" ", start + 1, start + LONGEST_LINE)
        end = space if space > 0 else start + LONGEST_LINE
        yield line[start:end]
        start = end
    yield line[start:]


class HeldOut:
    """One language's documents to measure on. The order in which files are read does not count.

    Nor does a document's number of copies, unless it `keeps_copies`.
    """

    def __init__(self, share: float, *, keeps_copies: bool = False) -> None:
        self._below, self._keeps_copies = int(share * 2**256), keeps_copies
        self._documents: list[tuple[int, str, Place]] = []
        self._bytes = self._sum = 0

    def takes(self, text: str, place: Place, line: int) -> bool:
        """Whether a document is held out. That goes by its content, less the blanks around it."""
        number = int.from_bytes(sha256(text.strip().encode()).digest())
        self._sum += number
        if number >= self._below:
            return False
        self._documents.append((number, text, place._replace(line=line)))
        self._bytes += len(text)
        if self._bytes > 2 * MEASURED_BYTES:
            self._forget()
        return True

    def documents(self) -> list[Placed]:
        """Those with the lowest hashes, up to `MEASURED_BYTES`, in the order of their places."""
        self._forget()
        return sorted((place, text) for _, text, place in self._documents)

    def _forget(self) -> None:
        lowest: list[tuple[int, str, Place]] = []
        self._bytes = 0
        for document in sorted(self._documents):
            is_new = self._keeps_copies or not lowest or lowest[-1][1] != document[1]
            if is_new and self._bytes < MEASURED_BYTES:
                lowest.append(document)
                self._bytes += len(document[1].encode())
        self._documents = lowest

    def fingerprint(self) -> str:
        """A hash of all the documents that it was shown, in whatever order."""
        return sha256(b"%x" % self._sum).hexdigest()
