"""What a pretrained tokenizer offers beyond ids: spans, loss, prompt streams, sharing."""

import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from itertools import count, islice
from multiprocessing import get_context
from random import Random

import pandas as pd
import pytest

import splitbench as sb
from splitbench.engine import memo
from tests.engine import inputs
from tests.engine.parity import load_both, reference_ids
from tools import assets

KINDS = ["gpt2", "bert", "t5", "llama2"]


@cache
def both(name):
    return load_both(assets.tokenizer_json(name).read_bytes())


@pytest.mark.parametrize("name", ["gpt2", "bert", "mbert", "t5"])
def test_spans_are_the_reference_offsets(name):
    ours, reference = both(name)
    for text in ("Dvořák's ﬁrst ½ cup", "will it  rain\ttoday?", "山川 🙂 İstanbul", "a[MASK]b"):
        encoding = reference.encode(text, add_special_tokens=False)
        for span, id_, offsets in zip(
            sb.token_spans(ours, text), encoding.ids, encoding.offsets, strict=True
        ):
            # The reference gives a marker that was put in the place of the next character.
            expected = (offsets[0], offsets[0]) if span.token == "▁" else offsets
            assert (span.id, (span.start, span.end)) == (id_, expected)


def test_spans_point_through_normalization_and_surrogates():
    assert [s.text for s in sb.token_spans(both("bert")[0], "CAFE\u0301S  x")] == [
        "CAFE\u0301S",
        "x",
    ]
    spans = sb.token_spans(both("gpt2")[0], "a\ud83d\ude42b\udc80")
    assert [(s.start, s.end) for s in spans] == [(0, 1), (1, 3), (1, 3), (3, 4), (4, 5)]


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("gpt2", "a\x04 🦩", 0),
        ("llama2", "a\x04 🦩", 0),
        ("smollm2", "be\x04ll \x13on\x14 be\x04ll", 4),
        ("smollm2", "plain text", 0),
        ("bert", "go 🦩🦩 on x🦩, [UNK]", 4),
        ("t5", "go 山川 on 山川 {", 5),
        ("t5", "go on <unk>", 0),
    ],
)
def test_lost_characters(name, text, lost):
    assert both(name)[0].pipeline.lost_characters(text) == lost


@pytest.mark.parametrize(
    ("name", "token", "data"),
    [
        ("gpt2", "Ġthe", b" the"),
        ("gpt2", "âĢ", b"\xe2\x80"),
        ("t5", "▁the", b" the"),
        ("bert", "the", b" the"),
        ("bert", "##ing", b"ing"),
        ("llama2", "<0xE2>", b"\xe2"),
        ("llama2", "<s>", b"<s>"),
    ],
)
def test_token_bytes(name, token, data):
    vocabulary = both(name)[0].pipeline.vocabulary
    assert vocabulary.token_bytes(vocabulary.id_of(token)) == data


@pytest.mark.parametrize("name", KINDS)
def test_tokens_are_the_vocabulary_strings(name):
    ours, reference = both(name)
    encoding = reference.encode("Hello, wörld", add_special_tokens=False)
    assert ours.encode("Hello, wörld") == encoding.tokens
    assert ours.decode(encoding.tokens) == reference.decode(encoding.ids, skip_special_tokens=False)


@pytest.mark.parametrize("name", [*KINDS, "smollm2", "qwen3"])
def test_a_stream_gives_a_word_once_the_next_begins(name):
    ours, reference = both(name)
    encoder = ours.stream_encoder()
    assert encoder.feed("Hel") == []
    assert encoder.feed("lo there wor") == reference_ids(reference, "Hello there")
    rest = encoder.finish()
    assert rest == reference_ids(reference, "Hello there wor")[-len(rest) :]
    assert encoder.feed("Again") + encoder.finish() == reference_ids(reference, "Again")


