"""Tokenizers of each kind beside their reference libraries, and texts to cut with them."""

import random
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import sentencepiece
import tokenizers

import splitbench as sb
from tests.sources.corpora.udhr_texts import translations
from tools import assets

# Byte-level BPE, WordPiece, Unigram, BPE with no splitter, and SentencePiece's two models.
KINDS = ("gpt2", "bert", "xlm-r", "llama2", "sentencepiece-bpe", "sentencepiece-unigram")
_LANGUAGES = ("eng", "cmn_hans", "jpn", "tha", "hin", "arb", "kor", "amh", "bod", "vie", "khm")
_AWKWARD = (
    *(" ", "  ", "\n", "\n\n", "\r\n", "\n    ", "\t", "\u3000", "\xa0", "\u2028", " \n \n\n"),
    *("👨‍👩‍👧‍👦", "🇩🇪🇫🇷🇯🇵", "👍🏽", "1️⃣", "‼️", "e\u0301\u0323", " \u0301", "क्षत्रिय", "\u0600 1"),
    *("\u1112\u1161\u11ab", "z" + "\u0336" * 30, "。\u0301", "ﷺ", "ﬁ", "\u200b", "\0", "\xad"),
    *("\n# Title\n", "\n\n## Part\n\n", "\n\nName\n====\n\n", "\n```\n", ". ", "！", "?”", "Dr. "),
    *("[SEP]", "<s>", "</s>", "<|endoftext|>", "x" * 130, "0123456789" * 5, "a_b(c);", "word"),
)


class Pair(NamedTuple):
    """`count` is the reference's, with special tokens."""

    ours: Any
    count: Callable[[str], int]


@cache
def pair(kind: str) -> Pair:
    if kind.startswith("sentencepiece"):
        is_bpe = kind.endswith("bpe")
        path = (
            assets.mistral_data() / "tokenizer.model.v1"
            if is_bpe
            else assets.hub_folder("t5") / "spiece.model"
        )
        model = sentencepiece.SentencePieceProcessor(model_proto=path.read_bytes())
        ours = sb.load(model)
        around = len(ours.encode_ids("", add_special_tokens=True))
        return Pair(ours, lambda text: len(model.encode(text)) + around)
    reference = tokenizers.Tokenizer.from_file(str(assets.tokenizer_json(kind)))
    reference.no_truncation()
    reference.no_padding()
    return Pair(sb.load(reference), lambda text: len(reference.encode(text).ids))


def mixed_text(chance: random.Random, pieces: int = 30) -> str:
    """Stretches of the UDHR in several scripts, with whatever is hard to cut between them."""
    parts = []
    for _ in range(chance.randint(1, pieces)):
        if chance.random() < 0.6:
            parts.append(chance.choice(_AWKWARD))
        else:
            text = translations()[chance.choice(_LANGUAGES)]
            start = chance.randrange(len(text))
            parts.append(text[start : start + chance.choice((8, 40, 200))])
    return "".join(parts)
