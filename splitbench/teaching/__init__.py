"""Four tokenizers that are short enough to read in a lesson. Each gives back any text exactly."""

from collections.abc import Callable

from splitbench.teaching.corpus import DEFAULT_CORPUS
from splitbench.teaching.naive_bpe import NaiveBpeTokenizer
from splitbench.teaching.simple import CharTokenizer, WhitespaceTokenizer
from splitbench.teaching.toy_unigram import ToyUnigramTokenizer
from splitbench.tokenizer import Tokenizer

__all__ = [
    "DEFAULT_CORPUS",
    "TEACHING",
    "CharTokenizer",
    "NaiveBpeTokenizer",
    "ToyUnigramTokenizer",
    "WhitespaceTokenizer",
    "create_default_tokenizers",
]

TEACHING: dict[str, Callable[[], Tokenizer]] = {
    "whitespace": WhitespaceTokenizer,
    "char": CharTokenizer,
    "naive-bpe": NaiveBpeTokenizer,
    "toy-unigram": ToyUnigramTokenizer,
}


def create_default_tokenizers() -> list[Tokenizer]:
    """A new, untrained whitespace, char, naive-bpe and toy-unigram tokenizer, in that order."""
    return [create() for create in TEACHING.values()]
