"""The lexemes of a sample of code.

Pygments takes several tenths of a second to start for 20 languages, so those of the built-in corpus
are stored. `python -m tools.lexemes` writes them. It also lexes far more slowly than a tokenizer
encodes, so only a part of a large sample is lexed.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from splitbench.sources.texts.corpora.base import Sample
from splitbench.sources.texts.lexing import LANGUAGES, Kind, Lexeme, lex

LEXED_CHARACTERS = 60_000
_FEWEST_DOCUMENTS = 12
STORED = "data/lexemes.json"
_KINDS: dict[str, Kind] = {"i": "identifier", "o": "operator", "x": "other"}


class LexedText(NamedTuple):
    text: str
    lexemes: Sequence[Lexeme]


def lexed(sample: Sample) -> Sequence[LexedText]:
    """The sample's `excerpts`, each with its lexemes. It must be in a coding language."""
    texts = excerpts(sample.documents)
    marks = _stored().get(stored_key(sample)) or marks_of(texts, sample.language)
    return [*map(LexedText, texts, map(_marked, marks))]


def excerpts(documents: Sequence[str]) -> tuple[str, ...]:
    """All documents if they are within the limit. Otherwise some at even steps, of which the
    longest are cut short, at the end of a line."""
    size = sum(map(len, documents))
    if size <= LEXED_CHARACTERS:
        return tuple(documents)
    count = min(
        len(documents), max(_FEWEST_DOCUMENTS, ceil(len(documents) * LEXED_CHARACTERS / size))
    )
    chosen = sorted((documents[n * len(documents) // count] for n in range(count)), key=len)
    kept, room = [], LEXED_CHARACTERS
    for number, text in enumerate(chosen):
        if len(text) > (share := room // (count - number)):
            text = text[: text.rfind("\n", share // 2, share) + 1 or share]
        kept.append(text)
        room -= len(text)
    return tuple(kept)


def lexer_of(sample: Sample) -> str | None:
    """Which Pygments lexes it. None if its lexemes are stored, or it is no code that is lexed."""
    if sample.language not in LANGUAGES or stored_key(sample) in _stored():
        return None
    import pygments

    return f"Pygments {pygments.__version__}"


def stored_key(sample: Sample) -> str:
    return f"{sample.language} {sample.sha256}"


# A page surveys one tokenizer after another, each on every language.
@lru_cache(maxsize=len(LANGUAGES))
def marks_of(texts: tuple[str, ...], language: str) -> list[str]:
    """Each text's lexemes in little room: a letter where one starts, and dots for its rest."""
    letters = {kind: letter for letter, kind in _KINDS.items()}
    lines = []
    for text in texts:
        marks = [" "] * len(text)
        for start, end, kind in lex(text, language):
            marks[start:end] = letters[kind].ljust(end - start, ".")
        lines.append("".join(marks).rstrip())
    return lines


@cache
def _stored() -> dict[str, list[str]]:
    return dict(json.loads(files(__package__).joinpath(STORED).read_bytes()))


def _marked(marks: str) -> list[Lexeme]:
    new, found = tuple.__new__, re.finditer(r"(\w)\.*", marks)  # Lexeme(...) is twice as slow
    return [new(Lexeme, (one.start(), one.end(), _KINDS[one[1]])) for one in found]
