"""One tokenizer in two forms, and tokenizers that are no files."""

import base64
import json

import pytest
import sentencepiece
import tiktoken
from tiktoken.load import load_tiktoken_bpe
from tokenizers import Tokenizer

import splitbench as sb
from tests.commands.diff.changes import real, saved, swapped_merges
from tests.engine.alphabet import unspell
from tests.formats import samples
from tests.formats.gguf.written import reference_ids, write
from tests.formats.packs import pack_of
from tests.formats.split_patterns import PATTERNS
from tests.own_tokenizers import Own
from tools import assets

pytestmark = pytest.mark.slow


def rows(result, kind):
    return [row for row in result.rows if row["kind"] == kind]


def tried(result, what):
    (row,) = (row for row in rows(result, "tried") if row["what"] == what)
    return row


@pytest.mark.parametrize("name", ["gpt35turbo", "llama2", "bert", "t5"])
def test_a_pack_is_the_same_as_its_file(name, tmp_path):
    file = saved(document := real(name), tmp_path / "tokenizer.json")
    (tmp_path / "pack").write_bytes(pack_of(sb.load(file)))
    result = sb.diff(file, tmp_path / "pack")
    assert not result.differs
    assert {row["kind"] for row in result.rows} == {"tried"}
    assert tried(result, "tokens' own texts")["count"] >= len(document["model"]["vocab"])


def test_a_rank_file_agrees_in_all_that_it_holds():
    result = sb.diff(assets.tokenizer_json("gpt2"), assets.rank_file("r50k"))
    assert not result.differs
    assert tried(result, "tokens' own texts")["count"] > 50_000
    assert not rows(result, "merges") + rows(result, "vocabulary") + rows(result, "ids")


def as_ranks(file, path):
    """Write a byte-level BPE's tokens as a rank file, and give its pattern."""
    document = json.loads(file.read_bytes())
    vocab = document["model"]["vocab"]
    lines = (b"%s %d\n" % (base64.b64encode(unspell(token)), id_) for token, id_ in vocab.items())
    path.write_bytes(b"".join(lines))
    stages = document["pre_tokenizer"].get("pretokenizers")
    return stages[0]["pattern"]["Regex"] if stages else PATTERNS["gpt2"]


