"""GGUF files as people have them: huge, split, unnamed, cut short or damaged."""

import hashlib
import json
import random
import struct
import tracemalloc

import pytest
from gguf import GGUFEndian

import splitbench as sb
from splitbench.cli.main import main
from splitbench.sources.tokenizers.folder import Folder
from tests.formats.gguf.written import pair_vocabulary, write
from tests.formats.loading import load_bytes
from tests.formats.samples import sentencepiece_model
from tests.web.page import ask
from tools import assets

TEXT = "the tide"
KEYS = pair_vocabulary(TEXT) | {"merges": ["t h", "d e"]}
TOKENS = ["th", "e", "Ġ", "t", "i", "de"]


@pytest.fixture
def model(tmp_path):
    return write(tmp_path / "m.gguf", KEYS)


def with_weights(path, size):
    """Sparse, so it takes no room."""
    with path.open("r+b") as file:
        file.truncate(size)
    return path


def refusal(spec):
    with pytest.raises(sb.SplitbenchError) as caught:
        sb.load(spec)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("order", GGUFEndian)
@pytest.mark.parametrize("version", [2, 3])
def test_versions_and_byte_orders_under_the_name_of_an_ollama_blob(order, version, tmp_path):
    path = write(tmp_path / f"sha256-{'0' * 64}", KEYS | {"add_eos_token": True}, order)
    data = path.read_bytes()
    path.write_bytes(data[:4] + version.to_bytes(4, order.name.lower()) + data[8:])
    tok = sb.load(path)
    assert tok.encode(TEXT) == TOKENS
    assert tok.encode_ids("", add_special_tokens=True) == [1]


@pytest.mark.slow
def test_five_gigabytes_cost_what_the_vocabulary_does(tmp_path, monkeypatch):
    metadata = (assets.llama_cpp_models() / "ggml-vocab-llama-spm.gguf").read_bytes()
    (path := tmp_path / "m.gguf").write_bytes(metadata)
    small, sizes, read = sb.load(path), [], Folder.read
    monkeypatch.setattr(Folder, "read", lambda *a: sizes.append(len(data := read(*a))) or data)

    def peak():
        tracemalloc.start()
        try:
            assert sb.load(path).provenance == small.provenance
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    alone = peak()
    with_weights(path, 5 * 10**9)
    sizes.clear()
    assert peak() < alone + 10**6
    assert max(sizes) < 1.5 * len(metadata)
    assert sum(sizes) < 4 * len(metadata)


def test_the_page_reads_slices_and_gives_the_same_hash(tmp_path):
    path = write(tmp_path / "m.gguf", KEYS | {"general.notes": ["x" * 1000] * 900})
    metadata = path.read_bytes()
    whole, start = with_weights(path, 10**7).read_bytes(), b""
    while True:
        held = [("m.gguf", len(start), False)]
        reply = ask("loading.add", start, key="g", source="folder", held=held, listing=["m.gguf"])
        if "wants" not in reply:
            break
        start = whole[: reply["wants"][1]]
    assert reply["size"] == len(metadata) < len(start) < 1.5 * len(metadata)
    figures = json.loads(ask("compare.text.figures", keys=["g"], text="", form="json"))
    hashes = {figures["signature"]["tokenizers"][0]["sha256"], sb.load(path).provenance.sha256}
    assert hashes == {hashlib.sha256(metadata).hexdigest()}


def test_a_split_model_and_its_folder(tmp_path):
    names = [f"m-0000{part}-of-00003.gguf" for part in (1, 2, 3)]
    for part, name in enumerate(names):
        write(tmp_path / name, ({} if part else KEYS) | {"split.no": part, "split.count": 3})
    assert "no tokenizer" in refusal(write(tmp_path / "mmproj-F16.gguf", {}))
    assert sb.load(tmp_path).encode(TEXT) == TOKENS
    assert "part 3 of a split model" in refusal(tmp_path / names[2])
    assert refusal(tmp_path / names[1]).endswith(f"Give {names[0]}.")
    assert ask("loading.choose", names=[*names, "mmproj-F16.gguf"]) == names[:1]
    write(tmp_path / "other.gguf", KEYS)
    assert f"several tokenizers: {names[0]}, other.gguf" in refusal(tmp_path)


def test_any_other_tokenizer_in_the_folder_comes_first(model):
    (model.parent / "mine.model").write_bytes(sentencepiece_model())
    assert sb.load(model.parent).provenance.format == "sentencepiece"


