"""Benchmark results as flat rows and tables."""

from collections.abc import Iterable

from splitbench.measure.benchmark import BenchmarkResult
from splitbench.render.table import Column, Row, Table

_NAME = Column("tokenizer", "tokenizer")
_COUNTS = (
    Column("tokens", "tokens", "d"),
    Column("avg_tokens_per_word", "avg tokens/word", ".2f"),
)
_FIDELITY = (
    Column("fragmented_word_ratio", "fragmented words", ".1%"),
    Column("lost_characters", "lost characters", "d"),
    Column("correct_round_trip", "round trip"),
)
_RATES = (
    Column("encode_chars_per_second", "encode chars/s", ".0f"),
    Column("decode_tokens_per_second", "decode tokens/s", ".0f"),
)


def render_summary_table(results: Iterable[BenchmarkResult]) -> str:
    """The results of `run_benchmark` as plain text, with no final newline. For example:

    tokenizer    tokens  avg tokens/word  encode chars/s  decode tokens/s
    -----------  ------  ---------------  --------------  ---------------
    toy-unigram     122             3.04          841208              n/a
    """
    return _table(results, *_COUNTS, *_RATES).to_text()


def fidelity_table(results: Iterable[BenchmarkResult]) -> Table:
    """What the summary table leaves out: how many words are split, and whether text survives."""
    return _table(results, *_FIDELITY)


def comparison_table(results: Iterable[BenchmarkResult]) -> Table:
    """Both tables in one, for a medium that is wider than a terminal."""
    return _table(results, *_COUNTS, *_FIDELITY, *_RATES)


def comparison_html(results: Iterable[BenchmarkResult]) -> str:
    return comparison_table(results).to_html()


def result_row(result: BenchmarkResult) -> Row:
    """Every figure of a result, under the keys that JSON and CSV output use."""
    return {
        "tokenizer": result.name,
        "tokens": result.token_count,
        "word_count": result.fragmentation.word_count,
        "avg_tokens_per_word": result.fragmentation.avg_tokens_per_word,
        "fragmented_word_ratio": result.fragmentation.fragmented_word_ratio,
        "continued_word_rate": result.fragmentation.continued_word_rate,
        "lost_characters": result.lost_characters,
        "correct_round_trip": result.correct_round_trip,
        "encode_total_ms": result.encode.total_ms,
        "encode_mean_ms": result.encode.mean_ms,
        "encode_chars_per_second": result.encode.chars_per_second,
        "decode_total_ms": result.decode.total_ms,
        "decode_mean_ms": result.decode.mean_ms,
        "decode_tokens_per_second": result.decode.tokens_per_second,
    }


def _table(results: Iterable[BenchmarkResult], *columns: Column) -> Table:
    return Table((_NAME, *columns), [result_row(result) for result in results])
