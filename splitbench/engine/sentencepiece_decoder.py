"""SentencePiece's way from tokens back to text."""

import codecs
from collections.abc import Sequence
from itertools import groupby

from splitbench.engine.byte_alphabet import BYTE_OF_TOKEN
from splitbench.engine.decoders import Step, TokenStream
from splitbench.engine.memo import Memo
from splitbench.engine.sentencepiece_model import Entry, Role, tokens_with
from splitbench.engine.sentencepiece_normalizer import MARKER, Whitespace

_BAD_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")


class SentencePieceDecoder(Step):
    """Control tokens vanish, the unknown one has a text of its own, each byte that is not part of
    a character is one U+FFFD, and the dummy space is taken off the front."""

    fuses = True

    def __init__(self, entries: Sequence[Entry], whitespace: Whitespace, unknown_text: str) -> None:
        self.whitespace = whitespace
        self.bytes = {token: BYTE_OF_TOKEN[token] for token in tokens_with(entries, Role.BYTE)}
        self.fixed = dict.fromkeys(tokens_with(entries, Role.CONTROL), "")
        self.fixed |= dict.fromkeys(tokens_with(entries, Role.UNKNOWN), unknown_text)
        self.texts = Memo(self._text)

    def _text(self, token: str) -> str:
        return self.fixed.get(token, token.replace(MARKER, " "))

    def stream(self) -> TokenStream:
        return _DecoderStream(self)


class _DecoderStream:
    """Holds back only the bytes of an unfinished character."""

    def __init__(self, step: SentencePieceDecoder) -> None:
        self._step = step
        self._strips = step.whitespace.add_dummy or step.whitespace.remove_extra
        self._held = b""

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        step = self._step
        texts: list[str] = []
        for is_byte, group in groupby(tokens, step.bytes.__contains__):
            if is_byte:
                self._strips = False
                texts.append(self._read(bytes(map(step.bytes.__getitem__, group)), False))
                continue
            if self._held:
                texts.append(self._read(b"", True))
            while self._strips and (token := next(group, None)) is not None:
                texts.append(self._opening(token))
            texts += map(step.texts.__getitem__, group)
        if final:
            texts.append(self._read(b"", True))
        return ["".join(texts)]

    def _opening(self, token: str) -> str:
        """The text of a token that nothing visible has come before."""
        marked = token.startswith(MARKER) and token not in self._step.fixed
        text = self._step.texts[token][marked:]
        self._strips = not text and (self._step.whitespace.remove_extra or not marked)
        return text

    def _read(self, data: bytes, final: bool) -> str:
        data = self._held + data
        text, used = codecs.utf_8_decode(data, "surrogateescape", final)
        self._held = data[used:]
        return text.translate(_BAD_BYTES)
