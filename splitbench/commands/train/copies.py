"""Whether a text that is to be measured on stands in the training corpus too."""

from collections.abc import Iterable, Sequence
from itertools import chain

from splitbench.commands.train.held_out import LONGEST_LINE, shortened

# A copy with other line breaks is known by its runs of this many words.
_WORDS_IN_A_RUN = 6
# Runs take much memory, so only this many characters of a text are looked for by them.
_PROBED_CHARACTERS = 30_000


class Copies:
    """`watch` for texts, `look` through the corpus, and then ask which of them were there."""

    def __init__(self) -> None:
        self._lines: set[str] = set()
        self._runs: set[tuple[str, ...]] = set()
        self._found: set[str | tuple[str, ...]] = set()

    def watch(self, texts: Sequence[str]) -> None:
        for text in texts:
            self._lines.update(_lines(text))
        for text in _probed(texts):
            self._runs.update(_all_runs(text.split()))

    def look(self, text: str) -> None:
        if self._lines:
            self._found |= self._lines.intersection(_lines(text))
            # Runs that don't overlap are enough, since all of the watched text's are known.
            runs = zip(*[iter(text.split())] * _WORDS_IN_A_RUN, strict=False)
            self._found |= self._runs.intersection(runs)

    def has(self, text: str) -> bool:
        """Whether most of it was found."""
        found = sum(len(line) for line in _lines(text) if line in self._found)
        if 2 * found > sum(map(len, _lines(text))):
            return True
        words = text.split()
        runs = sum(map(self._found.__contains__, _all_runs(words)))
        return 2 * runs * _WORDS_IN_A_RUN > len(words)

    def has_most(self, texts: Sequence[str]) -> bool:
        """Then the rest is likely to be from the same source."""
        return any(
            2 * sum(map(len, filter(self.has, some))) > sum(map(len, some))
            for some in (_probed(texts), texts)
        )


def _lines(text: str) -> Iterable[str]:
    lines = text.split("\n")
    is_long = len(text) > LONGEST_LINE and max(map(len, lines)) > LONGEST_LINE
    return map(str.strip, chain.from_iterable(map(shortened, lines)) if is_long else lines)


def _all_runs(words: Sequence[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[at:] for at in range(_WORDS_IN_A_RUN)), strict=False)


def _probed(texts: Sequence[str]) -> Sequence[str]:
    """A sample from all over them."""
    return texts[:: 1 + sum(map(len, texts)) // _PROBED_CHARACTERS]
