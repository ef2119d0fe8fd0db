"""Texts in which a token can occur."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from splitbench.commands.diff.probes import spread
from splitbench.commands.diff.side import Side, attempt

_CONTINUATIONS = bytes(range(0x80, 0xC0))
# What may stand before one, two or three bytes that continue a character.
_LEADS = {
    1: [bytes([lead]) for lead in (0xD0, 0xC3, *range(0xC4, 0xE0))] + [b"\xe4\xb8", b"\xe0\xa4"],
    2: [bytes([lead]) for lead in (0xE5, 0xEC, *range(0xE0, 0xF0))] + [b"\xf0\x9f"],
    3: [b"\xf0", b"\xf3"],
}
_SAMPLE = 40


class Frame(NamedTuple):
    """How a token's text is set. A `bare` one leaves out the space that the tokenizer adds."""

    before: str = ""
    after: str = ""
    bare: bool = False

    def around(self, text: str) -> str:
        return self.before + ((text.removeprefix(" ") or text) if self.bare else text) + self.after


def completions(data: bytes) -> Iterator[str]:
    """The text of some bytes. If they begin or end inside a character, texts that hold them."""
    try:
        yield data.decode()
    except UnicodeDecodeError:
        leads = _LEADS.get(len(data) - len(data.lstrip(_CONTINUATIONS)), [b""])
        for last, lead in product(b"\xa0\x80\x98" + _CONTINUATIONS, leads):
            for missing in range(4):
                try:
                    yield (lead + data + bytes([last]) * missing).decode()
                except UnicodeDecodeError:
                    continue
                break


class TokenTexts:
    """Sets tokens in the frames in which a sample of the vocabulary most often came out whole."""

    def __init__(self, side: Side) -> None:
        self._side = side
        # Few tokens begin with a rare letter, so that what follows one starts a token.
        short = (
            data.decode(errors="ignore") for data in side.bytes_by_id.values() if len(data) == 2
        )
        letters = [text for text in short if len(text) == 1 and text.islower() and text > "~"]
        before = map(Frame, ("0", "\n", *letters[-4:]))
        self.frames = (Frame(), Frame(bare=True), *before, Frame(after=" a"))
        sample = spread([*side.bytes_by_id.items()], 50 * _SAMPLE)
        self._chosen = [
            self._best(spread([t for t in sample if t[1].startswith(b" ") == spaced], _SAMPLE))
            for spaced in (False, True)
        ]

    def _best(self, sample: Iterable[tuple[int, bytes]]) -> Frame:
        def reached(frame: Frame) -> int:
            texts = ((id_, frame.around(data.decode(errors="ignore"))) for id_, data in sample)
            made = ((id_, attempt(self._side.prepared.codes, text)) for id_, text in texts)
            unknown = self._side.unknown_id
            return sum(id_ in ids and unknown not in ids for id_, ids in made)

        return max(self.frames, key=reached)

    def framed(self, text: str) -> str:
        return self._chosen[text.startswith(" ")].around(text)

    def own(self, token: bytes) -> Iterable[str]:
        """One text, or a few for part of a character."""
        try:
            return (self.framed(token.decode()),)
        except UnicodeDecodeError:
            return map(self.framed, dict.fromkeys(islice(completions(token), 4)))
