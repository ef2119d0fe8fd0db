import json

import pytest
import tiktoken
from tiktoken.load import load_tiktoken_bpe

from splitbench.sources.texts.corpora import opening
from tests.sources.corpora.udhr_texts import udhr_corpus


@pytest.fixture(autouse=True)
def udhr_at_hand(monkeypatch):
    """From the tests' own assets, so that no training runs npm."""
    monkeypatch.setitem(opening._BUILT_IN, "udhr", lambda _: udhr_corpus())


@pytest.fixture
def in_tiktoken(monkeypatch):
    """Opens a folder's rank file as the manual says."""
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")

    def opened(folder):
        settings = json.loads((folder / "tiktoken.json").read_bytes())
        ranks = load_tiktoken_bpe(str(folder / "tokenizer.tiktoken"), settings.pop("sha256"))
        encoding = tiktoken.Encoding("mine", mergeable_ranks=ranks, **settings)
        return lambda text: encoding.encode(text, allowed_special="all")

    return opened
