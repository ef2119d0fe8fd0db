"""Each model's search through one piece, with every move written down."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import pairwise, starmap
from operator import add, itemgetter

from splitbench.commands.explain.explanation import Candidate, Piece, Step
from splitbench.engine.models.trie import ROOT, ScoredTrie

_NAMED_MISSES = 4


def merge_steps(
    symbols: Sequence[str], rank_of: Callable[[str, str], int | None], prefix: str = ""
) -> Iterator[Step]:
    """BPE: join the neighbours with the lowest rank, the leftmost of equals, until none has one."""
    tokens = [*symbols]
    ranks = [*starmap(rank_of, pairwise(tokens))]
    while (rank := min((r for r in ranks if r is not None), default=None)) is not None:
        at = ranks.index(rank)
        left, right = tokens[at : at + 2]
        tokens[at : at + 2] = [left + right[len(prefix) :]]
        around = slice(max(at - 1, 0), at + 2)
        ranks[around] = starmap(rank_of, pairwise(tokens[around]))
        yield Step(merge_note([left, right]), tuple(tokens), at, rank=rank)


def merge_note(pair: Sequence[str]) -> str:
    return "merge " + " and ".join(f"[{token}]" for token in pair)


def longest_match_steps(word: str, tokens: Container[str], prefix: str, unknown: str) -> list[Step]:
    """WordPiece: take the longest token that the rest of the word begins with."""
    steps: list[Step] = []
    matches: list[str] = []
    while word:
        mark = prefix if matches else ""
        tries = [mark + word[:end] for end in range(len(word), 0, -1)]
        misses = next((at for at, token in enumerate(tries) if token in tokens), None)
        if misses is None:
            note = f"not even [{tries[-1]}] is a token, so the whole word is unknown"
            return [*steps, Step(note, (unknown,), 0)]
        matches.append(tries[misses])
        word = word[len(word) - misses :]
        note = _match_note(matches[-1], tries[:misses])
        steps.append(Step(note, (*matches, word) if word else tuple(matches), len(matches) - 1))
    return steps


def _match_note(match: str, misses: Sequence[str]) -> str:
    if not misses:
        return f"the longest match is [{match}]"
    named = " ".join(f"[{token}]" for token in misses[-_NAMED_MISSES:])
    if len(misses) > _NAMED_MISSES:
        named = f"… {named}"
    return f"the longest match is [{match}], after {len(misses)} longer in vain: {named}"


def search_lattice(
    text: str,
    tokens: ScoredTrie,
    *,
    base: float = 0.0,
    plus: Callable[[float, float], float] = add,
) -> tuple[Piece, float]:
    """Unigram: `text` with the two best ways to cover it, and the sum at the end of the best.

    `base` and `plus` are the sum so far and the model's addition, whose rounding decides ties.
    """
    edges = [*tokens.candidates(text)]
    paths: list[list[tuple[float, tuple[int, ...]]]] = [[(base, (0,))], *([] for _ in text)]
    for start, end, score in edges:
        longer = [(plus(total, score), (*cuts, end)) for total, cuts in paths[start]]
        # The sort is stable, so of equal sums the one with the longer last token stays ahead.
        paths[end] = sorted([*paths[end], *longer], key=itemgetter(0), reverse=True)[:2]
    best, *others = (
        Step(note, tuple(text[a:b] for a, b in pairwise(cuts)), score=total - base)
        for note, (total, cuts) in zip(("best path", "runner-up"), paths[-1], strict=False)
    )
    total, cuts = paths[-1][0]
    chosen = set(pairwise(cuts))
    every = [Candidate(text[a:b], a, b, score, (a, b) in chosen) for a, b, score in edges]
    firsts = (steps.get(ROOT, tokens.stranger) for steps in tokens.over(text)[:-1])
    strangers = {(at, at + 1) for at, node in enumerate(firsts) if node >= tokens.stranger}
    candidates = tuple(one for one in every if (one.start, one.end) not in strangers)
    unknown = tuple(one for one in every if (one.start, one.end) in strangers)
    search = tuple(_so_far(text, cuts, sum_ - base) for (sum_, cuts), *_ in paths[1:-1])
    runner_up = others[0] if others else None
    return Piece(text, text, (best,), False, candidates, runner_up, search, unknown), total


def _so_far(text: str, cuts: Sequence[int], score: float) -> Step:
    """The best path to a place, followed by the text that is still to be covered."""
    tokens = tuple(text[a:b] for a, b in pairwise((*cuts, len(text))))
    note = f"best path up to character {cuts[-1]} of {len(text)}"
    return Step(note, tokens, len(tokens) - 2, score=score)
