"""Components in combinations that no real file has still give what `tokenizers` 0.23.3 gives."""

import json
import random

import pytest

from splitbench import SplitbenchError
from tests.engine import documents, inputs
from tests.engine.parity import check_ids, check_stream, check_text, load_both


@pytest.mark.parametrize("batch", range(4))
def test_generated_pipelines(batch):
    for seed in range(batch * 60, batch * 60 + 60):
        document = documents.document(seed)
        for token in document["added_tokens"]:
            token["normalized"] &= not token["content"].isspace()
        ours, reference = load_both(json.dumps(document).encode())
        atoms = [*documents.LETTERS, *(token["content"] for token in document["added_tokens"])]
        for text in inputs.generated(15, atoms * 2, seed, longest=8):
            check_text(ours, reference, text)
            check_stream(ours, reference, text)


@pytest.mark.parametrize("seed", range(30))
def test_long_pieces_merge_as_in_one_pass(seed):
    """Few letters and many merges make the seams between windows fail often."""
    rng = random.Random(seed)
    model = documents.bpe(rng, "abc", merge_count=60, plain=True)
    ours, reference = load_both(json.dumps({"model": model}).encode())
    unit = "".join(rng.choices("abc", k=rng.choice([1, 2, 7, 3000])))
    for length in (39, 41, 513, 3000):
        assert check_ids(ours, reference, (unit * length)[:length])


def test_an_added_token_that_normalizes_to_nothing_is_refused():
    flags = dict.fromkeys(["special", "single_word", "lstrip", "rstrip"], False)
    document = {
        "added_tokens": [{"id": 1, "content": "\n", "normalized": True, **flags}],
        "normalizer": {"type": "Strip", "strip_left": True, "strip_right": True},
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    }
    with pytest.raises(SplitbenchError, match="normalized to nothing"):
        load_both(json.dumps(document).encode())


def test_a_rewritten_letter_is_not_taken_for_a_prefix():
    document = {
        "normalizer": {"type": "Replace", "pattern": {"String": "a"}, "content": "ba"},
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "c": 2}, "merges": []},
    }
    assert check_ids(*load_both(json.dumps(document).encode()), "c c cc a") == [2, 2, 2, 2, 1, 0]
