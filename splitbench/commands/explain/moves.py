"""An explanation as text and as flat rows, and the parts that its HTML shares with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import NamedTuple

from splitbench.document.escape import for_terminal
from splitbench.document.width import display_width, pad
from splitbench.commands.explain.meaning import unseen_change
from splitbench.commands.explain.explanation import Explanation, Piece, Step
from splitbench.render.table import Column, Table
from splitbench.result import Record

_BYTE_LEVEL = "This model works on UTF-8 bytes, and spells each as one character: Ġ is a space."
_FRACTION = re.compile("‹[½⅓⅔¼¾] (.)›", re.DOTALL)
# A character has at most this many other bytes, and so lies in no more other tokens.
_CONTEXT = 3
_AROUND = 8
_MAX_ALIGNED = 48


def distinct_pieces(explanation: Explanation) -> list[Piece]:
    """The pieces that went to the model, each once."""
    return [*{piece.text: piece for piece in explanation.pieces if not piece.added}.values()]


class Move(NamedTuple):
    """A step as it is shown: the `texts` of its tokens at `places`, and its note in their terms."""

    step: Step
    places: range
    texts: Sequence[str]
    note: str

    @property
    def spellings(self) -> Sequence[str]:
        return self.step.tokens[self.places.start : self.places.stop]

    def elided(self, shown: str) -> str:
        before, after = self.places.start > 0, self.places.stop < len(self.step.tokens)
        return "…" * before + shown + "…" * after


def moves(explanation: Explanation, piece: Piece, *, search: bool = False) -> Iterator[Move]:
    """The steps, with the runner-up after the path that beat it, and the `search` before."""

    def texts(tokens: Sequence[str], start: int, stop: int) -> Sequence[str]:
        first = max(start - _CONTEXT, 0)
        near = tokens[first : stop + _CONTEXT]
        return (near if piece.added else explanation.as_text(near))[start - first : stop - first]

    first, *later = piece.steps
    steps = [*piece.search * search, first, *filter(None, [piece.runner_up]), *later]
    for before, step in zip([first, *steps], steps, strict=False):
        places, note = _window(step), step.note
        if step.rank is not None and (at := step.focus) is not None:
            pairs = before.tokens[at : at + 2], texts(before.tokens, at, at + 2)
            spelled, meant = (f"merge [{'] and ['.join(pair)}]" for pair in pairs)
            note = meant if note == spelled else note
        yield Move(step, places, texts(step.tokens, places.start, places.stop), note)


def piece_text(explanation: Explanation, piece: Piece) -> str:
    spelled = explanation.byte_level and not piece.added
    return explanation.as_text([piece.text])[0] if spelled else piece.text


def unknown_note(piece: Piece) -> list[str]:
    """A sentence about the characters that a Unigram model has no token for, if there are any."""
    characters = "".join(f"[{one}]" for one in dict.fromkeys(c.token for c in piece.unknown))
    if not characters:
        return []
    return [f"No token for {characters}: in a path each scores {piece.unknown[0].score:.2f}."]


def byte_notes(explanation: Explanation) -> list[str]:
    """How to read tokens that are bytes."""
    notes = [_BYTE_LEVEL] * explanation.byte_level
    ends = (piece.steps[at] for piece in distinct_pieces(explanation) for at in (-1, 0))
    parts = (text for step in ends for text in explanation.as_text(step.tokens))
    if part := next(filter(None, map(_FRACTION.search, parts)), None):
        notes.append(f"{part[0]} is that share of the bytes of {part[1]}.")
    return notes


def distinct_changes(explanation: Explanation) -> list[tuple[str, str, str]]:
    """Each kind of change: the old text, the new, and its name if it can't be seen."""
    pairs = dict.fromkeys((explanation.text[c.start : c.end], c.new) for c in explanation.changes)
    return [(old, new, unseen_change(old, new)) for old, new in pairs]


def _window(step: Step) -> range:
    """The places to show of a step's tokens: in a long piece, those around the change."""
    if step.focus is None or len(step.tokens) <= 3 * _AROUND:
        return range(len(step.tokens))
    return range(max(step.focus - _AROUND, 0), min(step.focus + _AROUND + 1, len(step.tokens)))


