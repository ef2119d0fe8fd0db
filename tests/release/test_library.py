"""The released names: their arguments, and what real calls give."""

import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from inspect import Parameter, signature
from itertools import count
from pathlib import Path
from unittest.mock import ANY

import pandas
import pytest

import splitbench as sb
from tests.release.released import TEXTS, assert_holds, output, sample

# fmt: off
SIGNATURES = {
    "sb.CharTokenizer": lambda: ...,
    "sb.NaiveBpeTokenizer": lambda num_merges=100: ...,
    "sb.Span": lambda token, text, start, end, id: ...,
    "sb.ToyUnigramTokenizer": lambda max_token_length=5, vocab_size=200: ...,
    "sb.WhitespaceTokenizer": lambda: ...,
    "sb.create_default_tokenizers": lambda: ...,
    "sb.explain": lambda tokenizer, text: ...,
    "sb.load": lambda spec, *, pattern=None: ...,
    "sb.render_comparison": lambda tokenizers, text: ...,
    "sb.render_stripe_row": lambda tokenizer, text: ...,
    "sb.render_summary_table": lambda results: ...,
    "sb.run_benchmark": lambda tokenizers, corpus, *, iterations=5, train=True: ...,
    "sb.run_speed": lambda tokenizers=None, *, text=None, filter=(), engines=(), vocab_sizes=(),
        quick=False, baseline=None, pattern=None, clock=time.perf_counter: ...,
    "sb.run_survey": lambda tokenizers, corpus=ANY, languages=None, *, natural=None, code=None,
        reference=None, weights=None, price=None, context=None, sample_mb=2, parallel=False,
        encoding="utf-8", keep_line_ends=False, pattern=None, train=None,
        workers=None, executor=None, cache=True, progress=None: ...,
    "sb.survey_chart": lambda survey, chart="heatmap", *, metric=None: ...,
    "sb.token_spans": lambda tokenizer, text: ...,
    **{f"sb.load({spec!r}).encode": lambda text: ...
        for spec in ("bpe.json", "whitespace", "char", "naive-bpe", "toy-unigram")},
    **{f"sb.load({spec!r}).decode": lambda tokens: ...
        for spec in ("bpe.json", "whitespace", "char", "naive-bpe", "toy-unigram")},
    "sb.NaiveBpeTokenizer().train": lambda corpus: ...,
    "sb.ToyUnigramTokenizer().train": lambda corpus: ...,
    "bpe.encode_ids": lambda text, *, add_special_tokens=False, match_special=True: ...,
    "bpe.encode_ids_batch": lambda texts, *, add_special_tokens=False, match_special=True: ...,
    "bpe.decode_ids": lambda ids, *, skip_special_tokens=False: ...,
    "bpe.stream_encoder": lambda *, add_special_tokens=False, match_special=True: ...,
    "bpe.stream_decoder": lambda *, skip_special_tokens=False: ...,
    "bpe.stream_encoder().feed": lambda text: ...,
    "bpe.stream_decoder().feed": lambda ids: ...,
}
# fmt: on

