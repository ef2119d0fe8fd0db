"""Where `tokenizers` 1.0, the reference for tokenizer.json 2.0, runs a stage in its own way."""

from collections.abc import Iterable
from typing import Any

from splitbench.engine.added import AddedTokens, Segment, blanks_after, blanks_before, is_word
from splitbench.engine.byte_alphabet import unspell
from splitbench.engine.decoders import TokenStep
from splitbench.engine.model import Model
from splitbench.engine.normalizers import UnicodeForm
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.stage import Edit, Placed, Rewriter, StageStream
from splitbench.engine.unicode.forms17 import normalize_17


class UnicodeForm17(UnicodeForm):
    """A normalization form at Unicode 17.0 instead of 9.0."""

    def apply(self, text: str) -> str:
        return text if text.isascii() else normalize_17(self.form, text)


class Anchored(Rewriter):
    """Runs `stage`, but what begins the text still does so if its first characters are removed.

    So a normalizer can't keep Metaspace's "first" from adding its marker.
    """

    def __init__(self, stage: Rewriter) -> None:
        self.name = stage.name
        self._stage = stage

    def apply(self, text: str) -> str:
        return self._stage.apply(text)

    def edits(self, text: str) -> Iterable[Edit]:
        return self._stage.edits(text)

    def stream(self) -> StageStream:
        return self._stage.stream()

    def place(self, pieces: Iterable[Placed]) -> list[Placed]:
        return [
            new._replace(starts=[0, *new.starts[1:]]) if old.starts[0] == 0 else new
            for old in pieces
            for new in self._stage.place([old])
        ]


class UnspellModelTokens(TokenStep):
    """Like `Unspell`, but a character at a time, and a token that the model lacks is plain text."""

    def __init__(self, model: Model) -> None:
        self._ids = model.ids

    def convert(self, token: str, first: bool) -> str:
        data = b"".join(map(unspell, token)) if token in self._ids else token.encode()
        return data.decode("latin-1")


class ResumingAddedTokens(AddedTokens):
    """Looks on after the blanks that a token swallowed, and inside a match that is no word."""

    def scan(
        self, text: str, done: int, resume: int, match_special: bool, *, final: bool
    ) -> tuple[list[Segment], int, int]:
        segments: list[Segment] = []
        limit = len(text) if final else self._unfinished(text, resume)
        while (match := self._pattern.search(text, resume)) and match.start() < limit:
            token, (start, end) = self._tokens[match[0]], match.span()
            stop = blanks_after(text, end) if token.rstrip else end
            if not final and stop == len(text) and (token.single_word or token.rstrip):
                limit = start
                break
            neighbours = text[start - 1 : start], text[end : end + 1]
            if token.special and not match_special:
                resume = end
            elif token.single_word and any(map(is_word, neighbours)):
                resume = start + 1
            else:
                start = blanks_before(text, start, done) if token.lstrip else start
                if start > done:
                    segments.append((done, start, None))
                segments.append((start, stop, token.id))
                done = resume = stop
            if resume > limit:
                limit = self._unfinished(text, resume)
        return self._with_last_stretch(segments, text, done, limit, final)


class PipelineV2(Pipeline):
    """A pipeline with the added tokens of `tokenizers` 1.0."""

    added_finder = ResumingAddedTokens

    def __init__(self, model: Model, **parts: Any) -> None:
        super().__init__(model, **parts)
        self.vocabulary.skipped_ids = self.vocabulary.special_ids
