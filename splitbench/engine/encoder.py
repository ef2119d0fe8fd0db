"""The ids-only path from a stretch of plain text to ids, built around caches of pieces."""

from collections.abc import Callable, Sequence
from copy import copy
from itertools import pairwise

from splitbench.engine.memo import PieceCache
from splitbench.engine.model import IdStream, Model
from splitbench.engine.normalizers import ByteLevel, PrependAtOrigin, ReplaceChar
from splitbench.engine.splitters import Split
from splitbench.engine.stage import ChainStream, Splitter, Stage, WholePieces


class Encoder:
    """Runs the `front` stages on all text; the `back` ones, and the model, only on a new piece."""

    def __init__(self, stages: Sequence[Stage], model: Model) -> None:
        self.model = model
        self.front = _without_idle_splits(stages)
        self.back: list[Stage] = []
        compute: Callable[[str], Sequence[int]] = model.encode
        if stages and isinstance(stages[-1], ByteLevel):
            self.back.append(self.front.pop())
            compute = model.encode_bytes
        elif not _splits_words(stages) and (cutter := model.cutter()):
            self.front.append(cutter)
        self.cache = PieceCache(compute)

    def encode(self, text: str, ids: list[int]) -> None:
        """Append the ids of `text`, which is not empty."""
        pieces = [text]
        for stage in self.front:
            pieces = stage.run(pieces)
        self.cache.extend(ids, pieces)

    def encode_words(self, words: Sequence[str]) -> list[Sequence[int]]:
        """The ids of each word, as a text of its own with a space before it."""
        encoded: list[Sequence[int]] = []
        for word in words:
            ids: list[int] = []
            self.encode(" " + word, ids)
            encoded.append(ids)
        return encoded

    def piece_ids(self, piece: str) -> Sequence[int]:
        """The ids of one piece that `front` gave."""
        return self.cache.get(piece)

    def clear_cache(self) -> None:
        self.cache.clear()

    def stream(self) -> IdStream:
        if not self.back and (model := self.model.stream()):
            return _ModelStream(self.front, model)
        return _PieceStream(self)

    def at_origin(self, pieces: int) -> "Encoder":
        """An encoder for one text, of which so many pieces begin where the whole input does."""
        encoder = copy(self)
        encoder.front = [
            PrependAtOrigin(s.name, s.prefix, pieces) if isinstance(s, PrependAtOrigin) else s
            for s in self.front
        ]
        return encoder


class _PieceStream:
    """Holds the last piece until a stage ends it."""

    def __init__(self, encoder: Encoder) -> None:
        self._cache = encoder.cache
        self._pieces = WholePieces(encoder.front)

    def feed(self, text: str, final: bool) -> list[int]:
        ids: list[int] = []
        self._cache.extend(ids, self._pieces.feed(text, final))
        return ids


class _ModelStream:
    """For a model that takes a piece a part at a time."""

    def __init__(self, stages: Sequence[Stage], model: IdStream) -> None:
        self._stages = ChainStream(stages)
        self._model = model

    def feed(self, text: str, final: bool) -> list[int]:
        *closed, last = self._stages.feed(text, final)
        ids: list[int] = []
        for piece in closed:
            ids += self._model.feed(piece, True)
        return ids + self._model.feed(last, False)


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
        isinstance(stage, Splitter) and (stage.drops_whitespace or stage.name == "Metaspace")
        for stage in stages
    )
