"""The two tokenizers that learn nothing."""

import re

from splitbench.teaching.base import TeachingTokenizer
from splitbench.tokenizer import WHITESPACE

RUN = re.compile(f"[{WHITESPACE}]+|[^{WHITESPACE}]+")


class WhitespaceTokenizer(TeachingTokenizer):
    """Alternate runs of whitespace and of everything else.

    >>> WhitespaceTokenizer().encode("to  be")
    ['to', '  ', 'be']
    """

    name = "whitespace"

    def encode(self, text: str) -> list[str]:
        return RUN.findall(text)


class CharTokenizer(TeachingTokenizer):
    """One token for each code point.

    >>> CharTokenizer().encode("né")
    ['n', 'é']
    """

    name = "char"

    def encode(self, text: str) -> list[str]:
        return list(text)
