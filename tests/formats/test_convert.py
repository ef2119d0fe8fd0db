import base64
import json

import pytest
import tiktoken
import tokenizers

from splitbench.formats.convert import Content, NotConvertibleError, as_ranks, cut
from tests.formats.loading import load_bytes
from tools import assets

TEXT = "They'll pay 1234567 € for naïve 日本語\n\n    code()"


def tokenizer_json(name):
    return Content(assets.tokenizer_json(name).read_bytes(), "tokenizer.json")


def tiktoken_ids(content):
    ranks = {base64.b64decode(t): int(r) for t, r in map(bytes.split, content.data.splitlines())}
    encoding = tiktoken.Encoding(
        "", pat_str=content.pattern, mergeable_ranks=ranks, special_tokens={}
    )
    return encoding.encode_ordinary(TEXT)


def test_a_cut_file_has_its_first_tokens_and_converts_to_equal_ranks():
    whole = tokenizer_json("gpt35turbo")
    small = cut(whole, 3000)
    reference = tokenizers.Tokenizer.from_buffer(small.data)
    vocab = json.loads(whole.data)["model"]["vocab"]
    assert reference.get_vocab() == {token: id_ for token, id_ in vocab.items() if id_ < 3000}
    assert tiktoken_ids(as_ranks(small)) == reference.encode(TEXT).ids


def test_tekken_keeps_its_ids():
    data = (assets.mistral_data() / "tekken_240911.json").read_bytes()
    small = cut(Content(data, "tekken"), 4000)
    ours = load_bytes(small.data)
    assert ours.vocab_size == 4000
    assert tiktoken_ids(as_ranks(small)) == ours.encode_ids(TEXT)


@pytest.mark.parametrize(
    ("name", "reason"), [("bert", "only byte-level BPE"), ("smollm2", "exactly one pattern")]
)
def test_what_ranks_cannot_express_is_refused(name, reason):
    with pytest.raises(NotConvertibleError, match=reason):
        as_ranks(tokenizer_json(name))
