"""What a link says of a tokenizer from the user's files depends on its ids, not on its files."""

import json
import shutil

import pytest
from transformers import AutoTokenizer

from tests.web.page import added, ask
from tools import assets


def fingerprint(path):
    with added("mine", path):
        return ask("loading.fingerprint", key="mine")


def pretrained(name):
    assets.tokenizer_json(name)
    return AutoTokenizer.from_pretrained(assets.hub_file(name, "tokenizer_config.json").parent)


@pytest.mark.parametrize("name", ["smollm2", "bert", "t5"])
def test_a_file_has_the_ids_of_its_folder_however_it_is_saved(name, tmp_path):
    pretrained(name).save_pretrained(folder := tmp_path / "model")
    file = folder / "tokenizer.json"
    resaved = json.dumps(json.loads(file.read_bytes()), indent=1).replace("\n", "\r\n")
    (tmp_path / "windows.json").write_bytes(resaved.encode("utf-8-sig"))
    found = [*map(fingerprint, (folder, file, tmp_path / "windows.json"))]
    assert len({one["ids"] for one in found}) == 1
    assert [bool(one["chat"]) for one in found] == [name == "smollm2", False, False]


def test_each_change_shows_in_the_digest_of_what_it_decides(tmp_path):
    tokenizer, found = pretrained("smollm2"), []

    def save():
        tokenizer.save_pretrained(folder := tmp_path / str(len(found)))
        found.append(fingerprint(folder))
        return [key for key in ("ids", "chat") if found[-1][key] != found[-2:][0][key]]

    save()
    tokenizer.pad_token = "<|endoftext|>"
    assert save() == []
    tokenizer.chat_template += "{{ eos_token }}"
    assert save() == ["chat"]
    tokenizer.eos_token = "<|endoftext|>"
    assert save() == ["chat"]
    tokenizer.add_tokens(["<tool>"])
    assert save() == ["ids"]

    # Here only the file beside it adds the token.
    folder = shutil.copytree(tmp_path / "3", tmp_path / "beside")
    (folder / "added_tokens.json").write_text('{"<other>": 49152}')
    assert fingerprint(folder)["ids"] not in {one["ids"] for one in found}
    assert not fingerprint(folder)["mainDecides"]
