"""The steps that turn tokens back into text. Every decoder is made of these."""

import codecs
from abc import ABC, abstractmethod
from itertools import groupby
from typing import Protocol

from splitbench.engine.byte_alphabet import BYTE_OF_TOKEN, unspell
from splitbench.engine.stage import Rewriter, StageStream

_CLEAN_UP = (
    *((f" {mark}", mark) for mark in ".?!,"),
    (" ' ", "'"),
    (" n't", "n't"),
    (" 'm", "'m"),
    (" do not", " don't"),
    *((f" {ending}", ending) for ending in ("'s", "'ve", "'re")),
)


def _clean_up(token: str) -> str:
    for old, new in _CLEAN_UP:
        token = token.replace(old, new)
    return token


class TokenStream(Protocol):
    def feed(self, tokens: list[str], final: bool) -> list[str]:
        """Return the output that later tokens can't change; all the rest if `final`."""


class Step(ABC):
    """One step from tokens to tokens. A whole list is decoded as a stream with one feed."""

    fuses = False  # True if the output is a single token, which a stream gives in parts

    @abstractmethod
    def stream(self) -> TokenStream: ...

    def stream_fused(self) -> TokenStream:
        """The same step on a single token that arrives in parts."""
        return _WaitForAll(self.stream())


class _WaitForAll:
    def __init__(self, stream: TokenStream) -> None:
        self._stream = stream
        self._parts: list[str] = []

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        self._parts += tokens
        return self._stream.feed(["".join(self._parts)], True) if final else []


class TokenStep(Step):
    """A step that converts each token on its own, so that its results can be kept in a table."""

    @abstractmethod
    def convert(self, token: str, first: bool) -> str: ...

    def stream(self) -> TokenStream:
        return _EachToken(self)


class _EachToken:
    def __init__(self, step: TokenStep) -> None:
        self._step = step
        self._first = True

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        converted = [self._step.convert(t, self._first and not at) for at, t in enumerate(tokens)]
        self._first = self._first and not tokens
        return converted


class _EachPart:
    def __init__(self, stream: StageStream) -> None:
        self._stream = stream

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        return self._stream.feed("".join(tokens), final)


class Rewrite(TokenStep):
    """Applies a normalizer to each token, or another one to the first."""

    def __init__(self, rewriter: Rewriter, first: Rewriter | None = None) -> None:
        self._rewriter = rewriter
        self._first = first or rewriter

    def convert(self, token: str, first: bool) -> str:
        return (self._first if first else self._rewriter).apply(token)

    def stream_fused(self) -> TokenStream:
        return _EachPart(self._first.stream())


class WordPiece(TokenStep):
    """Puts a space before each token that does not continue a word. With no prefix, none does."""

    def __init__(self, prefix: str | None, clean_up: bool) -> None:
        self._prefix = prefix
        self._clean_up = clean_up

    def convert(self, token: str, first: bool) -> str:
        if not first:
            prefix = self._prefix
            continues = prefix is not None and token.startswith(prefix)
            token = token[len(prefix or "") :] if continues else " " + token
        return _clean_up(token) if self._clean_up else token


class Unspell(TokenStep):
    """Turns the byte alphabet into bytes, held as Latin-1 for `Utf8` to read."""

    def convert(self, token: str, first: bool) -> str:
        return unspell(token).decode("latin-1")


class Utf8(Step):
    """Reads all tokens as one byte string. Its stream holds back an unfinished character."""

    fuses = True

    def stream(self) -> TokenStream:
        return _Utf8Stream()

    stream_fused = stream


class _Utf8Stream:
    _held = b""

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        data = self._held + "".join(tokens).encode("latin-1")
        text, used = codecs.utf_8_decode(data, "replace", final)
        self._held = data[used:]
        return [text]


class Fuse(Step):
    fuses = True

    def stream(self) -> TokenStream:
        return self

    stream_fused = stream

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        return ["".join(tokens)]


class ByteFallback(Step):
    """Reads each run of byte tokens as UTF-8. One bad byte makes every byte of its run U+FFFD,
    so a stream holds the run back until another kind of token ends it."""

    def stream(self) -> TokenStream:
        return _ByteRunStream()


class _ByteRunStream:
    def __init__(self) -> None:
        self._run = bytearray()

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        if not self._run and BYTE_OF_TOKEN.keys().isdisjoint(tokens):
            return tokens
        decoded: list[str] = []
        for is_byte, group in groupby(tokens, BYTE_OF_TOKEN.__contains__):
            if is_byte:
                self._run.extend(map(BYTE_OF_TOKEN.__getitem__, group))
            else:
                decoded += self._release()
                decoded += group
        return decoded + self._release() if final else decoded

    def _release(self) -> list[str]:
        run, self._run = self._run, bytearray()
        try:
            return [run.decode()] if run else []
        except UnicodeDecodeError:
            return ["\ufffd"] * len(run)


class WordEnds(Step):
    """Turns the end-of-word suffix into a space, except in the last token. Until another follows,
    a stream holds back the newest token if it has the suffix."""

    def __init__(self, suffix: str) -> None:
        self._suffix = suffix

    def stream(self) -> TokenStream:
        return _WordEndStream(self._suffix)


class _WordEndStream:
    def __init__(self, suffix: str) -> None:
        self._suffix = suffix
        self._last: list[str] = []

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        tokens = self._last + tokens
        self._last = [tokens.pop()] if tokens and self._suffix in tokens[-1] else []
        decoded = [token.replace(self._suffix, " ") for token in tokens]
        return decoded + [t.replace(self._suffix, "") for t in self._last] if final else decoded


class Ctc(Step):
    """Collapses repeated tokens, then removes padding and turns the word delimiter into a space."""

    def __init__(self, pad: str, delimiter: str, clean_up: bool) -> None:
        self._pad = pad
        self._delimiter = delimiter
        self._clean_up = clean_up

    def convert(self, token: str) -> str:
        token = token.replace(self._pad, "")
        return _clean_up(token).replace(self._delimiter, " ") if self._clean_up else token

    def stream(self) -> TokenStream:
        return _CtcStream(self)


class _CtcStream:
    def __init__(self, step: Ctc) -> None:
        self._step = step
        self._last: list[str] = []

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        distinct = [token for token, _ in groupby(self._last + tokens)][len(self._last) :]
        self._last = tokens[-1:] or self._last
        return [*filter(None, map(self._step.convert, distinct))]
