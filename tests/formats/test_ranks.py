"""Rank files give what `tiktoken` gives, set up by their publishers' own code."""

import base64
import importlib
from codecs import BOM_UTF8

import pytest
import tiktoken
from tiktoken_ext import openai_public

import splitbench as sb
from splitbench.formats.presets import PRESETS, preset_for
from tests.engine import inputs
from tests.formats import samples
from tests.formats.loading import load_bytes
from tests.formats.parity import Reference, check_real_file, check_small_file
from tools import assets


def ranks_in(path):
    lines = map(bytes.split, path.read_bytes().splitlines())
    return {base64.b64decode(token): int(rank) for token, rank in lines}


def official_encoding(name, monkeypatch):
    path = assets.rank_file(name)
    if name.startswith("llama"):
        monkeypatch.syspath_prepend(assets.llama_models().parent)
        return importlib.import_module(f"llama_models.{name}.tokenizer").Tokenizer(path).model

    def local_ranks(_address, expected_hash):
        assert PRESETS[name].sha256 == expected_hash
        return ranks_in(path)

    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", local_ranks)
    return tiktoken.Encoding(**getattr(openai_public, f"{name}_base")())


def as_reference(encoding):
    return Reference(lambda text: encoding.encode(text, allowed_special="all"), encoding.decode)


def read(data, pattern):
    return load_bytes(data, pattern=pattern)


@pytest.mark.slow
@pytest.mark.parametrize("name", assets.RANK_NAMES)
def test_a_well_known_file_needs_no_pattern(name, monkeypatch):
    encoding, ours = official_encoding(name, monkeypatch), sb.load(assets.rank_file(name))
    preset = PRESETS[name]
    assert preset[1:] == (
        len(encoding._mergeable_ranks),
        encoding._pat_str,
        encoding._special_tokens,
    )
    special = sorted(encoding.special_tokens_set)[:4]
    check_real_file(ours, as_reference(encoding), special)
    for text in inputs.generated(100, special):
        expected = encoding.encode_ordinary(text)
        assert ours.encode_ids(text, match_special=False) == expected, ascii(text)


@pytest.mark.parametrize("pattern", [r"\S+|\s+", r"\p{L}{1,2}+|\d$", r"(?s).", "kimi-k2", "o200k"])
def test_another_file_takes_a_pattern_or_a_preset(pattern):
    # Kimi's own file is not to be had here, so its pattern is tried on ranks that join its scripts.
    merged = [*samples.MERGED, *(bytes([a, b]) for a in b"\xb1\x9da" for b in b"\xe5\xe3a/\n")]
    source = PRESETS[pattern].pattern if pattern in PRESETS else pattern
    encoding = tiktoken.Encoding(
        "", pat_str=source, mergeable_ranks=samples.ranks(merged), special_tokens={}
    )
    texts = ["unreachable", "山a山か川山", *inputs.generated(200, ["山", "川", "a"])]
    check_small_file(read(samples.rank_file(merged), pattern), as_reference(encoding), texts)


def test_a_preset_brings_its_special_tokens_only_to_a_file_of_its_size():
    filler = [b"\xff" + number.to_bytes(3) for number in range(163584 - 256)]
    chat = "<|im_user|>a<|im_end|>"
    assert read(samples.rank_file(filler), "kimi-k2").encode_ids(chat) == [163587, 97, 163586]
    assert read(samples.rank_file([]), "kimi-k2").encode_ids(chat) == [*chat.encode()]


def test_a_resaved_well_known_file_is_still_known():
    data = assets.rank_file("r50k").read_bytes()
    resaved = BOM_UTF8 + data.replace(b"\n", b"\r\n") + b"\r\n"
    assert read(resaved, None).encode_ids("Hello world<|endoftext|>") == [15496, 995, 50256]
    assert preset_for(data[: data.rindex(b"\n", 0, -1)]) is None


def test_a_given_pattern_replaces_that_of_a_well_known_file():
    assert sb.load(assets.rank_file("r50k"), pattern=".").encode("Hi") == ["H", "i"]


@pytest.mark.parametrize(
    ("ending", "pattern", "cause"),
    [
        (b"", None, r"265 ranks.*Give its pattern.*r50k, p50k"),
        (b"", "o200", "no preset 'o200'"),
        (b"", "", "no preset ''"),
        (b"", "[a", "Can't translate the pattern"),
        (b"YW", "r50k", "line 266 is not a base64 token and a rank"),
        (b"Y*Jj 300", "r50k", "line 266"),
        (b"YWJj 26", "r50k", "two tokens have rank 26"),
        (b"YWJj -1", "r50k", "rank -1 is out of range"),
        (b"YWJj 99999999999", "r50k", "rank 99999999999 is out of range"),
    ],
)
def test_what_is_wrong_is_named(ending, pattern, cause):
    with pytest.raises(sb.SplitbenchError, match=cause):
        read(samples.rank_file() + ending, pattern)


def test_a_file_without_every_byte_is_refused():
    with pytest.raises(sb.SplitbenchError, match="no token for byte 0x41"):
        read(samples.rank_file().replace(b"QQ== 65\n", b""), "r50k")


def test_an_empty_token_is_read_as_whisper_spells_it():
    assert read(samples.rank_file() + b"= 265\n", "r50k").decode_ids([97, 265, 98]) == "ab"
