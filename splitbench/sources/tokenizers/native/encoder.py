"""A library in the place of a pipeline's encoder. Ours takes whatever it might get wrong."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, cached_property

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.plain_text.encoder import Encoder
from splitbench.engine.stage import run_all
from splitbench.engine.unicode.charset import CODE_POINTS, CharSet
from splitbench.sources.tokenizers.native.library import Library, Opened, Plan

_BLOCK = 16_384
_ASCII = bytes(range(128))


def is_failure(error: BaseException) -> bool:
    """A panic in Rust is no Exception, and its class can't be imported."""
    return isinstance(error, Exception | SystemExit) or type(error).__name__ == "PanicException"


class NativeEncoder(Encoder):
    """Good only for encoding and counting. Its `front` has only the stages that we run."""

    def __init__(self, pipeline: Pipeline, library: Library, plan: Plan) -> None:
        self.front = pipeline.encoder.front[: plan.our_stages]
        rest = copy(pipeline.encoder)
        rest.front = rest.front[plan.our_stages :]
        self._pieces = _Pieces(rest, library, lambda: library.open(pipeline, plan))

    def encode(self, text: str, ids: list[int]) -> list[int]:
        for piece in run_all(self.front, text):
            ids += self._pieces.encode(piece)
        return ids

    def encode_words(self, words: Sequence[str]) -> list[Sequence[int]]:
        return [self.encode(" " + word, []) for word in words]

    def count(self, text: str) -> int:
        if not self.front:
            return self._pieces.count(text)
        return sum(map(self._pieces.count, run_all(self.front, text)))

    def head(self, text: str, characters: int) -> tuple[Sequence[int], int]:
        if not characters:
            return (), self.count(text)
        ids = self.encode(text, [])
        first = ids[: len(text[:characters].encode())]  # No token is less than a byte.
        return first, len(ids) - len(first)


class _Pieces:
    def __init__(self, ours: Encoder, library: Library, open_: Callable[[], Opened]) -> None:
        self._ours, self._library, self._open = ours, library, open_
        self._theirs, self._tokens_left = open_(), library.lifetime_tokens

    def encode(self, text: str) -> list[int]:
        try:
            if self._is_for_library(text):
                ids = self._theirs.encode(text)
                self._tokens_left -= len(ids)
                return ids
        except BaseException as error:
            if not is_failure(error):
                raise
        return self._ours.encode(text, [])

    def count(self, text: str) -> int:
        try:
            if self._is_for_library(text):
                tokens = self._theirs.count(text)
                self._tokens_left -= tokens
                return tokens
        except BaseException as error:
            if not is_failure(error):
                raise
        return self._ours.count(text)

    def _is_for_library(self, text: str) -> bool:
        if self._tokens_left < 0:
            self._tokens_left = self._library.lifetime_tokens
            del self._theirs  # or both would be in memory
            self._theirs = self._open()
        if len(text) >= _BLOCK and self._library.fears_giants and _has_giant_piece(text):
            return False
        if text.isascii() or not self._doubtful:
            return True
        # Most texts are mostly ASCII, which is dropped five times as fast as it is searched.
        if len(text) > 200 and len(data := text.encode()) < 1.5 * len(text):
            text = data.translate(None, _ASCII).decode()
        return not self._doubtful.search(text)

    @cached_property
    def _doubtful(self) -> re.Pattern[str] | None:
        return _one_of(chars) if (chars := self._library.doubtful) else None


def _has_giant_piece(text: str) -> bool:
    """On these a library may overflow its stack or, in older releases, take quadratic time."""
    blocks = (text[end - _BLOCK : end] for end in range(_BLOCK, len(text) + 1, _BLOCK))
    return any(block.isspace() or not (" " in block or "\n" in block) for block in blocks)


@cache
def _one_of(chars: CharSet) -> re.Pattern[str]:
    """`re` tries astral ranges one by one, so only astral characters are shown their list."""
    near, harmless = chars.between(0, 0x10000), (~chars).between(0x10000, CODE_POINTS)
    astral = "\U00010000-\U0010ffff"
    return re.compile(f"[{near.bracket_body()}{astral}](?<![{harmless.bracket_body()}])")
