"""Tokens as separate things, and the steps that lead to them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from splitbench.document.escape import for_terminal

if TYPE_CHECKING:
    from splitbench.document.blocks import Block

END_MARK = "‹end›"


class Token(NamedTuple):
    """What a token stands for, how its vocabulary spells that, and a figure such as its id.

    `level` is as in stripes/bidi.py: neighbours at an odd one run from right to left.
    `level_before` is the lowest since the last token: a space parts two numbers in Hebrew.
    """

    text: str
    spelling: str
    figure: str = ""
    in_focus: bool = False
    ends_word: bool = False
    pending: bool = False  # It is no token, but the text that is still to be cut.
    level: int = 0
    level_before: int | None = None


class Tokens(NamedTuple):
    """A run of tokens. `tokenizer` is named if they are all that it made of a text."""

    items: Sequence[Token]
    tinted: bool = True
    tokenizer: str = ""


class TokenColumns(NamedTuple):
    """Groups of tokens, by their titles. A page sets them side by side, and needs no titles."""

    groups: Mapping[str, Sequence[Token]]


class Edits(NamedTuple):
    """A text in stretches, each as it was and as it is now."""

    stretches: Sequence[tuple[str, str]]


class State(NamedTuple):
    """Tokens after a step, and what that step did. Of a long run, only a part may be given."""

    tokens: Sequence[Token]
    note: str
    figure: str = ""
    more_before: bool = False
    more_after: bool = False


class Steps(NamedTuple):
    """States, one after another. The site gives them Back and Forward."""

    states: Sequence[State]


class Case(NamedTuple):
    """What became of one input, and the blocks that show how. A page folds those unless `open`."""

    given: Token
    outcome: Sequence[Token]
    blocks: Iterable["Block"]
    remark: str = ""
    open: bool = False


class Cases(NamedTuple):
    items: Sequence[Case]


WalkthroughBlock = Tokens | TokenColumns | Edits | Steps | Cases


def boxes(texts: Iterable[str], more_before: bool = False, more_after: bool = False) -> str:
    """
    >>> boxes(["to", "ken"], more_after=True)
    '[to][ken]…'
    """
    boxed = "".join(f"[{for_terminal(text)}]" for text in texts)
    return f"{'…' if more_before else ''}{boxed}{'…' if more_after else ''}"