def test_a_rank_file_with_the_right_pattern_and_a_wrong_one(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    file = saved(real("gpt35turbo"), tmp_path / "tokenizer.json")
    pattern = as_ranks(file, ranks := tmp_path / "own.tiktoken")
    assert not sb.diff(file, ranks, pattern=pattern).differs

    wrong = PATTERNS["o200k"]
    result = sb.diff(file, ranks, pattern="o200k")
    reference = tiktoken.Encoding(
        "", pat_str=wrong, mergeable_ranks=load_tiktoken_bpe(str(ranks)), special_tokens={}
    )
    assert {row["stage"] for row in result.examples} == {"split-pattern"}
    for row in result.examples:
        assert row["ids_a"] == Tokenizer.from_file(str(file)).encode(row["text"]).ids
        assert row["ids_a"] != row["ids_b"] == reference.encode(row["text"])


def test_what_a_file_has_no_place_for_is_named_and_is_no_difference(tmp_path):
    document = real("gpt2")
    document["added_tokens"] = [real("smollm2")["added_tokens"][1] | {"id": 4000}]
    (folder := tmp_path / "model").mkdir()
    file = saved(document, folder / "tokenizer.json")
    saved({"chat_template": "{{ messages[0].content }}"}, folder / "tokenizer_config.json")
    pattern = as_ranks(file, ranks := tmp_path / "own.tiktoken")
    result = sb.diff(folder, ranks, pattern=pattern, corpus=["a<|im_start|>b"])
    assert not result.differs
    said = [row["what"].split()[0] for row in rows(result, "not-compared")]
    assert said == ["Added", "What", "Chats:"]


def test_merges_in_an_order_that_never_matters_are_only_reported(tmp_path):
    swapped_merges("i n", "o n")(changed := real("gpt2"))
    result = sb.diff(saved(real("gpt2"), tmp_path / "a.json"), saved(changed, tmp_path / "b.json"))
    assert not result.differs
    (moved,) = rows(result, "merges")
    assert (moved["what"], moved["count"]) == ("in another order", 2)


def test_the_two_files_of_t5():
    files = assets.tokenizer_json("t5"), assets.hub_file("t5", "spiece.model")
    fast = Tokenizer.from_file(str(files[0]))
    slow = sentencepiece.SentencePieceProcessor(model_file=str(files[1]))
    result = sb.diff(*files)
    for row in result.examples:
        ids = fast.encode(row["text"], add_special_tokens=False).ids, slow.encode(row["text"])
        assert (row["ids_a"], row["ids_b"]) == ids
        if row["stage"] == "decoder":
            assert row["output_a"] == fast.decode(ids[0], skip_special_tokens=False)
            assert row["output_a"] != row["output_b"] == slow.decode(ids[1])
        else:
            assert ids[0] != ids[1]
    found = {(row["stage"], row["text"]) for row in result.examples}
    # A special token's spelling, a space to only one of them, and a tie between two cuts.
    assert found >= {("special-tokens", "</s>"), ("normalizer", "\x85"), ("model", "-------")}
    assert "decoder" in dict(found)
    assert [(row["what"], row["count"]) for row in rows(result, "special-tokens")] == [
        ("only in A", 100)
    ]


@pytest.mark.parametrize("pre", ["gpt-2", "llama-bpe"])
def test_a_gguf_with_the_right_pattern_and_a_wrong_one(pre, tmp_path):
    file = saved(document := real("gpt2"), tmp_path / "tokenizer.json")
    keys = {"model": "gpt2", "pre": pre, "tokens": [*document["model"]["vocab"]]}
    keys |= {"merges": [*map(" ".join, document["model"]["merges"])], "add_bos_token": False}
    keys["tokens"].append("<|endoftext|>")
    keys |= {"bos_token_id": 4000, "eos_token_id": 4000, "token_type": [1] * 4000 + [3]}
    gguf = write(tmp_path / "model.gguf", keys)
    fast = Tokenizer.from_file(str(file))
    fast.add_special_tokens(["<|endoftext|>"])
    result = sb.diff(fast, gguf)
    assert {row["stage"] for row in result.examples} == (
        set() if pre == "gpt-2" else {"split-pattern"}
    )
    for row in result.examples[:3]:
        assert row["ids_a"] == fast.encode(row["text"]).ids
        assert row["ids_a"] != row["ids_b"] == reference_ids(gguf, row["text"])
        assert "tokenizer.ggml.pre" in result.write("text")


def test_a_tokenizer_of_ones_own_is_compared_by_its_tokens():
    result = sb.diff(Own("any", str.split), Own("ascii", lambda text: text.split(" ")))
    assert {row["stage"] for row in result.examples} == {"unknown"}
    assert len(rows(result, "not-compared")) == 3
    for row in result.examples:
        assert row["text"].split() == row["ids_a"] != row["ids_b"] == row["text"].split(" ")
        assert len(row["text"]) == 1


def test_texts_on_which_both_fail_are_no_agreement():
    narrow = Own("narrow", lambda text: text.encode("ascii").decode().split())
    result = sb.diff(narrow, narrow, corpus=["a"])
    refused = int(rows(result, "not-compared")[-1]["what"].split()[-1].replace(",", ""))
    everything = sb.diff("char", "char", corpus=["a"])
    counts = [sum(row["count"] for row in rows(one, "tried")) for one in (result, everything)]
    assert 0 < refused == counts[1] - counts[0]
    broken = Own("broken", lambda _: 1 / 0)
    with pytest.raises(sb.SplitbenchError, match="fail on every text: division by zero"):
        sb.diff(broken, broken)


def test_an_encoding_of_tiktoken_holds_special_tokens_but_no_bos(tmp_path):
    ranks, pattern = samples.ranks(), r" ?\w+|\s+|."
    first, second = (
        tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={"<s>": id_})
        for id_ in (300, 301)
    )
    (row,) = sb.diff(first, second).examples
    assert (row["text"], row["ids_a"], row["ids_b"]) == ("<s>", [300], [301])
    result = sb.diff(first, saved(real("bert"), tmp_path / "bert.json"))
    assert "post-processor" not in [row["stage"] for row in result.examples]
    assert ["BOS" in row["what"] for row in rows(result, "not-compared")] == [True]


def test_a_difference_that_only_the_corpus_shows_is_shrunk_and_placed(tmp_path):
    def strict(text):
        if "qu1x" in text:
            raise ValueError("no such word")
        return text.split()

    pair = Own("lax", str.split), Own("strict", strict)
    assert not sb.diff(*pair).differs
    # The word lies across the end of the first part of a long document.
    (tmp_path / "a.txt").write_text("word " * 3276 + "a qu1xotic " + "word " * 9000)
    (tmp_path / "b.txt").write_text("word")
    result = sb.diff(*pair, corpus=tmp_path)
    (row,) = result.examples
    assert (row["text"], row["ids_a"], row["error_b"]) == ("qu1x", ["qu1x"], "no such word")
    assert row["place"].endswith("a.txt")
    tally = tried(result, "documents of the corpus")
    assert (tally["count"], tally["differing"]) == (2, 1)


def test_progress_only_rises(tmp_path):
    file, steps = saved(real("gpt2"), tmp_path / "a.json"), []
    sb.diff(file, file, corpus=["a"], progress=steps.append)
    shares = [step.fraction for step in steps]
    assert shares == sorted(shares)
    assert shares[0] == 0 < 0.5 < shares[-1] <= 1
