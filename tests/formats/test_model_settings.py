"""What a model's files say about its use, against the libraries that act on them."""

import pickle
import re
import shutil
import subprocess

import numpy as np
import pytest
import transformers
from gguf import GGUFReader
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer, GenerationConfig

import splitbench as sb
from splitbench.formats.pack.bundle import write_bundle
from splitbench.jobs import session
from splitbench.model_settings import ModelSettings
from splitbench.sources.tokenizers.prepare import prepare
from tests.commands.diff.changes import real, saved
from tests.formats.gguf.written import pair_vocabulary, write
from tests.formats.loading import load_bytes
from tests.formats.packs import pack_of
from tests.web.page import ask
from tests.web.test_loading import add
from tools import assets

GENERATION = "generation_config.json"
SENTENCE = "sentence_bert_config.json"
# As their papers and model cards give them.
WINDOWS = {"gpt2": 1024, "bert": 512, "roberta": 512, "xlm-r": 512, "t5": 512, "whisper": 448}
WINDOWS |= {"modernbert": 8192, "olmo2": 4096, "smollm3": 65536}


def value(setting):
    return setting and setting.value


def model(folder, files):
    saved(real("gpt2"), folder / "tokenizer.json")
    for name, document in files.items():
        saved(document, folder / name)
    return folder


@pytest.fixture
def whole(tmp_path):
    """A folder in which every setting has a value."""
    files = {
        "tokenizer_config.json": {"bos_token": "a", "eos_token": "b", "pad_token": "c"},
        "config.json": {
            "vocab_size": 4000,
            "bos_token_id": 1,
            "eos_token_id": 2,
            "pad_token_id": 0,
        },
        GENERATION: {"eos_token_id": [5, 6], "bos_token_id": 7, "pad_token_id": 8},
        SENTENCE: {"max_seq_length": 256},
    }
    tokenizer = Tokenizer.from_file(file := str(model(tmp_path, files) / "tokenizer.json"))
    tokenizer.enable_truncation(16, direction="left")
    tokenizer.enable_padding(pad_id=3, length=20, pad_to_multiple_of=8)
    tokenizer.save(file)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("name", WINDOWS)
def test_real_models(name):
    folder = assets.hub_folder(name)
    settings, reference = sb.load(folder).settings, AutoTokenizer.from_pretrained(folder)
    own = [reference.bos_token_id, reference.eos_token_id, reference.pad_token_id]
    for told in settings, sb.load(reference).settings:
        assert [*map(value, (told.bos, told.eos, told.pad))] == own
    config = AutoConfig.from_pretrained(folder)
    generation = GenerationConfig.from_model_config(config)
    if (folder / GENERATION).exists():
        generation = GenerationConfig.from_pretrained(folder)
    assert settings.stop_ids == tuple(filter(None, [generation.eos_token_id]))
    assert (settings.vocab_size.value, settings.window) == (config.vocab_size, WINDOWS[name])
    assert not settings.unknown


def test_each_setting_says_where_it_is_set(whole):
    saved({"pad_token": {"content": "d"}}, whole / "special_tokens_map.json")
    settings = prepare(whole).settings
    assert settings.eos.source == "eos_token in tokenizer_config.json"
    assert settings.pad.source == "pad_token in special_tokens_map.json"
    assert settings.pad.value == AutoTokenizer.from_pretrained(whole).pad_token_id
    assert [*settings.stop_ids] == GenerationConfig.from_pretrained(whole).eos_token_id
    assert settings.stops[1].source == f"eos_token_id in {GENERATION}"
    ids = settings.config_bos, settings.config_pad, settings.generation_bos, settings.generation_pad
    assert [*map(value, ids)] == [1, 0, 7, 8]
    assert (settings.window, settings.window_source) == (256, f"max_seq_length in {SENTENCE}")
    assert settings.truncation.value == (16, "left", False)
    assert settings.padding.value == (20, 3, "right", 8)
    saved({"eos_token_id": 9.0}, whole / GENERATION)
    assert prepare(whole).settings.stop_ids == (9,)
    (whole / GENERATION).unlink()
    assert prepare(whole).settings.stops[0][:3] == (2, "config.json", "eos_token_id")


def test_a_file_alone_tells_only_what_is_in_it(whole):
    settings = sb.load(whole / "tokenizer.json").settings
    assert settings.truncation.value.max_length == 16
    assert (settings.eos, settings.stops, settings.window, settings.unknown) == (None, (), None, {})
    assert prepare("char").settings == ModelSettings()


@pytest.mark.filterwarnings("ignore:.*whose GemmaTokenizer")
def test_a_text_model_inside_another(tmp_path):
    text = {"vocab_size": 4100, "max_position_embeddings": 900, "eos_token_id": [3, 4]}
    transformers.Gemma3Config(text_config=text).save_pretrained(model(tmp_path, {}))
    settings, reference = sb.load(tmp_path).settings, AutoConfig.from_pretrained(tmp_path)
    assert settings.vocab_size[:3] == (4100, "config.json", "text_config.vocab_size")
    assert settings.window == reference.get_text_config().max_position_embeddings
    assert [*settings.stop_ids] == GenerationConfig.from_model_config(reference).eos_token_id


def rope(positions, kind, factor, original=None):
    scaling = {"rope_type": kind, "factor": factor, "original_max_position_embeddings": original}
    return {"max_position_embeddings": positions, "rope_scaling": scaling}


