"""A file that is changed at random gives a tokenizer that works, or a SplitbenchError."""

import base64
import copy
import json
import random
import re
from functools import cache

import pytest
import sentencepiece

import splitbench as sb
from splitbench import SplitbenchError
from tests.engine import inputs
from tests.engine.parity import named
from tests.formats import samples, tokenizers_v1
from tests.formats.loading import load_bytes
from tests.formats.packs import pack_of
from tools import assets

ROUNDS = 30
TEXTS = ["the cab  abc, it's 42\n", " ▁é\u0301ｶﾞ狐🙂<s> [CLS]\0a"]
VALUES = [
    *(None, True, False, 0, 1, -1, 3, 255, 2**31, 2**32 - 1, 2**64, 10**400, 0.5, -1e308),
    *(float("nan"), float("inf"), "", " ", "a", "ab", "a b", "▁", "##", "\0", "\ud800", "<unk>"),
    *("(", "a*", "(?=a)", r"\b", "^|$", "BPE", "Unigram", "WordPiece", "WordLevel", "Sequence"),
    *("ByteLevel", "Metaspace", "Strip", "Fuse", "first", "Removed", "2.0"),
    *([], [[]], [0], ["a"], ["a", 0], ["a", "b"], {}, {"a": 0}, {"type": "Sequence"}),
]
# The components that no conformance file has.
OTHER_COMPONENTS = {
    "normalizer": {
        "type": "BertNormalizer",
        **dict.fromkeys(("clean_text", "handle_chinese_chars", "lowercase"), True),
    },
    "post_processor": {
        "type": "Sequence",
        "processors": [
            {"type": "RobertaProcessing", "cls": ["a", 1], "sep": ["b", 2]},
            {
                "type": "TemplateProcessing",
                "single": [{"SpecialToken": {"id": "a"}}, {"Sequence": {"id": "A"}}],
                "special_tokens": {"a": {"ids": [1]}},
            },
        ],
    },
    "decoder": {
        "type": "Sequence",
        "decoders": [
            {"type": "CTC", "pad_token": "?", "word_delimiter_token": "b", "cleanup": True},
            {"type": "WordPiece", "prefix": "##", "cleanup": True},
        ],
    },
    "model": {
        "type": "WordPiece",
        "vocab": {"?": 0, "a": 1, "b": 2, "##b": 3, "the": 4},
        "unk_token": "?",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    },
}


@cache
def small_charsmap():
    rules = [("a", "b"), ("abc", " "), ("é", "e"), ("ｶﾞ", "ガ")]
    spec = sentencepiece.SentencePieceNormalizer(norm_map=rules).serialized_normalizer_spec()
    return samples.charsmap_in(spec)


def sentencepiece_file(model_type):
    tokens = ["▁", "a", "b", "c", "ab", "▁ab", "the", "<s>", "é"]
    roles = [1, 1, 1, 1, samples.UNUSED, 1, samples.USER_DEFINED, samples.CONTROL, 1]
    pieces = [("<unk>", 0, samples.UNKNOWN), *zip(tokens, range(-9, 0), roles, strict=True)]
    return samples.written_model(
        pieces, [(3, model_type), (24, 0)], [(2, small_charsmap()), (4, 1)]
    )


def documents():
    found = {path.stem: json.loads(path.read_bytes()) for path in inputs.SMALL_FILES}
    encoded = base64.b64encode(small_charsmap()).decode()
    precompiled = {"normalizer": {"type": "Precompiled", "precompiled_charsmap": encoded}}
    return found | {
        "others": OTHER_COMPONENTS,
        "precompiled": OTHER_COMPONENTS | precompiled,
        "tekken": samples.tekken_document(),
    }


DOCUMENTS = documents()


def read(data):
    return load_bytes(data, pattern="r50k")


def as_json(name):
    return json.dumps(DOCUMENTS[name]).encode()


FILES = {
    "tokenizer.json": lambda: as_json("unigram-ties"),
    "precompiled": lambda: as_json("precompiled"),
    "tekken": samples.tekken_file,
    "ranks": samples.rank_file,
    "sentencepiece unigram": lambda: sentencepiece_file(1),
    "sentencepiece bpe": lambda: sentencepiece_file(2),
}


def change_bytes(data, rng):
    at = rng.randrange(min(len(data), rng.choice([200, len(data)])))
    flipped = bytes([data[at] ^ 1 << rng.randrange(8)])
    borrowed = data[rng.randrange(len(data)) :][: rng.randint(1, 20)]
    new = rng.choice([flipped, flipped, flipped, rng.randbytes(1), b"", borrowed])
    return data[:at] + new + data[at + rng.choice([1, 1, 1, 1, 0, 7, len(data)]) :]


