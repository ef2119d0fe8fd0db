"""A survey's tables, for the terminal, Markdown, the report and the site alike."""

from collections.abc import Iterable, Sequence

from splitbench.document.figures import LOSS_MARK, money, share, size, times
from splitbench.commands.survey.metrics import METRICS
from splitbench.commands.survey.result import Composition, Survey
from splitbench.commands.survey.rows import Row, Standing
from splitbench.commands.survey.verdict import verdict_of
from splitbench.render.table import Column, Table, data_table

_SCRIPTS_SHOWN = 3


def ranking_table(standings: Sequence[Standing]) -> Table:
    """The ranking. A column that no tokenizer has a figure for is left out."""
    columns = [
        Column("rank", "#", "d"),
        Column("tokenizer", "Tokenizer"),
        Column("relative_tokens", "Tokens", times)
        if len(standings) > 1
        else Column("tokens_per_mb", "Tokens per MB", ",.0f"),
        Column("loss", "Text lost"),
        Column("worst", "Worst language"),
        Column("gini", "Gini", ".2f"),
        Column("kind", "Kind", missing=""),
        Column("cost_per_mb", "Cost per MB", money),
        Column("context_bytes", "Context holds", size),
    ]
    rows = [
        vars(standing)
        | {"worst": _worst(standing, standings), "loss": text_lost(standing)}
        | {"kind": "teaching" if standing.teaching and not standings[0].teaching else None}
        for standing in standings
    ]
    return Table(columns, rows).filled()


def ranking_fields(survey: Survey) -> Table:
    """The ranking for a spreadsheet, where the caveats have no place but its columns."""
    table, verdict = ranking_table(survey.ranking), verdict_of(survey)
    on_all = {"answer": verdict.answer, "ranking_caveats": " ".join(verdict.about(None))}
    rows = [{**r, "caveats": " ".join(verdict.about(r["tokenizer"])), **on_all} for r in table.rows]
    shown = {column.key: column for column in table.columns if column.key != "kind"}
    rest = (c for c in data_table(rows).columns if c.key not in (*shown, "kind", "worst"))
    return Table([*shown.values(), *rest], rows)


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
    return Table(columns, [*map(vars, rows)]).filled()


def vocabulary_table(compositions: Iterable[Composition]) -> Table:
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
        vars(one) | {"part": "used" if one.scope == "used" else "all", "largest": _largest(one)}
        for one in compositions
    ]
    return Table(columns, rows)


def fields_table(survey: Survey) -> Table:
    """Every field of every row. A CSV file has no place for a signature but its columns."""
    signature, verdict = survey.signature, verdict_of(survey)
    tokenizers = {entry["name"]: entry["sha256"] for entry in signature["tokenizers"]}
    samples = {entry["name"]: entry["samples"] for entry in signature["corpora"]}
    ranks = {standing.tokenizer: standing.rank for standing in survey.ranking}
    return data_table(
        [
            vars(row)
            | {
                "tokenizer_sha256": tokenizers.get(row.tokenizer),
                "sample_sha256": samples[row.corpus].get(row.language),
                "splitbench": signature["splitbench"],
                "rank": ranks.get(row.tokenizer),
                "caveats": " ".join(verdict.about(row.tokenizer)),
            }
            for row in survey.rows
        ]
    )


def _worst(standing: Standing, standings: Sequence[Standing]) -> str | None:
    if standing.languages == 1:
        return None
    if len(standings) == 1:
        return standing.worst_language_name
    if standing.worst_relative_tokens <= 1 and standing.lossy_languages:
        return "hidden by lost text"
    if standing.worst_relative_tokens <= 1 and standing.teaching == standings[0].teaching:
        return "best in all"
    return f"{standing.worst_language_name} {times(standing.worst_relative_tokens)}"


def text_lost(standing: Standing) -> str:
    """The loss over the whole mix and, if it is higher, in the worst language."""
    mean, worst = share(standing.round_trip_loss), share(standing.worst_round_trip_loss)
    if not standing.worst_round_trip_loss:
        shown = "none" if standing.round_trip_measured else "not measured"
    else:
        shown = mean if mean == worst else f"{mean}, up to {worst}"
        shown = shown if standing.round_trip_measured else f"at least {mean}"
    return shown + f" {LOSS_MARK}" * bool(standing.lossy_languages)


def _largest(composition: Composition) -> str:
    shares = list(composition.scripts.items())[:_SCRIPTS_SHOWN]
    return ", ".join(f"{script} {share:.0%}" for script, share in shares)
