"""A seeded byte-level BPE vocabulary of any size, for timing without a download."""

import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from splitbench.commands.speed.pseudo_english import COMMON_WORDS, invented_word
from splitbench.engine.byte_alphabet import ALPHABET

SMALLEST = 256
LARGEST = 1_000_000

_SPACE = ALPHABET[ord(" ")]
_BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": True,
    "use_regex": True,
}


def synthetic_bpe(size: int) -> dict[str, Any]:
    """A tokenizer.json document of `size` tokens. A smaller one is the start of a larger one."""
    merges = _learn_merges(size - len(ALPHABET))
    tokens = [*ALPHABET, *map("".join, merges)]
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": _BYTE_LEVEL,
        "post_processor": None,
        "decoder": _BYTE_LEVEL,
        "model": {
            "type": "BPE",
            "vocab": {token: index for index, token in enumerate(tokens)},
            "merges": [f"{left} {right}" for left, right in merges],
        },
    }


def _learn_merges(count: int) -> list[tuple[str, str]]:
    """Add to each word in turn the merges that it lacks to become one token.

    A new merge joins two parts that all earlier merges leave apart. So every token is new, and
    is what its own text encodes to: no merge is dead, and rank-based engines agree with the rest.
    """
    ranks: dict[tuple[str, str], int] = {}
    words = _words()
    while len(ranks) < count:
        parts = list(next(words))
        while len(parts) > 1 and len(ranks) < count:
            pairs = list(pairwise(parts))
            known = [pair for pair in pairs if pair in ranks]
            best = min(known, key=ranks.__getitem__) if known else min(pairs, key=_joined_length)
            ranks.setdefault(best, len(ranks))
            at = pairs.index(best)
            parts[at : at + 2] = ["".join(best)]
    return list(ranks)


def _joined_length(pair: tuple[str, str]) -> int:
    # Joining the shortest pair first yields syllables that other words can use.
    return len(pair[0]) + len(pair[1])


def _words() -> Iterator[str]:
    yield from (_SPACE + word for word in COMMON_WORDS)
    yield from (_SPACE + word.capitalize() for word in COMMON_WORDS[:40])
    rng = random.Random(1)  # not the text's seed: the text must hold words that are no token
    seen = set()
    while True:
        if (word := invented_word(rng)) not in seen:
            seen.add(word)
            yield _SPACE + word
