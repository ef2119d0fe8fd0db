"""What `splitbench compare` writes, in each format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from splitbench.measure.benchmark import BenchmarkResult
from splitbench.measure.signature import Signature
from splitbench.render.cells import window_cells
from splitbench.render.document import html_page, json_document
from splitbench.render.html import rows_html, stripes_css
from splitbench.render.stripes import Stripe, legend, stripes_text
from splitbench.render.summary import (
    comparison_table,
    fidelity_table,
    render_summary_table,
    result_row,
)
from splitbench.render.svg import rows_svg
from splitbench.render.table import data_table
from splitbench.tokenizer import Tokenizer

_TITLE = "How tokenizers cut a text"


@dataclass(frozen=True)
class Report:
    """Figures for a text of `length` characters, and stripes for its part from `start` to `end`."""

    results: Sequence[BenchmarkResult]
    signature: Signature
    stripes: Sequence[Stripe]
    start: int
    end: int
    length: int

    @property
    def extent(self) -> str:
        """A sentence for the reader if the stripes show only a part of the text, else ""."""
        if self.end - self.start in (0, self.length):
            return ""
        return (
            f"The stripes show characters {self.start:,} to {self.end:,} of {self.length:,}; "
            "the figures are for the whole text."
        )


def build(
    tokenizers: Sequence[Tokenizer],
    results: Sequence[BenchmarkResult],
    signature: Signature,
    text: str,
    *,
    start: int,
    size: int,
) -> Report:
    """Cut a window of `size` characters for each tokenizer, and put it with the results."""
    stripes = [
        Stripe(result.name, result.token_count, window_cells(tokenizer, text, start, size).cells)
        for tokenizer, result in zip(tokenizers, results, strict=True)
        if size
    ]
    return Report(results, signature, stripes, start, min(start + size, len(text)), len(text))


def figures_text(report: Report) -> str:
    """All that follows the stripes: two tables, as one would not fit in 80 columns."""
    return _paragraphs(
        "\n".join(filter(None, (*legend(report.stripes), report.extent))),
        render_summary_table(report.results),
        fidelity_table(report.results).to_text(),
    )


def _text(report: Report) -> str:
    return _paragraphs(stripes_text(report.stripes), figures_text(report))


def _json(report: Report) -> str:
    spans = {
        stripe.name: [span._asdict() for cell in stripe.cells for span in cell.spans]
        for stripe in report.stripes
    }
    rows = [result_row(result) for result in report.results]
    window = {"start": report.start, "end": report.end}
    return json_document("compare", report.signature, rows, window=window, spans=spans)


def _csv(report: Report) -> str:
    return data_table([result_row(result) for result in report.results]).to_csv()


def _markdown(report: Report) -> str:
    stripes = _paragraphs(stripes_text(report.stripes), "\n".join(legend(report.stripes)))
    # A fence is longer than any run of backticks inside it.
    fence = "`" + max(["``", *re.findall("`+", stripes)], key=len)
    block = f"{fence}text\n{stripes}\n{fence}" if stripes else ""
    return _paragraphs(block, report.extent, comparison_table(report.results).to_markdown())


def _html(report: Report) -> str:
    parts = (
        f"<h1>{_TITLE}</h1>",
        report.extent and f"<p>{report.extent}</p>",
        rows_html(report.stripes),
        comparison_table(report.results).to_html("Counts and timings for the whole text"),
    )
    return html_page(_TITLE, _paragraphs(*parts), css=stripes_css())


def _svg(report: Report) -> str:
    return rows_svg(report.stripes)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": _text,
    "json": _json,
    "csv": _csv,
    "markdown": _markdown,
    "html": _html,
    "svg": _svg,
}
