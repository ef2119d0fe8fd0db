"""An explanation as HTML that needs no script: for pages, notebooks, embeds and the site."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from splitbench.document.escape import for_html
from splitbench.commands.explain.explanation import Explanation, Piece
from splitbench.commands.explain.moves import (
    Move,
    byte_notes,
    distinct_changes,
    distinct_pieces,
    figure,
    moves,
    piece_text,
    training_table,
    unknown_note,
)
from splitbench.render.page import page_parts, stripes_css

# Up to this many pieces or merges are a lesson, to be read whole. More are for looking things up.
_FEW = 12
_OPEN_PIECES = 3
_TINTS = 6
_LEDES = {
    "BPE": "Neighbours merge, the lowest rank first, until no pair has a rank.",
    "Unigram": "Of all the ways to cover a piece with tokens, the highest sum of scores wins.",
    "WordPiece": "From the left, take the longest token that fits.",
    "WordLevel": "Each piece is looked up whole.",
}


@cache
def explanation_css() -> str:
    """All the rules that `explanation_html` needs."""
    return stripes_css() + page_parts("explain/explain.css")


def explanation_html(explanation: Explanation) -> str:
    stages = "".join(
        f'<li><p class="sb-stage">{title}</p><div>{body}</div></li>'
        for title, body in _stages(explanation)
    )
    name, count = for_html(explanation.tokenizer), len(explanation.tokens)
    model = f' <span class="sb-why">{explanation.model}</span>' if explanation.model else ""
    return (
        f'<div class="sb-explain" data-tokenizer="{name}" data-count="{count}">'
        f'<p class="sb-explain-name">{name}{model}</p><ol class="sb-stages">{stages}</ol></div>'
    )


def _why(text: str) -> str:
    return f'<p class="sb-why">{for_html(text)}</p>'


def _chip(text: str, spelling: str, classes: str, note: str = "") -> str:
    """What a token stands for, over the vocabulary's spelling if that differs."""
    under = f'<small class="sb-spelling">{for_html(spelling)}</small>' * (spelling != text)
    under += f"<small>{note}</small>" if note else ""
    return f'<span class="sb-chip {classes}"><bdi>{for_html(text)}</bdi>{under}</span>'


def _piece_chip(explanation: Explanation, piece: Piece) -> str:
    return _chip(piece_text(explanation, piece), piece.text, "sb-plain")


def _chips(texts: Sequence[str], tokens: Sequence[str], ids: Sequence[int] | None = None) -> str:
    chips = (
        _chip(texts[at], token, f"sb-{at % _TINTS}", "" if ids is None else str(ids[at]))
        for at, token in enumerate(tokens)
    )
    return f'<span class="sb-chips">{"".join(chips)}</span>'


def _stages(explanation: Explanation) -> Iterator[tuple[str, str]]:
    pieces = explanation.pieces
    if explanation.training:
        label = f"{len(explanation.training):,} merges, the most frequent pair first"
        table = training_table(explanation).to_html()
        opened = " open" * (len(explanation.training) <= _FEW)
        yield "Training", f"<details{opened}><summary>{label}</summary>{table}</details>"
    if added := [piece.tokens[0] for piece in pieces if piece.added]:
        yield (
            "Added tokens",
            _chips(added, added) + _why("Taken out first; the model never sees them."),
        )
    if explanation.changes:
        named = "".join(_why(name) for _, _, name in distinct_changes(explanation) if name)
        yield "Normalized", f'<p class="sb-changes">{"".join(_changes(explanation))}</p>{named}'
    plain = "".join(_piece_chip(explanation, piece) for piece in pieces)
    note = "".join(map(_why, byte_notes(explanation)))
    yield f"Pieces ({len(pieces):,})", f'<span class="sb-chips">{plain}</span>{note}'
    if explanation.model:
        steps = "".join(_pieces(explanation))
        yield "Steps", f'{_why(_LEDES[explanation.model])}<div class="sb-pieces">{steps}</div>'
    elif pieces:
        yield "Rule", _why(pieces[0].steps[0].note.capitalize() + ".")
    tokens = _chips(explanation.stands_for, explanation.tokens, explanation.ids)
    yield f"Tokens ({len(explanation.tokens):,})", f'<div class="sb-result">{tokens}</div>'


def _changes(explanation: Explanation) -> Iterator[str]:
    text, done = explanation.text, 0
    for change in explanation.changes:
        yield for_html(text[done : change.start])
        if change.end > change.start:
            yield f"<del>{for_html(text[change.start : change.end])}</del>"
        if change.new:
            yield f"<ins>{for_html(change.new)}</ins>"
        done = change.end
    yield for_html(text[done:])


def _pieces(explanation: Explanation) -> Iterator[str]:
    """The first few pieces with something to show start open."""
    pieces = distinct_pieces(explanation)
    unopened = _OPEN_PIECES if len(pieces) <= _FEW else 1
    for piece in pieces:
        opened = unopened > 0 and len(piece.steps) + len(piece.candidates) > 2
        unopened -= opened
        source = piece.source.strip()
        respelled = source and source not in piece_text(explanation, piece)
        was = f'<bdi class="sb-why">{for_html(source)}</bdi>' if respelled else ""
        tokens = _chips(explanation.as_text(piece.tokens), piece.tokens)
        summary = f"{_piece_chip(explanation, piece)} → {tokens} {was}"
        steps = "".join(map(_step, moves(explanation, piece, search=True)))
        yield (
            f'<details class="sb-piece"{" open" * opened}><summary>{summary}</summary>'
            f'{_candidates(explanation, piece)}<ol class="sb-steps">{steps}</ol></details>'
        )


def _candidates(explanation: Explanation, piece: Piece) -> str:
    """A column for each place in the piece, with the tokens that could start there."""
    columns = (
        "".join(
            _chip(explanation.as_text([c.token])[0], c.token, _marked(c.chosen), f"{c.score:.2f}")
            for c in column
        )
        for _, column in groupby(piece.candidates, lambda candidate: candidate.start)
    )
    body = "".join(f"<div>{column}</div>" for column in columns)
    lede = _why("Candidates with their scores, by where they start. The winners are outlined.")
    lattice = f'{lede}<div class="sb-lattice">{body}</div>' if body else ""
    return lattice + "".join(map(_why, unknown_note(piece)))


def _marked(new: bool) -> str:
    return "sb-new" if new else "sb-plain"


def _step(move: Move) -> str:
    chips = "".join(
        _chip(text, spelling, _marked(at == move.step.focus))
        for at, text, spelling in zip(move.places, move.texts, move.spellings, strict=True)
    )
    bold = f"<b>{text}</b> " if (text := figure(move.step)) else ""
    note = f'<span class="sb-why">{bold}{for_html(move.note)}</span>'
    return f'<li><span class="sb-chips">{move.elided(chips)}</span>{note}</li>'
