"""Say in a reader's terms what a vocabulary spells in bytes, and what the eye can't see change."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby, islice

from splitbench.engine.byte_alphabet import BYTE_OF_TOKEN, unspell

FRACTION = re.compile("‹[½⅓⅔¼¾] (.)›", re.DOTALL)
_FRACTIONS = {(1, 2): "½", (1, 3): "⅓", (2, 3): "⅔", (1, 4): "¼", (2, 4): "½", (3, 4): "¾"}
_CONTROLS = {"\t": "tab", "\n": "line feed", "\r": "carriage return"}


def bytes_as_text(tokens: Sequence[str], *, byte_level: bool) -> list[str]:
    """What neighbouring tokens stand for. Some bytes of a character are a fraction of it.

    >>> bytes_as_text(["Ġæ", "Ĺ¥", "ÿ"], byte_level=True)
    [' ‹⅓ 日›', '‹⅔ 日›', '‹ff›']
    """
    parts = [unspell(token) if byte_level else _fallen_back(token) for token in tokens]
    text = b"".join(parts).decode(errors="surrogateescape")
    owners = ((at, char) for at, char in enumerate(text) for _ in _utf8(char))
    return [
        "".join(_part(char, len([*own])) for (_, char), own in groupby(islice(owners, len(part))))
        for part in parts
    ]


def _fallen_back(token: str) -> bytes:
    return bytes([BYTE_OF_TOKEN[token]]) if token in BYTE_OF_TOKEN else token.encode()


def _utf8(char: str) -> bytes:
    return char.encode(errors="surrogateescape")


def _part(char: str, size: int) -> str:
    data = _utf8(char)
    if size < len(data):
        return f"‹{_FRACTIONS[size, len(data)]} {char}›"
    return f"‹{data.hex()}›" if size == 1 and not char.isascii() else char


def unseen_change(old: str, new: str) -> str:
    """The change in words, or "" if a reader can see it.

    >>> unseen_change("\\xa0", " "), unseen_change("A", "a")
    ('no-break space (U+00A0) becomes space', '')
    """
    alike = unicodedata.normalize("NFKC", old) == unicodedata.normalize("NFKC", new)
    faint = any(unicodedata.category(char)[0] in "CMZ" for char in set(old) ^ set(new) - {" "})
    if not (alike or faint) or (old == " " and new.strip()):
        return ""
    if not (old and new):
        return f"{_named(old or new)} is {'removed' if old else 'added'}"
    return f"{_named(old)} becomes {_named(new)}"


def _named(text: str) -> str:
    runs = ((_name(char), len([*run])) for char, run in groupby(text))
    return " + ".join(f"{count} × {name}" if count > 1 else name for name, count in runs)


def _name(char: str) -> str:
    if char.isascii() and (char.isprintable() or char in _CONTROLS):
        return "space" if char == " " else _CONTROLS.get(char, char)
    name, code = unicodedata.name(char, "").lower(), f"U+{ord(char):04X}"
    return f"{name} ({code})" if name else code
