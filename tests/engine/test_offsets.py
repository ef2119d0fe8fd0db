"""Spans against their slow twin, which takes every character's place through every stage."""

import json

import pytest

import splitbench as sb
from splitbench import SplitbenchError
from splitbench.engine.stage import place_all
from tests.engine import documents, inputs
from tests.engine.parity import load_both, named, some_added
from tests.formats.loading import load_bytes
from tests.formats.packs import repacked
from tools import assets

_AWKWARD = [
    "##",
    "#",
    "▁",
    "<0x41>",
    "<0x80>",
    "<unk>",
    "[UNK]",
    "É",
    "山",
    "ሰ",
    "한",
    "ሰሰ።ሰሰ",
    "\x01 \uff9e",
    "\n",
    "\r\n",
    "\t",
]
_NAMES = [
    name if name in ("gpt2", "bert") else pytest.param(name, marks=pytest.mark.slow)
    for name in assets.TOKENIZER_JSON_NAMES
]


def slow_places(pipeline, text, match_special):
    placed = []
    stages = [*pipeline.encoder.front, *pipeline.encoder.back]
    for part, added in pipeline.placed_parts(text, match_special):
        if added is not None:
            placed.append((added, part.starts[0], part.ends[-1]))
            continue
        for piece, starts, ends in place_all(stages, part):
            for id_, start, end in pipeline.model.place(piece):
                placed.append((id_, starts[start], ends[end - 1]))
    return placed


def check_places(tokenizer, texts):
    pipeline = tokenizer.pipeline
    for number, text in enumerate(texts):
        match_special = number % 4 > 0
        with named(text):
            try:
                expected = slow_places(pipeline, text, match_special)
            except SplitbenchError:
                with pytest.raises(SplitbenchError, match="no unknown token"):
                    pipeline.spans(text, match_special=match_special)
                continue
            spans = pipeline.spans(text, match_special=match_special)
            assert [(span.id, span.start, span.end) for span in spans] == expected


@pytest.mark.parametrize("name", _NAMES)
def test_real_tokenizers(name):
    ours, reference = load_both(assets.tokenizer_json(name).read_bytes())
    texts = inputs.generated(400, [*_AWKWARD, *some_added(reference)])
    check_places(ours, [*texts, *inputs.short_cases(), *inputs.udhr_in_every_script(200)])


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_packs(name):
    ours = repacked(load_bytes(assets.tokenizer_json(name).read_bytes()))
    check_places(ours, inputs.generated(200, _AWKWARD))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "file"), [("t5", "spiece.model"), ("xlm-r", "sentencepiece.bpe.model")]
)
def test_sentencepiece(model, file):
    ours = load_bytes(assets.hub_file(model, file).read_bytes())
    check_places(ours, [*inputs.generated(400, _AWKWARD), *inputs.udhr_in_every_script(200)])


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(4))
def test_generated_pipelines(batch):
    for seed in range(batch * 100, batch * 100 + 100):
        document, atoms = documents.with_atoms(seed)
        with named(f"documents.document({seed})"):
            texts = inputs.generated(40, [*atoms * 4, *_AWKWARD], seed, longest=8)
            check_places(load_bytes(json.dumps(document).encode()), texts)


@pytest.mark.parametrize(
    "name",
    ["gpt2", *(pytest.param(n, marks=pytest.mark.slow) for n in ("gptoss", "gemma3", "mbert"))],
)
def test_every_script_has_the_reference_offsets(name):
    ours, reference = load_both(assets.tokenizer_json(name).read_bytes())
    for text in inputs.udhr_in_every_script(300):
        spans, expected = (
            sb.token_spans(ours, text),
            reference.encode(text, add_special_tokens=False),
        )
        assert [(span.start, span.end) for span in spans] == expected.offsets
        assert [span.token for span in spans] == expected.tokens


def test_a_word_that_starts_like_a_continuation_keeps_its_width():
    model = {"type": "WordPiece", "vocab": {"?": 0, "##a": 1, "a": 2}, "unk_token": "?"}
    model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    document = {"normalizer": {"type": "NFKC"}, "pre_tokenizer": {"type": "WhitespaceSplit"}}
    ours, reference = load_both(json.dumps(document | {"model": model}).encode())
    for text in ("##a xyz aa", "\uff03\uff03a xyz aa"):
        places = [(span.start, span.end) for span in sb.token_spans(ours, text)]
        assert places == reference.encode(text).offsets
