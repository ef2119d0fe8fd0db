"""Components in combinations that no real file has still give what `tokenizers` 0.23.3 gives."""

import json
import random
from itertools import count, pairwise, product

import pytest

from splitbench import SplitbenchError
from tests.engine import documents, inputs
from tests.engine.alphabet import spell
from tests.engine.parity import check_ids, check_stream, check_text, load_both, named
from tests.formats import samples
from tests.formats.packs import repacked

_BYTE_LEVEL = {"add_prefix_space": False, "trim_offsets": False}


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(4))
def test_generated_pipelines(batch):
    for seed in range(batch * 60, batch * 60 + 60):
        document, atoms = documents.with_atoms(seed)
        with named(f"documents.document({seed})"):
            ours, reference = load_both(json.dumps(document).encode())
            for text in inputs.generated(15, atoms * 2, seed, longest=8):
                check_text(ours, reference, text)
                check_stream(ours, reference, text)


@pytest.mark.parametrize("seed", range(30))
def test_long_pieces_merge_as_in_one_pass(seed):
    """Few letters and many merges make the seams between windows fail often."""
    rng = random.Random(seed)
    model = documents.bpe(rng, "abc", merge_count=60, plain=True)
    ours, reference = load_both(json.dumps({"model": model}).encode())
    unit = "".join(rng.choices("abc", k=rng.choice([1, 2, 7, 3000])))
    for length in (39, 41, 513, 3000):
        assert check_ids(ours, reference, (unit * length)[:length])


def test_an_added_token_that_normalizes_to_nothing_is_refused():
    flags = dict.fromkeys(["special", "single_word", "lstrip", "rstrip"], False)
    document = {
        "added_tokens": [{"id": 1, "content": "\n", "normalized": True, **flags}],
        "normalizer": {"type": "Strip", "strip_left": True, "strip_right": True},
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    }
    with pytest.raises(SplitbenchError, match="normalized to nothing"):
        load_both(json.dumps(document).encode())


def test_a_rewritten_letter_is_not_taken_for_a_prefix():
    document = {
        "normalizer": {"type": "Replace", "pattern": {"String": "a"}, "content": "ba"},
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "c": 2}, "merges": []},
    }
    assert check_ids(*load_both(json.dumps(document).encode()), "c c cc a") == [2, 2, 2, 2, 1, 0]


def test_a_mark_of_three_bytes_still_joins_where_the_character_map_says_so():
    letters = "abcéा゙ꠂ"
    vocab = [[token, -1.0] for token in letters]
    document = {
        "normalizer": samples.precompiled([("aा", "b"), ("é゙", "c")]),
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "Unigram", "vocab": vocab, "unk_id": 0},
    }
    ours, reference = load_both(json.dumps(document).encode())
    assert check_ids(ours, reference, f"a {letters} aा é゙")[-2:] == [1, 2]
    for word in product(letters, repeat=3):
        check_ids(ours, reference, " " + "".join(word))


@pytest.mark.parametrize("seed", range(40))
def test_a_pack_needs_no_merge_list(seed):
    """Merges in any order, inside characters and across them, and bytes without a token."""
    rng, letters = random.Random(seed), "aéèकाि人🙂"
    texts = ["".join(rng.choices(letters, k=rng.randint(1, 12))) for _ in range(150)]
    rows = [[*spell(text.encode())] for text in texts]
    tokens, merges = dict.fromkeys(spell(letters.encode())), []
    for _ in range(80):
        if pairs := [*pairwise(rng.choice(rows))]:
            left, right = rng.choice(pairs)
            tokens[left + right] = None
            merges.append([left, right])
            for row in rows:
                row[:] = f" {' '.join(row)} ".replace(
                    f" {left} {right} ", f" {left}{right} "
                ).split()
    if seed % 2:
        rng.shuffle(merges)
    document = {
        "pre_tokenizer": {"type": "ByteLevel", "use_regex": False, **_BYTE_LEVEL},
        "model": {"type": "BPE", "vocab": dict(zip(tokens, count())), "merges": merges},
    }
    ours, reference = load_both(json.dumps(document).encode())
    packed = repacked(ours)
    for text in [*texts, *(f"{a}ж{b}" for a, b in pairwise(texts[:20]))]:
        assert check_ids(packed, reference, text)