# samples/library.json has what each gave: for an object, the attributes that are public.
CALLS = r"""
[(t.name, t.encode("low  lower"), t.decode(["a", " b"])) for t in sb.create_default_tokenizers()]
[type(sb.load(name)).__name__ for name in ("whitespace", "char", "naive-bpe", "toy-unigram")]
sb.WhitespaceTokenizer(), sb.CharTokenizer(), sb.NaiveBpeTokenizer(), sb.ToyUnigramTokenizer()
taught(sb.NaiveBpeTokenizer(2)), taught(sb.NaiveBpeTokenizer(2)).encode("slower")
taught(sb.ToyUnigramTokenizer(2, 12)), taught(sb.ToyUnigramTokenizer(2, 12)).encode("slower")
sb.DEFAULT_CORPUS
isinstance(sb.__version__, str), issubclass(sb.SplitbenchError, Exception), str(sb.SplitbenchError("a"))
sb.Span("Ġa", " a", 1, 3, 7), sb.Span(token="a", text="a", start=0, end=1, id=None)._asdict()

used(bpe)
used(sb.load("fallback.json"))
used(sb.load("unigram.json"))
used(sb.load("wordpiece.json"))
used(sb.load("wordlevel.json"))
used(sb.load("ranks.tiktoken", pattern="r50k"))
used(sb.load("ranks.tiktoken", pattern=r"\S|\s"))
used(sb.load("pair"))
used(sb.load(Path("bpe.json")))
used(pickle.loads(pickle.dumps(bpe)))
bpe.encode_ids("low<s>"), bpe.encode_ids("low<s>", add_special_tokens=True, match_special=False)
bpe.encode_ids_batch(iter(["low", "<s>"]))
bpe.encode_ids_batch(["low", "<s>"], add_special_tokens=True, match_special=False)
bpe.decode_ids([0, 70, 200]), bpe.decode_ids(iter([0, 70]), skip_special_tokens=True)
fed(bpe.stream_encoder(), "the lo", "wer<s> ro", "ad")
fed(bpe.stream_encoder(add_special_tokens=True, match_special=False), "lo", "w<s>")
fed(bpe.stream_decoder(), *([one] for one in bpe.encode_ids("<s>本 low")))
fed(bpe.stream_decoder(skip_special_tokens=True), [0, 70])

sb.token_spans(bpe, "low 本")
sb.token_spans(sb.load("wordpiece.json"), "Lower  🦜")
sb.token_spans(sb.NaiveBpeTokenizer(1), "a b"), sb.token_spans(Words(), "Well, Hello")
sb.render_stripe_row(bpe, "low 本"), sb.render_stripe_row("wordpiece.json", "low 🦜")
sb.render_stripe_row(Words(), "Well, Hello")
sb.render_comparison(["bpe.json", Words(), sb.CharTokenizer()], "the low")
sb.render_comparison("char", "ab"), sb.render_comparison(iter([bpe]), "ab")

sb.run_benchmark([bpe, "wordpiece.json", Words()], "The lower 🦜", iterations=1)
[[r.token_count for r in sb.run_benchmark(one, "to be")] for one in ("char", ("char",), Words())]
[sb.run_benchmark(taught(sb.NaiveBpeTokenizer()), "ab ab", train=t)[0].token_count for t in (True, False)]
sb.run_benchmark(one := Learner(), "to be")[0].name, one.corpus
sb.run_benchmark(one := Learner(), "to be", train=False)[0].name, one.corpus
[round(t.total_ms / t.mean_ms) for r in sb.run_benchmark(bpe, LONG, iterations=3) for t in (r.encode, r.decode)]
[round(r.encode.chars_per_second * r.encode.mean_ms / 1000) for r in sb.run_benchmark(bpe, LONG)]
[round(r.decode.tokens_per_second * r.decode.mean_ms / 1000) for r in sb.run_benchmark(bpe, LONG)]
sb.render_summary_table(sb.run_benchmark("char", LONG)).splitlines()[2].split()[:3]

sb.explain(bpe, "<s>the low")
sb.explain("wordpiece.json", "Lowers")
sb.explain("unigram.json", "low")
sb.explain(sb.NaiveBpeTokenizer(2), "low low")
sb.explain(sb.ToyUnigramTokenizer(2, 3), "aab")
sb.explain("whitespace", "to be").tokens, sb.explain(Words(), "To be").tokens

sb.run_survey([bpe, "fallback.json"], "texts", ["en", "hi"], parallel=True, price=2, context=100)
sb.run_survey(bpe, {"en": ["low", "the road"]}).to_dict()
[*pandas.DataFrame(sb.run_survey(bpe, "texts").rows).tokens]
sb.run_survey([bpe, "absent.json"], "texts", "en").failed
surveyed(Words(), Path("texts")), surveyed("char", {"a": "to be"})
surveyed(bpe, ["texts", "src"], "hindi,go"), surveyed(bpe, "texts", ["european"])
surveyed(bpe, "texts", natural=1), [row.language for row in sb.run_survey(bpe, "code", code=1).rows]
[row.premium for row in sb.run_survey(bpe, "texts", parallel=True, reference="de").rows]
sb.run_survey(bpe, "texts", weights={"hi": 3, "de": 0}).ranking[0].tokens_per_mb
sb.run_survey(bpe, "texts", price={"bpe.json": 3}, context={"bpe.json": 9}).ranking
surveyed("char", "texts", sample_mb=0.00001), surveyed("char", "records", column="body")
surveyed("char", "latin/de.txt", encoding="latin-1"), surveyed("char", "windows", keep_line_ends=True)
surveyed("ranks.tiktoken", "texts", pattern="r50k")
surveyed("naive-bpe", "texts", train=LONG), surveyed(taught(sb.NaiveBpeTokenizer()), "texts")
surveyed([bpe, Words()], "texts", workers=2)
surveyed([bpe, Words()], "texts", executor=ThreadPoolExecutor(1))
surveyed(bpe, "texts", cache=False), [*Path("cache").glob("*/*")]
surveyed(bpe, "texts", progress=(seen := []).append), seen[-1].done == seen[-1].total > 0, type(seen[-1].label).__name__

timed(bpe, filter="decode/1kB")
timed(Words(), filter="encode/100B/first").to_dict()
len(one := timed(bpe, filter="decode")), [row.case for row in one], one.to_rows()[0]
[*pandas.DataFrame(timed(bpe, filter=["batch/repeat", "stream-decode"]).rows).case]
[[r.scenario, r.case, r.pass_name] for r in timed(bpe, filter="encode,stream-encode/first")]
[[r.scenario, r.status] for r in sb.run_speed(bpe, text="too short", filter="cold-start")]
[row.tokenizer for row in timed(None, filter="decode/1kB", vocab_sizes=300)][-1]
[r.engine for r in timed("pieces.model", filter="decode/1kB", engines="all") if r.matches]
[(len(r.values), r.latency_ms, r.bytes_per_second, r.tokens_per_second) for r in timed(bpe, filter="decode/1kB")]
[len(row.values) for row in timed(bpe, filter="decode/1kB", quick=False)]
[(row.engine, row.matches) for row in timed(bpe, filter="decode/1kB", engines="tokenizers")]
[(row.tokenizer, row.vocab_size) for row in timed(bpe, filter="decode/1kB", vocab_sizes=[260])]
[row.status for row in timed("ranks.tiktoken", filter="decode/1kB", pattern="r50k")]
[(r.verdict, r.speedup) for r in timed(bpe, filter="decode/1kB", baseline=timed(bpe, filter="decode"))]

used(Shouting())[:2], used(Capped(2))[:2]
[r.token_count for r in sb.run_benchmark([Shouting(), Capped(2)], "low lower")]
surveyed([Shouting(), Capped(2)], "texts", "en", train=LONG)
sb.render_comparison([Shouting(), Capped(2)], "low lower"), sb.explain(Shouting(), "low").tokens
[row.status for row in timed([Shouting(), Capped(2)], filter="decode/1kB")]
"""  # noqa: E501
REFUSED = """
sb.load("absent.json")
sb.load("lesson.txt")
sb.load("ranks.tiktoken")
sb.NaiveBpeTokenizer(-1)
sb.ToyUnigramTokenizer(0)
bpe.decode_ids([10**6])
sb.run_benchmark(bpe, "")
sb.run_survey(bpe, "texts", "no-such-language")
sb.run_speed(bpe, filter="no-such-case")
sb.survey_chart(sb.run_survey(bpe, "texts"), "no-such-chart")
"""
DRAWN = """
sb.render_comparison(bpe, "low")
sb.run_benchmark(bpe, "low")
sb.run_survey(bpe, "texts")
sb.explain(bpe, "low")
timed(bpe, filter="decode/1kB")
"""
LONG = TEXTS["long.txt"]


