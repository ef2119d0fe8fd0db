"""Encoding a text that arrives in chunks, with the ids that it would get in one call."""

from splitbench.engine.added_tokens import AddedStream
from splitbench.engine.pipeline import SURROGATES, Pipeline
from splitbench.engine.post_processor import NOTHING_AROUND
from splitbench.engine.stage import ChainStream


class StreamEncoder:
    """Each stage holds back only what later input could change: in all, about one piece."""

    def __init__(self, pipeline: Pipeline, add_special_tokens: bool, match_special: bool) -> None:
        self._pipeline = pipeline
        self._post_processor = pipeline.post_processor if add_special_tokens else NOTHING_AROUND
        self._surrogates = SURROGATES.stream()
        self._raw_added = AddedStream(pipeline.raw_added, match_special)
        self._normalizers = ChainStream(pipeline.early_normalizers)
        self._normalized_added = AddedStream(pipeline.normalized_added, match_special)
        self._begin()

    def _begin(self) -> None:
        self._opening = self._post_processor.before
        self._probe = self._pipeline.first_piece_probe()
        self._unprobed: list[str] = []
        self._in_first_stretch = False
        self._encoder = self._pipeline.encoder.stream()

    def feed(self, text: str) -> list[int]:
        """Return the ids that later text can't change."""
        return self._advance(text, False)

    def finish(self) -> list[int]:
        """Return the rest. The encoder is then ready for another text."""
        ids = self._advance("", True)
        ids += self._post_processor.after
        self._begin()
        return ids

    def _advance(self, text: str, final: bool) -> list[int]:
        ids, self._opening = [*self._opening], ()
        (text,) = self._surrogates(text, final)
        stretch, whole = "", False
        for part in self._raw_added.feed(text, final):
            if isinstance(part, str):
                stretch = part
                continue
            if not whole:
                self._stretch(stretch, True, ids)
            elif stretch:  # between two tokens of one chunk, as each line is for Gemma
                self._pipeline.encoder.encode(stretch, ids)
            ids.append(part)
            stretch, whole = "", not self._pipeline.normalized_added
        self._stretch(stretch, final, ids)
        return ids

    def _stretch(self, text: str, final: bool, ids: list[int]) -> None:
        """Pass on part of the text between two added tokens."""
        if self._probe:
            self._unprobed.append(text)
            if (pieces := self._probe.feed(text, final)) is None:
                return
            self._encoder = self._pipeline.encoder.with_first_pieces(pieces).stream()
            text, self._probe, self._unprobed = "".join(self._unprobed), None, []
            self._in_first_stretch = True
        if self._pipeline.normalized_added:
            normal, text = "".join(self._normalizers.feed(text, final)), ""
            for part in self._normalized_added.feed(normal, final):
                if isinstance(part, str):
                    text = part
                else:
                    ids += self._encode(text, True)
                    ids.append(part)
                    text = ""
        ids += self._encode(text, final)

    def _encode(self, text: str, final: bool) -> list[int]:
        ids = self._encoder(text, final)
        if final and self._in_first_stretch:
            self._encoder, self._in_first_stretch = self._pipeline.encoder.stream(), False
        return ids
