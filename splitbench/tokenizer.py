"""What every tokenizer offers, and where its tokens stand in a text."""

import re
from itertools import accumulate
from typing import Any, NamedTuple, Protocol, TypeGuard

from splitbench.errors import SplitbenchError

# Unicode's White_Space. Python's `\s` and `str.split` also take U+001C to U+001F.
WHITESPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
WORD = re.compile(f"[^{WHITESPACE}]+")


class Tokenizer(Protocol):
    """Anything with a name that turns text into tokens and back."""

    @property
    def name(self) -> str: ...

    def encode(self, text: str) -> list[str]: ...

    def decode(self, tokens: list[str]) -> str: ...


class Span(NamedTuple):
    """A token and the stretch `text == original[start:end]` that it covers, in code points.

    Tokens that share one character each cover all of it, so spans may overlap. Text that the
    tokenizer drops lies in no span, and a token that stands for no text has `start == end`.
    """

    token: str
    text: str
    start: int
    end: int
    id: int | None


class _Pretrained(Tokenizer, Protocol):
    origin: Any
    pipeline: Any

    def encode_ids(self, text: str) -> list[int]: ...

    def _spans(self, text: str) -> list[Span]: ...


def is_pretrained(tokenizer: Tokenizer) -> TypeGuard[_Pretrained]:
    return hasattr(tokenizer, "_spans")


def token_spans(tokenizer: Tokenizer, text: str) -> list[Span]:
    """One span for each token of `text`, in order."""
    if is_pretrained(tokenizer):
        return tokenizer._spans(text)
    tokens = tokenizer.encode(text)
    ends = accumulate(map(len, tokens))
    return [Span(t, t, end - len(t), end, None) for t, end in zip(tokens, ends, strict=True)]


def require_at_least(lowest: int, value: int, name: str) -> int:
    """`value`, if it is a whole number from `lowest` up."""
    if not isinstance(value, int) or value < lowest:
        raise SplitbenchError(f"{name} must be a whole number from {lowest} up, not {value!r}.")
    return value
