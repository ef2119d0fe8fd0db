"""A survey told in order: the answer, the ranking, each language, then what to keep in mind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import fill
from typing import TypeVar

from splitbench.measure.survey.metrics import METRICS
from splitbench.measure.survey.results import LOSS_LIMIT, Row, Survey
from splitbench.render.escape import for_markdown, for_terminal, to_json
from splitbench.render.survey import (
    LOSS_MARK,
    matrix_table,
    ranking_table,
    rows_table,
    times,
    vocabulary_table,
)
from splitbench.render.table import Column, Table
from splitbench.render.width import display_width
from splitbench.sources.languages import language

_NAMES_SHOWN = 6
_PROSE_WIDTH = 100

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Section:
    """A heading, a table and remarks. The first `labels` columns say what a line is about."""

    heading: str
    table: Table | None = None
    remarks: Sequence[str] = ()
    labels: int = 1


def ranking_section(survey: Survey) -> Section:
    """The answer in a sentence, the ranking, and how to read it."""
    if not survey.ranking:
        return Section("No ranking: there is no language that every tokenizer finished.")
    table = ranking_table(survey.ranking)
    return Section(_answer(survey), table, [*_losses(survey), *_legend(survey, table)], labels=2)


def survey_sections(
    survey: Survey, *, metric: str | None = None, details: bool = False
) -> list[Section]:
    """The ranking, then each corpus. `details` adds every metric and the vocabularies."""
    measured = [row for row in survey.rows if row.error is None]
    sections = [ranking_section(survey)]
    for corpus, rows in _grouped((row.corpus, row) for row in measured).items():
        sections += _metric_sections(corpus, rows, metric) if metric else [_tokens(corpus, rows)]
    if details and measured:
        sections.append(Section("Every metric", rows_table(measured), labels=2))
    if details and survey.vocabulary:
        sections.append(Section("Vocabularies", vocabulary_table(survey.vocabulary), labels=2))
    return sections


def failures(survey: Survey) -> list[str]:
    """A line for each distinct reason that rows failed for."""
    everyone = {row.tokenizer for row in survey.rows}
    everywhere = {row.language for row in survey.rows}
    lines = []
    for error, rows in _grouped((row.error or "", row) for row in survey.failed).items():
        tokenizers = _names(row.tokenizer for row in rows)
        languages = _names(row.language_name for row in rows)
        if {row.tokenizer for row in rows} == everyone:
            subject = languages
        elif {row.language for row in rows} == everywhere:
            subject = tokenizers
        else:
            subject = f"{tokenizers} on {languages}"
        lines.append(f"{subject} failed. {error}")
    return lines


def shortened(section: Section, lines: int) -> Section:
    """The section with only the first lines of a long table, so that the ranking stays in view."""
    if section.table is None or len(section.table.rows) <= lines + 2:
        return section
    more = f"... and {len(section.table.rows) - lines} more; --details or -o FILE shows them all."
    table = replace(section.table, rows=section.table.rows[:lines])
    return replace(section, table=table, remarks=[more, *section.remarks])


def text_blocks(sections: Iterable[Section], width: int) -> Iterator[tuple[str, str]]:
    """(role, text) for each "heading", "table" and "remarks". A wide table comes in parts."""
    for section in sections:
        yield "heading", _prose(section.heading, width)
        if section.table:
            for table in _fitted(section.table, section.labels, width):
                yield "table", table.to_text()
        if section.remarks:
            yield "remarks", "\n".join(_prose(remark, width) for remark in section.remarks)


def survey_markdown(survey: Survey, sections: Iterable[Section]) -> str:
    """A document that stands on its own: it holds the notes, the failures and the signature."""
    blocks = []
    for section in (*sections, *_appendix(survey)):
        blocks.append(f"**{for_markdown(section.heading)}**")
        blocks += [section.table.to_markdown()] if section.table else []
        blocks.append("\n".join(f"- {for_markdown(remark)}" for remark in section.remarks))
    return "\n\n".join(filter(None, blocks))


def _appendix(survey: Survey) -> Iterator[Section]:
    signature = survey.signature
    credits = [
        f"{entry['name']}: {entry['credit']}" for entry in signature["corpora"] if entry["credit"]
    ]
    if notes := [*failures(survey), *survey.notes, *credits]:
        yield Section("Notes", remarks=notes)
    columns = [Column("name", "Input"), Column("source", "Source"), Column("sha256", "SHA-256")]
    yield Section(
        f"Measured with splitbench {signature['splitbench']}",
        Table(columns, [*signature["tokenizers"], *signature["corpora"]]),
        [f"Options: {to_json({key: v for key, v in signature['options'].items() if v})}"],
    )


def _answer(survey: Survey) -> str:
    best, *others = survey.ranking
    names = _ranked_languages(survey)
    scope = _names(names) if len(names) <= _NAMES_SHOWN else f"these {len(names)} languages"
    if not others:
        return f"{best.tokenizer} on {scope}"
    keepers = sum(not standing.lossy_languages for standing in survey.ranking)
    if keepers == 1:
        answer = f"For {scope}, only {best.tokenizer} keeps the text."
    else:
        among = " of those that keep the text" if 0 < keepers <= len(others) else ""
        answer = (
            f"For {scope}, {best.tokenizer} needs the fewest tokens{among}. "
            f"Next is {others[0].tokenizer}, with {_gap(others[0].relative_tokens)}."
        )
    cheapest = min(others, key=lambda standing: standing.relative_tokens)
    if cheapest.relative_tokens < 1:
        count = cheapest.lossy_languages
        answer += (
            f" {cheapest.tokenizer} needs {_gap(cheapest.relative_tokens)}, "
            f"but loses text in {count} language{'s' * (count > 1)}."
        )
    return answer


def _gap(ratio: float) -> str:
    if ratio == 1 or ratio >= 2:
        return "as many" if ratio == 1 else f"{times(ratio)} as many"
    share = abs(ratio - 1)
    return f"{share:.{0 if share >= 0.1 else 1}%} {'more' if ratio > 1 else 'fewer'}"


def _ranked_languages(survey: Survey) -> list[str]:
    ranked = {standing.tokenizer for standing in survey.ranking}
    weights = survey.signature["options"]["weights"]
    spoiled = {(row.corpus, row.language) for row in survey.failed if row.tokenizer in ranked}
    names = {
        row.language: row.language_name
        for row in survey.rows
        if (row.corpus, row.language) not in spoiled and weights.get(row.language, 1)
    }
    return list(names.values())


def _losses(survey: Survey) -> Iterator[str]:
    for name, rows in _grouped((row.tokenizer, row) for row in survey.rows if row.lossy).items():
        rows.sort(key=lambda row: -(row.lost_rate or 0))
        where = _names(f"{row.language_name} ({row.lost_rate:.1%})" for row in rows)
        yield f"{LOSS_MARK} {name} loses text in {where}."
    if any(standing.lossy_languages for standing in survey.ranking):
        yield (
            f"Lost text costs few tokens, so a tokenizer that loses over {LOSS_LIMIT:.0%} of any "
            "language is ranked after those that don't."
        )


def _legend(survey: Survey, table: Table) -> Iterator[str]:
    options, shown = survey.signature["options"], {column.key for column in table.columns}
    names = {row.language: row.language_name for row in survey.rows}
    if weights := options["weights"]:
        listed = _names(f"{names[key]} {weight:g}" for key, weight in weights.items())
        yield f"Weights: {listed}" + ("." if len(weights) == len(names) else "; the others 1.")
    alone = len(survey.ranking) == 1
    worst = "where it needs the most tokens" if alone else "where it is furthest behind the best"
    meanings = {
        "relative_tokens": "Tokens: against the first in rank.",
        "worst": f"Worst language: {worst}.",
        "gini": "Gini: 0 if all languages need equal tokens for the same content.",
    }
    if legend := " ".join(meaning for key, meaning in meanings.items() if key in shown):
        yield legend
    if shown & {"tokens_per_mb", "cost_per_mb", "context_bytes"}:
        yield "Sizes are UTF-8 bytes; a translation counts as the size of its reference."


def _tokens(corpus: str, rows: Sequence[Row]) -> Section:
    """Tokens by language, each with the figure that puts it in proportion."""
    reference = rows[0].reference
    keys = {name: f"t{n}" for n, name in enumerate(dict.fromkeys(row.tokenizer for row in rows))}
    lines = [
        {"language": cells[0].language_name, "fewest": _fewest(cells)}
        | {keys[row.tokenizer]: _cell(row) for row in cells}
        for cells in _grouped((row.language, row) for row in rows).values()
    ]
    columns = [
        Column("language", "Language"),
        *(Column(key, name, str, missing="failed") for name, key in keys.items()),
        *[Column("fewest", "Fewest")] * (len(keys) > 1),
    ]
    aside = f"against {language(reference).name}" if reference else "bytes per token"
    remarks = [_wins(lines)] if len(keys) > 1 and len(lines) > _NAMES_SHOWN else []
    return Section(f"Tokens in {corpus} (and {aside})", Table(columns, lines), remarks)


def _wins(lines: Sequence[dict[str, str]]) -> str:
    """Where each tokenizer is best, which a long table hides."""
    won = _grouped((line["fewest"], line["language"]) for line in lines)
    shown = (
        f"{name} in {_names(names) if len(names) <= _NAMES_SHOWN else f'{len(names)} languages'}"
        for name, names in sorted(won.items(), key=lambda item: -len(item[1]))
    )
    return f"Fewest tokens: {'; '.join(shown)}."


def _cell(row: Row) -> str:
    if row.reference:
        aside = "n/a" if row.premium is None else times(row.premium)
    else:
        aside = "n/a" if row.bytes_per_token is None else f"{row.bytes_per_token:.2f}"
    return f"{LOSS_MARK} " * row.lossy + f"{row.tokens:,} {f'({aside})':>7}"


def _fewest(rows: Sequence[Row]) -> str:
    best = min((row.lossy, row.tokens or 0) for row in rows)
    winners = [row.tokenizer for row in rows if (row.lossy, row.tokens) == best]
    return winners[0] if len(winners) == 1 else "a tie"


def _metric_sections(corpus: str, rows: Sequence[Row], key: str) -> Iterator[Section]:
    """A table for each unit, if the metric has one: words don't compare with syllables."""
    metric = METRICS[key]
    for group in _grouped(
        (row.unit or "" if metric.per_unit else "", row) for row in rows
    ).values():
        yield Section(f"{metric.label} in {corpus}: {metric.meaning}", matrix_table(group, key))


def _fitted(table: Table, labels: int, width: int) -> Iterator[Table]:
    """The table in as few parts as fit `width`, each with the label columns."""

    def room(columns: Iterable[Column]) -> int:
        rules = (Table([column], table.rows).to_text().split("\n")[1] for column in columns)
        return sum(display_width(rule) + 2 for rule in rules)

    part = head = list(table.columns[:labels])
    used = room(head)
    for column in table.columns[labels:]:
        if part is not head and used + room([column]) - 2 > width:
            yield Table(part, table.rows)
            part, used = head, room(head)
        part, used = [*part, column], used + room([column])
    yield Table(part, table.rows)


def _prose(text: str, width: int) -> str:
    return fill(for_terminal(text), min(width, _PROSE_WIDTH), break_on_hyphens=False)


def _names(names: Iterable[str]) -> str:
    *most, last = dict.fromkeys(names)
    if len(most) >= _NAMES_SHOWN:
        most, last = most[: _NAMES_SHOWN - 1], f"{len(most) - _NAMES_SHOWN + 2} more"
    return f"{', '.join(most)} and {last}" if most else last


def _grouped(pairs: Iterable[tuple[str, _Item]]) -> dict[str, list[_Item]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups
