"""The errors that a user can cause, and the remedies that a message may offer."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Self


class Remedy(StrEnum):
    """A way on, in words that name no flag or control. The command and the page have their own."""

    ENCODING = "Save it as UTF-8, or name its encoding, such as cp1252 or utf-16."
    UTF16 = "Save it as UTF-8, or name its encoding, such as utf-16-le or utf-16-be."
    LINE_ENDS = "Keeping the line ends may change the counts."
    SAMPLE_SIZE = "Choose another sample size to change that."
    PARALLEL = "If they are translations, have them read as parallel to get premiums."
    COLUMN = "Name the column that holds the text."
    WHOLE_FILES = "Or have each file read as one text."
    OVER = "Choose to drop or to truncate what is too long."
    ROW = "Choose one by its number."
    MATCH_SPECIAL = "If they are prompts that a template made, have special tokens matched."
    SKIP_FILES = "Or have such files skipped."
    SKIP_BAD = "Mend it, or have broken rows skipped."
    PATTERN = "Give its pattern: a regular expression or a preset's name."
    CHAT_TEMPLATE = "Choose a chat model, or give a template."
    OTHER_TEMPLATE = "Another chat template may keep it."
    TOKENIZER_NAMES = "The catalog has the short names."
    LANGUAGE_NAMES = "A key, an English name or a two-letter code will do."
    NATURAL_CORPUS = "Try another corpus: fineweb, or your own text."
    CODE_CORPUS = "Try another corpus: code or starcoder."
    OWN_TEXTS = 'Texts themselves go by language, as in {"english": texts}.'
    LESS_MEMORY = "Run again, which does only the rest, with fewer workers or a smaller sample."
    ENGINE = "Choose the engine auto or python."
    FIT = "Splitting, dropping or truncating makes the documents fit."
    EVAL = "Give text from another source to measure on."
    MORPHEME_LANGUAGE = 'Name the file after it, or put it first, as in "de=words.tsv".'
    PREVIEW = "Examples from your own files come with a preview."
    DETAILS = "The details have them all."
    TRAINING_TEXT = "Give it a training text in which words like these recur."
    MERGES = "Allow it more merges."
    VOCAB_SIZE = "Allow it a larger vocabulary."
    TOKEN_LENGTH = "Allow it longer tokens."
    SAVE_RESULT = "Save a result as JSON to get one."


_KEYWORDS = {
    Remedy.ENCODING: "encoding",
    Remedy.UTF16: "encoding",
    Remedy.SAMPLE_SIZE: "sample_mb",
    Remedy.WHOLE_FILES: "whole_files",
    Remedy.SKIP_FILES: "skip_bad",
    Remedy.COLUMN: "column",
    Remedy.OVER: "over",
    Remedy.SKIP_BAD: "skip_bad",
    Remedy.PATTERN: "pattern",
    Remedy.ENGINE: "engine",
    Remedy.CHAT_TEMPLATE: "template",
}


class Message(str):
    """Sentences, of which some may be remedies. As a text, it has their plain words.

    Its `parts` go with it into a wider message, a list of warnings or another process. Putting it
    in an f-string or a file leaves only the text.

    >>> message = Message("a.csv has several rows.", Remedy.ROW)
    >>> message, message.remedies[0].name
    ('a.csv has several rows. Choose one by its number.', 'ROW')
    """

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        flat = [one for part in parts for one in getattr(part, "parts", [part]) if one]
        message = super().__new__(cls, " ".join(flat))
        message.parts = tuple(flat)
        return message

    @property
    def remedies(self) -> list[Remedy]:
        return [part for part in self.parts if isinstance(part, Remedy)]


class SplitbenchError(Exception):
    """Base of every error that a user can cause. The message names the cause and a way on."""

    def __init__(self, *parts: str) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)
        for keyword in dict.fromkeys(map(_KEYWORDS.get, self.message.remedies)):
            if keyword:
                self.add_note(f"In Python, that is the argument {keyword}=.")


class WorkFailedError(SplitbenchError):
    """The input was taken, but the work on it could not be finished."""


class TokenizerWarning(UserWarning):
    """A tokenizer loaded, but its files leave a doubt about its ids."""

    def __init__(self, *parts: str) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)


def reworded(message: str, words: Mapping[Remedy, str]) -> Message:
    """`message` with each remedy that `words` has put that way. An empty text leaves it out."""
    parts = Message(message).parts
    return Message(*(words.get(one, one) if isinstance(one, Remedy) else one for one in parts))
