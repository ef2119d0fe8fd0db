"""A training's tables."""

from collections.abc import Sequence
from typing import Any

from splitbench.commands.train.result import CurvePoint, EarlyMerge, Training, TrainProgress
from splitbench.document.figures import LOSS_MARK, share, size
from splitbench.document.grouping import grouped
from splitbench.engine.byte_alphabet import unspell
from splitbench.render.sections import Section
from splitbench.render.table import Column, Table
from splitbench.sources.texts.languages import language

_BAR, _MOST_WITH_BARS = 12, 3
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LOSS = f"{LOSS_MARK} Loses that share of the text, so its length says nothing."


def curves(training: Training) -> dict[str, list[CurvePoint]]:
    """By language, the trained tokenizer's points from the smallest size up."""
    points = sorted((row for row in training.rows if row.trained), key=lambda p: p.vocab_size or 0)
    return grouped(points, lambda point: point.language)


def summary(training: Training) -> Section:
    by_language, base = curves(training), training.extends
    rows = [
        vars(one)
        | {
            "name": language(one.language).name,
            "before": _figure(by_language[one.language][0]),
            "after": _figure(by_language[one.language][-1]),
        }
        for one in training.languages
    ]
    columns = [
        Column("name", "language"),
        *[Column("before", "before", _shown)] * bool(base),
        Column("after", "bytes/token", _shown),
        *[Column("gain", "fewer tokens", share)] * bool(base),
        Column("trained_bytes", "trained on", size),
        Column("share", "share", share),
        Column("held_out_bytes", "held out", size),
    ]
    last = next(iter(by_language.values()))[-1]
    grown = f", extending {base}" if base else ""
    heading = f"{last.tokenizer}: {last.vocab_size:,} tokens{grown}"
    remarks = ["Bytes per token on held-out text: more is better. The share includes the weights."]
    return Section(heading, Table(columns, rows), remarks + _loss_remark(training, trained=True))


def by_size(training: Training, *, bars: bool) -> Section | None:
    """The curve at each doubling, with the other tokenizers in their places."""
    points = [row for row in training.rows if row.tokens is not None]
    if not (own := [point.vocab_size or 0 for point in points if point.trained]):
        return None
    zero, ends = min(own) if training.extends else 0, (min(own), max(own))
    points = [
        point
        for point in sorted(points, key=lambda point: (not point.vocab_size, point.vocab_size or 0))
        if not point.trained
        or point.vocab_size in ends
        or ((point.vocab_size or 0) - zero).bit_count() == 1
    ]
    keys = sorted({point.language for point in points})
    most = max((point.bytes_per_token or 0 for point in points if not point.lossy), default=0)
    rows = []
    for line in grouped(points, lambda p: (p.tokenizer, p.trained, p.vocab_size)).values():
        row: dict[str, Any] = {"tokenizer": line[0].tokenizer, "vocab_size": line[0].vocab_size}
        for point in line:
            row[f"in {point.language}"] = figure = _figure(point)
            row[f"bar {point.language}"] = (
                _bar(figure / most) if most and isinstance(figure, float) else ""
            )
        rows.append(row)
    columns = [Column("tokenizer", "tokenizer"), Column("vocab_size", "size", ",")]
    for key in keys:
        columns.append(Column(f"in {key}", language(key).name, _shown))
        if bars and len(keys) <= _MOST_WITH_BARS:
            columns.append(Column(f"bar {key}", "", missing=""))
    remarks = _loss_remark(training, trained=False)
    return Section("Bytes per token by vocabulary size", Table(columns, rows), remarks, labels=2)


def matches(training: Training) -> Section | None:
    others = [row for row in training.rows if not row.trained]
    if not any(point.matched_at for point in others):
        return None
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
    table = Table([Column("name", "language"), *columns], rows)
    return Section("The size that matches each other tokenizer", table, [remark])


def merges(some: Sequence[EarlyMerge], first: int = 1) -> Table:
    rows = [
        {
            "step": step,
            "left": token_text(merge.left),
            "right": token_text(merge.right),
            "token": token_text(merge.left + merge.right),
            "count": merge.count,
        }
        for step, merge in enumerate(some, first)
    ]
    names = (Column(key, key) for key in ("left", "right", "token"))
    columns = [Column("step", "merge", ","), *names, Column("count", "count", count_text)]
    return Table(columns, rows).filled()


def first_merges(training: Training) -> Section:
    return Section("The first merges", merges(training.merges))


def merge_text(merge: EarlyMerge) -> str:
    left, right, token = map(token_text, (merge.left, merge.right, merge.left + merge.right))
    times = "once" if merge.count == 1 else f"{count_text(merge.count or 0)} times"
    return f"“{left}” and “{right}” stood side by side {times}, and became “{token}”."


def progress_text(step: TrainProgress) -> str:
    written = size if step.stage == "reading" else "{:,}".format
    of = f" of {written(step.total)}" if step.total else ""
    return f"{step.stage}: {written(step.done)}{of}"


def count_text(count: float) -> str:
    return f"{count:,.2f}".rstrip("0").rstrip(".")


def token_text(token: str) -> str:
    """A token of the byte alphabet for a reader, with a byte that is no character in hex."""
    text = unspell(token.encode("utf-8", "replace").decode()).decode("utf-8", "backslashreplace")
    return text.translate({0x20: "␣", 0x0A: "↵", 0x09: "⇥"})


def _figure(point: CurvePoint) -> float | str | None:
    if point.lossy:
        return f"{LOSS_MARK} {share(point.round_trip_loss or 0)}"
    return point.bytes_per_token


def _shown(figure: float | str) -> str:
    return figure if isinstance(figure, str) else f"{figure:.2f}"


def _loss_remark(training: Training, *, trained: bool) -> list[str]:
    rows = [row for row in training.rows if row.trained or not trained]
    return [_LOSS] * any(row.lossy for row in rows)


def _bar(part: float) -> str:
    whole, eighths = divmod(round(max(part, 0) * _BAR * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()
