"""A walkthrough in plain text: each token in brackets."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from splitbench.document.blocks import Block
from splitbench.document.escape import for_terminal
from splitbench.document.walkthrough.blocks import (
    END_MARK,
    Cases,
    Edits,
    State,
    Steps,
    Token,
    TokenColumns,
    Tokens,
    WalkthroughBlock,
    boxes,
)
from splitbench.document.width import display_width, pad

_MAX_ALIGNED = 48


def lines(
    block: WalkthroughBlock, set_in: Callable[[Iterable[Block]], Iterable[str]]
) -> Iterator[str]:
    """`set_in` writes the blocks that are inside this one."""
    match block:
        case Tokens():
            yield from _spelled(block.items)
            if figures := [token.figure for token in block.items if token.figure]:
                yield for_terminal(" ".join(figures))
        case TokenColumns():
            for title, tokens in block.groups.items():
                yield f"{for_terminal(title)}: {'  '.join(map(_with_figure, tokens))}"
        case Edits():
            yield from _edits(block)
        case Steps():
            yield from _steps(block.states)
        case Cases():
            for case in block.items:
                remarks = [f"({for_terminal(case.remark)})"] if case.remark else []
                yield "  ".join([*_spelled([case.given]), *remarks])
                yield from set_in(case.blocks)


def _spelled(tokens: Sequence[Token]) -> Iterator[str]:
    """What they stand for and, if it differs, how the vocabulary spells them."""
    yield _run(tokens)
    if any(token.spelling != token.text for token in tokens):
        yield f"spelled {boxes(token.spelling for token in tokens)}"


def _run(tokens: Sequence[Token]) -> str:
    """Neighbours that run from right to left share their brackets, and have a bar between them.

    A terminal that knows directions sets pairs of brackets from left to right, whatever they hold.
    """
    runs: list[str] = []
    follows_one = False
    for token in tokens:
        shown = for_terminal(token.text) + (END_MARK if token.ends_word else "")
        runs.append(f"{runs.pop()}|{shown}" if follows_one and token.level % 2 else shown)
        follows_one = bool(token.level % 2)
    return "".join(f"[{run}]" for run in runs)


def _with_figure(token: Token) -> str:
    shown = f"{boxes([token.text])} {for_terminal(token.figure)}"
    return f"{shown} ✓" if token.in_focus else shown


def _edits(block: Edits) -> Iterator[str]:
    """The new text, then each change once."""
    yield for_terminal("".join(new for _, new in block.stretches))
    changes = dict.fromkeys((old, new) for old, new in block.stretches if old != new)
    yield "  ".join(f"{boxes([old])} → {boxes([new])}" for old, new in changes)


def _steps(states: Sequence[State]) -> Iterator[str]:
    runs = [
        f"{'…' if state.more_before else ''}{_run(state.tokens)}{'…' if state.more_after else ''}"
        for state in states
    ]
    width = min(max(map(display_width, runs), default=0), _MAX_ALIGNED)
    for state, run in zip(states, runs, strict=True):
        remark = f"{state.note}, {state.figure}" if state.figure else state.note
        yield f"{pad(run, width)}  {for_terminal(remark)}"
