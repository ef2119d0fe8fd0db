"""A vocabulary with a giant token gives the reference's ids, for work that grows as it does."""

import json
from itertools import count

import pytest
import sentencepiece

import splitbench as sb
from splitbench.engine.models.unigram import Unigram
from splitbench.engine.pre_tokenizers.cutting import word_pattern
from tests.engine.parity import check_ids, check_text, load_both
from tests.engine.work import assert_linear, lines_run, peak_bytes
from tests.formats import parity, samples
from tests.formats.packs import repacked


def giant(size):
    return "b" + "a" * (size - 1)


def tokens(size):
    """Giants that begin alike, and tokens around the lengths at which the models change course."""
    return ["?", "a", "b", *map(giant, (size, size // 2, 63, 64, 65, 66, 100, 101)), "c" * size]


def texts(size):
    return [*tokens(size), giant(size - 1), giant(size + 1), "a" + giant(size) * 2, "ba" * 80]


def unigram(size):
    return {"type": "Unigram", "unk_id": 0, "vocab": [[token, -1.0] for token in tokens(size)]}


def word_piece(size):
    vocab = dict(zip([*tokens(size), *("##" + token for token in tokens(size))], count()))
    options = {"continuing_subword_prefix": "##", "max_input_chars_per_word": 10**6}
    return {"type": "WordPiece", "unk_token": "?", "vocab": vocab, **options}


def bpe(size):
    halves = ["a" * 2**power for power in range(size.bit_length() - 1)]
    vocab = dict(zip([*halves, "a" * size, "b", "c"], count()))
    return {"type": "BPE", "vocab": vocab, "merges": [[half, half] for half in halves]}


def both(model):
    return load_both(json.dumps({"model": model}).encode())


@pytest.mark.slow
@pytest.mark.parametrize("model", [unigram, word_piece, bpe])
def test_ids_from_the_file_and_from_its_pack(model):
    size = {unigram: 1024, word_piece: 256, bpe: 8192}[model]  # the reference's WordPiece is cubic
    ours, reference = both(model(size))
    packed = repacked(ours)
    for text in texts(size):
        check_text(ours, reference, text)
        check_ids(packed, reference, text)


@pytest.mark.parametrize("model", [unigram, word_piece, bpe])
def test_encoding_is_linear(model):
    def work(size):
        return lines_run(both(model(size))[0].encode_ids, "ba" * (size // 8) + "a" * size)

    assert_linear(work, 8192 if model is bpe else 1024)


def test_a_unigram_does_not_copy_every_prefix():
    copied = []

    class Counted(str):
        def __getitem__(self, key):
            copied.append(len(part := Counted(super().__getitem__(key))))
            return part

    Unigram([*map(Counted, tokens(2000))], [-1.0] * len(tokens(2000)), 0).trie.build()
    assert 0 < sum(copied) < 2 * len("".join(tokens(2000)))


def test_a_bpe_reads_a_token_once_to_find_where_to_cut():
    asked = []
    word_pattern("a." * 100, is_made=lambda token: bool(asked.append(token)))
    assert asked == ["a." * 100]


def test_explaining_takes_linear_memory():
    def work(size):
        return peak_bytes(sb.explain, both(unigram(size))[0], "ab")

    assert_linear(work, 2000)
    (piece,) = sb.explain(both(unigram(200))[0], giant(201)).pieces
    assert piece.steps[0].tokens == (giant(200), "a")


def test_a_sentencepiece_unigram(tmp_path):
    def written(size):
        pieces = [("<unk>", 0, samples.UNKNOWN), *((t, -1, samples.NORMAL) for t in tokens(size))]
        (tmp_path / "x.model").write_bytes(samples.written_model(pieces))
        return tmp_path / "x.model"

    def built(path):
        sb.load(path).pipeline.model.trie.build()

    reference = sentencepiece.SentencePieceProcessor(str(written(500)))
    ours = sb.load(written(500))
    for text in texts(500):
        parity.check_text(ours, reference, text)
    assert_linear(lambda size: peak_bytes(built, written(size)), 1900)
