import hashlib
import os
import threading
from pathlib import Path

import pytest
import tokenizers

import splitbench as sb
from tests.formats import samples
from tools import assets

TEXT = "The quick brown fox, 狐 and 42 dogs."


@pytest.fixture(scope="module")
def trained():
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(samples.CORPUS, vocab_size=400, show_progress=False)
    return tokenizer


def refusal(spec):
    with pytest.raises(sb.SplitbenchError) as caught:
        sb.load(spec)
    return str(caught.value)


@pytest.mark.parametrize("name", ["whitespace", "char", "naive-bpe", "toy-unigram"])
def test_a_teaching_name_gives_a_new_tokenizer(name):
    assert sb.load(name).name == name
    assert sb.load(name) is not sb.load(name)


def test_a_catalog_name_loads_its_hub_file():
    path = assets.tokenizer_json("gpt2")
    tokenizer = sb.load("gpt2")
    assert (tokenizer.name, tokenizer.provenance.source) == ("gpt2", "openai-community/gpt2")
    assert tokenizer.encode_ids(TEXT) == tokenizers.Tokenizer.from_file(str(path)).encode(TEXT).ids
    assert tokenizer.provenance.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_path_into_the_hub_cache_is_named_by_its_repository():
    path = assets.tokenizer_json("bert")
    assert path.parents[1].name == "snapshots"
    assert sb.load(path).name == sb.load(path.parent).name == "bert-base-uncased"


@pytest.mark.parametrize(
    ("filename", "name_of_file"),
    [("tokenizer.json", "мой run, 1"), ("TOKENIZER.JSON", "мой run, 1"), ("bpe.Json", "bpe.Json")],
)
def test_a_trained_tokenizer_loads_from_its_file_or_folder(
    trained, tmp_path, filename, name_of_file
):
    folder = tmp_path / "мой run, 1"
    (folder / "checkpoint.model").mkdir(parents=True)
    trained.save(str(folder / filename))
    trained.save_model(str(folder))
    (folder / "._bpe.json").write_bytes((folder / filename).read_bytes())
    (folder / "config.json").write_text('{"model_type": "gpt2"}')
    (folder / "weights.model").write_bytes(bytes(range(256)))
    for spec, name in (folder, folder.name), (str(folder / filename), name_of_file):
        tokenizer = sb.load(spec)
        assert (tokenizer.name, tokenizer.provenance.format) == (name, "tokenizer.json")
        assert tokenizer.encode_ids(TEXT) == trained.encode(TEXT).ids


@pytest.mark.parametrize("prefix", [None, "mine"])
def test_vocab_and_merges_load_as_a_pair(trained, tmp_path, prefix):
    vocab, merges = map(Path, trained.save_model(str(tmp_path), prefix))
    merges.write_bytes(b"\xef\xbb\xbf" + merges.read_bytes().replace(b"\n", b"\r\n"))
    for spec in tmp_path, vocab:
        tokenizer = sb.load(spec)
        assert tokenizer.encode_ids(TEXT) == trained.encode(TEXT).ids
        assert tokenizer.decode_ids(trained.encode(TEXT).ids) == TEXT
        both = vocab.read_bytes() + merges.read_bytes()
        assert tokenizer.provenance.sha256 == hashlib.sha256(both).hexdigest()


def test_a_pair_whose_split_is_unknown_is_refused(trained, tmp_path):
    characters = tokenizers.CharBPETokenizer()
    characters.train_from_iterator(samples.CORPUS, vocab_size=200, show_progress=False)
    characters.save_model(str(tmp_path))
    assert "not a byte-level vocabulary" in refusal(tmp_path)
    trained.save_model(str(tmp_path))
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "LukeTokenizer"}')
    assert "LukeTokenizer" in refusal(tmp_path)
    assert "saved by `transformers`" in refusal(tmp_path / "vocab.json")


@pytest.mark.parametrize(
    ("filename", "content", "file_format"),
    [
        ("m.model", samples.sentencepiece_model, "sentencepiece"),
        ("tokenizer.model.v3", samples.sentencepiece_model, "sentencepiece"),
        ("tokenizer.model", samples.sentencepiece_model, "sentencepiece"),
        ("tokenizer.model", samples.rank_file, "tiktoken"),
        ("mine.tiktoken", samples.rank_file, "tiktoken"),
        ("tekken_240911.json", samples.tekken_file, "tekken"),
    ],
)
def test_a_folder_may_hold_any_format(tmp_path, filename, content, file_format):
    (tmp_path / filename).write_bytes(content())
    assert sb.load(tmp_path, pattern="r50k").provenance.format == file_format


def test_a_folder_with_none_or_several_says_so(tmp_path):
    assert f"{tmp_path} holds no tokenizer.json" in refusal(tmp_path)
    for name in "a.model", "b.model":
        (tmp_path / name).write_bytes(samples.sentencepiece_model())
    assert "several tokenizers: a.model, b.model" in refusal(tmp_path)


def test_a_folder_that_shares_a_name_is_written_as_a_path(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("char").mkdir()
    trained.save("char/tokenizer.json")
    assert sb.load("name:char").encode("the") == ["t", "h", "e"]
    for spec in "./char", "~/char", Path("char"):
        assert sb.load(spec).encode("the") == trained.encode("the").tokens


def test_a_pipe_is_read(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=(samples.tekken_file(),), daemon=True).start()
    assert sb.load(pipe).provenance.format == "tekken"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("gtp2", "gpt2"), ("GPT22", "gpt2"), ("xmlr", "xlm-r"), ("naive_bpe", "naive-bpe")],
)
def test_a_mistyped_name_suggests_the_nearest(typed, meant):
    assert f"Did you mean {meant}?" in refusal(typed)


@pytest.mark.parametrize("spec", ["./gone", "out/tokenizer.json", "a/b/c", "~nobody-here/x"])
def test_a_missing_path_is_not_taken_for_a_hub_id(spec):
    assert "No such file" in refusal(spec)


@pytest.mark.parametrize("spec", ["", " ", "@main", "a\0b", "x" * 5000, "a b"])
def test_a_hopeless_spec_points_to_the_list(spec):
    assert "short names" in refusal(spec)


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "model.safetensors"
    with path.open("wb") as file:
        file.truncate(2**36)
    assert refusal(path).startswith(f"{path} is larger than the limit of 256 MiB")
