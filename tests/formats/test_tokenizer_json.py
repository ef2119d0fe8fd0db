"""What the tokenizer.json reader refuses, and how it reads numbers."""

import json
import random

import pytest
import tokenizers

from splitbench import SplitbenchError
from tests.formats.loading import load_bytes

BPE = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}


def test_scores_are_read_as_the_reference_reads_them():
    rng = random.Random(0)
    literals = [repr(-rng.random() * 20) for _ in range(2000)]
    literals += ["-1.5e-7", "-2E3", "0.0", "-12.1234567890123456789012345", "1e22"]
    vocab = ",".join(f'["{at}",{literal}]' for at, literal in enumerate(literals))
    document = f'{{"model":{{"type":"Unigram","vocab":[{vocab}]}}}}'
    resaved = json.loads(tokenizers.Tokenizer.from_str(document).to_str())
    expected = [score for _, score in resaved["model"]["vocab"]]
    assert [*load_bytes(document.encode()).pipeline.model.scores_by_id] == expected
    assert [*map(float, literals)] != expected


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"version": "9.0"}, "version is '9.0'"),
        ({"normalizer": {"type": "Shout"}}, "normalizer.type is 'Shout', which is not one of"),
        ({"decoder": {"type": "Sequence", "decoders": [{}]}}, r"decoders\[0\].type is missing"),
        ({"pre_tokenizer": {"type": "Digits", "individual_digits": 1}}, "must be true or false"),
        ({"model": BPE | {"dropout": 0.1}}, "model.dropout is 0.1"),
        ({"model": BPE | {"merges": ["b a"]}}, r"model.merges has \['b', 'a'\]"),
        ({"model": BPE | {"merges": [["a", "b"], "a b"]}}, r"model.merges has \['a b'\]"),
        ({"model": BPE | {"vocab": {"a": -1}}}, r"model.vocab .* \('a', -1\)"),
        ({"model": {"type": "Unigram", "vocab": [["a", 0]], "unk_id": 1}}, "out of range"),
        ({"model": {"type": "Unigram", "vocab": [["a", "x"]]}}, "not a token and its score"),
        (
            {"post_processor": {"type": "BertProcessing", "cls": ["a", 0], "sep": ["x", 7]}},
            "adds id 7, which is out of range",
        ),
    ],
)
def test_a_bad_part_is_named(document, message):
    with pytest.raises(SplitbenchError, match=message):
        load_bytes(json.dumps({"model": BPE, **document}).encode())
