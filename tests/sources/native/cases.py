"""Small tokenizers and texts on which a native library could go wrong."""

import json
import random
import sys

import pytest

from splitbench.sources.tokenizers.native.choice import with_engine
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine.alphabet import ALPHABET
from tests.engine.parity import reference_ids

BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
FLAGS = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
# Half a pair, a letter of Unicode 16, one of 17, and one that 17 moved to another category.
PARTS = [*"abcabc  \n1A", "12345", "e\u0301", "<s>", "\ud83d", "\u1c89", "\u088f", "\u0295"]


def bpe(merges=("a b", "ab c", "1 2"), more=(), alphabet=ALPHABET, model=(), **fields):
    tokens = dict.fromkeys([*alphabet, *more, *(merge.replace(" ", "") for merge in merges)])
    vocab = {token: id_ for id_, token in enumerate(tokens)}
    model = {"type": "BPE", "vocab": vocab, "merges": merges, **dict(model)}
    return json.dumps({"pre_tokenizer": BYTES, "model": model} | fields).encode()


def split(pattern, behavior="Isolated"):
    first = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": behavior, "invert": False}
    return {"type": "Sequence", "pretokenizers": [first, BYTES | {"use_regex": False}]}


def texts(count=300):
    rng = random.Random(0)
    return ["".join(rng.choices(PARTS, k=rng.randrange(12))) for _ in range(count)]


def assert_same(native, reference, some_texts):
    for text in some_texts:
        assert native.codes(text) == reference_ids(reference, text), ascii(text)
        plain = reference_ids(reference, text, match_special=False)
        assert native.count(text, match_special=False) == len(plain), ascii(text)


def only_in(library, ours):
    """Its native engine where no other library is installed."""
    with pytest.MonkeyPatch.context() as patch:
        for other in {"gigatoken", "tiktoken", "tokenizers"} - {library}:
            patch.setitem(sys.modules, other, None)
        return with_engine(prepare(ours), "native")


ADDED = [
    {"id": 0, "content": "<s>", **FLAGS, "special": True, "lstrip": True},
    {"id": 0, "content": "ca", **FLAGS, "normalized": True},
]
# Each would get other ids from tiktoken if its vocabulary were simply written as ranks.
TRAPS = {
    "normalizer": bpe(normalizer={"type": "NFC"}),
    "added tokens": bpe(added_tokens=ADDED, normalizer={"type": "Lowercase"}),
    "a prefix space": bpe(pre_tokenizer=BYTES | {"add_prefix_space": True}),
    "ids out of order": bpe(["b c", "a b"], more=["ab"]),
    "a token with no merge": bpe(["a b"], more=["abc"]),
    "a merge that never comes": bpe(["b c", "a b", "ab c"]),
    "a token that is only looked up": bpe([], more=["abc"], model={"ignore_merges": True}),
    "a repeat of a repeat": bpe(["1 2", "3 4"], pre_tokenizer=split(r"\d{1,3}+|\D")),
    "a line's end": bpe(pre_tokenizer=split(r"[abc]+$|[\s\S]")),
}