class Words:
    """The manual's example of a user's own tokenizer."""

    name = "words"

    def encode(self, text):
        return text.lower().replace(",", "").split()

    def decode(self, tokens):
        return " ".join(tokens)


class Learner(Words):
    corpus = None

    def train(self, corpus):
        self.corpus = corpus


class Shouting(sb.CharTokenizer):
    """A subclass whose own `encode` must be used, and whose `__init__` calls no other."""

    def __init__(self):
        self.name = "shouting"

    def encode(self, text):
        return [token.upper() for token in super().encode(text) if token != " "]


class Capped(sb.NaiveBpeTokenizer):
    """A subclass whose own `train` must be used."""

    name = "capped"

    def train(self, corpus):
        super().train(corpus[:7] * 2)


def taught(tokenizer):
    tokenizer.train(TEXTS["lesson.txt"])
    return tokenizer


def used(tokenizer, text="the Lower road, 本"):
    tokens = tokenizer.encode(text)
    found = [tokenizer.name, tokens, tokenizer.decode(tokens)]
    if hasattr(tokenizer, "encode_ids"):
        found += tokenizer.vocab_size, tokenizer.encode_ids(text, add_special_tokens=True)
    return found


def fed(stream, *chunks):
    """All that comes out. When each part does is the stream's own affair."""
    return [item for part in (*map(stream.feed, chunks), stream.finish()) for item in part]


