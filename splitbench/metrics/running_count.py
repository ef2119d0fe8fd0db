"""Count a text of any length in little memory, by cutting it at seams: see `Prepared.is_seam`."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from splitbench.tokenizer import SEAM, Prepared

_SEAM = re.compile(SEAM)
_SEAMS_TRIED = 20
_MOST_STRETCHES_HELD = 4


def find_seam(tokenizers: Sequence[Prepared], text: str) -> re.Match[str] | None:
    """An early seam of `text` that holds for all of them."""
    candidates = islice(_SEAM.finditer(text), _SEAMS_TRIED)
    return next((at for at in candidates if all(t.is_seam(at[0]) for t in tokenizers)), None)


class RunningCount:
    """The tokens of one text that is fed in blocks. Where no seam comes, a stream takes over."""

    def __init__(self, tokenizer: Prepared, stretch: int, *, match_special: bool) -> None:
        """It looks for a seam each time that it holds `stretch` characters."""
        self._tokenizer, self._stretch, self._match_special = tokenizer, stretch, match_special
        self._pending: list[str] = []
        self._characters = self._tokens = 0
        self._stream: Callable[[str, bool], int] | None = None

    def feed(self, block: str) -> None:
        if self._characters > _MOST_STRETCHES_HELD * self._stretch and not self._stream:
            self._stream = self._tokenizer.count_stream(match_special=self._match_special)
        long = self._characters + len(block) > self._stretch
        if self._stream:
            self._tokens += self._stream(self._release() + block, False)
        elif long and (seam := find_seam([self._tokenizer], block)):
            self._tokens += self._count(self._release() + block[: seam.end()])
            self._tokens -= self._count(seam[0])
            self._hold(block[seam.start() :])
        else:
            self._hold(block)

    def finish(self) -> int:
        rest = self._release()
        return self._tokens + (self._stream(rest, True) if self._stream else self._count(rest))

    def _count(self, text: str) -> int:
        return self._tokenizer.count(text, match_special=self._match_special)

    def _hold(self, text: str) -> None:
        self._pending.append(text)
        self._characters += len(text)

    def _release(self) -> str:
        text, self._pending, self._characters = "".join(self._pending), [], 0
        return text


class RunningCounts:
    """The same for several tokenizers, fed a little at a time so that a page can pause."""

    def __init__(
        self, tokenizers: Sequence[Prepared], stretch: int, *, match_special: bool
    ) -> None:
        self._step = max(stretch // 4, 16)
        self._counts = [
            RunningCount(tokenizer, stretch, match_special=match_special)
            for tokenizer in tokenizers
        ]

    def feeding(self, text: str) -> Iterator[str]:
        """Each block of the text, once it is taken in."""
        for at in range(0, len(text), self._step):
            block = text[at : at + self._step]
            for count in self._counts:
                count.feed(block)
            yield block

    def finish(self) -> list[int]:
        return [count.finish() for count in self._counts]
