"""A training as it is shown: each language's figure, the curve, and what matches the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from splitbench.commands.train.chart import curve_chart, drawn_languages
from splitbench.document.blocks import Block, Chart, Fold, Heading, Notes
from splitbench.document.figures import LOSS_MARK, share, size
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.engine.byte_alphabet import unspell
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.train.result import CurvePoint, EarlyMerge, Training

_BAR_CELLS = 12
_MOST_WITH_BARS = 3
_PANELS_IN_A_PAGE = 24
_LOSS = f"{LOSS_MARK} Loses that share of the text, so its length says nothing."
_READING = "Bytes per token on held-out text: more is better. The share includes the weights."


def all_sections(training: "Training") -> Iterator[Block]:
    yield Heading(_heading(training), name="training")
    if keys := drawn_languages(training):
        yield Chart("curve", partial(_first_panels, training, keys))
    yield _languages_table(training)
    yield Notes([_READING, *_loss_notes(row for row in training.rows if row.trained)])
    yield from _by_size(training)
    yield from _matches(training)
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


def _languages_table(training: "Training") -> Table:
    points = sorted((row for row in training.rows if row.trained), key=lambda p: p.vocab_size or 0)
    curves = grouped(points, lambda point: point.language)
    rows = [
        vars(one)
        | {
            "name": language(one.language).name,
            "before": _figure(curves[one.language][0]),
            "after": _figure(curves[one.language][-1]),
        }
        for one in training.languages
    ]
    figures = [Column("after", "bytes/token", _shown)]
    if training.extends:
        figures.insert(0, Column("before", "before", _shown))
        figures.append(Column("gain", "fewer tokens", share))
    columns = [
        Column("name", "language"),
        *figures,
        Column("trained_bytes", "trained on", size),
        Column("share", "share", share),
        Column("held_out_bytes", "held out", size),
    ]
    return Table(columns, rows, title="Languages")


def _first_panels(training: "Training", keys: Sequence[str]) -> dict[str, Any]:
    """A browser takes long over many."""
    if len(keys) <= _PANELS_IN_A_PAGE:
        return curve_chart(training)
    rows, larger = (
        [row for row in points if row.language in keys[:_PANELS_IN_A_PAGE]]
        for points in (training.rows, training.larger)
    )
    note = f"These are the first {_PANELS_IN_A_PAGE} of {len(keys)} languages. The tables have all."
    return curve_chart(replace(training, rows=rows, larger=larger), note)


def _by_size(training: "Training") -> Iterator[Block]:
    """The curve at each doubling, with the other tokenizers in their places."""
    points = [row for row in (*training.rows, *training.larger) if row.tokens is not None]
    if not (own := [point.vocab_size or 0 for point in points if point.trained]):
        return
    zero, ends = min(own) if training.extends else 0, (min(own), training.size, max(own))
    points = [
        point
        for point in sorted(points, key=lambda point: (not point.vocab_size, point.vocab_size or 0))
        if not point.trained
        or point.vocab_size in ends
        or ((point.vocab_size or 0) - zero).bit_count() == 1
    ]
    keys = sorted({point.language for point in points})
    rows = [
        {"tokenizer": line[0].tokenizer, "vocab_size": line[0].vocab_size}
        | {f"in {point.language}": _figure(point) for point in line}
        for line in grouped(points, lambda p: (p.tokenizer, p.trained, p.vocab_size)).values()
    ]
    bar = _BAR_CELLS if len(keys) <= _MOST_WITH_BARS else 0
    columns = [
        Column("tokenizer", "tokenizer"),
        Column("vocab_size", "size", ","),
        *(Column(f"in {key}", language(key).name, _shown, bar=bar) for key in keys),
    ]
    yield Heading("Bytes per token by vocabulary size")
    yield Table(columns, rows, title="Sizes", labels=2)
    yield Notes(_loss_notes(training.rows))


def _matches(training: "Training") -> Iterator[Block]:
    others = [row for row in training.rows if not row.trained]
    if not any(point.matched_at for point in others):
        return
    rows = [
        {"name": language(key).name}
        | {f"of {p.tokenizer}": LOSS_MARK if p.lossy else p.matched_at for p in points}
        for key, points in grouped(others, lambda point: point.language).items()
    ]
    columns = [
        Column(f"of {name}", name, lambda at: at if at == LOSS_MARK else f"{at:,}", "not reached")
        for name in dict.fromkeys(point.tokenizer for point in others)
    ]
    remark = "The held-out text is like the training text. On other text, the others may do better."
    yield Heading("The size that matches each other tokenizer")
    yield Table([Column("name", "language"), *columns], rows, title="Matching sizes")
    yield Notes([remark])


def merges_table(some: Sequence["EarlyMerge"], first: int = 1) -> Table:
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


def merge_text(merge: "EarlyMerge") -> str:
    left, right, token = map(_token_text, (merge.left, merge.right, merge.left + merge.right))
    times = "once" if merge.count == 1 else f"{_count_text(merge.count or 0)} times"
    return f"“{left}” and “{right}” stood side by side {times}, and became “{token}”."


def _count_text(count: float) -> str:
    return f"{count:,.2f}".rstrip("0").rstrip(".")


def _token_text(token: str) -> str:
    """A token of the byte alphabet for a reader, with a byte that is no character in hex."""
    text = unspell(token.encode("utf-8", "replace").decode()).decode("utf-8", "backslashreplace")
    return text.translate({0x20: "␣", 0x0A: "↵", 0x09: "⇥"})


def _figure(point: "CurvePoint") -> float | str | None:
    if point.lossy:
        return f"{LOSS_MARK} {share(point.round_trip_loss or 0)}"
    return point.bytes_per_token


def _shown(figure: float | str) -> str:
    return figure if isinstance(figure, str) else f"{figure:.2f}"


def _loss_notes(points: Iterable["CurvePoint"]) -> list[str]:
    return [_LOSS] if any(point.lossy for point in points) else []
