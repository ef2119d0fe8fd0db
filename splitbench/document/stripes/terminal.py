"""Stripes for a screen: wrapped to its width, and in colour if it has any."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from rich.text import Text

from splitbench.document.stripes.text import Label, cells_and_bar, headings, labels
from splitbench.document.width import fitted
from splitbench.metrics.cells import Stripe

# Black on pale colours reads the same in a light and a dark terminal.
_TOKEN_STYLES = [f"color(16) on color({number})" for number in (153, 223, 151, 183, 230)]
_TEMPLATE_STYLES = [f"color(231) on color({number})" for number in (238, 241)]
_LOSS_STYLES = {
    "unknown": "color(231) on color(124)",
    "damaged": "color(231) on color(130)",
    "dropped": "dim",
}


def terminal_stripes(stripes: Sequence[Stripe], width: int, *, colour: bool) -> Text:
    """Lines of at most `width` columns. Colour takes the place of the bar."""
    draw = _coloured if colour else _plain
    rows = [
        Text("\n").join([Text(heading, "bold" if colour else ""), *draw(stripe, width)])
        for heading, stripe in zip(headings(stripes), stripes, strict=True)
    ]
    return Text("\n\n").join(rows)


def _plain(stripe: Stripe, width: int) -> Iterator[Text]:
    row = [*labels(stripe)]
    for line in fitted((label.text for label in row), width):
        yield from map(Text, cells_and_bar(row[at]._replace(text=part) for at, part in line))


def _coloured(stripe: Stripe, width: int) -> Iterator[Text]:
    return label_lines([*labels(stripe)], width)


def label_lines(row: Sequence[Label], width: int) -> Iterator[Text]:
    """The labels in colour, in lines of at most `width` columns."""
    palettes = cycle(_TOKEN_STYLES), cycle(_TEMPLATE_STYLES)
    styles = [_LOSS_STYLES.get(label.kind) or next(palettes[label.template]) for label in row]
    for line in fitted((label.text for label in row), width):
        yield Text.assemble(*((part, styles[at]) for at, part in line))
