"""The Speed view: time the chosen tokenizers in this browser, and draw results side by side.

The page holds each result as the text of its JSON file, so a restart of Python loses none.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

from splitbench.commands.speed.blocks import describe_run, speed_tables
from splitbench.commands.speed.engines import OURS
from splitbench.commands.speed.job import SpeedPlan, Text, speed_steps
from splitbench.commands.speed.loading import TimedTokenizer
from splitbench.commands.speed.result import SpeedResult, SpeedRuns, speed_of
from splitbench.commands.speed.scenarios import select_cases
from splitbench.commands.speed.winners import answers
from splitbench.formats.convert import Content
from splitbench.jobs import session
from splitbench.render.results.speed import SpeedRenderer
from splitbench.render.writer import write
from splitbench.sources.results import parse_saved
from splitbench.sources.texts import textfile
from splitbench.version import __version__

SYNTHETIC_SIZES = (1_000, 10_000, 50_000)

_offered: dict[str, Content] = {}


def offer(key: str, data: bytes, pattern: str | None = None) -> None:
    """Keep a tokenizer's file for the cold starts of the next run. The session keeps no files."""
    _offered[key] = Content(data, "any", pattern)


def text_notes(filename: str, data: bytes, **reading: Any) -> list[str]:
    """What reading changes in the user's text. One that can't be read is refused."""
    notes: list[str] = []
    textfile.decode_text(data, filename, notes=notes, **reading)
    return notes


def run(
    keys: list[str],
    scenarios: list[str],
    *,
    quick: bool,
    synthetic: bool,
    browser: str,
    filename: str = "",
    data: bytes | None = None,
    **reading: Any,
) -> Generator[dict[str, object], None, str]:
    """Return the result file. Each report holds the file so far, for a run that is cancelled."""
    content = None if data is None else textfile.decode_text(data, filename, **reading)
    text = None if content is None else Text(content, filename, filename)
    plan = SpeedPlan(
        [TimedTokenizer(session.tokenizer(key), _offered.pop(key, None)) for key in keys],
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
    return write(_speed_result(data, name), "json")


def draw(files: list[tuple[str, str]]) -> dict[str, object]:
    """The charts, tables and notes of some result files, given as (name, text)."""
    if not files:
        return {}
    runs = [(name, _speed_result(text.encode(), name)) for name, text in files]
    shown = SpeedRenderer(SpeedRuns(runs))
    rows, charts = shown.rows, shown.charts()
    sections = [
        {"title": title, "chart": charts.get(title.partition(":")[0]), "table": table.to_html()}
        for title, table in speed_tables(rows, shown.teaching)
    ]
    sections.sort(key=lambda section: section["chart"] is not None)  # the winners first
    about = [describe_run(run.signature) for _, run in runs]
    return {
        "sections": sections,
        "notes": shown.notes(),
        "about": about,
        "answers": answers(rows, shown.teaching),
    }


def export(file: str, format: str) -> str:
    """A result file as `splitbench speed --format` would have written it."""
    return write(_speed_result(file.encode(), "The result"), format)


def _file(result: SpeedResult, browser: str) -> str:
    machine = result.signature["machine"] | {"browser": browser}
    return write(replace(result, signature=result.signature | {"machine": machine}), "json")


def _speed_result(data: bytes, name: str) -> SpeedResult:
    advice = "This view draws speed runs. A survey opens in the Languages view."
    return speed_of(parse_saved(data, name), advice)
