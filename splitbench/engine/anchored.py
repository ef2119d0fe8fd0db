"""Metaspace's "first" as `tokenizers` 1.0 has it: a normalizer can't take the start away."""

from collections.abc import Iterable

from splitbench.engine.stage import Edit, Placed, Rewriter, StageStream


class Anchored(Rewriter):
    """Runs `stage`, but what begins the text still does so if its first characters are removed."""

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
