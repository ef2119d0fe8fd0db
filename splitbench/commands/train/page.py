"""The Train view. The latest training stays here, so that any of its sizes can be had at once.

The page names it by its `question`. Where a reply is None it is gone, and must be `run` again.
"""

import io
from base64 import b64encode
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from splitbench.commands.train import blocks
from splitbench.commands.train.chart import figures_of
from splitbench.commands.train.job import corpus_parts, eval_sources
from splitbench.commands.train.options import TrainOptions
from splitbench.commands.train.result import Training
from splitbench.commands.train.training import TrainRun
from splitbench.document.blocks import Paragraph
from splitbench.document.html import HtmlWriter, table_html
from splitbench.document.stripes.html import rows_html
from splitbench.errors import SplitbenchError
from splitbench.jobs import session
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles
from splitbench.jobs.site_texts import built_in_texts, corpora
from splitbench.metrics.cells import Stripe, whole_stripe
from splitbench.sources.tokenizers.prepare import prepare

_EXCERPT_CHARACTERS = 1_000
_MERGES_SHOWN = 8

_latest: dict[str, TrainRun] = {}


def run(
    question: str,
    languages: list[str] | None = None,
    files: Listing = (),
    eval_files: Listing = (),
    data: bytes = b"",
    **given: Any,
) -> Steps[dict[str, int]]:
    """Train on the site's texts in these `languages`, or on `files`. Gives the range of sizes.

    In `data`, the `eval_files` follow the others.
    """
    _latest.clear()
    sources, credits = built_in_texts(languages) if languages else (PageFiles(files, data), [])
    others = PageFiles(eval_files, data[sum(length for _, _, length in files) :])
    options = TrainOptions(sources, eval=others or None, **given)
    # It outlives the text, which may be large.
    training = TrainRun(replace(options, sources=(), eval=None), or_fewer=True)
    training.notes += credits
    training.sources += credits
    with ExitStack() as stack:
        parts = corpus_parts(options, stack)
        yield from training.steps(parts, eval_sources(options, stack, [*corpora.values()]))
    _latest[question] = training
    return {"first": training.start.size, "last": training.size}


def result(
    question: str, size: int, keys: list[str], teaching: Sequence[str] = ()
) -> Steps[Training | None]:
    """At the slider's size, with these tokenizers as points. The `teaching` ones can have none."""
    if not (training := _latest.get(question)):
        return None
    yield from training.comparing([*map(session.tokenizer, keys)])
    notes = (f"{key} is left out: it has no fixed vocabulary." for key in teaching)
    return training.result(size, whole_curve=True).with_warnings(notes)


def at(question: str, size: int, keys: list[str], text: str | None) -> dict[str, object] | None:
    """What follows the slider at once. A `text` of None means the open file."""
    if not (training := _latest.get(question)):
        return None
    whole = session.open_text(text).text
    text = whole[:_EXCERPT_CHARACTERS]
    own = whole_stripe(prepare(training.tokenizer_for(text, size)), text)
    others = (_count(key, session.edition_of(key), text) for key in keys)
    made = size - training.start.size
    start = max(0, made - 1) // _MERGES_SHOWN * _MERGES_SHOWN
    merges = training.merges_between(start, start + _MERGES_SHOWN)
    latest = [Paragraph(blocks.merge_text(merges[made - start - 1]))] if made else []
    return {
        "stripes": rows_html([own, *others]) if text else "",
        "excerpt": text != whole and _EXCERPT_CHARACTERS,
        "marks": figures_of(training.points(size)),
        "merges": table_html(blocks.merges_table(merges, start + 1)),
        "made": made - start,
        "latest": HtmlWriter().write(latest),
    }


def files(question: str, size: int, name: str) -> dict[str, object]:
    """The tokenizer's `files` as text, and as a folder called `name` in a `zip` in base64."""
    if question not in _latest:
        raise SplitbenchError("The training is gone, since Python had to start again.")
    written = _latest[question].result(size).files()
    with ZipFile(archive := io.BytesIO(), "w") as folder:
        for filename, data in written.items():
            entry = ZipInfo(f"{name}/{filename}")
            entry.external_attr = 0o100644 << 16
            folder.writestr(entry, data, ZIP_DEFLATED)
    texts = {filename: data.decode() for filename, data in written.items()}
    return {"files": texts, "zip": b64encode(archive.getvalue()).decode()}


@lru_cache(16)
def _count(key: str, _edition: str, text: str) -> Stripe:
    """A row with no boxes."""
    return whole_stripe(session.tokenizer(key), text)._replace(cells=())
