"""The Count view. The page holds the files, and each result as the text of its JSON file."""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import Any

from splitbench.commands.count.options import NoTemplateError
from splitbench.commands.count.plan import CountOptions, CountProgress, CountRun
from splitbench.commands.count.result import Count, count_of
from splitbench.document.figures import size
from splitbench.jobs import session
from splitbench.jobs.tokenizers import SurveyTokenizers
from splitbench.render.renderer import Display
from splitbench.render.results.count import CountRenderer
from splitbench.render.writer import write
from splitbench.sources.results import parse_saved
from splitbench.sources.texts.documents import Diagnostics
from splitbench.sources.texts.documents.listing import held_entries
from splitbench.steps import reporting
from splitbench.tokenizer import Prepared
from splitbench.views._files import Listing, held_files, open_listed

_latest: dict[str, tuple[CountRun, list[str]]] = {}


def wanted(files: Listing, data: bytes) -> list[str]:
    """The paths that .gitignore leaves in. Only those files need have their content."""
    return [entry.file.name for entry in held_entries(held_files(files, data), Diagnostics())]


def run(
    question: str,
    keys: list[str],
    files: Listing,
    data: bytes,
    reading: dict[str, Any],
    options: dict[str, Any],
) -> Generator[dict[str, object], None, None]:
    """Count, and keep the tallies for `result` under the name `question`."""
    _latest.clear()
    chosen = [*map(session.tokenizer, keys)]

    def counted(tokenizers: list[Prepared]) -> Generator[dict[str, object], None, None]:
        with open_listed(files, data, **reading) as found:
            counting = CountRun(SurveyTokenizers(tokenizers), found, CountOptions(**options))
            yield from reporting(counting.steps(counting.jobs), _report)
        left_out = ", ".join(one.name for one in chosen if one not in tokenizers)
        notes = [f"Left out, for lack of a chat template: {left_out}."] if left_out else []
        _latest[question] = counting, notes

    try:
        yield from counted(chosen)
    except NoTemplateError:  # the choice of tokenizers is for all views, not for this input
        able = [one for one in chosen if one.chat.templates or one.chat.hosted]
        if not able:
            raise
        yield from counted(able)


def result(question: str, max_length: int | None = None, price: float | None = None) -> str | None:
    """The result file, or None if that question is still to be `run`."""
    if question not in _latest:
        return None
    counting, notes = _latest[question]
    counting.ask(max_length=max_length, price=price)
    return write(counting.result().with_warnings(notes), "json")


def read(name: str, data: bytes) -> str:
    """Check a saved result, and return it as text."""
    return write(_count(data, name), "json")


def draw(file: str) -> dict[str, object]:
    shown = CountRenderer(_count(file.encode()))
    parts = shown.parts(page=True)
    return {
        "tables": [
            {"name": name, "title": one.heading, "html": one.table.to_html(), "notes": one.remarks}
            for name, one in parts.items()
            if one.table
        ],
        "chart": shown.chart() if "histogram" in parts else None,
        "notes": [*shown.errors(), *shown.notes()],
    }


def export(file: str, form: str, table: str | None = None, order: Sequence[int] = ()) -> str:
    """As `splitbench count --format` writes it, or one of its tables as it is sorted."""
    return write(_count(file.encode()), form, Display(table=table, order=order))


@lru_cache(1)
def _count(data: bytes, name: str = "The result") -> Count:
    saved = parse_saved(data, name)
    saved.expect("count", "This view opens a saved count.")
    return count_of(saved)


def _report(progress: CountProgress) -> dict[str, object]:
    done, total = progress.done, progress.total or 1
    return {"fraction": done / total, "label": f"{size(done or progress.text_bytes)} counted"}
