"""An adapter with no tokenizer has its base model's, in the library and in the page."""

import json
from pathlib import Path

import pytest
from transformers import AutoTokenizer

import splitbench as sb
from splitbench import TokenizerWarning
from tests.formats.folder import folders
from tests.sources.test_hub import files, hub, load, python  # noqa: F401 (fixtures)
from tests.sources.test_load import refusal
from tests.web.page import ask
from tests.web.test_loading import add
from tools import assets

CHAT = [{"role": "user", "content": "Low tide"}]


def adapter(base, **more):
    config = {"peft_type": "LORA", "base_model_name_or_path": base, "revision": None} | more
    return {"adapter_config.json": json.dumps(config).encode(), "trainer_state.json": b"{}"}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_base_on_the_hub_is_used_and_named():
    folders.write(Path("runs/tuned"), adapter("bert-base-uncased"))
    with pytest.warns(TokenizerWarning, match="tuned: .* is used: google-bert/bert-base-uncased"):
        ours = sb.load("runs/tuned")
    assert (ours.name, ours.provenance.source) == ("tuned", "google-bert/bert-base-uncased")
    folders.check(assets.hub_folder("bert"), ours)


@pytest.mark.parametrize(
    ("own", "prompt"),
    [
        ({}, "base"),
        ({"chat_template.jinja": "own"}, "own"),
        (
            {"tokenizer_config.json": {"chat_template": "own{{eos_token}}", "eos_token": "?"}},
            "own?",
        ),
    ],
)
def test_its_own_template_wins(own, prompt):
    folders.write(Path("base"), files(1) | {"chat_template.jinja": "base"}, eos_token="word")
    folders.write(Path("first"), adapter("../base") | own)
    folders.write(Path("second"), adapter("first"))
    assert [folders.load(name).render_chat(CHAT) for name in ("first", "second")] == [prompt] * 2


def test_its_own_tokens_and_its_own_tokenizer_win():
    base = assets.hub_folder("bert")
    grown = AutoTokenizer.from_pretrained(base)
    grown.add_tokens(["<ebb>"])
    folders.write(Path("a"), adapter(str(base)) | {"added_tokens.json": {"<ebb>": len(grown) - 1}})
    assert folders.load("a").encode_ids("a <ebb>") == grown.encode("a <ebb>")[1:-1]
    assert sb.load(folders.write(Path("b"), adapter(str(base)) | files(5))).encode_ids("word") == [
        5
    ]


@pytest.mark.parametrize(
    ("base", "cause"),
    [
        ("tuned", "circle"),
        (None, "has no base_model_name_or_path"),
        (5, "base_model_name_or_path must be"),
        ("/no/such/place", "'/no/such/place' can't be loaded"),
    ],
)
def test_a_base_that_leads_nowhere_is_refused(base, cause):
    assert cause in refusal(folders.write(Path("tuned"), adapter(base)))


def test_on_the_hub_a_base_is_never_a_path(hub, load, tmp_path):  # noqa: F811
    folders.write(tmp_path / "private", files(9))
    hub.add("acme/base", files(1)).revisions["v2"] = files(2)
    hub.add("acme/tuned", adapter("acme/base", revision="v2"))
    hub.add("acme/prying", adapter(str(tmp_path / "private")))
    hub.add("acme/ring", adapter("acme/ring"))
    tuned, prying, ring = load("acme/tuned", "acme/prying", "acme/ring")
    assert tuned == ["acme/tuned", "acme/base@v2", "tokenizer.json", [2]]
    assert "can't be loaded" in prying and "circle" in ring


@pytest.mark.parametrize("is_folder", [False, True])
def test_the_page_is_asked_for_the_bases_files(is_folder):
    own = adapter("acme/base") | {"chat_template.jinja": b"own"}
    base = files(4) | {"chat_template.jinja": b"base"}
    held = own | {f"acme/base//{name}": data for name, data in base.items()}
    reply, _ = add(held, "acme/tuned", keep=True, **{"listing": [*own]} if is_folder else {})
    assert reply["used"] == ["acme/base//tokenizer.json", "chat_template.jinja"]
    assert reply["source"] == ("tokenizer.json" if is_folder else "acme/base")
    stripes = ask("compare.text.export", keys=["mine"], text="word", form="text", show=["ids"])
    figures = ask("compare.chat.figures", keys=["mine"], chat=json.dumps(CHAT), form="json")
    ask("session.remove", key="mine")
    assert "\n[word #4]\n" in stripes and json.loads(figures)["prompts"] == {"mine": "own"}
    assert ask("loading.recognize", b"{}", held=[("adapter_config.json", 2, True)])
