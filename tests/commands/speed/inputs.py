"""A text to time, and a small vocabulary for it."""

import json
import random

import tokenizers


def plain_text(size):
    """Lines of seeded words in ASCII, each with a capital."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdklmnrst", k=chance.randint(2, 8))) for _ in range(400)]
    lines = (" ".join(chance.choices(words, k=10)).capitalize() for _ in range(size // 30 + 1))
    return ".\n".join(lines)[:size]


def small_bpe(size):
    """The tokenizer.json of a byte-level BPE that `tokenizers` has trained."""
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator([plain_text(10_000)], vocab_size=size, show_progress=False)
    return json.loads(tokenizer.to_str())
