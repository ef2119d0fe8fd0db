"""What a training claims against other tokenizers, how sure that is, and on which text."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from splitbench.commands.train.languages import is_named
from splitbench.commands.train.rows import HELD_OUT, CurvePoint, Figure, Measured
from splitbench.document.blocks import Block, Heading, Notes
from splitbench.document.figures import LOSS_MARK, share
from splitbench.document.grouping import listing
from splitbench.document.table import Column, Table, Worded
from splitbench.errors import Message, Remedy
from splitbench.sources.texts.languages import language

if TYPE_CHECKING:
    from splitbench.commands.train.result import Training

_TOO_CLOSE = "too close to call"
_LOSES = "it loses text"
_LANGUAGE = Column("name", "language")
_TEXT = Column("text", "text")
_OTHER = Column("other", "against")
_VERDICT = Column("verdict", "yours needs")

_Other = tuple[Measured, CurvePoint, Figure]


def span(low: Any, high: Any, show: Callable[[Any], str]) -> str | None:
    """An interval in words. Its upper end may be out of reach."""
    if low is None:
        return None
    return Worded(f"{show(low)} or more" if high is None else f"{show(low)} to {show(high)}", low)


def interval_column(key: str = "interval") -> Column:
    """For what `span` gives."""
    return Column(key, "95% interval", str)


def claims(training: "Training") -> Iterator[Block]:
    """Each rests on text from another source, where the language has some."""
    bases = [basis for basis, *_ in training.texts()]
    others = [(text, *one) for text in bases for one in text.points if not one[0].trained]
    sections = []
    if training.extends and bases:
        sections.append((f"What it saves over {training.extends}", _gains(bases)))
    if any(point.relative_tokens for _, point, _ in others):
        heading = f"At {training.size:,} tokens, against each other tokenizer"
        sections.append((heading, _relative_tokens(others)))
    if any(point.matched_at or point.relative_tokens for _, point, _ in others):
        sections.append(("The size that matches each other tokenizer", _matches(others)))
    for heading, table in sections:
        yield Heading(heading)
        yield table.filled()
        # Each table has its notes, since it may be exported alone.
        yield Notes([*_remarks(table, bases)])


def _gains(bases: Sequence[Measured]) -> Table:
    rows = []
    for text in bases:
        low, high = text.language.gain_low, text.language.gain_high
        verdict = None if low is None else "fewer" if low > 0 else _TOO_CLOSE if high else "as many"
        figures = {"gain": text.language.gain, "interval": span(low, high, share)}
        rows.append(_where(text) | figures | {"verdict": verdict})
    columns = [Column("gain", "fewer tokens", share), interval_column(), _VERDICT]
    return Table([_LANGUAGE, *columns, _TEXT], rows, title="Savings")


def _relative_tokens(others: Sequence[_Other]) -> Table:
    rows = [
        _where(text)
        | {
            "other": point.tokenizer,
            "ratio": point.relative_tokens,
            "interval": span(point.relative_tokens_low, point.relative_tokens_high, _ratio),
            "verdict": _LOSES if figure.lossy else _verdict(point),
        }
        for text, point, figure in others
    ]
    columns = [Column("ratio", "your tokens / its", _ratio), interval_column(), _VERDICT]
    return Table([_LANGUAGE, _OTHER, *columns, _TEXT], rows, title="Relative tokens", labels=2)


def _verdict(point: CurvePoint) -> str | None:
    low, high = point.relative_tokens_low, point.relative_tokens_high
    if low is None or high is None:
        return None
    if low == high == 1:
        return "as many"
    return "fewer" if high < 1 else "more" if low > 1 else _TOO_CLOSE


def _matches(others: Sequence[_Other]) -> Table:
    rows = []
    for text, point, figure in others:
        row = _where(text) | {"other": point.tokenizer, "size": point.matched_at}
        row["interval"] = span(point.matched_at_low, point.matched_at_high, "{:,}".format)
        if figure.lossy:
            row["remark"] = _LOSES
        elif text.is_above_ceiling(figure):
            row["remark"] = "above the split pattern's ceiling"
        elif point.matched_at_low and not point.matched_at_high:
            row["remark"] = _TOO_CLOSE
        if not point.matched_at:
            row["size"] = LOSS_MARK if figure.lossy else "not reached"
        rows.append(row)
    columns = [
        Column("size", "size", lambda size: size if isinstance(size, str) else f"{size:,}"),
        interval_column(),
        _TEXT,
        Column("remark", "remark", missing=""),
    ]
    return Table([_LANGUAGE, _OTHER, *columns], rows, title="Matching sizes", labels=2)


def _remarks(table: Table, bases: Sequence[Measured]) -> Iterator[str]:
    if any(row["interval"] for row in table.rows):
        yield "The intervals pair the two tokenizers on the same documents."
    if keys := [text.language.language for text in bases if text.name == HELD_OUT]:
        names = listing(language(key).name for key in keys)
        caveat = (
            f"{'This' if len(keys) == len(bases) else f'For {names}, this'} rests on held-out text "
            "only, which is like the training text. On other text, yours may do much worse."
        )
        naming = "Or name a file for its language, as hindi.txt, to have the built-in text."
        is_unnamed = not all(map(is_named, keys))
        yield Message(caveat, Remedy.EVAL, naming if is_unnamed else "")


def _where(text: Measured) -> dict[str, Any]:
    return {"name": language(text.language.language).name, "text": text.name}


def _ratio(ratio: float) -> str:
    return f"{ratio:.3f}"
