"""Where in a stretch of plain text each token lies, and which characters no token keeps."""

from collections import Counter

from splitbench.engine import unicode
from splitbench.engine.byte_alphabet import ALPHABET, BYTE_TOKENS
from splitbench.engine.memo import PieceCache
from splitbench.engine.models.base import Placement
from splitbench.engine.normalizers.rewriters import ByteLevel
from splitbench.engine.plain_text.encoder import Encoder
from splitbench.engine.stage import Placed, Rewriter, place_all, run_all

_PLACEMENT_BYTES = 72


class Offsets:
    """Follows an encoder's stages with places, and caches by the same pieces as it does."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._model = model = encoder.model
        self._cache = PieceCache(self._place_piece, encoder.budget, _PLACEMENT_BYTES)
        self._rewrites_first = any(isinstance(stage, Rewriter) for stage in encoder.front)
        self._spells_last = [*map(type, encoder.back)] == [ByteLevel]
        by_bytes = BYTE_TOKENS if model.byte_fallback else ALPHABET if self._spells_last else ()
        self.may_lose = not (
            by_bytes
            and model.kind in ("BPE", "Unigram")
            and not (model.prefix or model.suffix)
            and all(token in model.ids for token in by_bytes)
        )

    def place(self, text: Placed, placed: list[Placement]) -> None:
        """Append the tokens of `text`, placed in the original."""
        for piece, starts, ends in place_all(self._encoder.front, text):
            for id_, start, end in self._cache.get(piece):
                first = starts[start] if start < len(piece) else ends[-1]
                placed.append((id_, first, ends[end - 1] if end > start else first))

    def _place_piece(self, piece: str) -> list[Placement]:
        return [
            (id_, starts[start], ends[end - 1] if end > start else starts[start])
            for text, starts, ends in place_all(self._encoder.back, Placed.original(piece))
            for id_, start, end in self._model.place(text)
        ]

    def lost(self, text: str) -> int:
        """Count the lost characters of `text`, looking closely only at pieces that lose some."""
        encoder, unknown = self._encoder, self._model.unknown_id
        if unknown is not None:
            if unknown not in encoder.encode(text, []):
                return 0
        elif self._spells_last and not self._rewrites_first and not self._model.suffix:
            spelled = run_all(encoder.back, "".join(set(text)) * 2)
            if not any(map(self._model.dropped, spelled)):
                return 0
        if self._rewrites_first:
            return self.lost_in(Placed.original(text), text)
        return sum(
            count * len(self._lost_places(Placed.original(piece), piece))
            for piece, count in Counter(run_all(encoder.front, text)).items()
            if unknown is None or unknown in encoder.piece_ids(piece)
        )

    def lost_in(self, text: Placed, original: str) -> int:
        """Count the characters of `original` that its stretch `text` loses."""
        pieces = place_all(self._encoder.front, text)
        return len({at for piece in pieces for at in self._lost_places(piece, original)})

    def _lost_places(self, piece: Placed, original: str) -> set[int]:
        model, places = self._model, set[int]()
        for text, starts, ends in place_all(self._encoder.back, piece):
            lost = [(at, at + 1) for at in model.dropped(text)]
            if model.unknown_id is not None:
                lost += [(s, e) for id_, s, e in model.place(text) if id_ == model.unknown_id]
            for start, end in lost:
                places.update(*map(range, starts[start:end], ends[start:end]))
        return {at for at in places if original[at] not in unicode.WHITESPACE}
