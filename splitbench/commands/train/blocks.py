"""A training as it is shown: each language's figure, the curve, and what matches the others."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from splitbench.commands.train.ceiling import ceiling_notes
from splitbench.commands.train.chart import curve_chart, panels_of
from splitbench.commands.train.claims import claims, interval_column, span
from splitbench.commands.train.rows import EarlyMerge, Figure, Measured
from splitbench.document.blocks import Block, Chart, Fold, Heading, Notes
from splitbench.document.figures import LOSS_MARK, share, size
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.engine.byte_alphabet import unspell
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.train.result import Training

_BAR_CELLS = 12
_MOST_WITH_BARS = 3
_PANELS_IN_A_PAGE = 24
_LOSS = f"{LOSS_MARK} Loses that share of the text, so its length says nothing."
_READING = "Bytes per token: more is better. The share includes the weights."
_CEILING = (
    "The ceiling is a token for each piece: no vocabulary with this split pattern does better."
)


def all_sections(training: "Training") -> Iterator[Block]:
    texts = [text for some in training.texts() for text in some]
    yield Heading(_heading(training), name="training")
    if panels_of(training):
        # A browser takes long over many panels.
        yield Chart("curve", partial(curve_chart, training, _PANELS_IN_A_PAGE))
    yield _languages_table(training, texts)
    ceilings = [_CEILING, *ceiling_notes(training)] if any(text.ceiling for text in texts) else []
    yield Notes([_READING, *_loss_notes(text.points[0][1] for text in texts), *ceilings])
    yield from claims(training)
    yield from _by_size(training, texts)
    # With notes that say nothing in their place, Markdown too leaves these to the details.
    yield Fold("The first merges", [merges_table(training.merges)], instead=[Notes([])])


def _heading(training: "Training") -> str:
    name = next(row.tokenizer for row in training.rows if row.trained)
    heading = f"{name}: {training.size:,} tokens"
    if training.extends:
        heading += f", extending {training.extends}"
    if training.larger:
        heading += f", on a curve up to {max(row.vocab_size or 0 for row in training.larger):,}"
    return heading


def _languages_table(training: "Training", texts: Sequence[Measured]) -> Table:
    by_language = grouped(texts, lambda text: text.language.language)
    rows = []
    for one in training.languages:
        own = [_end_figures(text, training.size) for text in by_language.get(one.language, ())]
        first, *others = ({"name": language(one.language).name} | row for row in own or [{}])
        rows += [first | {"trained": one.trained_bytes, "share": one.share}, *others]
    columns = [
        Column("name", "language"),
        Column("text", "text"),
        *([Column("before", "before", _shown)] if training.extends else []),
        Column("after", "bytes/token", _shown),
        interval_column(),
        Column("ceiling", "ceiling", _shown),
        Column("bytes", "text size", size),
        Column("trained", "trained on", size, missing=""),
        Column("share", "share", share, missing=""),
    ]
    return Table(columns, rows, title="Languages", labels=2).filled()


def _end_figures(text: Measured, vocab_size: int) -> dict[str, Any]:
    curve = text.own(vocab_size)
    end = curve[-1]
    interval = span(end.bytes_per_token_low, end.bytes_per_token_high, _shown)
    return {
        "text": text.name,
        "bytes": end.bytes,
        "before": _figure(curve[0]),
        "after": _figure(end),
        "interval": None if end.lossy else interval,
        "ceiling": text.ceiling,
    }


def _by_size(training: "Training", texts: Sequence[Measured]) -> Iterator[Block]:
    """The curve at each doubling, with the other tokenizers in their places."""
    cells = [(point, figure, at) for at, text in enumerate(texts) for point, figure in text.points]
    if not (own := [point.vocab_size or 0 for point, _, _ in cells if point.trained]):
        return
    zero, ends = min(own) if training.extends else 0, (min(own), training.size, max(own))
    lines = grouped(cells, lambda cell: (cell[0].vocab_size, cell[0].trained, cell[0].tokenizer))
    rows = [
        {"tokenizer": name, "vocab_size": vocab_size}
        | {str(at): _figure(figure) for _, figure, at in line}
        for (vocab_size, trained, name), line in lines.items()
        if not trained or vocab_size in ends or ((vocab_size or 0) - zero).bit_count() == 1
    ]
    rows.sort(key=lambda row: (not row["vocab_size"], row["vocab_size"] or 0))
    bar = _BAR_CELLS if len(texts) <= _MOST_WITH_BARS else 0
    titles = (f"{language(text.language.language).name}, {text.name}" for text in texts)
    columns = [
        Column("tokenizer", "tokenizer"),
        Column("vocab_size", "size", ","),
        *(Column(str(at), title, _shown, bar=bar) for at, title in enumerate(titles)),
    ]
    yield Heading("Bytes per token by vocabulary size")
    yield Table(columns, rows, title="Sizes", labels=2)
    yield Notes(_loss_notes(figure for _, figure, _ in cells))


def merges_table(some: Sequence[EarlyMerge], first: int = 1) -> Table:
    rows = [
        {
            "step": step,
            "left": _token_text(merge.left),
            "right": _token_text(merge.right),
            "token": _token_text(merge.left + merge.right),
            "count": merge.count,
        }
        for step, merge in enumerate(some, first)
    ]
    names = (Column(key, key) for key in ("left", "right", "token"))
    columns = [Column("step", "merge", ","), *names, Column("count", "count", _count_text)]
    return Table(columns, rows, title="First merges").filled()


def merge_text(merge: EarlyMerge) -> str:
    left, right, token = map(_token_text, (merge.left, merge.right, merge.left + merge.right))
    times = "once" if merge.count == 1 else f"{_count_text(merge.count or 0)} times"
    return f"“{left}” and “{right}” stood side by side {times}, and became “{token}”."


def _count_text(count: float) -> str:
    return f"{count:,.2f}".rstrip("0").rstrip(".")


def _token_text(token: str) -> str:
    """A token of the byte alphabet for a reader, with a byte that is no character in hex."""
    text = unspell(token.encode("utf-8", "replace").decode()).decode("utf-8", "backslashreplace")
    return text.translate({0x20: "␣", 0x0A: "↵", 0x09: "⇥"})


def _figure(figure: Figure) -> float | str | None:
    if figure.lossy:
        return f"{LOSS_MARK} {share(figure.round_trip_loss or 0)}"
    return figure.bytes_per_token


def _shown(figure: float | str) -> str:
    return figure if isinstance(figure, str) else f"{figure:.2f}"


def _loss_notes(figures: Iterable[Figure]) -> list[str]:
    return [_LOSS] if any(figure.lossy for figure in figures) else []
