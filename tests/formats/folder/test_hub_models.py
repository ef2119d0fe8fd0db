"""Real models, as they lie on the Hub and as `save_pretrained` writes them with added tokens."""

import re
from datetime import datetime

import pytest
from transformers import AddedToken, AutoTokenizer

from tests.chat.conversations import CONVERSATIONS
from tests.formats.folder.folders import check, listed, load, write
from tests.formats.packs import repacked
from tools import assets


def has_number(text):
    return any(map(str.isnumeric, text))


def without_tokenizer_json(model, tmp_path):
    paths = (path for path in assets.hub_folder(model).iterdir() if path.is_file())
    return write(tmp_path, {path.name: path for path in paths if path.name != "tokenizer.json"})


@pytest.mark.slow
@pytest.mark.parametrize("model", assets.HUB_FOLDERS)
def test_a_model_and_its_saved_copy_give_the_ids_of_transformers(model, tmp_path):
    # SmolLM2's class drops the split at digits that its tokenizer.json has.
    contradicts = model == "smollm2"
    folder, ours = assets.hub_folder(model), load(assets.HUB_FOLDERS[model])
    _, reference = check(folder, ours, skip=has_number if contradicts else lambda _: False)
    assert [bool(re.search("12345.*GPT2Tokenizer", w)) for w in ours.warnings] == [
        True
    ] * contradicts
    assert ours.provenance.file_sha256 is None

    reference.add_tokens(["Tide", AddedToken("<ebb>", lstrip=True, rstrip=True)])
    reference.add_special_tokens({"pad_token": "<|slack|>", "extra_special_tokens": ["<|flood|>"]})
    reference.save_pretrained(tmp_path)
    assert not check(tmp_path)[0].warnings


@pytest.mark.slow
@pytest.mark.parametrize("model", ["gpt2", "roberta", "whisper", "bert-cased", "t5"])
def test_the_older_files_alone_give_them_too(model, tmp_path):
    assert not check(without_tokenizer_json(model, tmp_path))[0].warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "file", "settings", "text", "ids"),
    [
        (
            "gpt2",
            "tokenizer.json",
            {"added_tokens_decoder": listed({50257: "<|tide|>"})},
            "low<|tide|>high",
            [9319, 50257, 8929],
        ),
        (
            "roberta",
            "tokenizer.json",
            {"tokenizer_class": "RobertaTokenizer", "add_prefix_space": True},
            "Ferries leave early",
            [6838, 4458, 989, 419],
        ),
        (
            "xlm-r",
            "sentencepiece.bpe.model",
            {"tokenizer_class": "XLMRobertaTokenizer"},
            "The harbour is calm",
            [581, 182, 38648, 83, 116572],
        ),
    ],
)
def test_settings_change_a_folder_and_not_its_file(model, file, settings, text, ids, tmp_path):
    write(tmp_path, {file: assets.hub_folder(model) / file}, **settings)
    ours, alone = check(tmp_path)[0], load(tmp_path / file)
    assert ours.encode_ids(text) == ids != alone.encode_ids(text)
    assert ours.provenance.sha256 != ours.provenance.file_sha256 == alone.provenance.sha256


class Noon(datetime):
    @classmethod
    def now(cls):
        return cls(2026, 3, 4, 12)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["smollm2", "smollm3", "olmo2"])
def test_chats_equal_apply_chat_template_also_from_a_pack(model, monkeypatch):
    monkeypatch.setattr("transformers.utils.chat_template_utils.datetime", Noon)
    ours = load(folder := assets.hub_folder(model))
    reference, compared = AutoTokenizer.from_pretrained(folder), 0
    for chat in CONVERSATIONS.values():
        messages, options = chat["messages"], {k: v for k, v in chat.items() if k != "messages"}
        try:
            text = reference.apply_chat_template(messages, tokenize=False, **options)
        except Exception:
            with pytest.raises(Exception, match="its chat template"):
                ours.render_chat(messages, **options)
            continue
        assert ours.render_chat(messages, date="2026-03-04", **options) == text
        ids = reference.apply_chat_template(messages, **options)["input_ids"]
        assert ours.encode_chat(messages, date="2026-03-04", **options) == ids
        compared += 1
    assert compared >= 6
    if model == "smollm2":
        packed = repacked(ours)
        assert (packed.chat, packed.warnings) == (ours.chat, ours.warnings)