@pytest.mark.parametrize(
    ("limit", "config", "window", "key"),
    [
        (1e30, {}, None, ""),
        (int(1e30), {"n_positions": 1024}, 1024, "n_positions"),
        (None, {"model_type": "roberta", "max_position_embeddings": 514}, 512, "max_position"),
        (128, {"max_position_embeddings": 512}, 128, "model_max_length"),
        (None, rope(32768, "yarn", 4.0, 32768), 131072, "rope_scaling"),
        (None, rope(163840, "yarn", 40, 4096), 163840, "max_position"),
        (None, rope(131072, "llama3", 8.0, 8192), 131072, "max_position"),
        (1e30, rope(131072, "linear", 8.0), 131072, "max_position"),
        (16384, rope(4096, "linear", 4.0), 16384, "rope_scaling"),
        ("long", {"max_position_embeddings": [1], "vocab_size": "x", "pad_token_id": -1}, None, ""),
    ],
)
def test_the_window(limit, config, window, key, tmp_path):
    files = {"tokenizer_config.json": {"model_max_length": limit}, "config.json": config}
    settings = sb.load(model(tmp_path, files)).settings
    assert settings.window == window
    assert settings.window_source.startswith(key)
    assert settings.vocab_size is settings.config_pad is None


@pytest.mark.parametrize(
    "content",
    [b"", b'{"eos_token_id": 5,}', b"[]", b'{"eos_token_id": "5"}', b"\xff\x01", b"[" * 10**5],
)
def test_a_broken_file_is_unknown_and_stops_no_count(whole, content):
    before = sb.count(whole, ["a text"]).signature
    (whole / GENERATION).write_bytes(content)
    assert sb.count(whole, ["a text"]).signature["tokenizers"] == before["tokenizers"]
    settings = sb.load(whole).settings
    assert (settings.stops, [*settings.unknown], settings.window) == ((), [GENERATION], 256)


@pytest.mark.slow
def test_they_outlast_the_folder_in_a_pickle_a_pack_and_a_bundle(whole):
    tokenizer = sb.load(whole)
    bundle = {"tokenizer.json": (whole / "tokenizer.json").read_bytes()}
    shutil.rmtree(whole)
    assert tokenizer.settings.stop_ids == (5, 6)
    assert pickle.loads(pickle.dumps(prepare(tokenizer))).settings == tokenizer.settings
    assert load_bytes(pack_of(tokenizer)).settings == tokenizer.settings
    assert load_bytes(write_bundle(bundle, tokenizer.settings)).settings == tokenizer.settings


@pytest.mark.parametrize("on_the_hub", [False, True])
def test_the_page_reads_the_same_and_knows_what_it_lacks(whole, on_the_hub):
    files = {path.name: path.read_bytes() for path in whole.iterdir()}
    about = {"source": "me/mine"} if on_the_hub else {"source": "mine", "listing": [*files]}
    reply, _ = add(files, keep=True, **about)
    assert sorted(reply["used"]) == sorted(files)
    assert session.tokenizer("mine").settings == sb.load(whole).settings
    add(files, keep=True, unfetched=[GENERATION], **about)
    settings = session.tokenizer("mine").settings
    assert (settings.stops, [*settings.unknown]) == ((), [GENERATION])
    ask("session.remove", key="mine")


def llama_cpp_stops(path):
    command = [assets.llama_tokenize(), "-m", path, "-p", "a"]
    log = subprocess.run(command, capture_output=True, check=True).stderr
    return {*map(int, re.findall(rb"EOG token += (\d+)", log))}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["qwen2", "llama-bpe", "llama-spm", "phi-3", "refact", "gemma-4"])
def test_a_real_gguf_stops_where_llama_cpp_does(name):
    path = assets.llama_cpp_models() / f"ggml-vocab-{name}.gguf"
    assert {*sb.load(path).settings.stop_ids} == llama_cpp_stops(path) != set()


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ([], {"eot_token_id": 7, "eom_token_id": 8, "fim_pad_token_id": 9}),
        (["<|im_end|>", "<|file_sep|>", "<|fim_pad|>", "<|fim_prefix|>"], {"eos_token_id": None}),
        (["<|end|>", "<|call|>", "<|return|>"], {}),
    ],
)
def test_a_written_gguf(words, keys, tmp_path):
    sizes = {"llama.context_length": 2048, "llama.vocab_size": 600, "padding_token_id": 4}
    path = write(tmp_path / "m.gguf", pair_vocabulary("tide", words) | sizes | keys)
    settings, fields = sb.load(path).settings, GGUFReader(path).fields
    assert {*settings.stop_ids} == llama_cpp_stops(path)
    assert settings.window_source == "llama.context_length in the GGUF"
    assert settings.window == fields["llama.context_length"].contents()
    for setting in settings.bos, settings.pad, settings.vocab_size:
        assert setting.value == fields[setting.key].contents()


def test_a_gguf_s_embedding_tells_its_size_and_changes_no_hash(tmp_path):
    tensors = [("output_norm.weight", (8,)), ("token_embd.weight", (300, 8))]
    weights = [(name, np.zeros(shape, np.float32)) for name, shape in tensors]
    path = write(tmp_path / "m.gguf", pair_vocabulary("tide"), tensors=weights)
    rows = GGUFReader(path).tensors[1].data.shape[0]
    whole = sb.load(str(path))
    assert (whole.settings.vocab_size.value, rows) == (300, 300)
    # Earlier releases kept a file's start only up to its tensors.
    data = path.read_bytes()
    (start := tmp_path / "start.gguf").write_bytes(data[: data.index(b"output_norm") - 8])
    assert sb.load(str(start)).settings.vocab_size is None
    assert sb.load(str(start)).provenance.sha256 == whole.provenance.sha256
