"""Where a carried tokenizer's licence text comes from."""

import threading

import huggingface_hub
import pytest

from splitbench import SplitbenchError
from tests.sources.stand_in_hub import Refusal, StandInHub
from tools.site import licences, node
from tools.site.cache import Cache
from tools.site.packs import PackedTokenizer


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = StandInHub()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    settings = {
        "ENDPOINT": server.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hf"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(huggingface_hub.constants, name, value)
    monkeypatch.setenv("no_proxy", "*")
    huggingface_hub.close_session()
    yield server
    huggingface_hub.close_session()
    server.stop()


@pytest.fixture
def text_of(tmp_path):
    node.install_packages()
    (tmp_path / "vocab").touch()

    def find(spec, strict=True):
        one = PackedTokenizer(str(spec)[-20:], str(spec), tmp_path / "vocab", b"", None)
        found = licences.of_tokenizer(one, Cache(folder=tmp_path / "cache"), strict=strict)
        return found and found.text

    return find


def test_a_repositorys_own_files_come_first_and_then_what_it_declares(hub, text_of):
    hub.add("google-bert/bert-base-uncased", {"LICENSE": b"Our terms", "NOTICE": b"Our notice"})
    hub.add("openai-community/gpt2", {})
    hub.add("me/card", {"README.md": b"---\nlicense: apache-2.0\n---\n"})
    hub.add("me/silent", {})
    assert text_of("bert") == "LICENSE\n\nOur terms\n\nNOTICE\n\nOur notice"
    assert "Permission is hereby granted" in text_of("gpt2")
    assert "Version 2.0, January 2004" in text_of("me/card@main")
    assert text_of("me/silent") is None


def test_a_failed_download_fails_a_strict_build_and_is_not_remembered(hub, text_of):
    hub.add("openai-community/gpt2", {"LICENSE": b"Our terms"}, failures=[Refusal(403, {})] * 2)
    with pytest.raises(SplitbenchError, match=r"licence of gpt2.*HTTP 403"):
        text_of("gpt2")
    assert "standard text of its licence, MIT" in text_of("gpt2", strict=False)
    assert "Our terms" in text_of("gpt2")


def test_a_folder_brings_its_licence_and_a_single_file_none(text_of, tmp_path):
    (tmp_path / "LICENSE.txt").write_text("My terms")
    assert "My terms" in text_of(tmp_path)
    assert text_of(tmp_path / "vocab") is None
