"""A walkthrough as HTML that needs no script. walkthrough.css gives it its look."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap

from splitbench.document.blocks import Block
from splitbench.document.escape import for_html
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


def markup(block: WalkthroughBlock, write: Callable[[Iterable[Block]], str]) -> str:
    """`write` writes the blocks that are inside this one."""
    match block:
        case Tokens():
            return _tokens(block)
        case TokenColumns():
            columns = (f"<div>{_chips(tokens)}</div>" for tokens in block.groups.values())
            return f'<div class="sb-columns">{"".join(columns)}</div>'
        case Edits():
            return f'<p class="sb-edits">{"".join(starmap(_edit, block.stretches))}</p>'
        case Steps():
            return f'<ol class="sb-steps">{"".join(map(_state, block.states))}</ol>'
        case Cases():
            cases = (_case(case, write(case.blocks)) for case in block.items)
            return f'<div class="sb-cases">{"".join(cases)}</div>'


def _tokens(block: Tokens) -> str:
    """Like a row of stripes, a tokenizer's whole output says whose it is and how long."""
    owner = f' data-tokenizer="{for_html(block.tokenizer)}" data-count="{len(block.items)}"'
    chips = _chips(block.items, tinted=block.tinted)
    return f'<div class="sb-chips"{owner if block.tokenizer else ""}>{chips}</div>'


def _chips(tokens: Sequence[Token], *, tinted: bool = False) -> str:
    return "".join(
        _chip(token, f"sb-{at % COLOURS}" if tinted else "sb-plain")
        for at, token in enumerate(tokens)
    )


def _chip(token: Token, tint: str) -> str:
    """What a token stands for, over its spelling if that differs, and its figure."""
    content = f"<bdi>{for_html(token.text)}</bdi>"
    if token.spelling != token.text:
        content += f'<small class="sb-spelling">{for_html(token.spelling)}</small>'
    if token.figure:
        content += f"<small>{for_html(token.figure)}</small>"
    return f'<span class="sb-chip {"sb-focus" if token.in_focus else tint}">{content}</span>'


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
    return (
        f'<li><span class="sb-chips">{before}{_chips(state.tokens)}{after}</span>'
        f'<span class="sb-why">{figure}{for_html(state.note)}</span></li>'
    )


def _case(case: Case, content: str) -> str:
    summary = f"{_chips([case.given])} → {_chips(case.outcome, tinted=True)}"
    if case.remark:
        summary += f' <bdi class="sb-why">{for_html(case.remark)}</bdi>'
    opened = " open" if case.open else ""
    return f'<details class="sb-case"{opened}><summary>{summary}</summary>{content}</details>'
