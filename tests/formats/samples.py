"""Small tokenizer files of each format, made when a test asks for them."""

import base64
import io
import json
import random
import struct
from functools import cache

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec

_WORDS = (
    "the The quick brown fox foxes jumps jumped over lazy dog dogs word words of and in a an it's "
    "token tokens piece pieces split splits 42 2024 3.14 --- ... (see) naïve café Straße "
    "привет мир 狐 日本語 です ガイド नमस्ते"
)
_rng = random.Random(0)
CORPUS = [
    "".join(word + _rng.choice([" "] * 9 + ["  "]) for word in _rng.choices(_WORDS.split(), k=9))
    for _ in range(200)
]

MERGED = (b"th", b"the", b" the", b"in", b"er", b"  ", b"\xc3\xa9", b"\xe7\x8b", b"unreachable")
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)


def ranks(merged=MERGED):
    tokens = [*(bytes([byte]) for byte in range(256)), *merged]
    return {token: rank for rank, token in enumerate(tokens)}


def rank_file(merged=MERGED):
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in ranks(merged).items())
    return b"".join(lines)


def tekken_document():
    vocab = [
        {"rank": rank, "token_bytes": base64.b64encode(token).decode(), "token_str": None}
        for token, rank in ranks().items()
    ]
    config = {
        "pattern": r" ?\p{L}+|\p{N}|\s+|[^\s\p{L}\p{N}]+",
        "default_vocab_size": 265,
        "default_num_special_tokens": 5,
        "version": "v11",
    }
    names = ["<unk>", "<s>", "[THINK]"]
    special = [{"rank": n, "token_str": name, "is_control": True} for n, name in enumerate(names)]
    return {"config": config, "vocab": vocab, "special_tokens": special}


def tekken_file():
    return json.dumps(tekken_document()).encode()


@cache
def sentencepiece_model(**options):
    """A model that `sentencepiece` trains on CORPUS."""
    model = io.BytesIO()
    defaults = {"vocab_size": 400 if options.get("byte_fallback") else 150, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(CORPUS),
        model_writer=model,
        hard_vocab_limit=False,
        num_threads=1,
        **defaults | options,
    )
    return model.getvalue()


def charsmap_in(spec):
    return NormalizerSpec.FromString(spec).precompiled_charsmap


def precompiled(rules):
    """The normalizer of a tokenizer.json that has these (old, new) rules."""
    spec = sentencepiece.SentencePieceNormalizer(norm_map=rules).serialized_normalizer_spec()
    charsmap = base64.b64encode(charsmap_in(spec)).decode()
    return {"type": "Precompiled", "precompiled_charsmap": charsmap}


def written_model(pieces, trainer=(), normalizer=()):
    """A model with exactly these (text, score, type) pieces and (number, value) settings."""
    messages = [_message([(1, text), (2, float(score)), (3, kind)]) for text, score, kind in pieces]
    specs = [(2, _message(trainer)), (3, _message(normalizer))]
    return _message([*((1, message) for message in messages), *specs])


def _message(fields):
    out = b""
    for number, value in fields:
        if isinstance(value, float):
            out += _varint(number << 3 | 5) + struct.pack("<f", value)
        elif isinstance(value, int):
            out += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            out += _varint(number << 3 | 2) + _varint(len(content)) + content
    return out


def _varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
