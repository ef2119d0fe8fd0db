"""Read each token back into the text that it probably stands for."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

Decode = Callable[[list[str]], str]

_UNKNOWN = re.compile(r"(?i:[<\[|]+(?:unk|unknown|oov)[>\]|]+)|UNK|OOV")
_SPECIAL = re.compile(r"\[[A-Za-z_]+\]|<[/|]?[A-Za-z_]+\|?>")
_CONTINUES = "##"
_WORD_END_MARKS = ("@@", "</w>")
_SPACE_MARKS = {"▁": " ", "Ġ": " ", "Ċ": "\n", "ĉ": "\t"}
_REPLACEMENT = "\ufffd"
# The most tokens that are decoded together in search of a character's end.
_LONGEST_RUN = 32


class TokenReading(NamedTuple):
    """`core` is looked for in the text; `before` and `after` are taken too if they are there.

    If the core is not found, the tokens with the highest `claim` share the text that is left.
    """

    before: str
    core: str
    after: str
    claim: int
    ends_inside_character: bool = False


def is_unknown_token(token: str) -> bool:
    """Whether `token` is a usual name for the unknown token, such as `[UNK]` or `<unk>`."""
    return bool(_UNKNOWN.fullmatch(token))


def read_tokens(tokens: Sequence[str], decode: Decode, text: str) -> list[TokenReading]:
    """One reading for each token. A mark such as ▁ is no mark if `text` itself holds it."""
    marks = {ord(mark): space for mark, space in _SPACE_MARKS.items() if mark not in text}

    @cache
    def reading(token: str, decoded: str, partial: bool) -> TokenReading:
        if is_unknown_token(token):
            return TokenReading("", "", "", claim=2)
        before, core, after = _split(decoded.translate(marks))
        # Decoders tend to trim the space from the start of a text.
        before = max(before, _split(token.translate(marks))[0], key=len)
        stands_for_text = bool(core) or not (before or partial)
        claim = int(bool(token) and stands_for_text and not _SPECIAL.fullmatch(token))
        return TokenReading(before, core, after, claim, partial)

    return [reading(*each) for each in _decoded(tokens, decode)]


def _decoded(tokens: Sequence[str], decode: Decode) -> Iterator[tuple[str, str, bool]]:
    """Each token, the characters that it completes, and whether it leaves one unfinished."""

    @cache
    def attempt(run: tuple[str, ...]) -> str:
        try:
            return decode(list(run))
        except ValueError:  # A strict decoder, given part of a character.
            return _REPLACEMENT

    run: tuple[str, ...] = ()
    done = 0
    for remaining, token in zip(range(len(tokens) - 1, -1, -1), tokens, strict=True):
        run += (token,)
        decoded = attempt(run)
        may_go_on = remaining and len(run) < _LONGEST_RUN and _REPLACEMENT not in token
        if may_go_on and decoded.endswith(_REPLACEMENT):
            finished = decoded.rstrip(_REPLACEMENT)
            yield token, finished[done:], True
            done = max(done, len(finished))
        else:
            yield token, decoded[done:], False
            run, done = (), 0


def _split(piece: str) -> tuple[str, str, str]:
    """The whitespace or mark at its start, the rest, and the whitespace or mark at its end."""
    rest = piece.lstrip()
    rest = rest.removeprefix(_CONTINUES) or rest
    core = rest.rstrip()
    for mark in _WORD_END_MARKS:
        core = core.removesuffix(mark) or core
    return piece[: len(piece) - len(rest)], core, rest[len(core) :]
