"""The real and the small tokenizer.json files give what `tokenizers` 0.23.3 gives."""

import pickle
import random

import pytest

from tests.engine import inputs
from tests.engine.parity import (
    check_decoding,
    check_ids,
    check_stream,
    check_text,
    load_both,
    named,
    names_its_case,
    reference_ids,
    some_added,
)
from tests.formats.packs import can_pack, repacked
from tests.sources.corpora.udhr_texts import translations
from tools import assets

SMALL = {path.stem: path for path in inputs.SMALL_FILES}
PACKED = ("gpt2", "smollm2", "gptoss", "gemma3", "mbert", "t5")
ALL_ON = {"add_special_tokens": True, "match_special": False}


def test_the_conformance_files_are_found():
    assert SMALL and inputs.cases()


# One test a file: loading the large ones takes longer than most checks do.
@pytest.mark.slow
@pytest.mark.parametrize("name", [*assets.TOKENIZER_JSON_NAMES, *SMALL])
def test_file(name):
    ours, reference = load_both((SMALL.get(name) or assets.tokenizer_json(name)).read_bytes())
    assert ours.vocab_size == reference.get_vocab_size()
    generated = inputs.generated(300, some_added(reference))
    udhr = inputs.udhr_in_every_script(200 if name in SMALL else 1500)
    for text in [*inputs.short_cases(), "-------", *udhr, *generated]:
        check_text(ours, reference, text)
    for text in generated[:100]:
        check_text(ours, reference, text, **ALL_ON)
    for text in [*inputs.short_cases(), *generated[:100]]:
        check_stream(ours, reference, text)
    for text in generated[100:130]:
        check_stream(ours, reference, text, **ALL_ON)
    for text in set(inputs.cases().values()) - set(inputs.short_cases()):
        check_long_text(ours, reference, text)
    rng, known = random.Random(0), ours.pipeline.vocabulary.ids()
    for _ in range(100):
        check_decoding(ours, reference, rng.choices(known[: rng.choice([400, 10**6])], k=6))
    if name in SMALL or name in PACKED:
        check_pack(name, ours, reference)
    if name in SMALL:
        copy = pickle.loads(pickle.dumps(ours))
        for text in generated[:20]:
            check_text(copy, reference, text)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "smollm2"])
def test_every_udhr_translation(name):
    ours, reference = load_both(assets.tokenizer_json(name).read_bytes())
    texts = list(translations().values())
    expected = reference.encode_batch_fast(texts, add_special_tokens=False)
    assert texts
    for code, ids, encoding in zip(
        translations(), ours.encode_ids_batch(texts), expected, strict=True
    ):
        assert ids == encoding.ids, code


@names_its_case
def check_long_text(ours, reference, text):
    if (ids := check_ids(ours, reference, text)) is not None:
        assert ours.decode_ids(ids) == reference.decode(ids, skip_special_tokens=False)
        chunks = [text[at : at + 97] for at in range(0, len(text), 97)]
        assert inputs.stream_ids(ours, chunks) == ids


def check_pack(name, source, reference):
    assert can_pack(source) == (name not in ("bpe-clip-like", "bpe-suffix"))
    if not can_pack(source):
        return
    ours = repacked(source)
    assert ours.provenance == source.provenance
    rng, known = random.Random(0), ours.pipeline.vocabulary.ids()
    tokens = [reference.decode(rng.choices(known, k=rng.randint(1, 3))) for _ in range(1000)]
    texts = [
        *inputs.short_cases(),
        *inputs.udhr_in_every_script(200 if name in SMALL else 1500),
        *tokens,
    ]
    for text in texts + inputs.generated(200, some_added(reference)):
        if (ids := reference_ids(reference, text, add_special_tokens=True)) is not None:
            with named(("pack", text)):
                assert ours.encode_ids(text, add_special_tokens=True) == ids
                assert ours.decode_ids(ids) == reference.decode(ids, skip_special_tokens=False)
