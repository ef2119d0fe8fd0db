"""A survey told in order: the answer and the ranking, each language, then the rest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from splitbench.commands.survey.by_language import head_to_head, language_tables, languages_section
from splitbench.commands.survey.charts.by_name import survey_spec, vocabulary_charts
from splitbench.commands.survey.charts.grid import Grid
from splitbench.commands.survey.charts.ranking import ranking_chart
from splitbench.commands.survey.cuts import lexemes_section, morphemes_section
from splitbench.commands.survey.metrics import METRICS
from splitbench.commands.survey.rows import Composition, Standing
from splitbench.commands.survey.spreadsheets import ranking_fields, row_fields
from splitbench.commands.survey.verdict import text_lost
from splitbench.document.blocks import (
    Appendix,
    Block,
    Chart,
    ChartSection,
    Heading,
    Notes,
    Paragraph,
)
from splitbench.document.display import Display
from splitbench.document.figures import money, size, times
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table, Worded

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey

_SCRIPTS_SHOWN = 3
_CHART_TITLES = {
    "size": "Vocabulary size against efficiency",
    "scripts": "Vocabulary by script",
    "scripts-used": "Tokens used by script",
}


def all_sections(survey: "Survey", display: Display) -> Iterator[Block]:
    yield from ranking_section(survey)
    if survey.ranking:
        draw = partial(ranking_chart, survey)
        chart = Chart("ranking", draw, phone=partial(draw, phone=True), title="Ranking chart")
        yield ChartSection([Heading("The ranking as a chart"), chart])
    elif display.table == "ranking":
        yield ranking_table(survey)
    if display.table == "languages":
        yield from _languages_alone(survey, display)
    yield from languages_section(survey, display)
    yield from head_to_head(survey.rows, display.chosen.get("versus"))
    yield from morphemes_section(survey.rows)
    yield Appendix(_appendix(survey, display))


def ranking_section(survey: "Survey") -> Iterator[Block]:
    """The answer in a sentence, the ranking, and how to read it."""
    yield Heading(survey.verdict.answer, name="ranking")
    if survey.ranking:
        yield (table := ranking_table(survey))
        yield Notes([*(one.text for one in survey.verdict.caveats), *_legend(survey, table)])


def _languages_alone(survey: "Survey", display: Display) -> Iterator[Block]:
    """The tables that stand for the heat map, under a name. Their CSV is the rows."""
    yield Heading("Languages by tokenizers")
    data = partial(row_fields, survey, survey.rows)
    for block in language_tables(survey, Grid(survey), display.metric):
        yield replace(block, name="languages", data=data) if isinstance(block, Table) else block


def _appendix(survey: "Survey", display: Display) -> Iterator[Block]:
    yield from lexemes_section(survey.rows)
    if survey.vocabulary or display.table == "vocabulary":
        yield Heading("Vocabularies", name="vocabularies")
        for name in vocabulary_charts(survey):
            yield Chart(name, partial(survey_spec, survey, name), title=_CHART_TITLES[name])
        yield _vocabulary_table(survey.vocabulary)
    yield Heading("All figures")
    if display.table == "rows":  # Figures never leave without the verdict on them.
        yield Paragraph(survey.verdict.answer)
        yield Notes([caveat.text for caveat in survey.verdict.caveats])
    yield _figures_table(survey)


def ranking_table(survey: "Survey") -> Table:
    """The ranking. A column that no tokenizer has a figure for is left out."""
    standings = survey.ranking
    columns = [
        Column("rank", "#", "d"),
        Column("tokenizer", "Tokenizer"),
        Column("relative_tokens", "Tokens", times)
        if len(standings) > 1
        else Column("tokens_per_mb", "Tokens per MB", ",.0f"),
        Column("relative_tokens_low", "95% interval", ".3f", "", text="interval"),
        Column("loss", "Text lost"),
        Column("worst", "Worst language"),
        Column("gini", "Gini", ".2f"),
        Column("kind", "Kind", missing=""),
        Column("cost_per_mb", "Cost per MB", money),
        Column("context_bytes", "Context holds", size),
    ]
    rows = [
        vars(standing)
        | _interval(standing)
        | {"worst": _worst(standing, standings), "loss": text_lost(standing)}
        | {"kind": "teaching" if standing.teaching and not standings[0].teaching else None}
        for standing in standings
    ]
    data = partial(ranking_fields, survey)
    return Table(columns, rows, name="ranking", title="Ranking", labels=2, data=data).filled()


def _vocabulary_table(compositions: Iterable[Composition]) -> Table:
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
    return Table(columns, rows, name="vocabulary", labels=2)


def _figures_table(survey: "Survey") -> Table:
    """A line for each row, language by language, with every metric that some row has."""
    samples = grouped(survey.rows, lambda row: (row.corpus, row.language))
    rows = [row for cells in samples.values() for row in cells]
    columns = [
        Column("language_name", "Language"),
        Column("tokenizer", "Tokenizer"),
        Column("corpus", "Corpus"),
        Column("unit", "Unit"),
        *(Column(key, metric.label, metric.format) for key, metric in METRICS.items()),
        Column("error", "Error", missing=""),
    ]
    data = partial(row_fields, survey, rows)
    return Table(columns, [*map(vars, rows)], name="rows", labels=2, data=data).filled()


def _legend(survey: "Survey", table: Table) -> Iterator[str]:
    shown = {column.key for column in table.columns}
    alone = len(survey.ranking) == 1
    worst = "where it needs the most tokens" if alone else "where it is furthest behind the best"
    meanings = {
        "relative_tokens": "Tokens: against the first in rank.",
        "relative_tokens_low": "Its interval pairs the two on the same documents.",
        "worst": f"Worst language: {worst}.",
        "gini": "Gini: 0 if all languages need equal tokens for the same content.",
    }
    if legend := " ".join(meaning for key, meaning in meanings.items() if key in shown):
        yield legend
    if shown & {"tokens_per_mb", "cost_per_mb", "context_bytes"}:
        yield "Sizes are UTF-8 bytes; a translation counts as the size of its reference."


def _interval(standing: Standing) -> dict[str, object]:
    low, high = standing.relative_tokens_low, standing.relative_tokens_high
    if low is None or standing.rank == 1:
        return {"relative_tokens_low": None}
    return {"interval": "very wide" if standing.is_vague else f"{low:.3f} to {high:.3f}"}


def _worst(standing: Standing, standings: Sequence[Standing]) -> str | None:
    if standing.languages == 1:
        return None
    if len(standings) == 1:
        return standing.worst_language_name
    if standing.worst_relative_tokens <= 1 and standing.lossy_languages:
        return "hidden by lost text"
    if standing.worst_relative_tokens <= 1 and standing.teaching == standings[0].teaching:
        return Worded("best in all", 1)
    ratio = standing.worst_relative_tokens
    return Worded(f"{standing.worst_language_name} {times(ratio)}", ratio)


def _largest(composition: Composition) -> str:
    shares = list(composition.scripts.items())[:_SCRIPTS_SHOWN]
    text = ", ".join(f"{script} {share:.0%}" for script, share in shares)
    return Worded(text, shares[0][1] if shares else None)
