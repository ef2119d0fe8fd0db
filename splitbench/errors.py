"""The one error that callers catch, and the remedies that depend on where its message is read."""

from collections.abc import Mapping
from enum import StrEnum


class Remedy(StrEnum):
    """A sentence of advice that holds anywhere, which a command or a page may say its own way.

    It stands in the message itself, so it outlives the error: in a wider error's message, a note,
    a failed row, another process or a result file.
    """

    ENCODING = "Save it as UTF-8, or name its encoding, such as cp1252 or utf-16."
    UTF16 = "Save it as UTF-8, or name its encoding, such as utf-16-le or utf-16-be."
    LINE_ENDS = "Keeping the line ends may change the counts."
    SAMPLE_SIZE = "Choose another sample size to change that."
    COLUMN = "Name the column that holds the text."
    WHOLE_FILES = "Or have each file read as one text."
    ROW = "Choose one by its number."
    MATCH_SPECIAL = "If they are prompts that a template made, have special tokens matched."
    SKIP_FILES = "Or have such files skipped."
    SKIP_BAD = "Mend it, or have broken rows skipped."
    PATTERN = "Give its pattern: a regular expression or a preset's name."
    CHAT_TEMPLATE = "Choose a chat model, or give a template."
    TOKENIZER_NAMES = "The catalog has the short names."
    LANGUAGE_NAMES = "A key, an English name or a two-letter code will do."
    NATURAL_CORPUS = "Try another corpus: fineweb, or your own text."
    CODE_CORPUS = "Try another corpus: code or starcoder."
    OWN_TEXTS = 'Texts themselves go by language, as in {"english": texts}.'
    LESS_MEMORY = "Run again, which does only the rest, with fewer workers or a smaller sample."
    ENGINE = "Choose the engine auto or python."
    SAVE_RESULT = "Save a survey, a speed run or a comparison as JSON to get one."


_KEYWORDS = {
    Remedy.ENCODING: "encoding",
    Remedy.UTF16: "encoding",
    Remedy.SAMPLE_SIZE: "sample_mb",
    Remedy.WHOLE_FILES: "whole_files",
    Remedy.SKIP_FILES: "skip_bad",
    Remedy.COLUMN: "column",
    Remedy.SKIP_BAD: "skip_bad",
    Remedy.PATTERN: "pattern",
    Remedy.ENGINE: "engine",
    Remedy.CHAT_TEMPLATE: "template",
}


class SplitbenchError(Exception):
    """Base of every error that a user can cause. The message names the cause and a way on."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        for remedy in remedies_in(str(self)):
            if remedy in _KEYWORDS:
                self.add_note(f"In Python, that is the argument {_KEYWORDS[remedy]}=.")


class WorkFailedError(SplitbenchError):
    """The input was taken, but the work on it could not be finished."""


class TokenizerWarning(UserWarning):
    """A tokenizer loaded, but its files leave a doubt about its ids."""


def remedies_in(message: str) -> list[Remedy]:
    """The kinds of remedy that apply."""
    return [remedy for remedy in Remedy if remedy in message]


def reworded(message: str, words: Mapping[Remedy, str]) -> str:
    """`message` with each remedy that `words` has put that way."""
    for remedy in remedies_in(message):
        message = message.replace(remedy, words.get(remedy, remedy))
    return message.rstrip(" ")
