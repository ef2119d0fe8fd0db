"""An explanation as it is shown: a labelled part for each stage that the text passes through."""

import re
from collections.abc import Iterator, Sequence

from splitbench.commands.explain.explanation import Explanation, Piece, Step, TrainingMerge
from splitbench.commands.explain.meaning import unseen_change
from splitbench.commands.explain.moves import Move, moves
from splitbench.document.blocks import Block, Fold, Heading, Labelled, Paragraph
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.document.walkthrough.blocks import (
    Case,
    Cases,
    Edits,
    State,
    Steps,
    Token,
    TokenColumns,
    Tokens,
)

# Up to this many pieces or merges are a lesson, to be read whole. More are for looking things up.
_FEW = 12
_OPEN_PIECES = 3
_RULES = {
    "BPE": "Neighbours merge, the lowest rank first, until no pair has a rank.",
    "Unigram": "Of all the ways to cover a piece with tokens, the highest sum of scores wins.",
    "WordPiece": "From the left, take the longest token that fits.",
    "WordLevel": "Each piece is looked up whole.",
}
_BYTE_LEVEL = "This model works on UTF-8 bytes, and spells each as one character: Ġ is a space."
_FRACTION = re.compile("‹[½⅓⅔¼¾] (.)›", re.DOTALL)


def stages(explanation: Explanation) -> Iterator[Block]:
    name, model, pieces = explanation.tokenizer, explanation.model, explanation.pieces
    yield Heading(f"{name} ({model})" if model else name)
    if explanation.training:
        yield Labelled("Training", _training(explanation.training))
    if added := [Token(piece.tokens[0], piece.tokens[0]) for piece in pieces if piece.added]:
        reason = Paragraph("Taken out first; the model never sees them.")
        yield Labelled("Added tokens", [Tokens(added), reason])
    if explanation.changes:
        yield Labelled("Normalized", _normalized(explanation))
    yield Labelled(f"Pieces ({len(pieces):,})", _pieces(explanation))
    if model:
        yield Labelled("Steps", _steps(explanation))
    elif pieces:
        yield Labelled("Rule", [Paragraph(f"{pieces[0].steps[0].note.capitalize()}.")])
    yield _tokens(explanation)


def _training(merges: Sequence[TrainingMerge]) -> list[Block]:
    columns = [Column("rank", "rank", "d"), Column("pair", "pair"), Column("count", "count", ",d")]
    rows = [{"rank": merge.rank, "pair": _pair(merge), "count": merge.count} for merge in merges]
    summary = f"{len(merges):,} merges, the most frequent pair first"
    table = Table(columns, rows, title="Training")
    in_sight: list[Block] = [Paragraph(summary), table]
    return in_sight if len(merges) <= _FEW else [Fold(summary, [table], instead=in_sight)]


def _pair(merge: TrainingMerge) -> str:
    return f"[{merge.left}] + [{merge.right}{'‹end›' if merge.ends_word else ''}]"


def _normalized(explanation: Explanation) -> Iterator[Block]:
    """The changes, then in words each that the eye would miss."""
    stretches = explanation.stretches()
    yield Edits(stretches)
    for old, new in dict.fromkeys(stretches):
        if old != new and (in_words := unseen_change(old, new)):
            yield Paragraph(in_words)


def _pieces(explanation: Explanation) -> Iterator[Block]:
    """The pieces, and how to read tokens that are bytes."""
    yield Tokens([_whole(explanation, piece) for piece in explanation.pieces], tinted=False)
    if explanation.byte_level:
        yield Paragraph(_BYTE_LEVEL)
    ends = (piece.steps[at] for piece in _distinct_pieces(explanation) for at in (-1, 0))
    texts = (text for step in ends for text in explanation.as_text(step.tokens))
    if part := next(filter(None, map(_FRACTION.search, texts)), None):
        yield Paragraph(f"{part[0]} is that share of the bytes of {part[1]}.")


def _steps(explanation: Explanation) -> Iterator[Block]:
    """The first few pieces with something to show start open."""
    if explanation.model in _RULES:
        yield Paragraph(_RULES[explanation.model])
    pieces = _distinct_pieces(explanation)
    telling = [piece.text for piece in pieces if len(piece.steps) + len(piece.candidates) > 2]
    opened = telling[: _OPEN_PIECES if len(pieces) <= _FEW else 1]
    yield Cases([_case(explanation, piece, piece.text in opened) for piece in pieces])


def _case(explanation: Explanation, piece: Piece, is_open: bool) -> Case:
    """Where normalizing has respelled a piece, the original stands beside it."""
    given, source = _whole(explanation, piece), piece.source.strip()
    outcome = [*map(Token, explanation.as_text(piece.tokens), piece.tokens)]
    original = "" if source in given.text else source
    return Case(given, outcome, _search(explanation, piece), original, is_open)


def _search(explanation: Explanation, piece: Piece) -> Iterator[Block]:
    if piece.candidates:
        yield Paragraph("Candidates with their scores, by where they start. Winners are marked.")
        yield _candidates(explanation, piece)
    if piece.unknown:
        characters = "".join(dict.fromkeys(f"[{one.token}]" for one in piece.unknown))
        score = piece.unknown[0].score
        yield Paragraph(f"No token for {characters}: in a path each scores {score:.2f}.")
    yield Steps([*map(_state, moves(explanation, piece, piece.search))])


def _candidates(explanation: Explanation, piece: Piece) -> TokenColumns:
    by_start = grouped(piece.candidates, lambda candidate: candidate.start)
    columns = {
        f"from {start}": [
            Token(explanation.as_text([one.token])[0], one.token, f"{one.score:.2f}", one.chosen)
            for one in candidates
        ]
        for start, candidates in by_start.items()
    }
    return TokenColumns(columns)


def _state(move: Move) -> State:
    tokens = [
        Token(text, spelling, in_focus=at == move.step.focus)
        for at, text, spelling in zip(move.places, move.texts, move.spellings, strict=True)
    ]
    return State(tokens, move.note, _figure(move.step), *move.more)


def _figure(step: Step) -> str:
    if step.rank is not None:
        return f"rank {step.rank:,}"
    return "" if step.score is None else f"score {step.score:.3f}"


def _tokens(explanation: Explanation) -> Labelled:
    tokens = [*map(Token, explanation.stands_for, explanation.tokens)]
    if explanation.ids is not None:
        numbered = zip(tokens, explanation.ids, strict=True)
        tokens = [token._replace(figure=str(id_)) for token, id_ in numbered]
    return Labelled(f"Tokens ({len(tokens):,})", [Tokens(tokens, tokenizer=explanation.tokenizer)])


def _whole(explanation: Explanation, piece: Piece) -> Token:
    return Token(explanation.text_of(piece), piece.text)


def _distinct_pieces(explanation: Explanation) -> list[Piece]:
    """The pieces that went to the model, each once."""
    return [*{piece.text: piece for piece in explanation.pieces if not piece.added}.values()]
