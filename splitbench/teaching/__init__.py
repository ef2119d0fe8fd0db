"""Four tokenizers that are short enough to read in a lesson. Each gives back any text exactly."""

from collections.abc import Callable
from typing import NamedTuple

from splitbench.teaching.naive_bpe import NaiveBpeTokenizer
from splitbench.teaching.simple import CharTokenizer, WhitespaceTokenizer
from splitbench.teaching.toy_unigram import ToyUnigramTokenizer
from splitbench.tokenizer import Tokenizer

__all__ = [
    "DEFAULT_CORPUS",
    "TEACHING",
    "CharTokenizer",
    "NaiveBpeTokenizer",
    "TeachingSettings",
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

# A short, model-written sample. Its words share stems, so a tokenizer has something to learn.
DEFAULT_CORPUS = (
    "A tokenizer cuts text into tokens, and a model reads the tokens, never the text.\n"
    "Common words stay whole. Uncommon words, like untokenizable, are cut into pieces.\n"
    "The lower the count, the lower the cost; the longer the tokens, the larger the vocabulary.\n"
    "Then there are numbers (3.14159), accents (naïve café), 日本語 and emoji 🙂."
)


class TeachingSettings(NamedTuple):
    """The options of the tokenizers that learn. With no training text, they wait for one."""

    num_merges: int = NaiveBpeTokenizer().num_merges
    max_token_length: int = ToyUnigramTokenizer().max_token_length
    vocab_size: int = ToyUnigramTokenizer().vocab_size
    training_text: str = ""

    def create(self, name: str) -> Tokenizer:
        if name == NaiveBpeTokenizer.name:
            return NaiveBpeTokenizer(self.num_merges)
        if name == ToyUnigramTokenizer.name:
            return ToyUnigramTokenizer(self.max_token_length, self.vocab_size)
        return TEACHING[name]()


def create_default_tokenizers() -> list[Tokenizer]:
    """A new, untrained whitespace, char, naive-bpe and toy-unigram tokenizer, in that order."""
    return [create() for create in TEACHING.values()]
