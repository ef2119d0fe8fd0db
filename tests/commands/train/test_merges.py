"""What is learned, against a slow twin and against `tokenizers`."""

import json
import os
import re
import subprocess
import sys
import tracemalloc

import pytest
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

import splitbench as sb
from tests.commands.train.corpora import END, nasty, prose, reference, twin, unreachable
from tests.engine.alphabet import ALPHABET, unspell
from tests.formats.split_patterns import PATTERNS

GAPS = r"[ab]+(?= )|'\w+|\s+$"


def merges_of(result):
    merges = json.loads(result.files()["tokenizer.json"])["model"]["merges"]
    return [(unspell(left), unspell(right)) for left, right in merges]


def filled(texts, **options):
    """Trained to the size that the refusal names."""
    with pytest.raises(sb.SplitbenchError, match="can fill a vocabulary of") as refusal:
        sb.train(texts, 900_000, **options)
    size = int(re.search(r"up to (\d+)", str(refusal.value))[1])
    result = sb.train(texts, size, **options)
    assert result.tokenizer.vocab_size == size
    return result


@pytest.mark.parametrize("seed", range(9))
def test_the_merges_and_their_counts_are_the_twin_s(seed):
    name = ("gpt2", "o200k", "llama3")[seed % 3]
    texts = {"one": [*nasty(seed, 20), "ab" * 150 + "a" * 333], "two": nasty(-seed - 1, 10)}
    weights = {"one": 0.5, "two": 3} if seed % 2 else {"one": 1, "two": 1}
    weighted = [(text, weights[key]) for key in texts for text in texts[key]]
    expected = twin(weighted, PATTERNS[name], 10_000)
    options = {"pattern": name, "special_tokens": END, "weights": weights, "held_out": 0}
    result = filled(texts, **options)
    assert merges_of(result) == [(left, right) for left, right, _ in expected]
    assert [merge.count for merge in result.merges] == [count for *_, count in expected[:100]]


@pytest.mark.parametrize("pattern", ["gpt2", "cl100k", "o200k", "kimi-k2", GAPS])
def test_every_token_is_reached_and_every_library_gives_the_same_ids(
    pattern, tmp_path, in_tiktoken
):
    for seed in range(2):
        options = {"pattern": pattern, "special_tokens": [END, "Ã©"]}
        texts = {"one": nasty(f"{pattern}{seed}"), "two": nasty(-1, 10)}
        result = filled(texts, held_out=0, weights={"two": 1 + 2 * seed}, **options)
        result.save(tmp_path)
        theirs, ranked = reference(result), in_tiktoken(tmp_path)
        assert unreachable(theirs) == []
        assert sb.audit(tmp_path).finding("unreachable").count == 0
        for text in nasty(f"{pattern}{seed}", 90) + nasty(seed, 30):
            ids = result.tokenizer.encode_ids(text)
            assert ids == theirs.encode(text).ids == ranked(text)
            assert "Ã©" in text or result.tokenizer.decode_ids(ids) == text


def test_what_the_pattern_would_cut_is_not_learned_but_what_it_leads_to_is():
    result = filled(["we're you're they're"], pattern="gpt2", held_out=0)
    tokens = reference(result).get_vocab()
    assert "'re" in tokens and "'r" not in tokens


def test_a_smaller_size_is_the_start_of_a_larger():
    small, large = (sb.train(nasty(3, 200), size) for size in (300, 400))
    assert merges_of(small) == merges_of(large)[:44]


def test_compression_is_within_half_a_percent_of_the_library_s_own():
    texts, unseen = prose(1, 1500) + nasty(1, 100), prose(2) + nasty(1, 130)[100:]
    theirs = Tokenizer(models.BPE())
    split = pre_tokenizers.Split(Regex(PATTERNS["o200k"]), "isolated")
    in_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    theirs.pre_tokenizer = pre_tokenizers.Sequence([split, in_bytes])
    settings = {"vocab_size": 1500, "initial_alphabet": [*ALPHABET], "show_progress": False}
    theirs.train_from_iterator(texts, trainers.BpeTrainer(**settings))
    ours = sb.train(texts, 1500, held_out=0).tokenizer
    tokens = sum(len(theirs.encode(text).ids) for text in unseen)
    assert sum(map(len, ours.encode_ids_batch(unseen))) == pytest.approx(tokens, rel=0.005)


def test_special_tokens_come_last_and_are_not_learned_as_text():
    result = filled([f"up{END}down{END}"] * 3, special_tokens=[END, "<pad>"], held_out=0)
    assert [left + right for left, right in merges_of(result)] == [b"do", b"up", b"wn", b"down"]
    assert result.tokenizer.encode_ids(f"{END}<pad>") == [260, 261]


@pytest.mark.slow
def test_neither_order_nor_hash_seed_changes_a_byte(tmp_path):
    for name, lines in {"en": prose(1), "xx": nasty(1, 200), "de": prose(2)}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    script = (
        "import sys, hashlib, pathlib, splitbench as sb\n"
        "paths = map(pathlib.Path, sys.argv[1:])\n"
        "files = sb.train(paths, 700, weights={'de': 2}).files()\n"
        "print(hashlib.sha256(repr(files).encode()).hexdigest())"
    )

    def hashes(number, paths):
        settings = {"PYTHONHASHSEED": number}
        call = [sys.executable, "-c", script, *paths]
        return subprocess.check_output(call, env=os.environ | settings).split()

    paths = sorted(tmp_path.iterdir())
    assert len(first := hashes("1", paths)) == 1
    assert hashes("3", paths[::-1]) == first


def test_a_huge_piece_is_learned_from_in_parts():
    result = filled(["a" * 64_000], held_out=0)
    assert [len(left + right) for left, right in merges_of(result)] == [2**n for n in range(1, 9)]


def test_memory_follows_the_distinct_pieces_and_not_the_text():
    text = " ".join(line.replace(" ", "") * 4 for line in prose(1, 10) * 10)

    def peak(copies):
        tracemalloc.start()
        sb.train((f"{text} {n % 7}" for n in range(copies)), 300, held_out=0)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert 140 * len(text) > 3 * 2**20  # The reader holds 2 MiB at a time.
    assert peak(280) - peak(140) < 140 * len(text) / 4


def test_the_files_are_the_same_with_and_without_tokenizers_installed(monkeypatch):
    texts = prose(1) + nasty(1, 100)
    installed = sb.train(texts, 900).files()
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert sb.train(texts, 900).files() == installed
