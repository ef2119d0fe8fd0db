"""The part of a text that is being cut. More is read when it is needed, and the rest is let go."""

from collections.abc import Iterable, Iterator

from splitbench.engine.splitting.boundaries import last_end
from splitbench.engine.splitting.outline import LOOK, Outline
from splitbench.engine.splitting.units import LINE, after_blanks

_BLOCK = 1 << 16


class Window:
    """`text` begins at `offset` in the whole. Every other position is one in `text`."""

    def __init__(self, whole: str | Iterable[str]) -> None:
        self._blocks = _blocks_of(whole) if isinstance(whole, str) else iter(whole)
        self._outline = Outline()
        self.text = ""
        self.offset = 0
        self.is_last = False

    def read(self, upto: int) -> str:
        """`text`, with all that decides where units end up to there."""
        while not self.is_last and upto >= self._outline.known:
            # Growing by half at least keeps the copying linear.
            blocks, lack = [self.text], max(upto + LOOK - len(self.text), len(self.text) // 2)
            for block in self._blocks:
                blocks.append(block)
                if (lack := lack - len(block)) < 0:
                    break
            else:
                self.is_last = True
            self.text = "".join(blocks)
            self._outline.scan(self.text, self.is_last)
        return self.text

    def has_more(self, end: int) -> bool:
        """Whether anything but whitespace follows."""
        return after_blanks(self.read(end), end) < len(self.text)

    def last_end(self, start: int, after: int, upto: int, ranks: range) -> tuple[int, int] | None:
        """The last end in (after, upto] of the largest of these units, and its rank."""
        if ranks.start < LINE and (found := self._outline.last(after, upto, ranks[-1])):
            return found
        if self.is_last and (found := self._outline.last(after, upto, 0)):
            return found
        return last_end(self.text, start, after, upto, range(max(ranks.start, LINE), ranks.stop))

    def forget(self, before: int) -> int:
        """Let go of some text if that is worth its while, and say how much."""
        gone = before - LOOK
        if gone < _BLOCK or gone < len(self.text) // 2:
            return 0
        self.text = self.text[gone:]
        self.offset += gone
        self._outline.forget(gone)
        return gone


def _blocks_of(text: str) -> Iterator[str]:
    return (text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK))
