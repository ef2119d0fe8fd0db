"""The command keeps a tokenizer that it has read, and never serves a stale or damaged one."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import tokenizers
from sentencepiece import SentencePieceProcessor

import splitbench as sb
from splitbench.cli.main import main
from splitbench.sources import store
from splitbench.sources.tokenizers import cache
from tools import assets

TEXT = "Größere Fähren legen früher ab."


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("SPLITBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-8")
    chat = {"messages": [{"role": "user", "content": TEXT}]}
    (tmp_path / "chat.jsonl").write_text(json.dumps(chat))
    (folder := tmp_path / "model").mkdir()
    (folder / "tokenizer.json").write_bytes(assets.tokenizer_json("bert").read_bytes())
    return folder


@pytest.fixture
def count(model, capsys, monkeypatch):
    """The number that the command prints, and whether it had to read the tokenizer's file."""
    reads, read_file = [], cache.read_file
    monkeypatch.setattr(cache, "read_file", lambda *a, **k: reads.append(1) or read_file(*a, **k))

    def run(path="text.txt", spec="model"):
        reads.clear()
        assert main(["count", path, "-t", spec]) == 0
        return int(capsys.readouterr().out), bool(reads)

    return run


def expected(model, text=TEXT):
    reference = tokenizers.Tokenizer.from_file(str(model / "tokenizer.json"))
    return len(reference.encode(text, add_special_tokens=False))


def own():
    """The environment for a child process that imports this copy of the package."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


def entries(model):
    return sorted(model.parent.glob("cache/tokenizers/*"))


def test_an_entry_serves_until_the_content_or_the_code_changes(model, count, monkeypatch):
    before, file = expected(model), model / "tokenizer.json"
    assert [count(), count()] == [(before, True), (before, False)]
    times = file.stat().st_atime_ns, file.stat().st_mtime_ns
    file.write_bytes(file.read_bytes().replace(b'"ab"', b'"a~"'))
    os.utime(file, ns=times)
    assert expected(model) != before
    assert [count(), count()] == [(expected(model), True), (expected(model), False)]
    monkeypatch.setattr(cache, "reading_code", lambda: ["another release"])
    assert count() == (expected(model), True)
    monkeypatch.setattr(sys, "version", "another Python")
    assert count() == (expected(model), True)


@pytest.mark.parametrize(
    "name", ["engine/models/bpe.py", "engine/unicode/tables.json", "errors.py"]
)
def test_an_edit_to_the_package_counts_as_other_code(tmp_path, monkeypatch, name):
    code = store.reading_code.__wrapped__
    installed = code()
    shutil.copytree(Path(sb.__file__).parent, tmp_path / "copy", ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(store, "__file__", str(tmp_path / "copy/sources/store.py"))
    assert code() == installed
    (file := tmp_path / "copy" / name).write_bytes(file.read_bytes().swapcase())
    assert code() != installed


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gpt2", "smollm2", "bert", "t5", "llama2", "spiece.model"])
def test_a_new_process_gets_the_reference_ids_from_an_entry(model, name):
    texts = [TEXT, "It's 1.\n", "We'll see  12345\r\n\tcafé ﬁn 你好 😀𐐀 مرحبا ⁴", "plain_ascii(x)"]
    if name == "spiece.model":
        path = assets.hub_file("t5", name)
        wanted = SentencePieceProcessor(str(path)).encode(texts)
    else:
        reference = tokenizers.Tokenizer.from_file(str(path := assets.tokenizer_json(name)))
        wanted = [reference.encode(text, add_special_tokens=False).ids for text in texts]
    with cache.caching():
        assert sb.load(path).encode_ids_batch(texts) == wanted
    script = f"""
import splitbench
from splitbench.sources.tokenizers import cache
del cache.read_file
with cache.caching():
    print(splitbench.load({str(path)!a}).encode_ids_batch({texts!a}))
"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", script], env=own())) == wanted


def test_an_entry_needs_no_pattern_parsed_and_compiles_only_what_the_text_needs(
    model, count, monkeypatch
):
    shutil.copy(assets.tokenizer_json("gpt2"), model / "tokenizer.json")
    Path("ascii.txt").write_text("It's plain.")
    count()
    monkeypatch.delattr("splitbench.engine.regex.pattern.parse")
    monkeypatch.setattr(re, "compile", compile_ := Mock(wraps=re.compile))

    def compiled_letters():
        return any("Ø-ö" in call.args[0] or "×÷" in call.args[0] for call in compile_.mock_calls)

    assert count("ascii.txt") == (expected(model, "It's plain."), False)
    assert not compiled_letters()
    assert count() == (expected(model), False)
    assert compiled_letters()


def test_a_companion_that_comes_or_changes_is_noticed(model, count):
    count()
    for template in ("one", "one two three"):
        (model / "chat_template.jinja").write_text(template)
        tokens = expected(model, template)
        assert [count("chat.jsonl"), count("chat.jsonl")] == [(tokens, True), (tokens, False)]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(path.read_bytes().replace(b"##gen", b"##g~n")),
        lambda path: path.write_bytes(path.read_bytes()[:3]),
        lambda path: path.write_bytes(path.read_bytes()[:100_000]),
        lambda path: path.chmod(0o666),
    ],
    ids=["changed", "cut short", "half written", "open to others"],
)
def test_a_spoiled_entry_is_replaced(model, count, spoil):
    count()
    spoil(*entries(model))
    assert [count(), count()] == [(expected(model), True), (expected(model), False)]


def test_the_cache_is_bounded_and_drops_what_was_used_longest_ago(model, count, monkeypatch):
    count()
    monkeypatch.setattr(cache, "LIMIT_BYTES", 2.5 * entries(model)[0].stat().st_size)
    specs = ["model/tokenizer.json", "model", "bert", "model", "model/tokenizer.json"]
    assert [count(spec=spec)[1] for spec in specs] == [True, False, True, False, True]
    assert len(entries(model)) == 2


def test_no_cache_is_needed_and_the_library_writes_none(model, count, monkeypatch):
    sb.load(model)
    assert entries(model) == []
    (model.parent / "cache").write_text("not a folder")
    assert [count(), count()] == [(expected(model), True)] * 2
    for name in ("SPLITBENCH_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(Path, "home", Mock(side_effect=RuntimeError("no home")))
    assert count() == (expected(model), True)


def test_a_read_only_cache_serves_what_it_has_and_takes_no_more(model, count, monkeypatch):
    count()
    before = entries(model)
    # Permissions would not stop root.
    refuse = Mock(side_effect=OSError(errno.EROFS, "Read-only file system"))
    for owner, name in [(os, "utime"), (Path, "touch"), (Path, "unlink")]:
        monkeypatch.setattr(owner, name, refuse)
    assert count() == (expected(model), False)
    assert count(spec="model/tokenizer.json") == (expected(model), True)
    assert entries(model) == before


def test_runs_at_once_agree_and_a_later_one_imports_no_large_library(model):
    command = [sys.executable, "-X", "importtime", "-m", "splitbench", "count", "text.txt", "-t"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": own()}
    together = [subprocess.Popen([*command, "bert"], **pipes) for _ in range(2)]
    assert [int(run.communicate()[0]) for run in together] == [expected(model)] * 2
    assert len(entries(model)) == 1
    lines = subprocess.run([*command, "bert"], check=True, **pipes).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "splitbench.engine.pipeline" in imported
    assert not imported & {"huggingface_hub.utils", "rich", "jinja2", "tiktoken", "tokenizers"}