def figure(step: Step) -> str:
    """A step's rank or score, if it has one."""
    if step.rank is not None:
        return f"rank {step.rank:,}"
    return "" if step.score is None else f"score {step.score:.3f}"


def training_table(explanation: Explanation) -> Table:
    columns = (Column("rank", "rank", "d"), Column("pair", "pair"), Column("count", "count", ",d"))
    rows = [
        vars(merge) | {"pair": f"[{merge.left}] + [{merge.right}{'‹end›' * merge.ends_word}]"}
        for merge in explanation.training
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


def _spelled(texts: Sequence[str], spellings: Sequence[str]) -> list[str]:
    """A line of what they stand for and, if it differs, one of how the vocabulary spells them."""
    return [_boxes(texts), *[f"spelled {_boxes(spellings)}"] * ([*texts] != [*spellings])]


def _sections(explanation: Explanation) -> Iterator[tuple[str, list[str]]]:
    if explanation.training:
        yield "Training", training_table(explanation).to_text().splitlines()
    if added := [piece.tokens[0] for piece in explanation.pieces if piece.added]:
        yield "Added tokens, taken out first", [_boxes(added)]
    if explanation.changes:
        changes = [
            (f"{_boxes([a])} → {_boxes([b])}", n) for a, b, n in distinct_changes(explanation)
        ]
        seen = "  ".join(change for change, name in changes if not name)
        named = [f"{change}  {name}" for change, name in changes if name]
        yield "Normalized", [for_terminal(explanation.normalized), *filter(None, [seen]), *named]
    pieces = explanation.pieces
    lines = _spelled([piece_text(explanation, p) for p in pieces], [p.text for p in pieces])
    yield f"Pieces ({len(pieces)})", [*lines, *map(for_terminal, byte_notes(explanation))]
    if explanation.model:
        distinct = distinct_pieces(explanation)
        yield "Steps", [line for piece in distinct for line in _piece(explanation, piece)]
    elif pieces:
        yield "Rule", [pieces[0].steps[0].note]
    ids = [] if explanation.ids is None else [" ".join(map(str, explanation.ids))]
    tokens = explanation.tokens
    yield f"Tokens ({len(tokens)})", [*_spelled(explanation.stands_for, tokens), *ids]


def _piece(explanation: Explanation, piece: Piece) -> Iterator[str]:
    yield "  ".join(_spelled([piece_text(explanation, piece)], [piece.text]))
    for start, group in groupby(piece.candidates, lambda candidate: candidate.start):
        listed = (
            f"{_boxes(explanation.as_text([c.token]))} {c.score:.2f}{' ✓' * c.chosen}"
            for c in group
        )
        yield f"  from {start}: " + "  ".join(listed)
    yield from (f"  {for_terminal(note)}" for note in unknown_note(piece))
    shown = [*moves(explanation, piece)]
    states = [move.elided(_boxes(move.texts)) for move in shown]
    width = min(max(map(display_width, states)), _MAX_ALIGNED)
    for move, state in zip(shown, states, strict=True):
        remark = ", ".join(filter(None, (for_terminal(move.note), figure(move.step))))
        yield f"  {pad(state, width)}  {remark}"


def step_rows(explanation: Explanation) -> list[Record]:
    """One flat row for each step of each piece."""
    return [
        {
            "tokenizer": explanation.tokenizer,
            "piece_number": number,
            "piece": piece.text,
            "step": at,
            "note": move.step.note,
            "rank": move.step.rank,
            "score": move.step.score,
            "state": move.elided(_boxes(move.spellings)),
            "piece_stands_for": piece_text(explanation, piece),
            "state_stands_for": move.elided(_boxes(move.texts)),
        }
        for number, piece in enumerate(explanation.pieces)
        for at, move in enumerate(moves(explanation, piece))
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
                "unknown": [*map(asdict, piece.unknown)],
            }
            for piece in explanation.pieces
        ],
        "training": [*map(asdict, explanation.training)],
        "tokens": explanation.tokens,
        "stands_for": explanation.stands_for,
        "ids": explanation.ids,
    }
