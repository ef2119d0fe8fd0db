"""tekken.json gives what `tiktoken` gives, with the ids moved up past the special tokens."""

import base64
import json

import pytest
import tiktoken

import splitbench as sb
from tests.engine import inputs
from tests.formats import samples
from tests.formats.loading import load_bytes
from tests.formats.parity import Reference, check_real_file, check_small_file
from tools import assets


def load_both(data):
    document, ours = json.loads(data), load_bytes(data)
    config = document["config"]
    shift, size = config["default_num_special_tokens"], config["default_vocab_size"]
    used = document["vocab"][: size - shift]
    ranks = {base64.b64decode(entry["token_bytes"]): entry["rank"] + shift for entry in used}
    # The names of the special tokens have a test of their own.
    special = {ours.pipeline.vocabulary.token(id_): id_ for id_ in range(shift)}
    encoding = tiktoken.Encoding(
        "", pat_str=config["pattern"], mergeable_ranks=ranks, special_tokens=special
    )
    assert ours.vocab_size == size
    return ours, Reference(encoding.encode_ordinary, encoding.decode)


@pytest.mark.slow
@pytest.mark.parametrize("filename", ["tekken_240718.json", "tekken_240911.json"])
def test_a_real_file(filename):
    ours, reference = load_both((assets.mistral_data() / filename).read_bytes())
    check_real_file(ours, reference, ["<s>", "[INST]"])
    assert ours.decode_ids([1, 3, 19, 20]) == "<s>[INST][TOOL_CONTENT]<SPECIAL_20>"


def test_a_file_that_lists_its_special_tokens():
    ours, reference = load_both(samples.tekken_file())
    check_small_file(ours, reference, inputs.generated(100, ["[THINK]", "in", "er"]))
    assert ours.decode_ids([2, 5 + ord("a"), 4]) == "[THINK]a<SPECIAL_4>"
    assert ours.decode_ids([2, 5 + ord("a"), 4], skip_special_tokens=True) == "a"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'size": 265', b'size": 999', "default_vocab_size is 999, out of range"),
        (b'tokens": 5', b'tokens": 2', "special_tokens has rank 2, out of range"),
        (b'tokens": 5', b'tokens": 4000000000', "4000000000, which is out of range"),
        (b'"pattern"', b'"other"', "config.pattern is missing"),
        (b'"rank": 70,', b'"rank": 71,', r"vocab\[70\] must be rank 70"),
        (b'"QQ=="', b'"Q"', r"vocab\[65\]"),
        (b"[THINK]", b"<s>", "names a token twice"),
    ],
)
def test_what_is_wrong_is_named(old, new, cause):
    with pytest.raises(sb.SplitbenchError, match=cause):
        load_bytes(samples.tekken_file().replace(old, new))
