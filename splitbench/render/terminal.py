"""Stripes for a screen: wrapped to its width, and in colour if it has any."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from rich.text import Text

from splitbench.render.stripes import Label, Stripe, cells_and_bar, headings, labels
from splitbench.render.width import display_width

# Black on pale colours reads the same in a light and a dark terminal.
_TOKEN_STYLES = [f"color(16) on color({number})" for number in (153, 223, 151, 183, 230)]
_LOSS_STYLES = {"unknown": "color(231) on color(124)", "dropped": "dim"}


def terminal_stripes(stripes: Sequence[Stripe], width: int, *, colour: bool) -> Text:
    """Lines of at most `width` columns. Colour takes the place of the bar."""
    draw = _coloured if colour else _plain
    rows = [
        Text("\n").join([Text(heading, "bold" if colour else ""), *draw(stripe, width)])
        for heading, stripe in zip(headings(stripes), stripes, strict=True)
    ]
    return Text("\n\n").join(rows)


def _plain(stripe: Stripe, width: int) -> Iterator[Text]:
    for line in _wrap(labels(stripe.cells), width):
        yield from map(Text, cells_and_bar(label for _, label in line))


def _coloured(stripe: Stripe, width: int) -> Iterator[Text]:
    palette = cycle(_TOKEN_STYLES)
    styles = [_LOSS_STYLES.get(cell.kind) or next(palette) for cell in stripe.cells]
    for line in _wrap(labels(stripe.cells), width):
        yield Text.assemble(*((label.text, styles[index]) for index, label in line))


def _wrap(row: Iterable[Label], width: int) -> Iterator[list[tuple[int, Label]]]:
    """Lines of labels, each with its cell's index. Only a cell wider than a line is cut."""
    line: list[tuple[int, Label]] = []
    used = 0
    for index, label in enumerate(row):
        for part in _parts(label.text, width):
            if line and used + display_width(part) > width:
                yield line
                line, used = [], 0
            line.append((index, label._replace(text=part)))
            used += display_width(part)
    if line:
        yield line


def _parts(text: str, width: int) -> Iterator[str]:
    start = 0
    if display_width(text) > width:
        for end in range(2, len(text) + 1):
            if end - 1 > start and display_width(text[start:end]) > width:
                yield text[start : end - 1]
                start = end - 1
    yield text[start:]
