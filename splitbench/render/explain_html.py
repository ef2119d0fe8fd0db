"""An explanation as HTML that needs no script: for pages, notebooks, embeds and the site."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby

from splitbench.measure.explain.results import Explanation, Piece, Step
from splitbench.render import explain
from splitbench.render.escape import for_html
from splitbench.render.html import stripes_css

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
    return stripes_css() + files(__package__).joinpath("explain.css").read_text(encoding="utf-8")


def notebook_html(explanation: Explanation) -> str:
    return f"<style>{explanation_css()}</style>{explanation_html(explanation)}"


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


def _chip(token: str, classes: str, note: str = "") -> str:
    small = f"<small>{note}</small>" if note else ""
    return f'<span class="sb-chip {classes}"><bdi>{for_html(token)}</bdi>{small}</span>'


def _piece_chip(piece: Piece, byte_level: bool) -> str:
    """Bytes beyond ASCII are unreadable, so the text that they spell is set under them."""
    unreadable = byte_level and not piece.source.isascii()
    return _chip(piece.text, "sb-plain", f"<bdi>{for_html(piece.source)}</bdi>" * unreadable)


def _chips(tokens: Sequence[str], ids: Sequence[int] | None = None) -> str:
    chips = (
        _chip(token, f"sb-{at % _TINTS}", "" if ids is None else str(ids[at]))
        for at, token in enumerate(tokens)
    )
    return f'<span class="sb-chips">{"".join(chips)}</span>'


def _stages(explanation: Explanation) -> Iterator[tuple[str, str]]:
    pieces = explanation.pieces
    if explanation.training:
        label = f"{len(explanation.training):,} merges, the most frequent pair first"
        table = explain.training_table(explanation).to_html()
        opened = " open" * (len(explanation.training) <= _FEW)
        yield "Training", f"<details{opened}><summary>{label}</summary>{table}</details>"
    if added := [piece.tokens[0] for piece in pieces if piece.added]:
        yield "Added tokens", _chips(added) + _why("Taken out first; the model never sees them.")
    if explanation.changes:
        yield "Normalized", f'<p class="sb-changes">{"".join(_changes(explanation))}</p>'
    plain = "".join(_piece_chip(piece, explanation.byte_level) for piece in pieces)
    note = _why(explain.BYTE_LEVEL_NOTE) if explanation.byte_level else ""
    yield f"Pieces ({len(pieces):,})", f'<span class="sb-chips">{plain}</span>{note}'
    if explanation.model:
        steps = "".join(_pieces(explanation))
        yield "Steps", f'{_why(_LEDES[explanation.model])}<div class="sb-pieces">{steps}</div>'
    elif pieces:
        yield "Rule", _why(pieces[0].steps[0].note.capitalize() + ".")
    tokens = _chips(explanation.tokens, explanation.ids)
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
    pieces = explain.distinct_pieces(explanation)
    unopened = _OPEN_PIECES if len(pieces) <= _FEW else 1
    for piece in pieces:
        opened = unopened > 0 and len(piece.steps) + len(piece.candidates) > 2
        unopened -= opened
        source = piece.source.strip()
        respelled = source and source not in piece.text
        was = f'<bdi class="sb-why">{for_html(source)}</bdi>' if respelled else ""
        summary = f"{_chip(piece.text, 'sb-plain')} → {_chips(piece.tokens)} {was}"
        steps = "".join(map(_step, explain.all_steps(piece)))
        kind = "sb-paths" if piece.candidates else "sb-moves"
        yield (
            f'<details class="sb-piece"{" open" * opened}><summary>{summary}</summary>'
            f'{_candidates(piece)}<ol class="sb-steps {kind}">{steps}</ol></details>'
        )


def _candidates(piece: Piece) -> str:
    """A column for each place in the piece, with the tokens that could start there."""
    columns = (
        "".join(
            _chip(c.token, "sb-new" if c.chosen else "sb-plain", f"{c.score:.2f}") for c in group
        )
        for _, group in groupby(piece.candidates, lambda candidate: candidate.start)
    )
    body = "".join(f"<div>{column}</div>" for column in columns)
    lede = _why("Candidates with their scores, by where they start. The winners are outlined.")
    return f'{lede}<div class="sb-lattice">{body}</div>' if body else ""


def _step(step: Step) -> str:
    shown = explain.window(step)
    chips = "".join(
        _chip(step.tokens[at], "sb-new" if at == step.focus else "sb-plain") for at in shown
    )
    chips = "…" * (shown.start > 0) + chips + "…" * (shown.stop < len(step.tokens))
    figure = f"<b>{text}</b> " if (text := explain.figure(step)) else ""
    note = f'<span class="sb-why">{figure}{for_html(step.note)}</span>'
    return f'<li><span class="sb-chips">{chips}</span>{note}</li>'
