"""What a survey's CSV files hold. They have no place for caveats or a signature but columns."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from splitbench.commands.survey.charts.grid import Grid, Place
from splitbench.commands.survey.metrics import Metric
from splitbench.commands.survey.rows import Row
from splitbench.document.table import Table, data_table

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey


def ranking_fields(survey: "Survey") -> Table:
    verdict = survey.verdict
    on_all = {"answer": verdict.answer, "ranking_caveats": " ".join(verdict.about(None))}
    return data_table(
        [
            vars(standing) | {"caveats": " ".join(verdict.about(standing.tokenizer))} | on_all
            for standing in survey.ranking
        ]
    )


def row_fields(survey: "Survey", rows: Iterable[Row]) -> Table:
    signature = survey.signature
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
                "caveats": " ".join(survey.verdict.about(row.tokenizer)),
            }
            for row in rows
        ]
    )


def grid_fields(grid: Grid, metric: Metric, places: Iterable[Place]) -> Table:
    """A heat map's figures, with a column for each tokenizer and one for those that lose text."""
    return data_table(
        [
            {"language": place.label}
            | {f"{metric.key}_{row.tokenizer}": grid.value(row, metric.key) for row in place.rows}
            | {"loses_text": ", ".join(row.tokenizer for row in place.rows if row.lossy)}
            for place in places
        ]
    )
