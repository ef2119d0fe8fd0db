"""A pretrained tokenizer's parts, and the order in which a text passes through them:

added tokens > normalizers > normalized added tokens > pre-tokenizers > model > template
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from splitbench.engine.added import AddedToken, AddedTokens
from splitbench.engine.decoders import Step
from splitbench.engine.decoding import Decoder
from splitbench.engine.layout import Layout
from splitbench.engine.model import Model
from splitbench.engine.normalizers import ByteLevel, PrependAtOrigin, Surrogates
from splitbench.engine.origin import OriginProbe
from splitbench.engine.stage import Placed, Rewriter, Stage, place_all, run_all
from splitbench.engine.vocabulary import Vocabulary
from splitbench.engine.word_encoder import make_encoder
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Span

SURROGATES = Surrogates()

Template = tuple[Sequence[int], Sequence[int]]  # the special ids before and after a text


def _spelling(token: AddedToken, normalizers: Sequence[Stage]) -> str:
    """What an added token is in normalized text."""
    if spelling := "".join(run_all(normalizers, token.content)):
        return spelling
    raise SplitbenchError(
        f"the added token {token.content!r:.60} is normalized to nothing, so it would match "
        'everywhere. Set its "normalized" to false.'
    )


class Pipeline:
    """Immutable, apart from its caches. `recipe` is the tokenizer.json that it was read from,
    less its tokens and merges. Without `match_added`, added tokens are only ever decoded."""

    added_finder = AddedTokens

    def __init__(
        self,
        model: Model,
        *,
        added: Sequence[AddedToken] = (),
        match_added: bool = True,
        normalizers: Sequence[Rewriter] = (),
        pre_tokenizers: Sequence[Stage] = (),
        template: Template = ((), ()),
        decoders: Sequence[Step] = (),
        recipe: Mapping[str, Any] | None = None,
    ) -> None:
        self.model = model
        self.added = added
        self.normalizers = normalizers
        self.pre_tokenizers = pre_tokenizers
        self.template = template
        self.decoders = decoders
        self.recipe = recipe

        stages = [*normalizers, *pre_tokenizers]
        matched = added if match_added else ()
        normalized = [token for token in matched if token.normalized]
        spellings = {token.id: _spelling(token, normalizers) for token in normalized}
        raw = {token.content: token for token in matched if not token.normalized}
        respelled = {spellings[token.id]: token for token in reversed(normalized)}
        if not raw and not normalizers:
            raw, respelled = respelled, {}  # the same search, made where it costs less
        self.raw_added = self.added_finder(raw)
        self.normalized_added = self.added_finder(respelled)
        # With no token to look for in between, the encoder normalizes, and may skip known words.
        self.early_normalizers = normalizers if self.normalized_added else ()
        self.encoder = make_encoder(stages[len(self.early_normalizers) :], model)
        self.layout = Layout(self.encoder)
        byte_level = any(isinstance(stage, ByteLevel) for stage in stages)
        self.vocabulary = Vocabulary(model, added, spellings, byte_level=byte_level)
        self.decoder = Decoder(decoders, self.vocabulary)
        before = [*takewhile(lambda stage: not isinstance(stage, PrependAtOrigin), stages)]
        self._before_marker = before if len(before) < len(stages) else None
        # True for most: the text between added tokens goes to the encoder as it is.
        self._direct = self._before_marker is None and not self.normalized_added

    def origin_probe(self) -> OriginProbe | None:
        """A probe for the first stretch of text, if some stage treats its beginning specially."""
        return None if self._before_marker is None else OriginProbe(self._before_marker)

    def encode(self, text: str, match_special: bool = True) -> list[int]:
        """The ids of a text, without the template's."""
        ids: list[int] = []
        text, encode = SURROGATES.apply(text), self.encoder.encode
        for start, end, id_ in self.raw_added.segments(text, match_special):
            if id_ is not None:
                ids.append(id_)
            elif self._direct:
                encode(text[start:end], ids)
            else:
                self._encode_stretch(text[start:end], start == 0, match_special, ids)
        return ids

    def _encode_stretch(self, text: str, first: bool, match_special: bool, ids: list[int]) -> None:
        encoder = self.encoder
        if first and (probe := self.origin_probe()):
            encoder = encoder.at_origin(probe.feed(text, True) or 0)
        for normal in run_all(self.early_normalizers, text):
            for start, end, id_ in self.normalized_added.segments(normal, match_special):
                if id_ is None:
                    encoder.encode(normal[start:end], ids)
                else:
                    ids.append(id_)
                encoder = self.encoder

    def is_plain(self, text: str) -> bool:
        """True if `text`, and any part of it, would go to the encoder as it is."""
        return (
            self._direct
            and SURROGATES.apply(text) == text
            and not self.raw_added.may_occur_in(text)
        )

    def placed_parts(
        self, text: str, match_special: bool = True
    ) -> Iterator[tuple[Placed, int | None]]:
        """The added tokens, each with its id, and the stretches between them, with places."""
        for whole in place_all([SURROGATES], Placed.original(text)):
            for start, end, id_ in self.raw_added.segments(whole.text, match_special):
                stretch = whole.cut(start, end)
                if id_ is not None:
                    yield stretch, id_
                    continue
                for normal in place_all(self.early_normalizers, stretch):
                    for segment in self.normalized_added.segments(normal.text, match_special):
                        yield normal.cut(segment[0], segment[1]), segment[2]

    def spans(
        self, text: str, add_special_tokens: bool = False, match_special: bool = True
    ) -> list[Span]:
        """Each token with its place in the original text."""
        before, after = self.template if add_special_tokens else ((), ())
        placed = [(id_, 0, 0) for id_ in before]
        for part, id_ in self.placed_parts(text, match_special):
            if id_ is None:
                self.layout.place(part, placed)
            else:
                placed.append((id_, part.starts[0], part.ends[-1]))
        placed += [(id_, len(text), len(text)) for id_ in after]
        tokens, new = self.vocabulary.tokens, tuple.__new__  # Span(...) itself is twice as slow
        return [new(Span, (tokens[id_], text[s:e], s, e, id_)) for id_, s, e in placed]

    def lost_characters(self, text: str) -> int:
        """How many non-whitespace characters become the unknown token or give no token at all."""
        if not self.layout.may_lose:
            return 0
        if not self._direct:
            parts = self.placed_parts(text)
            return sum(self.layout.lost_in(part, text) for part, id_ in parts if id_ is None)
        text = SURROGATES.apply(text)
        segments = self.raw_added.segments(text, True)
        return sum(self.layout.lost(text[start:end]) for start, end, id_ in segments if id_ is None)

    def clear_cache(self) -> None:
        self.encoder.clear_cache()
        self.layout.clear_cache()
        self.model.clear_cache()
