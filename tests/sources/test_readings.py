"""What is both a name and a path, and what the output says that a name stood for."""

import json
from pathlib import Path

import pytest
from transformers import AutoTokenizer

import splitbench as sb
from tests.formats import samples
from tests.formats.folder.folders import write
from tests.release.released import run
from tests.sources.test_hub import files, hub, load, python  # noqa: F401 (fixtures)
from tests.sources.test_load import refusal
from tools import assets

BERT = "google-bert/bert-base-uncased"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["bert", "GPT2", "xlm-roberta", "davinci", "char", BERT])
def test_two_readings_that_differ_are_refused_and_each_can_be_written(name):
    write(Path(name), files(7))
    assert f"Write ./{name} for the folder, or name:{name} for the name." in refusal(name)
    assert sb.load(f"./{name}").encode_ids("word") == sb.load(Path(name)).encode_ids("word") == [7]
    if name != "xlm-roberta":
        assert len(sb.load(f"name:{name}").encode("low tide")) > 1


def test_a_file_is_a_reading_too_and_a_teaching_name_keeps_its_settings():
    Path("naive-bpe").write_bytes(samples.tekken_file())
    Path("t.txt").write_text("aaaa aaaa")
    command = "count t.txt --train t.txt --num-merges 1 -t"
    status, _, err = run(f"{command} naive-bpe")
    assert status == 2 and "./naive-bpe for the file" in err
    # Each word is aa, aa and its end.
    assert run(f"{command} name:naive-bpe")[1] == f"{3 + 1 + 3}\n"


def test_what_holds_no_tokenizer_is_no_reading():
    write(Path("bert"), {"results.json": {"loss": 1}, "config.json": {}})
    write(Path("char"), {"notes.txt": "low"})
    Path("gpt2").write_text("Notes on a run")
    assert sb.load("bert").provenance.source == BERT
    assert sb.load("char").encode("low") == [*"low"]
    assert sb.load("gpt2").provenance.source == "openai-community/gpt2"


def test_a_damaged_tokenizer_does_not_yield_to_the_name():
    write(Path("bert"), {"tokenizer.json": '{"model": {'})
    assert "bert/tokenizer.json" in refusal("bert")


@pytest.mark.parametrize("name", ["bert", "gpt2"])
def test_a_saved_copy_is_the_same_tokenizer_until_it_is_changed(name):
    copy = AutoTokenizer.from_pretrained(assets.hub_folder(name))
    copy.save_pretrained(name)
    assert sb.load(name).encode_ids("Low tide") == copy.encode("Low tide", add_special_tokens=False)
    write(Path(name), {"chat_template.jinja": "{{ messages }}"})
    assert "is both" in refusal(name)
    Path(name, "chat_template.jinja").unlink()
    copy.add_tokens(["<ebb>"])
    copy.save_pretrained(name)
    assert "is both" in refusal(name)


def test_a_hub_id_is_a_reading_once_it_is_known_and_no_path_is_sent(hub, load):  # noqa: F811
    hub.add("acme/one", files(1))
    write(Path("acme/one"), files(2))
    assert load("acme/one")[0][3] == [2]
    assert not hub.requests
    named, bare = load("name:acme/one", "acme/one")
    assert named[3] == [1] and "is both" in bare
    hub.add("acme/two", files(3))
    write(Path("acme/two"), {"log.txt": "done"})
    write(Path("olmo3"), files(2))
    past, unreachable = load("acme/two", "olmo3")
    assert past[3] == [3] and "./olmo3" in unreachable and "can't be had" in unreachable


def test_several_repositories_take_one_note():
    _, _, err = run("compare low -t bert,mine=gpt2")
    assert err == f"bert is {BERT} and mine is openai-community/gpt2.\n"


@pytest.mark.parametrize("command", ["count t.txt", "compare low", "explain low", "vocab"])
def test_every_command_names_the_repository(command):
    Path("t.txt").write_text("low tide")
    _, out, err = run(f"{command} -t mine=bert")
    assert f"mine is {BERT}.\n" in err
    assert out == "2\n" or not command.startswith("count")
    _, out, err = run(f"{command} -t {BERT} --format json")
    assert json.loads(out)["signature"]["tokenizers"][0]["source"] == BERT
    assert f"is {BERT}" not in err
