"""Turn a case and a text into the inputs of each round, with the answers that they must give."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from splitbench.commands.speed.interface import Engine
from splitbench.commands.speed.scenarios import Case

POOL = 64
ROUND_BYTES = 80_000
"""A round takes the pool's next texts up to this size: all 64 of 1 kB, eight of 10 kB."""

_Sliceable = TypeVar("_Sliceable", str, list[Any])


class Round(NamedTuple):
    """The work of one round: an engine's method is called once with each of `inputs`."""

    texts: list[str]
    inputs: Sequence[Any]
    expected: Sequence[Any]
    bytes: int
    tokens: int
    calls: float
    """Calls to the tokenizer. A stream's last, shorter call counts as its share of a full one."""


def method_for(engine: Engine, scenario: str) -> Any:
    """The method of `engine` that takes a round's inputs in `scenario`."""
    return (
        engine.encode_batch if scenario == "batch" else getattr(engine, scenario.replace("-", "_"))
    )


def bytes_needed(case: Case) -> int:
    """The shortest text that gives `case` one input."""
    return case.text_bytes * (case.per_call if case.scenario == "batch" else 1)


def round_texts(case: Case, data: bytes, rounds: int) -> Iterator[list[str]]:
    """The texts of each round, from a pool of up to 64 inputs spread evenly over `data`.

    No two texts overlap, and a round holds none twice: either would feed a first pass from the
    cache. So a short `data` gives a smaller pool.
    """
    size, span = case.text_bytes, bytes_needed(case)
    pool = min(POOL, len(data) // span)
    per_round = max(1, min(pool, ROUND_BYTES // span))
    for first in range(0, rounds * per_round, per_round):
        starts = ((index % pool) * (len(data) // pool) for index in range(first, first + per_round))
        # A cut through a character leaves a few stray bytes at either end.
        yield [
            data[at : at + size].decode(errors="ignore")
            for start in starts
            for at in range(start, start + span, size)
        ]


def make_round(case: Case, texts: list[str], reference: Engine) -> Round:
    """One round. `reference` gives the answers, always by its plain `encode` and `decode`."""
    ids = [reference.encode(text) for text in texts]
    size, tokens = sum(len(text.encode()) for text in texts), sum(map(len, ids))
    step = case.per_call
    match case.scenario:
        case "batch":
            return Round(texts, _cut(texts, step), _cut(ids, step), size, tokens, len(texts) / step)
        case "stream-encode":
            chunks = [_cut(text, step) for text in texts]
            return Round(texts, chunks, ids, size, tokens, sum(map(len, texts)) / step)
        case "decode":
            return Round(texts, ids, list(map(reference.decode, ids)), size, tokens, len(texts))
        case "stream-decode":
            groups = [_cut(one, step) for one in ids]
            calls = max(1, tokens / step)
            return Round(texts, groups, list(map(reference.decode, ids)), size, tokens, calls)
    return Round(texts, texts, ids, size, tokens, len(texts))


def _cut(items: _Sliceable, length: int) -> list[_Sliceable]:
    return [items[start : start + length] for start in range(0, len(items), length)]
