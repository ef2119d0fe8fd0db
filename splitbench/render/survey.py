"""A survey's tables, for the terminal, Markdown, the report and the site alike."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from splitbench.measure.survey.metrics import METRICS
from splitbench.measure.survey.results import Makeup, Row, Standing, Survey
from splitbench.render.figures import money, size, times
from splitbench.render.table import Column, Table, data_table

LOSS_MARK = "!"
_SCRIPTS_SHOWN = 3


def ranking_table(standings: Sequence[Standing]) -> Table:
    """The ranking. A column that no tokenizer has a figure for is left out."""
    columns = [
        Column("rank", "#", "d"),
        Column("tokenizer", "Tokenizer"),
        Column("relative_tokens", "Tokens", times)
        if len(standings) > 1
        else Column("tokens_per_mb", "Tokens per MB", ",.0f"),
        Column("worst", "Worst language"),
        Column("gini", "Gini", ".2f"),
        Column("loss", "Text lost"),
        Column("cost_per_mb", "Cost per MB", money),
        Column("context_bytes", "Context holds", size),
    ]
    rows = [
        vars(standing) | {"worst": _worst(standing, len(standings)), "loss": _loss(standing)}
        for standing in standings
    ]
    return Table(_filled(columns, rows), rows)


def rows_table(rows: Iterable[Row]) -> Table:
    """A line for each row, with every metric that some row has."""
    columns = [
        Column("language_name", "Language"),
        Column("tokenizer", "Tokenizer"),
        Column("corpus", "Corpus"),
        Column("unit", "Unit"),
        *(Column(key, metric.label, metric.format) for key, metric in METRICS.items()),
        Column("error", "Error", missing=""),
    ]
    records = [vars(row) for row in rows]
    return Table(_filled(columns, records), records)


def matrix_table(rows: Sequence[Row], metric: str) -> Table:
    """One metric with a line for each language and a column for each tokenizer."""
    keys = {name: f"t{n}" for n, name in enumerate(dict.fromkeys(row.tokenizer for row in rows))}
    lines: dict[tuple[str, str], dict[str, Any]] = {}
    for row in rows:
        line = lines.setdefault((row.corpus, row.language), {"language": row.language_name})
        line |= {"corpus": row.corpus, "unit": row.unit or line.get("unit")}
        line[keys[row.tokenizer]] = getattr(row, metric)
    columns = [
        Column("language", "Language"),
        *[Column("corpus", "Corpus")] * (len({row.corpus for row in rows}) > 1),
        *[Column("unit", "Unit")] * METRICS[metric].per_unit,
        *(Column(key, name, METRICS[metric].format) for name, key in keys.items()),
    ]
    return Table(columns, list(lines.values()))


def vocabulary_table(makeups: Iterable[Makeup]) -> Table:
    """Each vocabulary's size and make-up, whole and as used."""
    columns = [
        Column("tokenizer", "Tokenizer"),
        Column("part", "Tokens"),
        Column("size", "Count", ",d"),
        Column("largest", "Largest scripts"),
        Column("leading_space", "Leading space", ".1%"),
        Column("inner_space", "Inner space", ".1%"),
        Column("mixed_script", "Mixed script", ".1%"),
    ]
    rows = [
        vars(makeup)
        | {"part": "used" if makeup.scope == "used" else "all", "largest": _largest(makeup)}
        for makeup in makeups
    ]
    return Table(columns, rows)


def survey_csv(survey: Survey) -> str:
    """Every field of every row. A CSV file has no place for a signature but its columns."""
    signature = survey.signature
    tokenizers = {entry["name"]: entry["sha256"] for entry in signature["tokenizers"]}
    samples = {entry["name"]: entry["samples"] for entry in signature["corpora"]}
    return data_table(
        [
            {field.name: getattr(row, field.name) for field in fields(row)}
            | {
                "tokenizer_sha256": tokenizers.get(row.tokenizer),
                "sample_sha256": samples[row.corpus].get(row.language),
                "splitbench": signature["splitbench"],
            }
            for row in survey.rows
        ]
    ).to_csv()


def _filled(columns: Iterable[Column], rows: Sequence[dict[str, Any]]) -> list[Column]:
    return [column for column in columns if any(row[column.key] is not None for row in rows)]


def _worst(standing: Standing, rivals: int) -> str | None:
    if standing.languages == 1:
        return None
    if rivals == 1:
        return standing.worst_language_name
    if standing.worst_relative_tokens <= 1:
        return "fewest, by losing text" if standing.lossy_languages else "best in all"
    return f"{standing.worst_language_name} {times(standing.worst_relative_tokens)}"


def _loss(standing: Standing) -> str:
    if not standing.lost_rate:
        return "none"
    share = f"{standing.lost_rate:.1%}" if standing.lost_rate >= 0.001 else "0.1%"
    return f"up to {share}" + f" {LOSS_MARK}" * bool(standing.lossy_languages)


def _largest(makeup: Makeup) -> str:
    shares = list(makeup.scripts.items())[:_SCRIPTS_SHOWN]
    return ", ".join(f"{script} {share:.0%}" for script, share in shares)
