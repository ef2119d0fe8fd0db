import time
from dataclasses import astuple

import pytest

import splitbench as sb
from tests import own_tokenizers as own
from tests.teaching.blocks import use_blocks_of


def fragmentation(tokenizer, text):
    return sb.run_benchmark([tokenizer], text, iterations=1)[0].fragmentation


def units_of(text, language=None):
    """What is encoded besides the whole text. Only a survey knows the language."""
    seen = []
    if language:
        sb.run_survey(own.recording(seen), {language: text}, cache=False)
    else:
        fragmentation(own.recording(seen), text)
    return [unit for unit in seen if unit != text]


class Timed:
    """Moves a fake clock: an hour to train, 2 ms to encode, and no time to decode."""

    name = "timed"
    now = 0.0

    def train(self, corpus):
        self.corpus = corpus
        self.now += 3600

    def encode(self, text):
        self.now += 0.002
        return list(text)

    def decode(self, tokens):
        return "".join(tokens)


def test_timings_leave_out_training_and_a_still_clock_gives_no_rate(monkeypatch):
    tokenizer = Timed()
    monkeypatch.setattr(time, "perf_counter", lambda: tokenizer.now)
    (result,) = sb.run_benchmark([tokenizer], "to be", iterations=3)
    assert tokenizer.corpus == "to be"
    assert (result.encode.total_ms, result.encode.mean_ms) == pytest.approx((6, 2))
    assert result.decode.total_ms == 0
    assert sb.render_summary_table([result]).split("\n") == [
        "tokenizer  tokens  avg tokens/word  encode chars/s  decode tokens/s",
        "---------  ------  ---------------  --------------  ---------------",
        "timed           5             2.00            2500              n/a",
    ]


def test_every_timed_pass_starts_with_an_empty_cache(monkeypatch):
    tokenizer, events = sb.load("gpt2"), []
    monkeypatch.setattr(type(tokenizer.pipeline), "clear_cache", lambda _: events.append("clear"))
    monkeypatch.setattr(time, "perf_counter", lambda: events.append("clock") or 0.0)
    sb.run_benchmark([tokenizer], "to be", iterations=2)
    assert events == ["clear", "clock", "clock", "clock"] * 2


def test_training_can_be_kept():
    tokenizer = sb.NaiveBpeTokenizer()
    tokenizer.train("xy xy")
    assert sb.run_benchmark([tokenizer], "ab ab", train=False)[0].token_count == 7
    assert sb.run_benchmark([tokenizer], "ab ab")[0].token_count == 3


def test_loss_is_reported():
    results = sb.run_benchmark([sb.CharTokenizer(), own.LOWER_WORDS, sb.load("bert")], "A 🦜🦜")
    assert [(r.correct_round_trip, r.lost_characters) for r in results] == [
        (True, 0),
        (False, None),
        (False, 2),
    ]
    assert ">bert</td>" in results._repr_html_()


@pytest.mark.parametrize(
    ("corpus", "iterations", "message"),
    [("", 5, "corpus is empty"), (["a"], 5, "one string"), ("a", 0, "iterations .* not 0")],
)
def test_bad_arguments_are_named(corpus, iterations, message):
    with pytest.raises(sb.SplitbenchError, match=message):
        sb.run_benchmark([sb.CharTokenizer()], corpus, iterations=iterations)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("a,\u3000b\x1cc", None, ["a,", "b\x1cc"]),
        ("GPUは速い。 안녕 ไทย", None, ["GPU", "は", "速", "い", "。", "안녕", "ไ", "ท", "ย"]),
        ("བོད་སྐད། ཀ་", None, ["བོད་", "སྐད།", "ཀ་"]),
        ("བོད་སྐད།", "Tibetan", ["བོད་", "སྐད།"]),
        ("日本 ab", "English", ["日本", "ab"]),
        ("日本 ab", "Japanese", ["日", "本", "a", "b"]),
    ],
)
def test_units(text, language, expected):
    assert units_of(text, language) == expected


def test_no_word_is_cut_between_blocks(monkeypatch):
    use_blocks_of(4, monkeypatch)
    text = "abc abc  defghi abc"
    assert units_of(text) == ["abc", "defghi"]
    assert astuple(fragmentation("char", text))[:2] == (4, 15 / 4)


def test_fragmentation_counts_every_occurrence():
    char = sb.CharTokenizer()
    assert astuple(fragmentation(char, "a a bcd a")) == (4, 6 / 4, 1 / 4, 2 / 6)
    assert astuple(fragmentation(char, " \n")) == (0, 0, 0, 0)


def test_a_pretrained_tokenizer_gets_a_space_that_is_not_counted():
    tokenizer = sb.load("gpt2")
    assert [len(tokenizer.encode(text)) for text in ("dignity", " dignity")] == [3, 1]
    assert tokenizer.encode(" р") == ["Ġ", "ÑĢ"]
    assert fragmentation(tokenizer, "dignity р").avg_tokens_per_word == 1
