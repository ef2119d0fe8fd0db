"""Seeded tokenizer.json documents that combine every component in unusual ways."""

import json
import random
from functools import cache

from tests.engine.alphabet import ALPHABET, BYTE_TOKENS
from tools import assets

LETTERS = "abcest01 ▁Ġ.-\n山é"
_BEHAVIORS = ["Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
_PATTERNS = [
    *({"String": text} for text in (" ", "ab", "▁", "--")),
    *({"Regex": text} for text in (r"\s+", r" {2,}", r"\p{L}+", r"a|bc", r"\d{1,3}", r"\b", "a*")),
    *({"Regex": text} for text in (r"^\s", r"\s+$", r"(?<=a)b", r"\s+(?!\S)|\S+", r"\w+|\W")),
]
_ADDED = ["<s>", "<s><s>", "ab", "abc", "Hello", " the", "\n", "\n\n", "é", "--", "<unk>", "c a"]


@cache
def _precompiled():
    return json.loads(assets.tokenizer_json("t5").read_bytes())["normalizer"]


def _flags(rng, *names):
    return {name: rng.random() < 0.5 for name in names}


def _metaspace(rng):
    scheme = rng.choice(["always", "first", "first", "never"])
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme} | _flags(
        rng, "split"
    )


def _byte_level(rng):
    return {"type": "ByteLevel"} | _flags(rng, "add_prefix_space", "trim_offsets", "use_regex")


def _normalizers(rng):
    bert = _flags(rng, "clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    kinds = ("NFC", "NFD", "NFKC", "NFKD", "Nmt", "Lowercase", "StripAccents")
    replaceable = [p for p in _PATTERNS if p.get("Regex") not in (r"\b", "a*")]
    return [
        *({"type": kind} for kind in kinds),
        {"type": "BertNormalizer"} | bert,
        {"type": "Strip"} | _flags(rng, "strip_left", "strip_right"),
        {"type": "Prepend", "prepend": rng.choice(["▁", "a "])},
        {"type": "Replace", "pattern": rng.choice(replaceable), "content": rng.choice("▁ e")},
        _precompiled(),
    ]


def _pre_tokenizers(rng):
    kinds = ("BertPreTokenizer", "Whitespace", "WhitespaceSplit", "UnicodeScripts")
    split = {"type": "Split", "pattern": rng.choice(_PATTERNS), "behavior": rng.choice(_BEHAVIORS)}
    return [
        *({"type": kind} for kind in kinds),
        *[split | _flags(rng, "invert")] * 3,
        *[_metaspace(rng)] * 2,
        _byte_level(rng),
        {"type": "Digits"} | _flags(rng, "individual_digits"),
        {"type": "Punctuation", "behavior": rng.choice(_BEHAVIORS)},
        {"type": "CharDelimiterSplit", "delimiter": rng.choice("- ")},
        {"type": "FixedLength", "length": rng.randint(1, 4)},
    ]


def _decoders(rng):
    return [
        *({"type": kind} for kind in ("ByteFallback", "Fuse")),
        _metaspace(rng),
        _byte_level(rng),
        {"type": "BPEDecoder", "suffix": rng.choice(["</w>", "a"])},
        {"type": "WordPiece", "prefix": "##"} | _flags(rng, "cleanup"),
        {"type": "CTC", "pad_token": "a", "word_delimiter_token": "-"} | _flags(rng, "cleanup"),
        {"type": "Strip", "content": rng.choice(" ▁a"), "start": rng.randint(0, 2), "stop": 0},
        {
            "type": "Replace",
            "pattern": rng.choice(_PATTERNS),
            "content": rng.choice(["", " ", "xy"]),
        },
    ]


def _numbered(tokens):
    return {token: id_ for id_, token in enumerate(dict.fromkeys(tokens))}


def _words(rng):
    return ["".join(rng.choices(LETTERS, k=rng.randint(1, 3))) for _ in range(150)]


def bpe(rng, letters=LETTERS, merge_count=80, plain=False):
    prefix, suffix = ("", "") if plain else rng.choice([("", "")] * 4 + [("##", ""), ("", "</w>")])
    tokens = [*letters, *(prefix + c for c in letters), *(c + suffix for c in letters)]
    merges = []
    for _ in range(merge_count):
        left, right = rng.choice(tokens), rng.choice([t for t in tokens if t.startswith(prefix)])
        if len(left + right) < 12:
            merges.append([left, right])
            tokens.append(left + right[len(prefix) :])
    if rng.random() < 0.3:
        rng.shuffle(merges)
    model = {"type": "BPE", "merges": merges}
    if plain:
        return model | {"vocab": _numbered(tokens)}
    tokens += ["<unk>", *rng.choice([(), BYTE_TOKENS, BYTE_TOKENS[:200], ALPHABET])]
    return model | {
        "vocab": _numbered(tokens),
        "unk_token": rng.choice(["<unk>", None]),
        "continuing_subword_prefix": prefix or None,
        "end_of_word_suffix": suffix or None,
        **_flags(rng, "fuse_unk", "byte_fallback", "ignore_merges"),
    }


def _unigram(rng):
    tokens = _numbered(["<unk>", *LETTERS[1:], *_words(rng), *rng.choice([(), BYTE_TOKENS])])
    vocab = [[token, -rng.choice([1.0, 2.0, 2.5, rng.random() * 9])] for token in tokens]
    return {"type": "Unigram", "vocab": vocab, "unk_id": 0} | _flags(rng, "byte_fallback")


def _word_piece(rng):
    words = [*LETTERS, *_words(rng)]
    return {
        "type": "WordPiece",
        "vocab": _numbered(["<unk>", *words, *("##" + word for word in words)]),
        "unk_token": "<unk>",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": rng.choice([4, 100]),
    }


def _added(rng):
    return [
        {"id": 0, "content": content}
        | _flags(rng, "special", "normalized")
        | {flag: rng.random() < 0.25 for flag in ("single_word", "lstrip", "rstrip")}
        for content in rng.sample(_ADDED, rng.randint(0, 3))
    ]


def document(seed: int) -> dict:
    rng = random.Random(seed)

    def some(key, choices):
        return {"type": "Sequence", key: rng.sample(choices, rng.choice([0, 1, 1, 2, 3]))}

    return {
        "version": "1.0",
        "added_tokens": _added(rng),
        "normalizer": some("normalizers", _normalizers(rng)),
        "pre_tokenizer": some("pretokenizers", _pre_tokenizers(rng)),
        "decoder": some("decoders", _decoders(rng)),
        "model": rng.choice([bpe, bpe, _unigram, _word_piece])(rng),
    }


def with_atoms(seed: int) -> tuple[dict, list[str]]:
    """A document that is sure to load, and the strings that matter to it."""
    made = document(seed)
    for token in made["added_tokens"]:
        token["normalized"] &= not token["content"].isspace()
    return made, [*LETTERS, *(token["content"] for token in made["added_tokens"])]
