"""Saved speed runs in a report, side by side."""

from collections.abc import Sequence
from typing import Any

from splitbench.measure.saved import Saved
from splitbench.measure.speed.rows import SpeedResult, read_rows
from splitbench.render.report.provenance import add_provenance
from splitbench.render.report.sheet import Sheet
from splitbench.render.speed import speed_markdown, speed_notes, speed_tables
from splitbench.render.speed_charts import speed_charts
from splitbench.render.speed_race import answers


def speed_rows(files: Sequence[Saved]) -> list[dict[str, Any]]:
    """The rows of all runs. Where there are several, each row names its file as its `run`."""
    for saved in files:
        read_rows(saved.results, saved.name)  # Refuses what could not be shown.
    if len(files) == 1:
        return files[0].results
    return [row | {"run": saved.name} for saved in files for row in saved.results]


def runs_markdown(files: Sequence[Saved]) -> str:
    """Each run as `splitbench speed --format markdown` writes it."""
    runs = (SpeedResult((*read_rows(f.results, f.name),), f.signature) for f in files)
    return "\n\n".join(map(speed_markdown, runs))


def add_speed(sheet: Sheet, files: Sequence[Saved]) -> None:
    rows = speed_rows(files)
    sheet.element("h2", "Speed")
    for answer in answers(rows):
        sheet.element("p", answer, "sb-answer")
    if len(files) > 1:
        sheet.hint(
            "Each file is a run of its own. Times from different machines, texts or options are "
            "not comparable; the foot of this section has those of each run."
        )
    sheet.notes(speed_notes(rows))
    for spec in speed_charts(rows).values():
        sheet.chart(spec)
    for title, table in speed_tables(rows):
        sheet.element("h3", title)
        sheet.table(table, title)
    for saved in files:
        add_provenance(sheet, saved.signature, f"How {saved.name} was made")
