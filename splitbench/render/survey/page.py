"""A survey in a report or a notebook: the ranking first, then the detail behind it."""

from splitbench.commands.survey.result import Survey
from splitbench.render.report.page import report_css
from splitbench.render.report.sheet import Sheet
from splitbench.commands.survey.charts.bars import bars
from splitbench.commands.survey.charts.grid import Grid
from splitbench.commands.survey.charts.heatmap import heatmap
from splitbench.commands.survey.charts.named import vocabulary_specs
from splitbench.commands.survey.charts.ranking import ranking_chart
from splitbench.commands.survey.by_language import head_to_head
from splitbench.render.survey.sections import failures, ranking_section
from splitbench.render.survey.shaded import add_shaded_tables
from splitbench.commands.survey.blocks import rows_table, vocabulary_table


def add_survey(sheet: Sheet, survey: Survey) -> None:
    grid = Grid(survey)
    _add_ranking(sheet, survey)
    if survey.ranking:
        sheet.chart(ranking_chart(survey), phone=ranking_chart(survey, phone=True))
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
    sheet.table(rows_table(grid.rows), "All figures")
    sheet.provenance(survey.signature, "How this survey was made")


def notebook_html(survey: Survey) -> str:
    """The ranking and a shaded table, with no script, since a notebook may not run one."""
    sheet = Sheet(charts=False)
    _add_ranking(sheet, survey)
    grid = Grid(survey)
    if grid.offered():
        add_shaded_tables(sheet, grid, grid.metric("heatmap"))
    sheet.hint("For charts, see splitbench.survey_chart. For all figures, DataFrame(survey.rows).")
    return f'<style>{report_css()}</style><div class="sb-report sb-document">{sheet.html()}</div>'


def _add_ranking(sheet: Sheet, survey: Survey) -> None:
    section = ranking_section(survey)
    sheet.element("p", section.heading, "sb-answer")
    if section.table:
        sheet.table(section.table, "Ranking")
    sheet.notes([*section.remarks, *failures(survey), *survey.notes])


def _add_languages(sheet: Sheet, grid: Grid) -> None:
    metrics = grid.offered()
    menu = {key: metric.label for key, metric in metrics.items()}
    sheet.element("h3", "Languages by tokenizers")
    if not sheet.charts:
        for key in sheet.choice("Heat map of", menu, grid.metric("heatmap").key):
            add_shaded_tables(sheet, grid, metrics[key])
        return
    shared = sheet.share(grid.records(metrics.values()))
    for key in sheet.choice("Heat map of", menu, grid.metric("heatmap").key):
        phone = heatmap(grid, metrics[key], phone=True)
        sheet.chart(heatmap(grid, metrics[key]), shared=shared, phone=phone)
        with sheet.folded("The same as a table that sorts"):
            add_shaded_tables(sheet, grid, metrics[key])
    sheet.element("h3", "Each language")
    for key in sheet.choice("Bars of", menu, grid.metric("bars").key):
        sheet.chart(bars(grid, metrics[key]), shared=shared)
