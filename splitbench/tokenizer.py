"""What every tokenizer offers, and where its tokens stand in a text."""

import re
from typing import Any, NamedTuple, Protocol, TypeGuard

from splitbench.alignment import align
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


def is_pretrained(tokenizer: Tokenizer) -> TypeGuard[Any]:
    """Whether it runs on this package's engine, which knows ids and offsets."""
    return hasattr(tokenizer, "_spans")


def token_spans(tokenizer: Tokenizer, text: str) -> list[Span]:
    """One span for each token of `text`, in order, in time linear in the text.

    A pretrained tokenizer knows its offsets and ids. For any other, the tokens are looked up in
    the text, allowing for case, accents, dropped text, marks such as `##` and split bytes.

    >>> from splitbench import WhitespaceTokenizer
    >>> token_spans(WhitespaceTokenizer(), "to be")[-1]
    Span(token='be', text='be', start=3, end=5, id=None)
    """
    if isinstance(tokenizer, str):
        raise SplitbenchError(f"Give a tokenizer, not its name: load({tokenizer!r:.60}) makes one.")
    if not isinstance(text, str):
        raise SplitbenchError(f"The text must be one string, not {type(text).__name__}.")
    if is_pretrained(tokenizer):
        spans: list[Span] = tokenizer._spans(text)
        return spans
    tokens = list(tokenizer.encode(text))
    if strangers := [token for token in tokens if not isinstance(token, str)]:
        raise SplitbenchError(
            f"{tokenizer.name}: encode must return strings, but it returned {strangers[0]!r}."
        )
    places = zip(tokens, align(tokens, tokenizer.decode, text), strict=True)
    return [Span(token, text[start:end], start, end, None) for token, (start, end) in places]


def require_at_least(lowest: int, value: int, name: str) -> int:
    """`value`, if it is a whole number from `lowest` up."""
    if not isinstance(value, int) or value < lowest:
        raise SplitbenchError(f"{name} must be a whole number from {lowest} up, not {value!r}.")
    return value
