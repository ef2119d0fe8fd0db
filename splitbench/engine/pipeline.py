"""A pretrained tokenizer's parts, and the order in which a text passes through them:

added tokens > normalizers > normalized added tokens > pre-tokenizers > model > template
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from splitbench.engine.added import AddedToken, AddedTokens
from splitbench.engine.decoders import Step
from splitbench.engine.decoding import Decoder
from splitbench.engine.encoder import Encoder, make_encoder
from splitbench.engine.layout import Layout
from splitbench.engine.model import Model
from splitbench.engine.normalizers import ByteLevel, PrependAtOrigin, Surrogates
from splitbench.engine.origin import OriginProbe
from splitbench.engine.stage import Placed, Rewriter, Stage, place_all, run_all
from splitbench.engine.vocabulary import Vocabulary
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
    less the vocabulary and merges. Without `match_added`, added tokens are only ever decoded."""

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
        self.raw_added = self.added_finder({t.content: t for t in matched if not t.normalized})
        self.normalized_added = self.added_finder(
            {spellings[t.id]: t for t in reversed(normalized)}
        )
        # With no token to look for in between, the encoder normalizes, and may skip known words.
        self.early_normalizers = normalizers if self.normalized_added else ()
        self.encoder = make_encoder(stages[len(self.early_normalizers) :], model)
        self.layout = Layout(self.encoder)
        byte_level = any(isinstance(stage, ByteLevel) for stage in stages)
        self.vocabulary = Vocabulary(model, added, spellings, byte_level=byte_level)
        self.decoder = Decoder(decoders, self.vocabulary)
        before = [*takewhile(lambda stage: not isinstance(stage, PrependAtOrigin), stages)]
        self._before_marker = before if len(before) < len(stages) else None
        # Most pipelines look for added tokens once and treat all stretches alike: a quicker loop.
        self._sole_finder = None
        if self._before_marker is None and not self.early_normalizers:
            if not self.normalized_added:
                self._sole_finder = self.raw_added
            elif not self.raw_added:
                self._sole_finder = self.normalized_added

    def origin_probe(self) -> OriginProbe | None:
        """A probe for the first stretch of text, if some stage treats its beginning specially."""
        return None if self._before_marker is None else OriginProbe(self._before_marker)

    def encode(self, text: str, match_special: bool = True) -> list[int]:
        """The ids of a text, without the template's."""
        ids: list[int] = []
        if self._sole_finder is not None:
            text, encode = SURROGATES.apply(text), self.encoder.encode
            for start, end, id_ in self._sole_finder.segments(text, match_special):
                if id_ is not None:
                    ids.append(id_)
                elif end > start:
                    encode(text[start:end], ids)
            return ids
        for part, encoder in self._parts(text, match_special):
            if isinstance(part, str):
                encoder.encode(part, ids)
            else:
                ids.append(part)
        return ids

    def _parts(self, text: str, match_special: bool) -> Iterator[tuple[str | int, Encoder]]:
        """Each added token's id, and each stretch of text between them with its encoder."""
        text = SURROGATES.apply(text)
        for start, end, id_ in self.raw_added.segments(text, match_special):
            encoder = self.encoder
            if id_ is not None:
                yield id_, encoder
                continue
            stretch = text[start:end]
            if not start and (probe := self.origin_probe()):
                encoder = encoder.at_origin(probe.feed(stretch, True) or 0)
            if not self.normalized_added:
                yield stretch, encoder
                continue
            for normal in run_all(self.early_normalizers, stretch):
                for first, last, id_ in self.normalized_added.segments(normal, match_special):
                    yield normal[first:last] if id_ is None else id_, encoder
                    encoder = self.encoder

    def placed_parts(
        self, text: str, match_special: bool = True
    ) -> Iterator[tuple[Placed, int | None]]:
        """Like `_parts`, with places: each stretch, and its id if it is an added token."""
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
        if self.early_normalizers or self._before_marker is not None:
            parts = self.placed_parts(text)
            return sum(self.layout.lost_in(part, text) for part, id_ in parts if id_ is None)
        return sum(self.layout.lost(p) for p, _ in self._parts(text, True) if isinstance(p, str))

    def clear_cache(self) -> None:
        self.encoder.clear_cache()
        self.layout.clear_cache()
        self.model.clear_cache()
