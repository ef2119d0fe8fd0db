"""What a page's worker keeps between requests."""

import json

import pytest

from splitbench import SplitbenchError
from tests.web.page import ask
from tools import assets


@pytest.fixture(autouse=True)
def reset():
    yield
    ask("session.configure")
    ask("session.remove", key="mine")


def cut(key, text):
    _, cells, *_ = ask("compare.text.export", keys=[key], text=text, form="text").split("\n")
    return cells


def test_an_added_tokenizer_lasts_until_it_is_removed():
    data = assets.tokenizer_json("bert").read_bytes()
    ask("loading.add", data, key="mine", source="tokenizer.json")
    with pytest.raises(SplitbenchError, match=r"notes\.txt"):
        ask("loading.add", b"not a tokenizer", key="mine", source="notes.txt")
    assert cut("mine", "Unwanted tokenizers") == "[Unwanted]{ }[token][izer][s]"
    ask("session.remove", key="mine")
    with pytest.raises(SplitbenchError, match="'mine' is not loaded"):
        cut("mine", "Hello")


def test_a_teaching_tokenizer_learns_from_the_training_text_or_else_from_each_text():
    ask("session.configure", num_merges=1)
    assert cut("naive-bpe", "abc abd xy") == "[ab][c][][ ][ab][d][][ ][x][y][]"
    assert cut("naive-bpe", "xyc xyd ab") == "[xy][c][][ ][xy][d][][ ][a][b][]"
    ask("session.configure", num_merges=1, training_text="abc abd")
    assert cut("naive-bpe", "xyc xyd ab") == "[x][y][c][][ ][x][y][d][][ ][ab][]"


def test_a_refused_setting_leaves_the_old_ones():
    ask("session.configure", num_merges=7)
    with pytest.raises(SplitbenchError, match="vocab_size"):
        ask("session.configure", num_merges=8, vocab_size=-1)
    figures = ask("compare.text.figures", keys=["naive-bpe"], text="low", form="json")
    assert json.loads(figures)["signature"]["tokenizers"][0]["options"]["num_merges"] == 7
