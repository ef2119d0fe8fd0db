"""Whether a tokenizer cuts where the meaning does: between morphemes, and around lexemes."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from splitbench.sources.texts.lexemes import LexedText
from splitbench.tokenizer import Prepared, Span

_EXAMPLES = 4
_EXAMPLE_CHARACTERS = 60
_VISIBLE = str.maketrans("\n\r\t", "↵↵⇥")


class Cuts:
    """Where the tokens of a text lie. Those that are only whitespace are left out.

    A place is cut if no token reaches over it. So a cut inside a character is at no place.
    """

    def __init__(self, tokenizer: Prepared, text: str) -> None:
        spans = _spans(tokenizer, text)
        # Some files place a token that is only a space on the letter after it.
        ids = {span.id for span in spans} - {None}
        blank = {id_ for id_ in ids if not tokenizer.bytes_of(id_).strip()}
        spans = [span for span in spans if span.id not in blank and span.text.strip()]
        self.text = text
        self.starts = [span.start for span in spans]
        self.ends = [span.end for span in spans]

    def over(self, start: int, end: int) -> tuple[int, int]:
        """The first token that reaches into a stretch, and the one after the last.

        Of a single place, the two are equal if it is cut.
        """
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def shown(self, first: int, stop: int, bar: str = "│") -> str:
        """The text of some tokens with a bar at each cut, and their number if bars can't tell."""
        cuts = [
            self.starts[n] for n in range(first + 1, stop) if self.ends[n - 1] <= self.starts[n]
        ]
        edges = [self.starts[first], *cuts, self.ends[stop - 1]]
        text = bar.join(self.text[start:end] for start, end in pairwise(edges)).lstrip()
        return text if len(cuts) == stop - first - 1 else f"{text} ({stop - first} tokens)"


class MorphemeFigures(NamedTuple):
    """`morpheme_words` were scored. The `whole_words` took one token, and were left out."""

    morpheme_words: int
    whole_words: int
    morpheme_recall: float | None
    morpheme_precision: float | None
    morpheme_examples: str | None


class LexemeFigures(NamedTuple):
    """The examples are the commonest tokens that reach across a lexeme's end, and the commonest
    identifiers and operators that are split."""

    lexemes: int
    lexeme_alignment: float | None
    identifier_split_rate: float | None
    operator_split_rate: float | None
    lexeme_examples: str | None
    identifier_examples: str | None
    operator_examples: str | None


def morpheme_figures(tokenizer: Prepared, words: Iterable[Sequence[str]]) -> MorphemeFigures:
    """For words as their parts. Each is encoded on its own, as for `fragmentation_steps`."""
    space = " " if tokenizer.vocabulary else ""
    scored = whole = true = found = made = right = 0
    missed: dict[str, None] = {}
    matched: dict[str, None] = {}
    for parts in words:
        cuts = Cuts(tokenizer, space + "".join(parts))
        if (tokens := len(cuts.starts)) < 2:
            whole += 1
            continue
        _, *places, _ = accumulate(map(len, parts), initial=len(space))
        around = map(cuts.over, places, places)
        hits = [first for first, stop in around if 0 < first == stop < tokens]
        scored += 1
        true, found = true + len(places), found + len(hits)
        # One cut is at two places where a character between them is dropped.
        made, right = made + tokens - 1, right + len(set(hits))
        if len(examples := matched if len(hits) == len(places) else missed) < _EXAMPLES:
            # A script's font has this bar, and so can draw a vowel sign after it.
            examples[f"{'+'.join(parts)} → {cuts.shown(0, tokens, '|')}"] = None
    shown = [*islice(missed, _EXAMPLES - bool(matched)), *matched]
    return MorphemeFigures(scored, whole, _share(found, true), _share(right, made), _listed(shown))


def lexeme_figures(tokenizer: Prepared, texts: Iterable[LexedText]) -> LexemeFigures:
    """A lexeme is aligned if its tokens hold nothing else, but for whitespace before it."""
    kinds: Counter[str] = Counter()
    dropped = 0
    across, split = _Tally(), {"identifier": _Tally(), "operator": _Tally()}
    for text, lexemes in texts:
        cuts = Cuts(tokenizer, text)
        kinds.update(lexeme.kind for lexeme in lexemes)
        for start, end, kind in lexemes:
            first, stop = cuts.over(start, end)
            if first >= stop:
                dropped += 1
                continue
            opening, close = cuts.starts[first], cuts.ends[stop - 1]
            if close > end or text[opening:start].strip():
                across.add(text[opening:close].lstrip(), cuts, first, stop)
            if stop - first > 1 and kind in split:
                split[kind].add(text[start:end], cuts, first, stop)
    return LexemeFigures(
        kinds.total(),
        _share(kinds.total() - dropped - across.total(), kinds.total()),
        _share(split["identifier"].total(), kinds["identifier"]),
        _share(split["operator"].total(), kinds["operator"]),
        across.examples(),
        split["identifier"].examples(),
        split["operator"].examples(),
    )


class _Tally:
    """How often each text was met, and its tokens the first time."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, tuple[Cuts, int, int]] = {}

    def add(self, text: str, cuts: Cuts, first: int, stop: int) -> None:
        self._counts[text] += 1
        self._first.setdefault(text, (cuts, first, stop))

    def total(self) -> int:
        return self._counts.total()

    def examples(self) -> str | None:
        commonest = self._counts.most_common(_EXAMPLES)
        return _listed(Cuts.shown(*self._first[text]) for text, _ in commonest)


def _spans(tokenizer: Prepared, text: str) -> list[Span]:
    spans = tokenizer.spans(text)
    # A user's subclass of a pretrained tokenizer may cut otherwise than its pipeline does.
    is_own = tokenizer.vocabulary and not tokenizer.identity()
    if is_own and [span.id for span in spans] != tokenizer.codes(text):
        return Prepared.spans(tokenizer, text)
    return spans


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _listed(examples: Iterable[str]) -> str | None:
    clipped = (
        one[:_EXAMPLE_CHARACTERS] + "…" * (len(one) > _EXAMPLE_CHARACTERS) for one in examples
    )
    return " · ".join([*clipped][:_EXAMPLES]).translate(_VISIBLE) or None
