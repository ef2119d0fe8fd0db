"""The Speed view: time the chosen tokenizers in this browser, and draw results side by side.

The page holds each result as the text of its JSON file, so a restart of Python loses none.
"""

import json
from collections.abc import Generator
from contextlib import closing

from splitbench.errors import SplitbenchError
from splitbench.formats.convert import Content
from splitbench.measure.saved import Saved, parse_saved
from splitbench.measure.speed.engines import OURS
from splitbench.measure.speed.entrants import Subject
from splitbench.measure.speed.rows import SpeedResult, read_rows
from splitbench.measure.speed.run import Plan, Text, speed_steps
from splitbench.measure.speed.scenarios import select_cases
from splitbench.render.document import json_document
from splitbench.render.report.speed import speed_rows
from splitbench.render.speed import describe_run, speed_markdown, speed_notes, speed_tables
from splitbench.render.speed_charts import speed_charts
from splitbench.render.speed_race import answers
from splitbench.render.table import data_table
from splitbench.sources import textfile
from splitbench.version import __version__
from splitbench.views import session

SYNTHETIC_SIZES = (1_000, 10_000, 50_000)

_offered: dict[str, Content] = {}


def offer(key: str, data: bytes, pattern: str | None = None) -> None:
    """Keep a tokenizer's file for the cold starts of the next run. The session keeps no files."""
    _offered[key] = Content(data, "any", pattern)


def run(
    keys: list[str],
    scenarios: list[str],
    *,
    quick: bool,
    synthetic: bool,
    browser: str,
    filename: str = "",
    data: bytes | None = None,
) -> Generator[dict[str, object], None, str]:
    """Return the result file. Each report holds the file so far, for a run that is cancelled."""
    text = None if data is None else Text(textfile.decode_text(data, filename), filename, filename)
    plan = Plan(
        [Subject(key, session.tokenizer(key), _offered.pop(key, None)) for key in keys],
        select_cases(scenarios),
        {OURS: __version__},
        text,
        synthetic_sizes=SYNTHETIC_SIZES if synthetic else (),
        quick=quick,
    )
    file, saved_rows, running = None, 0, None
    with closing(speed_steps(plan)) as steps:
        for progress in steps:
            if progress.tokenizer != running and (running := progress.tokenizer) in keys:
                session.tokenizer(progress.tokenizer)  # so that a hang is blamed on the right one
            if len(progress.result) > saved_rows:
                file, saved_rows = _file(progress.result, browser), len(progress.result)
            fraction = progress.done / (progress.total or 1)
            yield {"fraction": fraction, "label": progress.label, "file": file}
    return _file(progress.result, browser)


def read(name: str, data: bytes) -> str:
    """Check a result file, and return it as text."""
    return json.dumps(_speed_result(data, name).document)


def draw(files: list[tuple[str, str]]) -> dict[str, object]:
    """The charts, tables and notes of some result files, given as (name, text)."""
    results = [_speed_result(text.encode(), name) for name, text in files]
    rows = speed_rows(results)
    charts = speed_charts(rows)
    sections = [
        {"title": title, "chart": charts.get(title.partition(":")[0]), "table": table.to_html()}
        for title, table in speed_tables(rows)
    ]
    sections.sort(key=lambda section: section["chart"] is not None)  # the winners first
    about = [describe_run(saved.signature) for saved in results]
    return {
        "sections": sections,
        "notes": speed_notes(rows),
        "about": about,
        "answers": answers(rows),
    }


def export(file: str, format: str) -> str:
    """A result file as `splitbench speed --format` would have written it."""
    saved = _speed_result(file.encode(), "The result")
    if format == "markdown":
        rows = tuple(read_rows(saved.results, saved.name))
        return speed_markdown(SpeedResult(rows, saved.signature))
    return data_table(saved.results).to_csv() if format == "csv" else file


def _file(result: SpeedResult, browser: str) -> str:
    machine = result.signature["machine"] | {"browser": browser}
    return json_document("speed", result.signature | {"machine": machine}, result.to_rows())


def _speed_result(data: bytes, name: str) -> Saved:
    saved = parse_saved(data, name)
    if saved.kind != "speed":
        raise SplitbenchError(
            f"{name} is a {saved.kind} result, and this view draws only those of `splitbench "
            "speed`. A survey opens in the Languages view."
        )
    read_rows(saved.results, name)
    return saved
