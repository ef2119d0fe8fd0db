"""The histogram of a count."""

from splitbench.commands.count.blocks import bin_label
from splitbench.commands.count.result import Count
from splitbench.document.charts.parts import (
    bar_label,
    bar_length,
    bar_panels,
    chart,
    field,
    ordered,
)
from splitbench.document.charts.theme import Spec
from splitbench.document.escape import for_terminal
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE


def length_histogram(count: Count) -> Spec:
    """A panel for each tokenizer, with a bar for each range of lengths."""
    lossy = {total.tokenizer for total in count.totals if total.lossy}
    records = [
        {
            "tokenizer": for_terminal(one.tokenizer) + LOSSY_MARK * (one.tokenizer in lossy),
            "order": order,
            "tokens": bin_label(one),
            "documents": one.documents,
            "shown": f"{one.documents:,}",
        }
        for order, one in enumerate(count.histogram)
    ]
    x = bar_length("documents", max((one.documents for one in count.histogram), default=0))
    body = bar_panels(
        ordered("tokenizer", "order"),
        ordered("tokens", "order"),
        [{"mark": "bar", "encoding": {"x": x}}, bar_label(x)],
        [field("tokenizer", "nominal"), field("tokens", "nominal"), field("documents", format=",")],
    )
    notes = ["How many documents have so many tokens.", *[LOSSY_NOTE] * bool(lossy)]
    return chart("Documents by length", notes, records, body)