def test_chat_templates_and_their_tokens(tmp_path):
    templates = {
        "tokenizer.chat_template": "{{ bos_token }}{{ messages[0].content }}{{ eos_token }}",
        "tokenizer.chat_template.tool_use": "{{ tools[0].name }}",
        "tokenizer.chat_templates": ["tool_use"],
    }
    tok = sb.load(write(tmp_path / "m.gguf", KEYS | templates | {"add_bos_token": True}))
    messages = [{"role": "user", "content": TEXT}]
    assert tok.encode_chat(messages) == [0, *map(KEYS["tokens"].index, TOKENS), 1]
    assert tok.render_chat(messages, tools=[{"name": "tide"}]) == "tide"
    assert tok.chat.templates.keys() == {"default", "tool_use"}


def test_warnings(tmp_path):
    (no_pre,) = sb.load(write(tmp_path / "m.gguf", KEYS | {"pre": None})).warnings
    assert "no tokenizer.ggml.pre" in no_pre
    (stray,) = sb.load(write(tmp_path / "m.gguf", KEYS | {"merges": ["t h", "x y"]})).warnings
    assert "left out (1)" in stray


@pytest.mark.parametrize("kind", ["gpt2", "gemma4", "llama", "bert", "t5"])
def test_every_command_takes_every_kind(kind, tmp_path, capsys):
    path = with_weights(write(tmp_path / "m.gguf", KEYS | {"model": kind}), 10**9)
    (text := tmp_path / "text.txt").write_text(f"{TEXT} é\n" * 50)

    def rows(*arguments):
        assert main([*map(str, arguments), "-t", str(path), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)["results"]

    assert rows("compare", TEXT)[0]["tokens"] == len(sb.load(path).encode(TEXT))
    assert rows("explain", f"{TEXT} é")
    assert rows("vocab")
    assert rows("survey", "--corpus", text)


def start(*entries):
    """Metadata with one key, whose type and value are given as struct's codes and values."""
    return b"GGUF" + struct.pack("<IQQQ1s" + entries[0], 3, 0, 1, 1, b"k", *entries[1:])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"GGUF", "truncated"),
        (b"GGUF\1\0\0\0", "version 1; versions 2 and 3"),
        (b"GGUF" + struct.pack("<IQQ", 3, 0, 2**63), "keys, where the limit"),
        (start("IIQ", 9, 9, 1), "nested lists in 'k'"),
        (start("IIQ", 9, 8, 2**40), "strings in one list, where the limit"),
        (start("IIQ", 9, 6, 2**30), "bytes, where the limit"),
        (start("IQ", 8, 2**64 - 1), "bytes, where the limit"),
        (start("IQ", 8, 2**27), "truncated"),
        (start("I", 13), "unknown type 13"),
        ({"pre": "tide-9"}, "tokenizer.ggml.pre is 'tide-9'"),
        ({"model": "rwkv"}, "tokenizer.ggml.model is 'rwkv'"),
        ({"pre": 3}, "pre' is no str"),
        ({"tokens": [1, 2]}, "no list of str"),
        ({"tokens": None}, "no tokenizer.ggml.tokens"),
        ({"tokens": ["a", "a"]}, "'a' twice"),
        ({"merges": None}, "no tokenizer.ggml.merges"),
        ({"token_type": [1]}, "lacks some tokens"),
        ({"model": "llama", "scores": [float("nan")] * 999}, "no finite number"),
        ({"model": "gemma4", "bos_token_id": 10**6}, "no id for one"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(content, cause, tmp_path):
    path = tmp_path / "m.gguf"
    path.write_bytes(content) if isinstance(content, bytes) else write(path, KEYS | content)
    assert refusal(path).startswith(f"Can't load {path}: ")
    assert cause in refusal(path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gpt2", "gemma4", "llama", "bert", "t5"])
def test_a_mutated_file_works_or_is_refused(kind, tmp_path):
    tokens = ["<s>", "</s>", *"theidĠ▁", "th", "de", "▁t"]
    keys = KEYS | {"model": kind, "tokens": tokens, "token_type": [3, 3, 4] + [1] * 9}
    keys |= {"scores": [-1.0] * 12, "seperator_token_id": 1, "tokenizer.chat_template": "x"}
    sound, rng, loaded = write(tmp_path / "m.gguf", keys).read_bytes(), random.Random(kind), 0
    for size in range(4, len(sound), 3):
        with pytest.raises(sb.SplitbenchError, match="truncated"):
            load_bytes(sound[:size])
    for _ in range(300):
        data = bytearray(sound)
        for at in rng.choices(range(4, len(data)), k=rng.randint(1, 2)):
            data[at] = rng.choice([0, 1, 4, 8, 9, 0x7F, 0xFF, data[at] ^ 1, rng.randrange(256)])
        try:
            tok = load_bytes(bytes(data))
        except sb.SplitbenchError as error:
            assert str(error).isprintable()
            continue
        loaded += 1
        text = f"<s>{TEXT} é\n"
        ids = tok.encode_ids(text)
        assert [span.id for span in sb.token_spans(tok, text)] == ids
        tok.decode_ids(ids)
    assert 10 < loaded < 290