def change_value(document, rng):
    """Walk down at random, so that a large vocabulary gets no more changes than an option does."""
    document = node = copy.deepcopy(document)
    while True:
        keys = [*node] if isinstance(node, dict) else range(len(node))
        key = rng.choice([*keys, *(k for k in keys if isinstance(node[k], dict | list))])
        if not (node[key] and isinstance(node[key], dict | list) and rng.random() < 0.9):
            break
        node = node[key]
    alike = [value for value in VALUES if type(value) is type(node[key])]
    if rng.random() < 0.15:
        del node[key]
    else:
        node[key] = rng.choice(rng.choice([VALUES, alike]))
    return document


def loads_and_works(load, file):
    """False if it is refused. Anything but that or a consistent tokenizer fails the test."""
    try:
        tokenizer = load(file)
    except SplitbenchError as error:
        assert re.search(r"\b(given|vocab\.json): ", str(error))
        return False
    vocabulary = tokenizer.pipeline.vocabulary
    tokenizer.decode_ids(vocabulary.ids()).encode()
    for text in TEXTS:
        try:
            ids = tokenizer.encode_ids(text, add_special_tokens=True)
        except SplitbenchError as error:
            # As in the reference, a missing unknown token is an error only once it is needed.
            assert "no unknown token" in str(error)
            continue
        assert inputs.stream_ids(tokenizer, text, add_special_tokens=True) == ids
        assert [span.id for span in tokenizer.pipeline.spans(text, True)] == ids
        assert inputs.stream_text(tokenizer, ids) == tokenizer.decode_ids(ids)
        assert tokenizer.pipeline.lost_characters(text) <= len(text)
        assert all(isinstance(vocabulary.token_bytes(id_), bytes) for id_ in ids)
    return True


def outcomes_of(load, mutants, source=""):
    outcomes = set()
    for number, mutant in enumerate(mutants):
        with named(f"{source} mutant {number}"):
            outcomes.add(loads_and_works(load, mutant))
    return outcomes


@pytest.mark.slow
@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_changed_value(name):
    rng = random.Random(name)
    mutants = [json.dumps(change_value(DOCUMENTS[name], rng)).encode() for _ in range(ROUNDS)]
    assert outcomes_of(read, mutants) == {True, False}


@pytest.mark.slow
def test_a_changed_value_in_format_2(tmp_path):
    rng, saved, outcomes = random.Random(0), tmp_path / "tokenizer.json", set()
    with tokenizers_v1.running(assets.tokenizers_v1()) as library:
        for path in inputs.SMALL_FILES:
            if library.ask("resave", str(path), str(saved)) is None:
                document = json.loads(saved.read_bytes())
                mutants = (json.dumps(change_value(document, rng)) for _ in range(ROUNDS // 3))
                outcomes |= outcomes_of(read, map(str.encode, mutants), path.stem)
    assert outcomes == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_changed_bytes(name):
    rng, data = random.Random(name), FILES[name]()
    outcomes = outcomes_of(read, (change_bytes(data, rng) for _ in range(8 * ROUNDS)))
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["bpe-fuse-true", "unigram-ties"])
def test_a_changed_pack_is_always_refused(name):
    rng, data = random.Random(name), pack_of(read(as_json(name)))
    mutants = {change_bytes(data, rng) for _ in range(8 * ROUNDS)} - {data}
    assert loads_and_works(read, data)
    assert not any(loads_and_works(read, mutant) for mutant in mutants)


def test_a_changed_vocab_or_merges_file(tmp_path):
    def read_pair(vocab, merges):
        (tmp_path / "vocab.json").write_bytes(vocab)
        (tmp_path / "merges.txt").write_bytes(merges)
        return sb.load(tmp_path / "vocab.json")

    rng, merges = random.Random(0), "#version: 0.2\na b\nĠ ab\n".encode()
    vocab = json.dumps({token: n for n, token in enumerate([*"ĀĠabc", "ab", "Ġab"])}).encode()
    pairs = [(change_bytes(vocab, rng), merges) for _ in range(ROUNDS)]
    pairs += [(vocab, change_bytes(merges, rng)) for _ in range(ROUNDS)]
    assert outcomes_of(lambda pair: read_pair(*pair), pairs) == {True, False}
