"""What a page's worker keeps between requests."""

import pytest

from splitbench import SplitbenchError
from splitbench.jobs import session
from tests.web.page import ask
from tools import assets


@pytest.fixture(autouse=True)
def reset():
    yield
    session.configure()
    session.remove("mine")


def test_an_added_tokenizer_lasts_until_it_is_removed():
    data = assets.tokenizer_json("bert").read_bytes()
    ask("loading.add", data, key="mine", source="tokenizer.json")
    with pytest.raises(SplitbenchError, match=r"notes\.txt"):
        ask("loading.add", b"not a tokenizer", key="mine", source="notes.txt")
    assert session.tokenizer("mine").encode("Hello") == ["hello"]
    session.remove("mine")
    with pytest.raises(SplitbenchError, match="'mine' is not loaded"):
        session.tokenizer("mine")


def test_a_teaching_tokenizer_learns_from_the_training_text_or_else_from_each_text():
    session.configure(num_merges=1)
    assert session.tokenizer("naive-bpe", "abc abd").encode("ab xy") == [
        "ab",
        "",
        " ",
        "x",
        "y",
        "",
    ]
    assert session.tokenizer("naive-bpe", "xyc xyd").encode("ab xy") == [
        "a",
        "b",
        "",
        " ",
        "xy",
        "",
    ]
    session.configure(num_merges=1, training_text="abc abd")
    assert session.tokenizer("naive-bpe", "xyc xyd").encode("ab") == ["ab", ""]


def test_a_refused_setting_leaves_the_old_ones():
    session.configure(num_merges=7)
    with pytest.raises(SplitbenchError, match="vocab_size"):
        session.configure(num_merges=8, vocab_size=-1)
    assert session.tokenizer("naive-bpe").tokenizer.num_merges == 7
