"""How many columns of a terminal a text takes, and fitting it to so many."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

# What became wide after Unicode 14, the oldest that we run on. Whole blocks are listed, so that
# CPython and Pyodide also agree on ideographs and emoji that only one of them knows.
_NEWLY_WIDE = re.compile(
    "[\u2630-\u2637\u268a-\u268f\u2ff0-\u2fff\u31c0-\u31ef\u4dc0-\u4dff\U0001aff0-\U0001b2ff"
    "\U0001d300-\U0001d376\U0001f6d5-\U0001f6df\U0001fa70-\U0001faff\U00020000-\U0003fffd]"
)
# Marks newer than Unicode 14 in living scripts, and the Hangul letters that join a syllable.
_ALSO_ZERO = re.compile("[\u0897\u0ece\u1ab0-\u1aff\u1160-\u11ff\ud7b0-\ud7ff]")
_PICTURE = "[\xa9\xae\u203c-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_STYLE = "[\ufe0f\U0001f3fb-\U0001f3ff]"
# A picture with an emoji selector, a skin tone or further pictures joined on is one wide glyph.
_EMOJI_SEQUENCE = re.compile(f"{_PICTURE}(?:{_STYLE}|\u200d{_PICTURE})+|[#*0-9]\ufe0f")
# A word with the spaces before it. Those between quotes are to be seen, so no line ends there.
_WORD = re.compile(r""" *(?:"[^"]{0,40}"|(?<!\w)'[^']{0,40}'(?!\w)|[^ ])+""")


def display_width(text: str) -> int:
    """The columns that `text` takes, once its control characters are escaped."""
    if text.isascii():
        return len(text)
    rest, sequences = _EMOJI_SEQUENCE.subn("", text)
    return 2 * sequences + sum(map(_character_width, rest))


def pad(text: str, width: int, *, right: bool = False) -> str:
    """Like `ljust`, or `rjust` if `right`, but counting columns."""
    fill = " " * (width - display_width(text))
    return fill + text if right else text + fill


def aligned(texts: Sequence[str], *, right: bool = False, least: int = 1) -> list[str]:
    """All padded to the widest."""
    width = max(least, *map(display_width, texts))
    return [pad(text, width, right=right) for text in texts]


def clipped(text: str, width: int) -> str:
    """Cut short to `width` columns, if it is wider."""
    if display_width(text) <= width:
        return text
    text = text[: 2 * width]
    while text and display_width(text) >= width:
        text = text[:-1]
    return text + "…"


def excerpt(text: str, length: int, start: int = 0) -> str:
    """So many characters from `start`, with an ellipsis on each side that has more.

    >>> excerpt("tokenizer", 5), excerpt("tokenizer", 5, start=4)
    ('token…', '…nizer')
    """
    before = "…" if start else ""
    after = "…" if len(text) > start + length else ""
    return before + text[start : start + length] + after


def wrapped(text: str, width: int) -> Iterator[str]:
    """Lines of at most `width` columns.

    >>> [*wrapped("It cuts 'a b c' in two", 12)]
    ['It cuts', "'a b c' in", 'two']
    """
    for number, words in enumerate(fitted(_WORD.findall(text), width)):
        line = "".join(word for _, word in words)
        yield line.removeprefix(" ") if number else line


def fitted(texts: Iterable[str], width: int) -> Iterator[list[tuple[int, str]]]:
    """Lines of texts, each with its index. Only a text wider than a line is cut."""
    line: list[tuple[int, str]] = []
    used = 0
    for index, text in enumerate(texts):
        for part in _parts(text, width):
            if line and used + display_width(part) > width:
                yield line
                line, used = [], 0
            line.append((index, part))
            used += display_width(part)
    if line:
        yield line


def _parts(text: str, width: int) -> Iterator[str]:
    start = 0
    if display_width(text) > width:
        for end in range(2, len(text) + 1):
            if end - 1 > start and display_width(text[start:end]) > width:
                yield text[start : end - 1]
                start = end - 1
    yield text[start:]


@lru_cache(maxsize=8192)
def _character_width(character: str) -> int:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf") or _ALSO_ZERO.match(character):
        return 0
    if _NEWLY_WIDE.match(character):
        return 2
    # Python 3.11 calls every unassigned character full-width.
    return 2 if category != "Cn" and unicodedata.east_asian_width(character) in ("W", "F") else 1
