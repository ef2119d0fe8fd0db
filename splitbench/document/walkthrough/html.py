"""A walkthrough as HTML that needs no script. walkthrough.css gives it its look."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, starmap

from splitbench.document.blocks import Block
from splitbench.document.escape import for_html
from splitbench.document.stripes.bidi import has_right_to_left
from splitbench.document.stripes.boxes import COLOURS
from splitbench.document.walkthrough.blocks import (
    Case,
    Cases,
    Edits,
    State,
    Steps,
    Token,
    TokenColumns,
    Tokens,
    WalkthroughBlock,
)

_LONE_TONE = re.compile("(?<=[ -~▁])[\U0001f3fb-\U0001f3ff]")
_QUOTED = re.compile(r"(?<=\[).+?(?=\])")


def markup(block: WalkthroughBlock, write: Callable[[Iterable[Block]], str]) -> str:
    """`write` writes the blocks that are inside this one."""
    match block:
        case Tokens():
            return _tokens(block)
        case TokenColumns():
            return _columns(block)
        case Edits():
            return f'<p class="sb-edits" dir="auto">{"".join(starmap(_edit, block.stretches))}</p>'
        case Steps():
            return f'<ol class="sb-steps">{"".join(map(_state, block.states))}</ol>'
        case Cases():
            cases = (_case(case, write(case.blocks)) for case in block.items)
            return f'<div class="sb-cases">{"".join(cases)}</div>'


def _tokens(block: Tokens) -> str:
    """Like a row of stripes, a tokenizer's whole output says whose it is and how long."""
    owner = f' data-tokenizer="{for_html(block.tokenizer)}" data-count="{len(block.items)}"'
    chips = _chips(block.items, tinted=block.tinted)
    attributes = (owner if block.tokenizer else "") + _direction(block.items)
    return f'<div class="sb-chips"{attributes}>{chips}</div>'


def _columns(block: TokenColumns) -> str:
    groups = [tokens for tokens in block.groups.values() if tokens]
    columns = (
        f'<span class="sb-column">{"".join(_chip(token, "sb-plain") for token in tokens)}</span>'
        for tokens in groups
    )
    firsts = [tokens[0] for tokens in groups]
    return f'<div class="sb-columns"{_direction(firsts)}>{_in_order(firsts, columns)}</div>'


def _chips(tokens: Sequence[Token], *, tinted: bool = False) -> str:
    chips = (
        _chip(token, f"sb-{at % COLOURS}" if tinted else "sb-plain")
        for at, token in enumerate(tokens)
    )
    return _in_order(tokens, chips)


def _row_level(tokens: Sequence[Token]) -> int:
    return min(min((token.level for token in tokens), default=0), 1)


def _direction(tokens: Sequence[Token]) -> str:
    """The attribute for the element that holds these tokens."""
    return ' dir="rtl"' if _row_level(tokens) else ""


def _in_order(tokens: Sequence[Token], boxes: Iterable[str]) -> str:
    """A box has no direction of its own, so each run of them is given one, and still wraps."""
    levelled = []
    for token, box in zip(tokens, boxes, strict=True):
        if token.level_before is not None:
            levelled.append((token.level_before, ""))
        levelled.append((token.level, box))
    return _nested(levelled, _row_level(tokens))


def _nested(boxes: Iterable[tuple[int, str]], level: int) -> str:
    inner = "ltr" if level % 2 else "rtl"
    return "".join(
        f'<span dir="{inner}">{_nested(run, level + 1)}</span>'
        if is_inner
        else "".join(box for _, box in run)
        for is_inner, run in groupby(boxes, lambda box: box[0] > level)
    )


def _chip(token: Token, tint: str) -> str:
    """What a token stands for, over its spelling if that differs, and its figure."""
    direction = ' dir="rtl"' if token.level % 2 else ""
    content = f"<bdi{direction}>{_legible(token.text)}</bdi>"
    if token.ends_word:
        content += '<i class="sb-end">end</i>'
    if token.spelling != token.text:
        content += f'<small class="sb-spelling">{for_html(token.spelling)}</small>'
    if token.figure:
        content += f"<small>{for_html(token.figure)}</small>"
    look = "sb-focus" if token.in_focus else "sb-pending" if token.pending else tint
    return f'<span class="sb-chip {look}">{content}</span>'


def _legible(text: str) -> str:
    """A skin tone would join the space or bracket before it, and no font can draw that pair."""
    return _LONE_TONE.sub(r"<bdi>\g<0></bdi>", for_html(text))


def _edit(old: str, new: str) -> str:
    if old == new:
        return for_html(old)
    removed = f"<del>{for_html(old)}</del>" if old else ""
    inserted = f"<ins>{for_html(new)}</ins>" if new else ""
    return removed + inserted


def _state(state: State) -> str:
    before = "…" if state.more_before else ""
    after = "…" if state.more_after else ""
    figure = f"<b>{for_html(state.figure)}</b> " if state.figure else ""
    chips = before + _chips(state.tokens) + after
    return (
        f'<li><span class="sb-chips"{_direction(state.tokens)}>{chips}</span>'
        f'<span class="sb-why">{figure}{_note(state.note)}</span></li>'
    )


def _note(note: str) -> str:
    """A token that it quotes reads as it does in its box."""
    shown = _legible(note)
    return _QUOTED.sub(r"<bdi>\g<0></bdi>", shown) if has_right_to_left(note) else shown


def _case(case: Case, content: str) -> str:
    outcome = f"<span{_direction(case.outcome)}>{_chips(case.outcome, tinted=True)}</span>"
    summary = f"{_chips([case.given])} → {outcome}"
    if case.remark:
        summary += f' <bdi class="sb-why">{for_html(case.remark)}</bdi>'
    opened = " open" if case.open else ""
    return f'<details class="sb-case"{opened}><summary>{summary}</summary>{content}</details>'
