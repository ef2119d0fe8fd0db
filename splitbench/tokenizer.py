"""What every tokenizer offers, and where its tokens stand in a text."""

from typing import NamedTuple, Protocol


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
