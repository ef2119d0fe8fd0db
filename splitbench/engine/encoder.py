"""The ids-only path from a stretch of plain text to ids, built around caches of pieces."""

from collections.abc import Sequence
from copy import copy
from itertools import pairwise, takewhile

from splitbench.engine.byte_alphabet import spell
from splitbench.engine.memo import PieceCache
from splitbench.engine.model import IdStream, Model
from splitbench.engine.normalizers import ByteLevel, PrependAtOrigin, ReplaceChar
from splitbench.engine.splitters import Split, cut_before
from splitbench.engine.stage import ChainStream, Rewriter, Splitter, Stage, run_all


class Encoder:
    """Runs the `front` stages on all text; the `back` ones, and the model, only on a new piece."""

    def __init__(self, stages: Sequence[Stage], model: Model) -> None:
        self.model = model
        self.front = _without_idle_splits(stages)
        self.back: list[Stage] = []
        compute = model.encode
        if stages and isinstance(stages[-1], ByteLevel):
            self.back.append(self.front.pop())
            compute = self._encode_bytes
        elif not _splits_words(stages) and (cutter := model.cutter()):
            self.front.append(cutter)
        self.cache = PieceCache(compute)

    def _encode_bytes(self, piece: str) -> Sequence[int]:
        return self.model.encode(spell(piece.encode()))

    def encode(self, text: str, ids: list[int]) -> None:
        """Append the ids of `text`, which is not empty."""
        pieces = [text]
        for stage in self.front:
            pieces = stage.run(pieces)
        self.cache.extend(ids, pieces)

    def piece_ids(self, piece: str) -> Sequence[int]:
        """The ids of one piece that `front` gave."""
        return self.cache.get(piece)

    def clear_cache(self) -> None:
        self.cache.clear()

    def stream(self) -> IdStream:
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
    """Holds the last piece until a stage ends it, unless the model has a stream of its own."""

    def __init__(self, encoder: Encoder) -> None:
        self._cache = encoder.cache
        self._stages = ChainStream(encoder.front)
        self._model = None if encoder.back else encoder.model.stream()
        self._open: list[str] = []

    def feed(self, text: str, final: bool) -> list[int]:
        *closed, last = self._stages.feed(text, final)
        ids: list[int] = []
        if self._model:
            for piece in closed:
                ids += self._model.feed(piece, True)
            return ids + self._model.feed(last, False)
        if closed:
            closed[0] = "".join(self._open) + closed[0]
            self._open.clear()
            self._cache.extend(ids, filter(None, closed))
        if last:
            self._open.append(last)
        return ids


class WordEncoder(Encoder):
    """For stages that treat each space-led word on its own: a known word skips them all."""

    def __init__(self, stages: Sequence[Stage], model: Model) -> None:
        self.model = model
        self.front = [cut_before("Words", " ")]
        self.back = [*stages]
        self.inner = Encoder(stages, model)
        self.cache = PieceCache(self._encode_word)
        # A word of plain characters only gets a prefix, if that, so it can go to the model at once.
        probe = run_all(stages, " a")
        whole = len(probe) == 1 and all(stage.passes("a") for stage in stages)
        self._prefix = probe[0][:-1] if whole else None
        self._plain: set[str] = set()
        self._judged: set[str] = set()
        self._lines_are_words = _keep_line_ends_blank(stages)

    def _encode_word(self, word: str) -> Sequence[int]:
        if self._prefix is not None and word:
            if self._plain.issuperset(word):
                return self.model.encode(self._prefix + word)
            if not self._judged.issuperset(word):
                new = set(word) - self._judged
                self._plain.update(c for c in new if all(stage.passes(c) for stage in self.back))
                self._judged |= new
        ids: list[int] = []
        self.inner.encode(" " + word, ids)
        return ids

    def lost_in_plain_word(self, word: str) -> int | None:
        """How many of a word's characters become unknown, or None unless the word is plain."""
        if self._prefix is None or not word or not self._plain.issuperset(word):
            return None
        skip, unknown = len(self._prefix), self.model.unknown_id
        placed = self.model.place(self._prefix + word)
        return sum(
            end - max(start, skip) for id_, start, end in placed if id_ == unknown and end > skip
        )

    def words(self, text: str) -> list[str]:
        """Cut at spaces. A space before a line end changes nothing, but makes more words known."""
        return (text.replace("\n", " \n") if self._lines_are_words else text).split(" ")

    def encode(self, text: str, ids: list[int]) -> None:
        words = iter(self.words(text))
        if first := next(words):
            self.inner.encode(first, ids)
        self.cache.extend(ids, words)

    def piece_ids(self, piece: str) -> Sequence[int]:
        ids: list[int] = []
        self.encode(piece, ids)
        return ids

    def clear_cache(self) -> None:
        self.cache.clear()
        self.inner.clear_cache()

    def stream(self) -> IdStream:
        return _WordStream(self)


class _WordStream:
    """Looks up the whole words of a chunk, and streams the two at its ends through the stages."""

    def __init__(self, encoder: WordEncoder) -> None:
        self._cache = encoder.cache
        self._words = encoder.words
        self._inner = encoder.inner.stream()

    def feed(self, text: str, final: bool) -> list[int]:
        words = self._words(text)
        if len(words) == 1:
            return self._inner.feed(text, final)
        ids = self._inner.feed(words[0], True)
        self._cache.extend(ids, words[1:-1])
        return ids + self._inner.feed(" " + words[-1], final)


def _keep_line_ends_blank(stages: Sequence[Stage]) -> bool:
    """Whether each kind of line end is still whitespace after each stage up to the splitter."""
    rewriters = [*takewhile(lambda stage: isinstance(stage, Rewriter), stages)]
    return all(
        (text := "".join(run_all(rewriters[:count], end))) and not text.strip(" \r\n")
        for count in range(len(rewriters) + 1)
        for end in ("\n", "\r", "\r\n")
    )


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


def make_encoder(stages: Sequence[Stage], model: Model) -> Encoder:
    """The fastest encoder that is exact for these stages."""
    if not any(isinstance(stage, PrependAtOrigin) for stage in stages):
        for stage in stages:
            if isinstance(stage, Splitter) and stage.drops_whitespace:
                return WordEncoder(stages, model)
            if not (isinstance(stage, Rewriter) and stage.respects_spaces):
                break
    return Encoder(stages, model)
