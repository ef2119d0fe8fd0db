"""A survey told in order: the answer, the ranking, each language, then what to keep in mind."""

from collections.abc import Iterable, Iterator

from splitbench.measure.survey.results import LOSS_LIMIT, Row, Survey
from splitbench.render.escape import to_json
from splitbench.render.figures import size, times
from splitbench.render.grouping import NAMES_SHOWN, grouped, listing
from splitbench.render.sections import Section, sections_markdown
from splitbench.render.survey import (
    LOSS_MARK,
    ranking_table,
    rows_table,
    survey_csv,
    vocabulary_table,
)
from splitbench.render.survey_languages import head_to_head, metric_sections, tokens_section
from splitbench.render.table import Column, Table

# A sample is small if another of its corpus is this many times as large.
_SMALL_SAMPLE_RATIO = 50


def ranking_section(survey: Survey) -> Section:
    """The answer in a sentence, the ranking, and how to read it."""
    if not survey.ranking:
        return Section("No ranking: there is no language that every tokenizer finished.")
    table = ranking_table(survey.ranking)
    remarks = [*_losses(survey), *_small_samples(survey), *_legend(survey, table)]
    return Section(_answer(survey), table, remarks, labels=2)


def survey_sections(
    survey: Survey, *, metric: str | None = None, details: bool = False
) -> list[Section]:
    """The ranking, then each corpus. `details` adds every metric and the vocabularies."""
    measured = [row for row in survey.rows if row.error is None]
    sections = [ranking_section(survey)]
    for corpus, rows in grouped(measured, lambda row: row.corpus).items():
        if metric:
            sections += metric_sections(corpus, rows, metric)
        else:
            sections.append(tokens_section(corpus, rows))
    sections += head_to_head(survey)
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
    for error, rows in grouped(survey.failed, lambda row: row.error).items():
        tokenizers = listing(row.tokenizer for row in rows)
        languages = listing(row.language_name for row in rows)
        if {row.tokenizer for row in rows} == everyone:
            subject = languages
        elif {row.language for row in rows} == everywhere:
            subject = tokenizers
        else:
            subject = f"{tokenizers} on {languages}"
        lines.append(f"{subject} failed. {error}")
    return lines


def survey_document(survey: Survey, sections: Iterable[Section], form: str) -> str:
    """The survey as "json", "csv" or "markdown", each with its signature."""
    if form == "markdown":
        return sections_markdown([*sections, *_appendix(survey)])
    return survey_csv(survey) if form == "csv" else to_json(survey.to_dict(), indent=2)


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
    names = list({row.language: row.language_name for row in _ranked_rows(survey)}.values())
    scope = listing(names) if len(names) <= NAMES_SHOWN else f"these {len(names)} languages"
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
            f" {cheapest.tokenizer} needs {_gap(cheapest.relative_tokens)} tokens, "
            f"but loses text in {count} language{'s' * (count > 1)}."
        )
    return answer


def _gap(ratio: float) -> str:
    if ratio == 1 or ratio >= 2:
        return "as many" if ratio == 1 else f"{times(ratio)} as many"
    share = abs(ratio - 1)
    return f"{share:.{0 if share >= 0.1 else 1}%} {'more' if ratio > 1 else 'fewer'}"


def _ranked_rows(survey: Survey) -> list[Row]:
    ranked = {standing.tokenizer for standing in survey.ranking}
    weights = survey.signature["options"]["weights"]
    spoiled = {(row.corpus, row.language) for row in survey.failed if row.tokenizer in ranked}
    return [
        row
        for row in survey.rows
        if (row.corpus, row.language) not in spoiled and weights.get(row.language, 1)
    ]


def _small_samples(survey: Survey) -> Iterator[str]:
    """In a source tree, one stray script would quietly count as much as all the Python."""
    weights = survey.signature["options"]["weights"]
    measured = (row for row in _ranked_rows(survey) if row.bytes)
    for corpus, rows in grouped(measured, lambda row: row.corpus).items():
        limit = max(row.bytes or 0 for row in rows) / _SMALL_SAMPLE_RATIO
        small = [row for row in rows if (row.bytes or 0) < limit and row.language not in weights]
        if small:
            names = listing(f"{row.language_name} ({size(row.bytes or 0)})" for row in small)
            yield (
                f"A language counts in full however little text it has, and {corpus} has little "
                f"{names}. Choose the languages, or weigh them, to change that."
            )


def _losses(survey: Survey) -> Iterator[str]:
    lossy = (row for row in survey.rows if row.lossy)
    for name, rows in grouped(lossy, lambda row: row.tokenizer).items():
        rows.sort(key=lambda row: -(row.lost_rate or 0))
        where = listing(f"{row.language_name} ({row.lost_rate:.1%})" for row in rows)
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
        listed = listing(f"{names[key]} {weight:g}" for key, weight in weights.items())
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
