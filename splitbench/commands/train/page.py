"""The Train view. The latest training stays here, so that any of its sizes can be had at once.

The page names it by its `question`. Where a reply is None it is gone, and must be `run` again.
"""

import io
from base64 import b64encode
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from splitbench.commands.train import blocks as tables
from splitbench.commands.train.chart import curve_chart
from splitbench.commands.train.corpus import CorpusPart
from splitbench.commands.train.job import corpus_parts
from splitbench.commands.train.result import Training, TrainProgress, training_of
from splitbench.commands.train.training import TrainOptions, TrainRun
from splitbench.document.escape import for_terminal
from splitbench.document.stripes.html import rows_html
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.jobs.session import edition_of, open_text
from splitbench.jobs.site_texts import built_in_texts
from splitbench.metrics.cells import Stripe, whole_stripe
from splitbench.render.results.train import TrainRenderer
from splitbench.render.sections import Section
from splitbench.render.writer import write
from splitbench.sources.results import parse_saved
from splitbench.sources.texts.documents import Reading
from splitbench.sources.tokenizers.prepare import prepare
from splitbench.steps import reporting
from splitbench.views._files import Listing, names_in, open_listed

_EXCERPT_CHARACTERS = 1_000
_MERGES_SHOWN = 8
_PANELS_SHOWN = 24
# Where each stage begins and ends on the progress bar.
_SPANS = {"reading": (0, 0.4), "merging": (0.4, 0.9), "measuring": (0.9, 1), "comparing": (0, 1)}


class _Held(NamedTuple):
    run: TrainRun
    sources: Sequence[str]


_latest: dict[str, _Held] = {}


def run(
    question: str,
    options: dict[str, Any],
    languages: list[str] | None = None,
    files: Listing = (),
    data: bytes = b"",
    reading: dict[str, Any] | None = None,
) -> Generator[object, None, dict[str, int]]:
    """Train on the site's texts in these `languages`, or on `files`. Gives the range of sizes."""
    _latest.clear()
    training = TrainRun(TrainOptions(**options, or_fewer=True))
    with ExitStack() as stack:
        if languages:
            texts, sources = built_in_texts(languages)
            parts = corpus_parts(texts, Reading(), stack)
            training.notes += sources
        else:
            parts = [CorpusPart(stack.enter_context(open_listed(files, data, **reading or {})))]
            sources = names_in(files)
        yield from reporting(training.steps(parts), _report)
    _latest[question] = _Held(training, sources)
    return {"first": training.start.size, "last": training.size}


def compare(question: str, keys: list[str]) -> Generator[object, None, str | None]:
    """The result file for the whole curve, with these tokenizers as points."""
    if not (held := _latest.get(question)):
        return None
    yield from reporting(held.run.comparing([*map(session.tokenizer, keys)]), _report)
    return write(held.run.result(held.run.size, held.sources), "json")


def at(question: str, size: int, keys: list[str], text: str | None) -> dict[str, object] | None:
    """What the slider moves. A `text` of None means the open file."""
    if not (held := _latest.get(question)):
        return None
    figures, whole = held.run.figures(size), open_text(text).text
    text = whole[:_EXCERPT_CHARACTERS]
    own = whole_stripe(prepare(held.run.tokenizer_for(text, size)), text)
    others = (_count(key, edition_of(key), text) for key in keys)
    made = size - held.run.start.size
    start = max(0, made - 1) // _MERGES_SHOWN * _MERGES_SHOWN
    merges = held.run.merges_between(start, start + _MERGES_SHOWN)
    ends = (row for row in figures.rows if row.trained and row.vocab_size == size)
    return {
        "stripes": rows_html([own, *others]) if text else "",
        "excerpt": text != whole and _EXCERPT_CHARACTERS,
        "summary": _table(tables.summary(figures)),
        "marks": [row.bytes_per_token for row in ends if row.bytes_per_token],
        "merges": tables.merges(merges, start + 1).to_html(),
        "made": made - start,
        "latest": for_terminal(tables.merge_text(merges[made - start - 1])) if made else None,
    }


def files(question: str, size: int, name: str) -> dict[str, object]:
    """The tokenizer's `files` as text, and as a folder called `name` in a `zip` in base64."""
    if not (held := _latest.get(question)):
        raise SplitbenchError("The training is gone, since Python had to start again.")
    written = held.run.result(size, held.sources).files()
    with ZipFile(archive := io.BytesIO(), "w") as folder:
        for filename, data in written.items():
            entry = ZipInfo(f"{name}/{filename}")
            entry.external_attr = 0o100644 << 16
            folder.writestr(entry, data, ZIP_DEFLATED)
    texts = {filename: data.decode() for filename, data in written.items()}
    return {"files": texts, "zip": b64encode(archive.getvalue()).decode()}


def read(name: str, data: bytes) -> str:
    """Check a saved result, and return it as text."""
    return write(_training(data, name), "json")


def draw(file: str) -> dict[str, object]:
    shown = TrainRenderer(training := _training(file.encode()))
    keys = [*dict.fromkeys(row.language for row in training.rows if row.bytes_per_token)]
    rows = [row for row in training.rows if row.language in keys[:_PANELS_SHOWN]]
    chart = curve_chart(replace(training, rows=rows))
    cut = f"The chart has the first {_PANELS_SHOWN} of {len(keys)} languages, and the tables all."
    parts = shown.parts() | {"merges": tables.first_merges(training)}
    return {
        "chart": chart if chart["datasets"]["records"] else None,
        "tables": {name: _table(section) for name, section in parts.items()},
        "notes": [*[cut] * (len(keys) > _PANELS_SHOWN), *shown.notes()],
    }


def export(file: str, form: str) -> str:
    """As `splitbench train --format` writes it."""
    return write(_training(file.encode()), form)


def _training(data: bytes, name: str = "The result") -> Training:
    saved = parse_saved(data, name)
    saved.expect("train", "This view opens a saved training, such as train.json.")
    return training_of(saved)


@lru_cache(16)
def _count(key: str, _edition: str, text: str) -> Stripe:
    """A row with no boxes."""
    return whole_stripe(session.tokenizer(key), text)._replace(cells=())


def _table(section: Section) -> dict[str, object]:
    html = section.table.to_html() if section.table else ""
    return {"title": section.heading, "html": html, "notes": section.remarks}


def _report(step: TrainProgress) -> dict[str, object]:
    start, end = _SPANS[step.stage]
    label = tables.progress_text(step)
    fraction = start + (end - start) * step.done / (step.total or step.done or 1)
    return {"fraction": fraction, "label": label[0].upper() + label[1:]}
