"""A .model file is counted by `sentencepiece`, and gives what that library gives by itself."""

import json
import sys

import pytest
import sentencepiece

import splitbench as sb
from splitbench.sources.tokenizers.native.choice import with_engine
from splitbench.sources.tokenizers.prepare import prepare
from tests.engine.inputs import short_cases
from tests.formats import samples

TEXTS = [*samples.CORPUS[:20], *filter(str.isprintable, short_cases())]


@pytest.fixture(params=["unigram", "bpe"])
def model(request, tmp_path):
    (folder := tmp_path / "model").mkdir()
    (path := folder / "tokenizer.model").write_bytes(
        samples.sentencepiece_model(model_type=request.param)
    )
    return path


def count(tokenizer, engine):
    result = sb.count(tokenizer, TEXTS, engine=engine, by="document")
    return [row.tokens for row in result.rows], result.signature["tokenizers"][0]["engine"]


def lengths(model):
    return [*map(len, sentencepiece.SentencePieceProcessor(str(model)).encode(TEXTS))]


def test_the_library_counts_and_is_named(model, monkeypatch):
    expected, seen, encode = lengths(model), [], sentencepiece.SentencePieceProcessor.encode
    monkeypatch.setattr(
        sentencepiece.SentencePieceProcessor,
        "encode",
        lambda *call: seen.append(call[1]) or encode(*call),
    )
    assert count(model, "native") == (expected, f"sentencepiece {sentencepiece.__version__}")
    assert set(seen) >= set(filter(None, TEXTS))


def test_without_the_library_our_engine_counts(model, monkeypatch):
    expected = lengths(model)
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    assert with_engine(prepare(model), "auto").engine == "python"
    assert count(model, "auto") == (expected, "python")
    with pytest.raises(sb.SplitbenchError, match="Not sentencepiece: it is not installed"):
        count(model, "native")


def test_a_folders_added_tokens_are_still_found(model):
    config = {"auto_map": {"AutoTokenizer": ["own.Own", None]}, "eos_token": "</s>"}
    (model.parent / "tokenizer_config.json").write_text(json.dumps(config))
    reference = sentencepiece.SentencePieceProcessor(str(model))
    native = with_engine(prepare(model.parent), "native")
    ids = [*reference.encode("a tide"), reference.eos_id(), *reference.encode("low")]
    assert (native.codes("a tide</s>low"), native.engine[:13]) == (ids, "sentencepiece")
