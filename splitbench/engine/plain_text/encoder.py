"""The ids-only path from a stretch of plain text to ids, built around caches of pieces."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import pairwise

from splitbench.engine.memo import Budget, PieceCache, PieceLengths
from splitbench.engine.models.base import IdStream, Model
from splitbench.engine.normalizers.rewriters import ByteLevel, PrependFirst, ReplaceChar
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.stage import Stage, WholePieces, run_all


class Encoder:
    """Runs the `front` stages on all text; the `back` ones, and the model, only on a new piece."""

    def __init__(self, stages: Sequence[Stage], model: Model, budget: Budget | None = None) -> None:
        self.model = model
        self.front = _without_idle_splits(stages)
        self.back: list[Stage] = []
        compute: Callable[[str], Sequence[int]] = model.encode
        if stages and isinstance(stages[-1], ByteLevel):
            self.back.append(self.front.pop())
            compute = model.bytes_encoder()
        elif not _splits_words(stages) and (cutter := model.cutter()):
            self.front.append(cutter)
        self.budget = budget or Budget()
        self.cache = PieceCache(compute, self.budget)
        self.lengths = PieceLengths(compute, self.budget)

    def encode(self, text: str, ids: list[int]) -> list[int]:
        """`ids`, with those of `text` appended. It must not be empty."""
        pieces = [text]
        for stage in self.front:
            pieces = stage.run(pieces)
        return self.cache.extend(ids, pieces)

    def count(self, text: str) -> int:
        """How many ids `encode` gives, an eighth sooner on much new text."""
        return self.lengths.total(run_all(self.front, text))

    def head(self, text: str, characters: int) -> tuple[Sequence[int], int]:
        """The ids of so many first characters, or of more, and how many ids follow."""
        ids: list[int] = []
        pieces = iter(run_all(self.front, text))
        while characters > 0 and (piece := next(pieces, None)):
            self.cache.extend(ids, (piece,))
            characters -= len(piece)
        return ids, self.lengths.total(pieces)

    def encode_words(self, words: Sequence[str]) -> list[Sequence[int]]:
        """The ids of each word, as a text of its own with a space before it."""
        if len(self.front) == 1 and isinstance(only := self.front[0], Split):  # a quarter sooner
            split, extend = only.split, self.cache.extend
            return [extend([], split(" " + word)) for word in words]
        return [self.encode(" " + word, []) for word in words]

    def piece_ids(self, piece: str) -> Sequence[int]:
        """The ids of one piece that `front` gave."""
        return self.cache.get(piece)

    def stream(self) -> IdStream:
        return self.model.stream(self.front) or partial(self._feed, WholePieces(self.front))

    def _feed(self, pieces: WholePieces, text: str, final: bool) -> list[int]:
        return self.cache.extend([], pieces.feed(text, final))

    def with_first_pieces(self, pieces: int) -> "Encoder":
        """An encoder for one text, of which so many pieces begin where the whole input does."""
        encoder = copy(self)
        encoder.front = [
            PrependFirst(s.name, s.prefix, pieces) if isinstance(s, PrependFirst) else s
            for s in self.front
        ]
        return encoder


def _without_idle_splits(stages: Sequence[Stage]) -> list[Stage]:
    """Leave out a split at a character that the stage before it has just replaced, as Gemma has."""
    return [
        stage
        for before, stage in pairwise([None, *stages])
        if stage is not None
        and not (
            isinstance(before, ReplaceChar)
            and isinstance(stage, Split)
            and stage.pattern.text == before.char
            and before.char not in before.content
            and not stage.invert
        )
    ]


def _splits_words(stages: Sequence[Stage]) -> bool:
    return any(
        isinstance(stage, Split) and (stage.drops_whitespace or stage.name == "Metaspace")
        for stage in stages
    )
