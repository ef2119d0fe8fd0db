"""The texts, the synthetic vocabulary and the choice of cases."""

import json
import re
from collections import Counter
from functools import cache

import pytest
import tokenizers

import splitbench as sb
from splitbench import SplitbenchError
from splitbench.commands.speed.synthetic import synthetic_bpe
from tests.commands.speed.clocks import FakeClock, Metered, hurried
from tests.commands.speed.inputs import small_bpe
from tests.formats.loading import load_bytes


def reference(size):
    return tokenizers.Tokenizer.from_str(json.dumps(synthetic_bpe(size)))


def texts_timed(case, text=None):
    tokenizer = Metered(FakeClock())
    sb.run_speed(tokenizer, text=text, filter=case, quick=True, clock=hurried())
    return [*dict.fromkeys(tokenizer.seen)]


@cache
def pseudo_english():
    return texts_timed("encode/100kB/first")[0]


def select_cases(terms):
    """A text that is too short for any case still gets a row for each."""
    return sb.run_speed("char", text="a", filter=terms).rows


def test_pseudo_english_is_seeded_and_seven_tenths_common_words():
    text = pseudo_english()
    assert len(text.encode()) == len(text) == 100_000
    assert text.startswith(texts_timed("encode/1kB/first")[0])
    # In so much text the rarest common word is due nine times, and an invented one far fewer.
    words = Counter(re.findall("[a-z]+", text.lower()))
    common = sum(times for times in words.values() if times > 7)
    assert common / words.total() == pytest.approx(0.7, abs=0.02)


def test_every_synthetic_merge_works():
    tokenizer = reference(5000)
    vocab = tokenizer.get_vocab()
    assert sorted(vocab.values()) == list(range(5000))
    assert all([t.id for t in tokenizer.model.tokenize(token)] == [i] for token, i in vocab.items())


def test_a_larger_synthetic_vocabulary_needs_fewer_tokens():
    text = pseudo_english()[:5000]
    counts = [len(reference(size).encode(text).ids) for size in (256, 1000, 10_000)]
    assert counts[0] == 5000
    assert counts[0] / 2 > counts[1] > counts[2] * 1.1


def test_the_cases_are_the_documented_ones():
    labels = {}
    for case in select_cases([]):
        labels.setdefault(case.scenario, {})[case.case] = None
    assert {scenario: ", ".join(names) for scenario, names in labels.items()} == {
        "encode": "100 B, 1 kB, 10 kB, 100 kB",
        "batch": "8 x 1 kB, 32 x 100 B, 128 x 100 B",
        "stream-encode": "10 kB by 64, 10 kB by 256, 10 kB by 1024, 10 kB by 4096, 100 kB by 1024",
        "cold-start": "load + 1 kB",
        "decode": "100 B, 1 kB, 10 kB, 100 kB",
        "stream-decode": "1 token, 10 tokens, 100 tokens, 10000 tokens",
    }


@pytest.mark.parametrize(
    ("terms", "scenarios", "count"),
    [
        (["decode"], {"decode"}, 4),
        (["stream"], {"stream-encode", "stream-decode"}, 14),
        (["ENCODE/1 kB"], {"encode"}, 2),
        (["stream-encode/100kB/first"], {"stream-encode"}, 1),
        (["batch/first", "cold"], {"batch", "cold-start"}, 4),
    ],
)
def test_filters(terms, scenarios, count):
    cases = select_cases(terms)
    assert ({case.scenario for case in cases}, len(cases)) == (scenarios, count)


def test_a_filter_that_selects_nothing_is_refused():
    with pytest.raises(SplitbenchError, match="'decode/first' selects nothing"):
        select_cases(["encode", "decode/first"])


@pytest.mark.parametrize(
    ("case", "size", "count"),
    [
        ("encode/100B", 100, 64),
        ("encode/10kB", 10_000, 64),
        ("32x", 100, 64 * 32),
        ("128x", 100, 8 * 6 * 128),  # Only six such batches fit in each of the eight rounds.
    ],
)
def test_rounds_rotate_through_64_inputs_that_do_not_overlap(case, size, count):
    tokenizer, clock, stretches = load_bytes(json.dumps(small_bpe(256)).encode()), hurried(), [[]]
    tokenizer.encode_ids = lambda text: stretches[-1].append(text) or [0]
    tokenizer.encode_ids_batch = lambda texts: [*map(tokenizer.encode_ids, texts)]
    numbered = "".join(f"{number:09} " for number in range(82_000))
    sb.run_speed(
        tokenizer,
        text=numbered,
        filter=f"{case}/first",
        clock=lambda: stretches.append([]) or clock(),
    )
    # A round lies between two readings of the clock. Before the first, answers are checked.
    rounds = [*filter(None, stretches[1:])]
    texts = {text for texts in rounds for text in texts}
    assert {len(text) for text in texts} == {size}
    assert (len(rounds), len(texts)) == (8, count)
    numbers = re.findall(r"\d{9}", " ".join(texts))
    assert len(numbers) == len(set(numbers))
    assert all(len(set(texts)) == len(texts) for texts in rounds)


def test_a_short_text_gives_a_smaller_pool_cut_on_characters():
    texts = texts_timed("encode/100B/first", "あ" * 50 + "い" * 50)
    assert texts == ["あ" * 33, "あ" * 16 + "い" * 16, "い" * 33]
