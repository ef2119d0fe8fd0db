"""The scripts of a token, told from its bytes."""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from operator import eq

from splitbench.engine.unicode import script_of

PARTIAL = "Partial character"
SPECIAL = "Special"
# Unicode's name for digits, punctuation, spaces and symbols, which belong to no one script.
COMMON = "Common"


class _Scripts(dict[str, str | None]):
    """Each character's script, looked up once; None for those that go with any script."""

    def __missing__(self, character: str) -> str | None:
        script = script_of(character)
        self[character] = None if script in (COMMON, "Inherited") else script
        return self[character]


_script = _Scripts().__getitem__


def whole_text(data: bytes) -> str | None:
    """A token's text, or None if its bytes are not whole UTF-8 characters."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def token_scripts(data: bytes) -> tuple[str, ...]:
    """A token's scripts in order of appearance. The first is its class.

    >>> token_scripts(" 2x月".encode()), token_scripts(b"?!"), token_scripts("é".encode()[:1])
    (('Latin', 'Han'), ('Common',), ('Partial character',))
    """
    if data.isascii():  # most of most vocabularies
        return (COMMON,) if data.lower() == data.upper() else ("Latin",)
    text = whole_text(data)
    if text is None:
        return (PARTIAL,)
    return tuple(dict.fromkeys(filter(None, map(_script, text)))) or (COMMON,)


def count_scripts(tokens: Sequence[bytes]) -> Counter[tuple[str, ...]]:
    """How many tokens have each `token_scripts`, with no call for a token in ASCII."""
    plain = [*filter(bytes.isascii, tokens)]
    common = sum(map(eq, map(bytes.lower, plain), map(bytes.upper, plain)))
    counts = Counter(map(token_scripts, filterfalse(bytes.isascii, tokens)))
    return counts + Counter({(COMMON,): common, ("Latin",): len(plain) - common})
