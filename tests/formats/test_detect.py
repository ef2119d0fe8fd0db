import gc
import gzip
import hashlib
import json
from codecs import BOM_UTF8
from pathlib import Path

import pytest

import splitbench as sb
from splitbench import SplitbenchError
from splitbench.cli.main import main
from tests.formats import samples
from tests.formats.loading import load_bytes
from tests.web.page import ask

TEXT = "the weather in  the café"


def tokenizer_file(**changes):
    model = {"type": "BPE", "vocab": {"t": 0, "h": 1, "é": 2, "th": 3}, "merges": ["t h"]}
    document = {"version": "1.0", "added_tokens": [], "model": model} | changes
    return json.dumps(document, indent=2, ensure_ascii=False).encode()


def read(data):
    return load_bytes(data, pattern="r50k")


def split_on(pattern):
    split = {"type": "Split", "pattern": {"Regex": pattern}}
    return tokenizer_file(pre_tokenizer=split | {"behavior": "Isolated", "invert": False})


TEXT_FILES = {
    "tokenizer.json": tokenizer_file(),
    "tekken": json.dumps(samples.tekken_document(), indent=2).encode(),
    "tiktoken": samples.rank_file(),
}
SAVED_AS = {
    "bom": lambda data: BOM_UTF8 + data,
    "crlf": lambda data: BOM_UTF8 + data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b" \n\n"),
    "long margin": lambda data: b" " * (5000 * data.startswith(b"{")) + data,
    "no last newline": bytes.rstrip,
}
DEEP = b'{"type": "Sequence", "normalizers": [' * 4000 + b"]}" * 4000
BAD_FILES = {
    "empty": (b"", "is empty"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n", "git lfs pull"),
    "html": (BOM_UTF8 + b"\r\n<!DOCTYPE html><title>502 Bad Gateway</title>", "HTML page"),
    "plain error": (b"Entry not found", "server's error"),
    "json error": (b'{"error": "Repository not found"}', "Repository not found"),
    "config": (b'{"model_type": "gpt2", "vocab_size": 50257}', "model's config.json"),
    "tokenizer config": (b'{"model_max_length": 1024}', "tokenizer_config.json"),
    "vocab": (b'{"model": 0, "error": 1, "vocab": 2}', "bare vocabulary"),
    "merges": (b"#version: 0.2\nt h\n", "merges.txt"),
    "vocab.txt": (b"[PAD]\n[unused0]\n", "vocab.txt"),
    "listing": (b"<unk>\t0\n<s>\t0\n", ".model file"),
    "array": (b"[1, 2]", 'without a "model"'),
    "gzip": (gzip.compress(tokenizer_file()), "compressed"),
    "weights": (b'\x10\0\0\0\0\0\0\0{"__metadata__"', "weights"),
    "prose": (b"Dear reader", "starts with b'Dear reader'"),
    "deep json": (b"[" * 200_000, "nested too deeply"),
    "deep component": (tokenizer_file(normalizer=7777).replace(b"7777", DEEP), "nested too deeply"),
    "long number": (b'{"model": ' + b"9" * 5000 + b"}", "too long"),
    "syntax": (tokenizer_file().replace(b'"1.0",', b'"1.0"'), "line 3, column 3"),
    "latin-1": (tokenizer_file().decode().encode("latin-1"), "not valid UTF-8"),
    "component": (tokenizer_file(normalizer={"type": "Shout"}), "Shout"),
    "pattern": (split_on(r"\p{Klingon}+"), "Klingon"),
    "negative id": (tokenizer_file().replace(b'"th": 3', b'"th": -3'), "-3"),
    "huge id": (tokenizer_file().replace(b'"th": 3', b'"th": 99999999999'), "99999999999"),
}


@pytest.mark.parametrize("file_format", [*TEXT_FILES, "sentencepiece"])
def test_the_content_tells_the_format(file_format, tmp_path):
    data = TEXT_FILES.get(file_format) or samples.sentencepiece_model()
    (tmp_path / "a.json").write_bytes(b"{}")
    (path := tmp_path / "b.model").write_bytes(data)
    for spec in path, tmp_path:
        provenance = sb.load(spec, pattern="r50k").provenance
        assert (provenance.source, provenance.format) == (str(path), file_format)
        assert provenance.sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("file_format", TEXT_FILES)
def test_a_resaved_file_gives_the_clean_ids(file_format, saved_as):
    data = TEXT_FILES[file_format]
    assert read(SAVED_AS[saved_as](data)).encode_ids(TEXT) == read(data).encode_ids(TEXT)


def test_json_saved_as_utf_16_gives_the_clean_ids():
    assert read(tokenizer_file().decode().encode("utf-16")).encode_ids("thé") == [3, 2]


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(kind, tmp_path, capsys):
    data, cause = BAD_FILES[kind]
    path = Path(tmp_path, "given.json")
    path.write_bytes(data)
    assert main(["compare", "text", "-t", str(path)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err.partition(f"{path}: ")[2]


def test_json_cut_anywhere_is_called_truncated():
    data = tokenizer_file(extra=[None, True, -1.5e-9, "\x01"])
    for length in range(1, len(data)):
        with pytest.raises(SplitbenchError, match=r"given: .*truncated"):
            read(data[:length])


@pytest.mark.parametrize("token_id", [-1, 10**6])
@pytest.mark.parametrize("file_format", [*TEXT_FILES, "sentencepiece"])
def test_decoding_an_id_out_of_range_names_it(file_format, token_id):
    tokenizer = read(TEXT_FILES.get(file_format) or samples.sentencepiece_model())
    with pytest.raises(SplitbenchError, match=str(token_id)):
        tokenizer.decode_ids([1, token_id])


def test_data_past_the_limit_is_refused_unread():
    with pytest.raises(SplitbenchError, match="dir/file is larger than 256 MiB"):
        ask("loading.add", bytes(256 * 2**20 + 1), key="mine", source="dir/file")


def test_the_collector_is_paused_only_while_reading(monkeypatch):
    seen, real = [], json.loads

    def watched(data, **options):
        if data in (good, bad):
            seen.append(gc.isenabled())
        return real(data, **options)

    good, bad = tokenizer_file(), BAD_FILES["component"][0]
    monkeypatch.setattr(json, "loads", watched)
    read(good)
    with pytest.raises(SplitbenchError):
        read(bad)
    assert (seen, gc.isenabled()) == ([False, False], True)