def surveyed(*arguments, **options):
    rows = sb.run_survey(*arguments, **options).rows
    return [[row.tokenizer, row.language, row.tokens] for row in rows]


def timed(tokenizers, *, quick=True, **options):
    """On a clock that moves an eighth of a second at each reading."""
    return sb.run_speed(
        tokenizers, text=LONG, quick=quick, clock=count(0, 0.125).__next__, **options
    )


def lines(table):
    return [line for line in table.splitlines() if line]


def answer(call):
    libraries = {"pandas": pandas, "pickle": pickle, "asdict": asdict, "Path": Path}
    pool = {"ThreadPoolExecutor": ThreadPoolExecutor}
    return eval(call, globals() | libraries | pool | {"bpe": sb.load("bpe.json")})


def test_every_name_is_still_exported():
    exported = {}
    exec("from splitbench import *", exported)
    assert set(sample("names.json")["__all__"]) - exported.keys() == set()


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments_keep_their_names_places_and_defaults(name):
    old, new = signature(SIGNATURES[name]).parameters, signature(answer(name)).parameters
    for place, was in enumerate(old.values()):
        now = new[was.name]
        assert now.kind in (was.kind, Parameter.POSITIONAL_OR_KEYWORD), was.name
        assert was.kind is Parameter.KEYWORD_ONLY or [*new][place] == was.name
        assert was.default is Parameter.empty or was.default == now.default, was.name
    required = {key for key, was in old.items() if was.default is Parameter.empty}
    signature(answer(name)).bind(**dict.fromkeys(required))


@pytest.mark.parametrize("call", lines(CALLS), ids=str)
def test_a_call_gives_what_it_gave(call):
    assert_holds(sample("library.json")[call], answer(call))


@pytest.mark.parametrize("call", lines(REFUSED))
def test_bad_input_raises_the_one_error(call):
    with pytest.raises(sb.SplitbenchError):
        answer(call)


@pytest.mark.parametrize("call", lines(DRAWN))
def test_a_result_draws_itself_in_a_notebook(call):
    assert "bpe.json" in answer(call)._repr_html_()


@pytest.mark.parametrize("chart", ["heatmap", "bars", "size", "scripts", "scripts-used"])
def test_a_chart_is_a_vega_lite_spec(chart):
    spec = sb.survey_chart(sb.run_survey(["bpe.json", "fallback.json"], "texts"), chart)
    assert "vega-lite" in spec["$schema"]
    assert "fallback.json" in json.dumps(spec)
    assert callable(spec._repr_mimebundle_)


@pytest.mark.parametrize("chart", ["heatmap", "bars"])
def test_a_chart_shows_the_metric_that_it_is_given(chart):
    survey = sb.run_survey("char", {"en": "a" * 731})
    assert "731" in json.dumps(sb.survey_chart(survey, chart, metric="tokens"))


@pytest.mark.parametrize("call", ['sb.run_survey(bpe, "texts")', 'timed(bpe, filter="decode")'])
def test_to_dict_is_a_file_that_report_opens(call):
    Path("mine.json").write_text(json.dumps(answer(call).to_dict()))
    assert "bpe.json" in output("report mine.json --format csv")
