"""Tokens stand as their text would: those of a Hebrew or Arabic word run from right to left."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from splitbench.commands.explain.explanation import Explanation
from splitbench.commands.explain.meaning import FRACTION
from splitbench.document.stripes.bidi import OBJECT, has_right_to_left, paragraph_levels
from splitbench.document.walkthrough.blocks import Token

# The letters of a name such as <unk> or [UNK] are not the text's.
_NAME = re.compile(r"<\|?/?\w+\|?>|\[[A-Z]+\]|‹[0-9a-f]{2}›", re.ASCII)
_DIRECTION_MARKS = "\u200e\u200f"


def directed(tokens: Sequence[Token], text: str, gaps: Sequence[str] = ()) -> Sequence[Token]:
    """`tokens`, which are of `text`, with their levels. Each may follow a gap that none holds.

    >>> tokens = [Token(text, text) for text in ("ב", "-", "19", "##90", "!")]
    >>> [token.level for token in directed(tokens, "ב-1990!")]
    [1, 1, 2, 2, 1]
    """
    if not has_right_to_left(text):
        return tokens
    gaps = gaps or [""] * len(tokens)
    parts = [gap + _plain(token.text) for gap, token in zip(gaps, tokens, strict=True)]
    whole = _DIRECTION_MARKS[_runs_leftwards(text)] + "".join(parts)
    _, levels = paragraph_levels(whole)
    spans = pairwise(accumulate(map(len, parts), initial=1))
    # A token goes with its first letter or digit, and an empty one with what it follows.
    leads = [next((at for at in range(a, b) if whole[at].isalnum()), b - 1) for a, b in spans]
    return [
        token._replace(level=levels[lead], level_before=min(levels[last : lead + 1]))
        for token, (last, lead) in zip(tokens, pairwise([0, *leads]), strict=True)
    ]


def gaps_before_pieces(explanation: Explanation) -> Iterator[str]:
    """What a splitter dropped before each piece. Without it, two numbers would read as one."""
    text, done = explanation.text, 0
    for piece in explanation.pieces:
        start = text.find(piece.source, done)
        yield text[done:start] if start > done else ""
        if start >= 0:
            done = start + len(piece.source)


def _plain(text: str) -> str:
    return OBJECT if _NAME.fullmatch(text) else FRACTION.sub(r"\1", text).removeprefix("##")


def _runs_leftwards(text: str) -> bool:
    """As the first letter of `text` does."""
    return has_right_to_left(next(filter(str.isalpha, text), ""))
