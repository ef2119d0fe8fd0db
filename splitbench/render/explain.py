"""An explanation as text and as flat rows, and the parts that its HTML shares with them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from splitbench.measure.explain.results import Explanation, Piece, Step
from splitbench.render.escape import for_terminal
from splitbench.render.table import Column, Row, Table
from splitbench.render.width import display_width, pad

BYTE_LEVEL_NOTE = "This model works on UTF-8 bytes, each written as one character: Ġ is a space."
_AROUND = 8
_MAX_ALIGNED = 48


def distinct_pieces(explanation: Explanation) -> list[Piece]:
    """The pieces that went to the model, each once."""
    return [*{piece.text: piece for piece in explanation.pieces if not piece.added}.values()]


def window(step: Step) -> range:
    """The places to show of a step's tokens: in a long piece, those around the change."""
    if step.focus is None or len(step.tokens) <= 3 * _AROUND:
        return range(len(step.tokens))
    return range(max(step.focus - _AROUND, 0), min(step.focus + _AROUND + 1, len(step.tokens)))


def figure(step: Step) -> str:
    """A step's rank or score, if it has one."""
    if step.rank is not None:
        return f"rank {step.rank:,}"
    return "" if step.score is None else f"score {step.score:.3f}"


def all_steps(piece: Piece) -> list[Step]:
    """The steps, with the runner-up after the path that beat it."""
    return [piece.steps[0], *([piece.runner_up] if piece.runner_up else []), *piece.steps[1:]]


def training_table(explanation: Explanation) -> Table:
    columns = (Column("rank", "rank", "d"), Column("pair", "pair"), Column("count", "count", ",d"))
    rows = [
        {
            "rank": m.rank,
            "pair": f"[{m.left}] + [{m.right}{'‹end›' * m.ends_word}]",
            "count": m.count,
        }
        for m in explanation.training
    ]
    return Table(columns, rows)


def explanation_text(explanation: Explanation) -> str:
    model = f" ({explanation.model})" if explanation.model else ""
    sections = [f"{for_terminal(explanation.tokenizer)}{model}"]
    for title, lines in _sections(explanation):
        sections.append("\n".join([title, *(f"  {line}".rstrip() for line in lines)]))
    return "\n\n".join(sections)


def _boxes(tokens: Sequence[str]) -> str:
    return "".join(f"[{for_terminal(token)}]" for token in tokens)


def _sections(explanation: Explanation) -> Iterator[tuple[str, list[str]]]:
    text = explanation.text
    if explanation.training:
        yield "Training", training_table(explanation).to_text().splitlines()
    if added := [piece.tokens[0] for piece in explanation.pieces if piece.added]:
        yield "Added tokens, taken out first", [_boxes(added)]
    if explanation.changes:
        changes = dict.fromkeys((text[c.start : c.end], c.new) for c in explanation.changes)
        listed = "  ".join(f"{_boxes([old])} → {_boxes([new])}" for old, new in changes)
        yield "Normalized", [for_terminal(explanation.normalized), listed]
    pieces = [_boxes([piece.text for piece in explanation.pieces])]
    yield f"Pieces ({len(explanation.pieces)})", pieces + [BYTE_LEVEL_NOTE] * explanation.byte_level
    if explanation.model:
        yield "Steps", [line for piece in distinct_pieces(explanation) for line in _piece(piece)]
    elif explanation.pieces:
        yield "Rule", [explanation.pieces[0].steps[0].note]
    ids = [] if explanation.ids is None else [" ".join(map(str, explanation.ids))]
    yield f"Tokens ({len(explanation.tokens)})", [_boxes(explanation.tokens), *ids]


def _piece(piece: Piece) -> Iterator[str]:
    yield _boxes([piece.text])
    for start, group in groupby(piece.candidates, lambda candidate: candidate.start):
        listed = (f"{_boxes([c.token])} {c.score:.2f}{' ✓' * c.chosen}" for c in group)
        yield f"  from {start}: " + "  ".join(listed)
    steps = all_steps(piece)
    states = [*map(_state, steps)]
    width = min(max(map(display_width, states)), _MAX_ALIGNED)
    for step, state in zip(steps, states, strict=True):
        remark = ", ".join(filter(None, (for_terminal(step.note), figure(step))))
        yield f"  {pad(state, width)}  {remark}"


def _state(step: Step) -> str:
    shown = window(step)
    tokens = _boxes(step.tokens[shown.start : shown.stop])
    return "…" * (shown.start > 0) + tokens + "…" * (shown.stop < len(step.tokens))


def step_rows(explanation: Explanation) -> list[Row]:
    """One flat row for each step of each piece."""
    return [
        {
            "tokenizer": explanation.tokenizer,
            "piece_number": number,
            "piece": piece.text,
            "step": at,
            "note": step.note,
            "rank": step.rank,
            "score": step.score,
            "state": _state(step),
        }
        for number, piece in enumerate(explanation.pieces)
        for at, step in enumerate(all_steps(piece))
    ]


def summary(explanation: Explanation) -> dict[str, object]:
    """What JSON output holds beside the rows."""
    return {
        "tokenizer": explanation.tokenizer,
        "model": explanation.model,
        "text": explanation.text,
        "normalized": explanation.normalized,
        "changes": [*map(asdict, explanation.changes)],
        "pieces": [
            {
                "text": piece.text,
                "added": piece.added,
                "tokens": piece.tokens,
                "candidates": [*map(asdict, piece.candidates)],
            }
            for piece in explanation.pieces
        ],
        "training": [*map(asdict, explanation.training)],
        "tokens": explanation.tokens,
        "ids": explanation.ids,
    }
