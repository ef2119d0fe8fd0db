"""Stripes in plain text: each token in brackets, over a bar that alternates with the tokens.

The bar drifts in a terminal that draws the parts of an emoji sequence separately.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from splitbench.document.escape import for_terminal
from splitbench.document.stripes.bidi import has_right_to_left
from splitbench.document.width import display_width, fitted, pad
from splitbench.metrics.cells import Cell, Cut, Kind, Stripe, Training, hex_bytes, training_of
from splitbench.tokenizer import WHITESPACE

_LEGEND: dict[Kind, str] = {
    "shared": "[x ×2 bytes] is text that several tokens share",
    "unknown": "[unknown:x] became the unknown token",
    "damaged": "[damaged:x] does not come back whole from its tokens",
    "dropped": "{ } and {dropped:x} are in no token",
}
_TEMPLATE = "(x) is a token of the chat template, and [x] one of a message"
_TRAINING_MARKS: dict[Training, str] = {"trained": "^", "partly-trained": ":"}
_TRAINING_LEGEND: dict[Training, str] = {
    "trained": "^^^ is under the trained tokens, on which the loss falls",
    "partly-trained": "::: is under tokens of which only some are trained",
}
_LIMIT_MARK = "!"
_CUT_MARKS: dict[Cut, str] = {"cut-off": "x", "partly-cut-off": "/"}
_CUT_LEGEND = "What follows <cut off at N> is past the model's limit, with xxx under it or dimmed"
_CUT_STYLES = {
    _LIMIT_MARK: "bold color(231) on color(124)",
    _CUT_MARKS["cut-off"]: "dim",
    _CUT_MARKS["partly-cut-off"]: "underline",
}
_TRAINING_STYLE = "bold green"
# Black on pale colours reads the same in a light and a dark terminal.
_TOKEN_STYLES = [f"color(16) on color({number})" for number in (153, 223, 151, 183, 230)]
_TEMPLATE_STYLES = [f"color(231) on color({number})" for number in (238, 241)]
_LOSS_STYLES = {
    "unknown": "color(231) on color(124)",
    "damaged": "color(231) on color(130)",
    "dropped": "dim",
}


class Label(NamedTuple):
    """A cell as it is written, and the character that its bar is made of."""

    text: str
    mark: str
    kind: Kind
    template: bool = False

    @property
    def bar(self) -> str:
        return self.mark * display_width(self.text)


def stripe_lines(
    stripe: Stripe, width: int | None, *, ids: bool = False, colour: bool = False
) -> Iterator[list[tuple[str, str]]]:
    """Lines of (text, style), wrapped if there is a `width`.

    Colour takes the place of the bar, except under trained tokens.
    """
    if stripe.note and not stripe.cells:  # A prompt that is counted by a rule has no tokens.
        return
    row = [*labels(stripe, ids=ids)]
    if width and colour:
        yield from label_lines(row, width)
        return
    lines = [row]
    if width:
        parts = fitted((label.text for label in row), width)
        lines = [[row[at]._replace(text=part) for at, part in line] for line in parts]
    for line in lines:
        yield from ([(text, "")] for text in cells_and_bar(line))


def label_lines(row: Sequence[Label], width: int) -> Iterator[list[tuple[str, str]]]:
    """The labels with their colours, in lines of at most `width` columns."""
    palettes = cycle(_TOKEN_STYLES), cycle(_TEMPLATE_STYLES)
    styles = [_own_style(label) or next(palettes[label.template]) for label in row]
    for line in fitted((label.text for label in row), width):
        yield [(part, styles[at]) for at, part in line]
        if bar := "".join(_training_bar(row[at], part) for at, part in line).rstrip():
            yield [(bar, _TRAINING_STYLE)]


def _own_style(label: Label) -> str | None:
    return _CUT_STYLES.get(label.mark) or _LOSS_STYLES.get(label.kind)


def _training_bar(label: Label, part: str) -> str:
    return (label.mark if label.mark in _TRAINING_MARKS.values() else " ") * display_width(part)


def headings(stripes: Sequence[Stripe]) -> list[str]:
    """Each name, padded to the longest, with its count."""
    names = [for_terminal(stripe.name) for stripe in stripes]
    width = max(map(display_width, names), default=0)
    rows = zip(names, stripes, strict=True)
    return [
        f"{pad(name, width)} ({stripe.token_count} tokens{stripe.note and ': '}{stripe.note})"
        for name, stripe in rows
    ]


def legend(stripes: Sequence[Stripe]) -> list[str]:
    """A line for each unusual kind of cell that the stripes hold."""
    cells = [cell for stripe in stripes for cell in stripe.cells]
    kinds = {cell.kind for cell in cells}
    trainings = {training_of(cell.trained) for cell in cells}
    lines = [_TEMPLATE] if any(cell.template for cell in cells) else []
    if any(stripe.cutoff for stripe in stripes):
        lines.append(_CUT_LEGEND)
    lines += [line for training, line in _TRAINING_LEGEND.items() if training in trainings]
    return lines + [line for kind, line in _LEGEND.items() if kind in kinds]


def labels(stripe: Stripe, *, ids: bool = False) -> Iterator[Label]:
    marks = cycle("=-")
    # After right-to-left text, digits would join it and part from their bytes. A letter ends it.
    times = "x" if has_right_to_left("".join(cell.text for cell in stripe.cells)) else "×"

    def boxed(inside: str, kind: Kind, *numbers: int | None) -> Label:
        note = "".join(f" #{number}" for number in numbers if ids and number is not None)
        return Label(f"[{inside}{note}]", next(marks), kind)

    def special(tokens: Iterable[tuple[str, int]]) -> Iterator[Label]:
        return (boxed(f"special:{for_terminal(token)}", "token", id_) for token, id_ in tokens)

    def label_of(cell: Cell) -> Label:
        shown = for_terminal(cell.text)
        if cell.kind == "dropped":
            reason = "dropped:" if cell.text.strip(WHITESPACE) else ""
            return Label(f"{{{reason}{shown}}}", ".", cell.kind)
        label = boxed(_inside(cell, shown, times), cell.kind, *(span.id for span in cell.spans))
        if cell.template:
            label = Label(f"({label.text[1:-1]})", "~", cell.kind, True)
        if training := training_of(cell.trained):
            label = label._replace(mark=_TRAINING_MARKS[training])
        return label

    yield from special(stripe.before)
    yield from _with_limit(map(label_of, stripe.cells), stripe)
    yield from special(stripe.after)


def _with_limit(row: Iterable[Label], stripe: Stripe) -> Iterable[Label]:
    """`row` has a label for each of the stripe's cells."""
    if not (cutoff := stripe.cutoff):
        return row
    from splitbench.document.stripes.limit import mark_among

    counts = [len(cell.spans) for cell in stripe.cells]
    mark = mark_among(counts, cutoff.kept_of(stripe.cells), cutoff.limit)
    marked = [
        label._replace(mark=_CUT_MARKS.get(mark.cut_of(index), label.mark))
        for index, label in enumerate(row)
    ]
    if mark.label:
        marked.insert(mark.place, Label(f"<{mark.label}>", _LIMIT_MARK, "token"))
    return marked


def cells_and_bar(row: Iterable[Label]) -> tuple[str, str]:
    drawn = list(row)
    return "".join(label.text for label in drawn), "".join(label.bar for label in drawn)


def _inside(cell: Cell, shown: str, times: str) -> str:
    count = f" {times}{len(cell.spans)}" if len(cell.spans) > 1 else ""
    if cell.kind == "shared":
        return f"{shown}{count} {hex_bytes(cell)}"
    if cell.kind in ("unknown", "damaged"):
        return f"{cell.kind}:{shown}{count}"
    return shown or for_terminal(cell.spans[0].token)
