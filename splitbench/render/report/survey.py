"""A survey in a report or a notebook: the ranking first, then the detail behind it."""

from splitbench.measure.survey.results import Survey
from splitbench.render.charts.bars import bars
from splitbench.render.charts.grid import Grid
from splitbench.render.charts.heatmap import heatmap
from splitbench.render.charts.survey import PREFERRED_METRIC, vocabulary_specs
from splitbench.render.report.assets import report_css
from splitbench.render.report.provenance import add_provenance
from splitbench.render.report.shaded import add_shaded_tables
from splitbench.render.report.sheet import Sheet
from splitbench.render.survey import rows_table, vocabulary_table
from splitbench.render.survey_languages import head_to_head
from splitbench.render.survey_text import failures, ranking_section


def add_survey(sheet: Sheet, survey: Survey, heading: str) -> None:
    grid = Grid(survey)
    sheet.element("h2", heading)
    _add_ranking(sheet, survey)
    if grid.offered():
        _add_languages(sheet, grid)
    for section in head_to_head(survey):
        sheet.section(section)
    if survey.vocabulary:
        sheet.element("h3", "Vocabularies")
        for spec in vocabulary_specs(survey).values():
            sheet.chart(spec)
        sheet.table(vocabulary_table(survey.vocabulary), "Vocabularies")
    sheet.element("h3", "All figures")
    sheet.table(rows_table(row for place in grid.places for row in place.rows), "All figures")
    add_provenance(sheet, survey.signature, "How this survey was made")


def notebook_html(survey: Survey) -> str:
    """The ranking and a shaded table, with no script, since a notebook may not run one."""
    sheet = Sheet(charts=False)
    _add_ranking(sheet, survey)
    grid = Grid(survey)
    if grid.offered():
        add_shaded_tables(sheet, grid, grid.metric(None, preferred=PREFERRED_METRIC["heatmap"]))
    sheet.hint("For charts, see splitbench.survey_chart. For all figures, DataFrame(survey.rows).")
    return f'<style>{report_css()}</style><div class="sb-report">{sheet.html()}</div>'


def ranking_notes(survey: Survey) -> list[str]:
    """How to read the ranking, what it leaves out, what failed, and the survey's own notes."""
    notes = list(filter(None, ranking_section(survey).remarks))
    languages = len({row.language for row in survey.rows})
    if survey.ranking and (ranked := survey.ranking[0].languages) < languages:
        notes.append(
            f"The ranking counts {ranked} of the {languages} languages: those that every ranked "
            "tokenizer has figures for and that weigh more than 0."
        )
    return [*notes, *failures(survey), *survey.notes]


def _add_ranking(sheet: Sheet, survey: Survey) -> None:
    section = ranking_section(survey)
    sheet.element("p", section.heading, "sb-answer")
    if section.table:
        sheet.table(section.table, "Ranking")
    sheet.notes(ranking_notes(survey))


def _add_languages(sheet: Sheet, grid: Grid) -> None:
    metrics = {metric.key: metric for metric in grid.offered()}
    menu = {key: metric.label for key, metric in metrics.items()}
    first = {
        name: grid.metric(None, preferred=preferred).key
        for name, preferred in PREFERRED_METRIC.items()
    }
    sheet.element("h3", "Languages by tokenizers")
    if not sheet.charts:
        for key in sheet.choice("Heat map of", menu, first["heatmap"]):
            add_shaded_tables(sheet, grid, metrics[key])
        return
    shared = sheet.share(grid.records(metrics.values()))
    for key in sheet.choice("Heat map of", menu, first["heatmap"]):
        sheet.chart(heatmap(grid, metrics[key]), shared=shared)
        with sheet.folded("The same as a table that sorts"):
            add_shaded_tables(sheet, grid, metrics[key])
    sheet.element("h3", "Each language")
    for key in sheet.choice("Bars of", menu, first["bars"]):
        sheet.chart(bars(grid, metrics[key]), shared=shared)
