"""An explanation as it is shown: a labelled part for each stage that the text passes through."""

from collections.abc import Iterator, Sequence

from splitbench.commands.explain.direction import directed, gaps_before_pieces
from splitbench.commands.explain.explanation import (
    Candidate,
    Explanation,
    Piece,
    Step,
    TrainingMerge,
)
from splitbench.commands.explain.meaning import FRACTION, unseen_change
from splitbench.commands.explain.moves import Move, walk
from splitbench.document.blocks import Block, Fold, Heading, Labelled, Notes, Paragraph
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.document.walkthrough.blocks import (
    END_MARK,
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
_RULES = {
    "BPE": "Neighbours merge, the lowest rank first, until no pair has a rank.",
    "Unigram": "Of all the ways to cover a piece with tokens, the highest sum of scores wins.",
    "WordPiece": "From the left, take the longest token that fits.",
    "WordLevel": "Each piece is looked up whole.",
}
_BYTE_LEVEL = "This model works on UTF-8 bytes, and spells each as one character: Ġ is a space."
_TIE = "The two best paths tie. Going back from the end, the first to have a longer token wins."
_END = f"Each word ends in a mark, {END_MARK}, which can merge as a letter does."


def stages(explanation: Explanation) -> Iterator[Block]:
    name, model, pieces = explanation.tokenizer, explanation.model, explanation.pieces
    yield Heading(f"{name} ({model})" if model else name)
    if explanation.training or explanation.training_note:
        yield Labelled("Training", _training(explanation))
    if added := [Token(piece.tokens[0], piece.tokens[0]) for piece in pieces if piece.added]:
        reason = Paragraph("Taken out first; the model never sees them.")
        yield Labelled("Added tokens", [Tokens(added), reason])
    if explanation.changes:
        yield Labelled("Normalized", _normalized(explanation))
    yield Labelled(f"Pieces ({len(pieces):,})", _pieces(explanation))
    if model and _distinct_pieces(explanation):
        yield Labelled("Steps", _steps(explanation))
    elif pieces and not model:
        yield Labelled("Rule", [Paragraph(f"{pieces[0].steps[0].note.capitalize()}.")])
    yield _tokens(explanation)


def _training(explanation: Explanation) -> Iterator[Block]:
    if explanation.training:
        yield from _merges(explanation.training)
    if explanation.training_note:
        yield Notes([explanation.training_note])


def _merges(merges: Sequence[TrainingMerge]) -> list[Block]:
    columns = [Column("rank", "rank", "d"), Column("pair", "pair"), Column("count", "count", ",d")]
    rows = [{"rank": merge.rank, "pair": _pair(merge), "count": merge.count} for merge in merges]
    summary = f"{len(merges):,} merges, the most frequent pair first"
    summary = summary if merges[1:] else "1 merge, of the most frequent pair"
    table = Table(columns, rows, title="Training")
    in_sight: list[Block] = [Paragraph(summary), table]
    return in_sight if len(merges) <= _FEW else [Fold(summary, [table], instead=in_sight)]


def _pair(merge: TrainingMerge) -> str:
    return f"[{merge.left}] + [{merge.right}{END_MARK if merge.ends_word else ''}]"


def _normalized(explanation: Explanation) -> Iterator[Block]:
    """The changes, then in words each that the eye would miss."""
    stretches = explanation.stretches()
    yield Edits(stretches)
    for old, new in dict.fromkeys(stretches):
        if old != new and (in_words := unseen_change(old, new)):
            yield Paragraph(in_words)


def _pieces(explanation: Explanation) -> Iterator[Block]:
    """The pieces, and how to read tokens that are bytes."""
    wholes = [_whole(explanation, piece) for piece in explanation.pieces]
    gaps = [*gaps_before_pieces(explanation)]
    yield Tokens(directed(wholes, explanation.text, gaps), tinted=False)
    if not wholes:
        yield Paragraph("Nothing of the text is left for the model to cut.")
    if explanation.byte_level:
        yield Paragraph(_BYTE_LEVEL)
    ends = (piece.steps[at] for piece in _distinct_pieces(explanation) for at in (-1, 0))
    texts = (text for step in ends for text in explanation.as_text(step.tokens))
    if part := next(filter(None, map(FRACTION.search, texts)), None):
        yield Paragraph(f"{part[0]} is that share of the bytes of {part[1]}.")


def _steps(explanation: Explanation) -> Iterator[Block]:
    """Each word of a short text starts open, and of a long one the first with a story to tell."""
    pieces = _distinct_pieces(explanation)
    if explanation.model in _RULES:
        yield Paragraph(_RULES[explanation.model])
    if any(piece.has_end for piece in pieces):
        yield Paragraph(_END)
    opened = [piece for piece in pieces if piece.text.strip()] or pieces
    if len(opened) > _FEW:
        opened = [max(opened, key=lambda piece: len(piece.steps) + len(piece.candidates) > 2)]
    yield Cases([_case(explanation, piece, piece in opened) for piece in pieces])


def _case(explanation: Explanation, piece: Piece, is_open: bool) -> Case:
    """Where normalizing has respelled a piece, the original stands beside it."""
    given, source = _whole(explanation, piece), piece.source.strip()
    outcome = directed(_outcome(explanation, piece), given.text)
    original = "" if source in given.text else source
    return Case(given, outcome, _search(explanation, piece), original, is_open)


def _outcome(explanation: Explanation, piece: Piece) -> list[Token]:
    texts = piece.tokens if piece.added else explanation.as_text(piece.tokens)
    tokens = [*map(Token, texts, piece.tokens)]
    return _with_end(tokens) if piece.has_end else tokens


def _with_end(tokens: Sequence[Token]) -> list[Token]:
    return [*tokens[:-1], *(last._replace(ends_word=True) for last in tokens[-1:])]


def _search(explanation: Explanation, piece: Piece) -> Iterator[Block]:
    if piece.candidates:
        yield Paragraph("Candidates with their scores, by where they start. Winners are marked.")
        yield _candidates(explanation, piece)
    text = explanation.text_of(piece)
    if piece.unknown:
        score = piece.unknown[0].score
        yield Paragraph(f"These have no token, and in a path each scores {score:.2f}:")
        characters = dict.fromkeys(one.token for one in piece.unknown)
        yield Tokens(directed([*map(Token, characters, characters)], text), tinted=False)
    if piece.runner_up and piece.runner_up.score == piece.steps[0].score:
        yield Paragraph(_TIE)
    yield Steps([_state(move, text, piece.has_end) for move in walk(explanation, piece)])


def _candidates(explanation: Explanation, piece: Piece) -> TokenColumns:
    """A column stands where the character that it starts at does."""
    characters = [*map(Token, explanation.as_text([*piece.text]), piece.text)]
    levels = dict(enumerate(one.level for one in directed(characters, explanation.text_of(piece))))
    by_start = grouped(piece.candidates, lambda candidate: candidate.start)
    columns = {
        f"from {start}": [_candidate(explanation, one, levels.get(start, 0)) for one in candidates]
        for start, candidates in by_start.items()
    }
    return TokenColumns(columns)


def _candidate(explanation: Explanation, candidate: Candidate, level: int) -> Token:
    (text,) = explanation.as_text([candidate.token])
    return Token(text, candidate.token, f"{candidate.score:.2f}", candidate.chosen, level=level)


def _state(move: Move, piece_text: str, has_end: bool) -> State:
    tokens = [
        Token(text, spelling, in_focus=at == move.step.focus)
        for at, text, spelling in zip(move.places, move.texts, move.spellings, strict=True)
    ]
    more_before, more_after = move.more
    if move.has_rest and not more_after:
        tokens[-1] = tokens[-1]._replace(pending=True)
    if has_end and not more_after:
        tokens = _with_end(tokens)
    figure = _figure(move.step)
    return State(directed(tokens, piece_text), move.note, figure, more_before, more_after)


def _figure(step: Step) -> str:
    if step.rank is not None:
        return f"rank {step.rank:,}"
    return "" if step.score is None else f"score {step.score:.3f}"


def _tokens(explanation: Explanation) -> Labelled:
    tokens: list[Token] = []
    gaps: list[str] = []
    for piece, gap in zip(explanation.pieces, gaps_before_pieces(explanation), strict=True):
        tokens += _outcome(explanation, piece)
        gaps += ["" if at else gap for at in range(len(piece.tokens))]
    if explanation.ids is not None:
        numbered = zip(tokens, explanation.ids, strict=True)
        tokens = [token._replace(figure=str(id_)) for token, id_ in numbered]
    row = Tokens(directed(tokens, explanation.text, gaps), tokenizer=explanation.tokenizer)
    return Labelled(f"Tokens ({len(tokens):,})", [row])


def _whole(explanation: Explanation, piece: Piece) -> Token:
    return Token(explanation.text_of(piece), piece.text)


def _distinct_pieces(explanation: Explanation) -> list[Piece]:
    """The pieces that went to the model, each once for each way that it was cut."""
    pieces = (piece for piece in explanation.pieces if not piece.added)
    return [*{(piece.text, piece.tokens): piece for piece in pieces}.values()]
