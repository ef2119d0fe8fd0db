"""Addresses on the Hub, as a browser's bar and the Hub's own buttons give them."""

import pytest
from huggingface_hub import hf_hub_url

from splitbench import SplitbenchError
from splitbench.sources.tokenizers.addresses import HubPlace, as_written, at_address
from tests.web.page import ask

HUB = "https://huggingface.co"


@pytest.mark.parametrize(
    ("address", "spec"),
    [
        (f"{HUB}/me/m-1.5B", "me/m-1.5B"),
        (f" {HUB}/me/m/\n", "me/m"),
        (f"<{HUB}/me/m>", "me/m"),
        ("hf.co/me/m", "me/m"),
        ("HTTP://www.HuggingFace.co/me/m?library=transformers#usage", "me/m"),
        (f"{HUB}/me/m@v2", "me/m@v2"),
        (f"{HUB}/me/m/discussions", "me/m"),
        (f"{HUB}/me/m/tree/main", "me/m"),
        (f"{HUB}/me/m/tree/v1.0/", "me/m@v1.0"),
        (f"{HUB}/me/m/commit/0a1b2c3", "me/m@0a1b2c3"),
        (f"{HUB}/me/m/tree/refs%2Fpr%2F2", "me/m@refs/pr/2"),
        (f"{HUB}/me/m/tree/refs/pr/2/text", "me/m/text@refs/pr/2"),
        (f"{HUB}/me/m/tree/main/runs/step%201", "me/m/runs/step 1"),
        (f"{HUB}/me/m/blob/main/tokenizer.json", "me/m"),
        (f"{HUB}/me/m/blob/main/tokenizer_config.json#L12", "me/m"),
        (f"{HUB}/me/m/blob/main/README.md", "me/m"),
        (f"{HUB}/me/m/raw/main/text/vocab.json", "me/m/text"),
        (f"{HUB}/me/m/resolve/v2/tokenizer.json?download=true", "me/m@v2"),
        (f"{HUB}/me/m/blob/main/original/tokenizer.model", "me/m/original/tokenizer.model"),
        (f"{HUB}/me/m/tree/main?show_file_info=Q4%2Fm.gguf", "me/m/Q4/m.gguf"),
        (f"{HUB}/me/tree/tree/main", "me/tree"),
    ],
)
def test_the_command_and_the_page_find_the_same_place(address, spec):
    place = at_address(address)
    assert str(place) == ask("names.spec", text=address) == spec
    assert as_written(spec) == place
    assert ask("names.place", spec=spec) == place._asdict() | {"spec": spec}


def test_the_address_that_the_hubs_client_writes():
    where = {"subfolder": "a b", "revision": "refs/pr/7", "endpoint": HUB}
    address = hf_hub_url("me/m", "spiece.model", **where)
    assert at_address(address) == HubPlace("me/m", "refs/pr/7", "a b", "spiece.model")


def test_the_oldest_repositories_have_no_owner():
    assert ask("names.spec", text=f"{HUB}/gpt2/tree/main") == "gpt2"
    assert ask("names.spec", text=f"{HUB}/gpt2/tree/v2") == "openai-community/gpt2@v2"


@pytest.mark.parametrize(
    "path", ["", "datasets/me/d", "spaces/me", "me/m/discussions/3", "me/m/tree/main/%2E%2E/x"]
)
def test_a_page_that_shows_no_model_is_refused(path):
    with pytest.raises(SplitbenchError, match="not the address of a model"):
        at_address(f"{HUB}/{path}")


@pytest.mark.parametrize("text", ["me/m", "https://example.org/me/m", "huggingface.co.test/me/m"])
def test_other_text_is_no_address(text):
    assert at_address(text) is None
