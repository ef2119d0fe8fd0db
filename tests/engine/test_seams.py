"""Wherever a seam is said to hold, cutting there gives the reference's ids."""

import json
import random

import pytest
import sentencepiece

from splitbench.sources.tokenizers.prepare import prepare
from tests.engine import documents, inputs
from tests.engine.parity import load_both, named, reference_ids, some_added
from tests.formats.loading import load_bytes
from tools import assets


def check_seams(ours, reference, seams, sides):
    """The number of the seams that hold."""
    held = [*filter(prepare(ours).is_seam, seams)]
    for number, seam in enumerate(held):
        for before, after in zip(sides[number::3], sides[::-1], strict=False):
            texts = before + seam + after, before + seam, seam + after, seam
            ids = [reference_ids(reference, text, match_special=number % 2) for text in texts]
            if None not in ids:
                whole, left, right, alone = ids
                assert sorted(whole + alone) == sorted(left + right), (before, seam, after)
    return len(held)


@pytest.mark.slow
def test_in_generated_pipelines():
    pipelines_with_seams = 0
    for seed in range(160):
        (document, atoms), rng = documents.with_atoms(seed), random.Random(seed)
        seams = ["{}{} {}{}".format(*rng.choices("abcestHé山", k=4)) for _ in range(4)]
        with named(f"documents.document({seed})"):
            both = load_both(json.dumps(document).encode())
            sides = inputs.generated(24, atoms * 4, seed, longest=4)
            pipelines_with_seams += bool(check_seams(*both, seams, sides))
    assert pipelines_with_seams > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "llama2", "qwen3", "deepseek_v3"])
def test_real_tokenizers_have_seams(name):
    ours, reference = load_both(assets.tokenizer_json(name).read_bytes())
    sides = inputs.generated(120, some_added(reference), longest=4)
    assert check_seams(ours, reference, ["of th", "We It", "на ул", "山川 日本", "té év"], sides)


@pytest.mark.parametrize("pattern", [r"\w+ \w+|\s|.", r"(?<=\w\w) \w+|\s|.", r"\w(?=\w* x)|\s"])
def test_a_pattern_that_reaches_across_a_space_has_none(pattern):
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    model = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
    document = {"pre_tokenizer": split | {"invert": False}, "model": model}
    assert not prepare(load_both(json.dumps(document).encode())[0]).is_seam("of th")


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", ["tokenizer.model.v1", "mistral_instruct_tokenizer_240323.model.v3"]
)
def test_sentencepiece_bpe_has_seams(file):
    data = (assets.mistral_data() / file).read_bytes()
    ours, reference = load_bytes(data), sentencepiece.SentencePieceProcessor(model_proto=data)
    sides = [*map(inputs.valid, inputs.generated(200, ["▁", "[REFERENCE_DOC_1]"], longest=4))]
    for seam in ("of th", "на ул", "山川 日本"):
        assert prepare(ours).is_seam(seam)
        for before, after in zip(sides, sides[::-1], strict=True):
            texts = [before + seam + after, before + seam, seam + after, seam]
            whole, left, right, alone = reference.encode(texts)
            assert sorted(whole + alone) == sorted(left + right), (before, seam, after)


@pytest.mark.slow
def test_sentencepiece_unigram_has_none_as_its_sum_runs_through_the_text():
    ours = load_bytes(assets.hub_file("t5", "spiece.model").read_bytes())
    assert not prepare(ours).is_seam("of th")