@pytest.mark.parametrize("name", KINDS)
def test_a_stream_gives_a_long_word_as_soon_as_it_ends(name):
    ours, reference = both(name)
    encoder, word = ours.stream_encoder(), "gattc" * 2000
    assert [id_ for char in word for id_ in encoder.feed(char)] == []
    assert encoder.feed(" and") == reference_ids(reference, word)


@pytest.mark.parametrize(
    ("name", "chunk"),
    [*((name, "some more words, " * 60) for name in KINDS), ("bert", "山川草木" * 60)],
    ids=[*KINDS, "unspaced"],
)
def test_a_stream_does_not_keep_its_input(name, chunk):
    encoder = both(name)[0].stream_encoder()
    encoder.feed(chunk * 3)
    tracemalloc.start()
    for _ in range(100):
        encoder.feed(chunk.encode().decode())
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < len(chunk.encode()) * 20


def test_a_stream_decoder_releases_whole_characters():
    ours, reference = both("gpt2")
    decoder = ours.stream_decoder()
    assert [decoder.feed([id_]) for id_ in reference_ids(reference, "a🙂\ufffd")] == [
        *("a", "", "🙂", "\ufffd")
    ]
    assert (decoder.feed(reference_ids(reference, "🙂")[:1]), decoder.finish()) == ("", "\ufffd")


@pytest.mark.parametrize("bad", [-1, 50257, 2**70])
def test_an_id_out_of_range_is_named(bad):
    with pytest.raises(sb.SplitbenchError, match=f"id {bad} is out of range.*50256"):
        both("gpt2")[0].decode_ids([0, bad])


def test_misuse_gets_a_clear_error():
    ours = both("gpt2")[0]
    for tokens in ["no such"], pd.Series(["no such"], index=[7]):
        with pytest.raises(sb.SplitbenchError, match="'no such' is not a token"):
            ours.decode(tokens)
    with pytest.raises(sb.SplitbenchError, match="must be a str, not bytes"):
        ours.encode_ids(b"text")
    with pytest.raises(sb.SplitbenchError, match="list of texts"):
        ours.encode_ids_batch("text")


@pytest.mark.parametrize("name", KINDS)
def test_threads_share_a_tokenizer_while_its_cache_overflows(name, monkeypatch):
    monkeypatch.setattr(memo, "_BUDGET_BYTES", 20_000)
    ours, reference = both(name)
    ours.pipeline.clear_cache()
    texts = inputs.udhr_in_every_script(400) * 2
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(ours.encode_ids, texts)] == [reference_ids(reference, t) for t in texts]


@pytest.mark.parametrize("name", KINDS)
def test_all_caches_of_pieces_stay_within_one_budget(name, monkeypatch):
    monkeypatch.setattr(memo, "_BUDGET_BYTES", budget := 1_000_000)
    ours, choices = both(name)[0], Random(0).choices
    words = ("".join(choices("tides", k=9) + choices(["", "-x", "\nY"])) for _ in count())
    texts = [" ".join(islice(words, 20)) for _ in range(300)]

    def use(texts):
        for text in texts:
            ours.split(text, 500), ours.encode_ids(text), sb.token_spans(ours, text)

    use(texts[:20])
    ours.pipeline.clear_cache()
    tracemalloc.start()
    try:
        use(texts)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert budget / 2 < peak < 1.2 * budget


def test_a_tokenizer_can_be_sent_to_a_worker():
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        for name in KINDS:
            ours, reference = both(name)
            ours.decode_ids(ours.encode_ids("Warm the cachés"))
            sent = pool.submit(ours.encode_ids, "Hello, wörld")
            assert sent.result() == reference_ids(reference, "Hello, wörld")


def test_a_list_or_a_lone_id_in_the_wrong_place_is_explained():
    gpt2 = both("gpt2")[0]
    with pytest.raises(sb.SplitbenchError, match="one string, not list"):
        sb.token_spans(gpt2, ["Hello"])
    for decode in (gpt2.decode_ids, gpt2.stream_decoder().feed):
        with pytest.raises(sb.SplitbenchError, match=r"in a list.*\[15496\]"):
            decode(15496)
