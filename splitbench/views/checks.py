"""The Vocabulary view's audit and diff. The page holds each result as the text of its JSON file."""

from collections.abc import Generator
from contextlib import nullcontext
from functools import lru_cache
from typing import Any

from splitbench.render.renderer import Display
from splitbench.render.writer import renderer_for, renderer_of, write
from splitbench.result import Result
from splitbench.sources.results import parse_saved
from splitbench.steps import reporting
from splitbench.jobs import session
from splitbench.views._files import Listing, names_in, open_listed

_EXAMPLES = 50


def run(
    keys: list[str], files: Listing = (), data: bytes = b"", **reading: Any
) -> Generator[dict[str, object], None, str]:
    """The result file of "audit" or "diff", with `files` as the corpus."""
    tokenizers, sources = [*map(session.tokenizer, keys)], names_in(files)
    result: Result
    with open_listed(files, data, **reading) if files else nullcontext() as corpus:
        if True:
            from splitbench.measure.diff.run import diff_steps

            diffing = diff_steps(tokenizers, corpus)
            result = yield from reporting(diffing, lambda s: _report(s.done / s.total, s.label))
            result.signature["corpora"] = [{"name": name} for name in sources]
    return write(result, "json")


def read(name: str, data: bytes) -> dict[str, str]:
    """Check a saved result, and return its kind and its text."""
    result = _result(data, name)
    return {"task": result.kind, "file": write(result, "json")}


def draw(file: str) -> dict[str, object]:
    shown = renderer_of(_result(file.encode()))
    notes = [*shown.errors(), *shown.notes()]
    return {"html": shown.fragment(), "notes": notes, "verdict": shown.headline()[0].heading}


def export(file: str, form: str) -> str:
    """As the command writes it with `--details`, since the page shows everything."""
    return write(_result(file.encode()), form, Display(details=True))


@lru_cache(1)
def _result(data: bytes, name: str = "The result") -> Result:
    saved = parse_saved(data, name)
    if saved.kind != "diff":
        saved.expect("audit", "This view opens a saved audit or diff.")
    ((_, result),) = renderer_for(saved.kind).combine([saved])
    return result


def _report(fraction: float, label: str) -> dict[str, object]:
    return {"fraction": fraction, "label": label[:1].upper() + label[1:]}
