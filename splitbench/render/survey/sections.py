"""A survey told in order: the answer, the ranking, each language, then what to keep in mind."""

from collections.abc import Iterator

from splitbench.document.escape import to_json
from splitbench.document.grouping import grouped, listing
from splitbench.jobs.signature import credits_in
from splitbench.commands.survey.result import Survey
from splitbench.render.sections import Section
from splitbench.commands.survey.by_language import head_to_head, metric_sections, tokens_section
from splitbench.commands.survey.blocks import ranking_table, rows_table, vocabulary_table
from splitbench.commands.survey.verdict import verdict_of
from splitbench.render.table import Column, Table


def ranking_section(survey: Survey) -> Section:
    """The answer in a sentence, the ranking, and how to read it."""
    verdict = verdict_of(survey)
    if not survey.ranking:
        return Section(verdict.answer)
    table = ranking_table(survey.ranking)
    remarks = [*(caveat.text for caveat in verdict.caveats), *_legend(survey, table)]
    return Section(verdict.answer, table, remarks, labels=2)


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
            failed = [row for row in survey.rows if row.error and row.corpus == corpus]
            sections.append(tokens_section(corpus, rows, failed))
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


def appendix(survey: Survey) -> Iterator[Section]:
    """The notes and the signature, for a document that is read without the terminal."""
    signature = survey.signature
    if notes := [*failures(survey), *survey.notes, *credits_in(signature)]:
        yield Section("Notes", remarks=notes)
    columns = [Column("name", "Input"), Column("source", "Source"), Column("sha256", "SHA-256")]
    yield Section(
        f"Measured with splitbench {signature['splitbench']}",
        Table(columns, [*signature["tokenizers"], *signature["corpora"]]),
        [f"Options: {to_json({key: v for key, v in signature['options'].items() if v})}"],
    )


def _legend(survey: Survey, table: Table) -> Iterator[str]:
    shown = {column.key for column in table.columns}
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
