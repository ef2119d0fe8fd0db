"""The engine's short cuts against their slow twins."""

import random
from itertools import count, pairwise, product

import pytest
import tiktoken
from tokenizers import Tokenizer
from tokenizers.models import Unigram

import splitbench as sb
from splitbench.engine.added_tokens import AddedToken, AddedTokens
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.byte_pieces import BytePieces
from splitbench.engine.models.merging import Merger, PairMerger
from splitbench.engine.plain_text.word_encoder import WordEncoder
from splitbench.engine.stage import run_all
from tests.engine.alphabet import ALPHABET, spell
from tests.engine.inputs import SMALL_FILES, generated

LENGTHS = [*range(1, 42), 130, 520]  # around each length at which another loop takes over


def merged_slowly(text, ranks):
    parts = [*text]
    while pairs := [
        (ranks[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in ranks
    ]:
        _, at = min(pairs)
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return parts


@pytest.mark.parametrize("seed", range(6))
def test_every_merge_loop_with_ranks_in_any_order(seed):
    chance, letters = random.Random(seed), spell(b" a\xe0")
    tokens = ["".join(one) for size in (2, 3, 4) for one in product(letters, repeat=size)]
    tokens = chance.sample(tokens, 80)
    ranks, ids = dict(zip(tokens, count())), dict(zip([*tokens, *letters], count()))
    rows = [
        {ids[right]: ranks[left + right] for right in ids if left + right in ranks} for left in ids
    ]
    by_token, by_pair = Merger(ranks), PairMerger(rows, [*ranks.values()])
    for length in LENGTHS:
        text = "".join(chance.choices(letters, k=length))
        expected = merged_slowly(text, ranks)
        assert by_token.merge_text(text) == expected
        assert [*filter(None, by_token.merge_in_place(text))] == expected
        assert by_pair.merge([ids[char] for char in text]) == [ids[token] for token in expected]


@pytest.mark.parametrize("seed", range(40))
def test_bytes_that_are_merged_early_or_left_apart(seed):
    chance, letters = random.Random(seed), " aéकखा中\U0001e900"

    def texts(number):
        return ["".join(chance.choices(letters, k=chance.randint(1, 14))) for _ in range(number)]

    tokens = [*ALPHABET]
    for text in texts(seed * 2):
        start = chance.randrange(len(spelled := spell(text.encode())))
        tokens += (spelled[start : start + size] for size in range(2, chance.randint(3, 7)))
    tokens = [*dict.fromkeys(tokens)]
    chance.shuffle(tokens)
    ids = dict(zip(tokens, count()))
    encode = BPE(ids, Merger(ids), ignore_merges=True).bytes_encoder()
    assert isinstance(encode.__self__, BytePieces)
    ranks = {bytes(map(ALPHABET.index, token)): id_ for token, id_ in ids.items()}
    reference = tiktoken.Encoding("", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    for text in texts(150):
        assert [*encode(text)] == reference.encode(text), text


def test_a_character_waits_for_its_rank_if_an_earlier_token_holds_it():
    ids = dict(zip([*(spell(text.encode()) for text in ("aé", "ba", "é")), *ALPHABET], count()))
    assert BPE(ids, Merger(ids), ignore_merges=True).bytes_encoder()("baé") == [1, 2]


def test_unknown_runs_under_unigram():
    pieces = [("<unk>", 0.0), ("▁", -2.0), ("a", -3.0), ("▁a", -4.0), ("bc", -1.0)]
    reference = Tokenizer(Unigram(pieces, 0))
    ours = sb.load(reference)
    for text in ("".join(one) for size in range(1, 5) for one in product("▁abcxy", repeat=size)):
        assert ours.encode_ids(text) == reference.encode(text).ids, text


def test_added_tokens_by_one_split_and_by_a_scan():
    spellings = ["\n", "\n\n", "<a>", "<a", "a>b"]
    added = AddedTokens({text: AddedToken(id_, text) for id_, text in enumerate(spellings)}, False)
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("\n<a>b", k=chance.randrange(12)))
        scanned = [text[s:e] if id_ is None else id_ for s, e, id_ in added.segments(text, True)]
        assert [part for part in added.parts(text, True) if part != ""] == scanned


def test_words_that_skip_stages_and_words_that_pass_them_all():
    encoders = [sb.load(file).pipeline.encoder for file in ("bert", *SMALL_FILES)]
    encoders = [
        e for e in encoders if isinstance(e, WordEncoder) and e.model.unknown_id is not None
    ]
    assert len(encoders) > 1
    texts = [text.encode(errors="replace").decode() for text in generated(100) if text]
    for encoder, text in product(encoders, [*texts, "a,\nb. a\r\n,a\n\u0301a \n\n(a)_\u0301.."]):
        pieces = run_all(encoder.back, text)
        expected = [id_ for piece in pieces for id_ in encoder.model.encode(piece)]
        assert encoder.encode(text, []) == expected, ascii(text)
