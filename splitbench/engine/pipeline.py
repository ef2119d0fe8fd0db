"""A pretrained tokenizer's parts, and the order in which a text passes through them:

added tokens > normalizers > normalized added tokens > pre-tokenizers > model > post-processor
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import repeat, starmap, takewhile
from typing import Any, Self

from splitbench.engine.added_tokens import AddedToken, AddedTokens
from splitbench.engine.decoders.decoding import Decoder
from splitbench.engine.decoders.steps import DecoderStep
from splitbench.engine.memo import collector_paused
from splitbench.engine.models.base import Model
from splitbench.engine.normalizers.rewriters import ByteLevel, PrependFirst, Surrogates
from splitbench.engine.plain_text.offsets import Offsets
from splitbench.engine.plain_text.widths import Columns
from splitbench.engine.plain_text.word_encoder import make_encoder
from splitbench.engine.post_processor import NOTHING_AROUND, PostProcessor
from splitbench.engine.pre_tokenizers.first_pieces import FirstPieceProbe
from splitbench.engine.stage import Placed, Rewriter, Stage, place_all, run_all
from splitbench.engine.vocabulary import Vocabulary
from splitbench.errors import SplitbenchError
from splitbench.tokenizer import Bounds, Span

SURROGATES = Surrogates()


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
    less its tokens and merges. Without `match_added`, added tokens are only ever decoded.
    With `version_2`, they are found and skipped as `tokenizers` 1.0 does it."""

    def __init__(
        self,
        model: Model,
        *,
        added: Sequence[AddedToken] = (),
        match_added: bool = True,
        finder: type[AddedTokens] = AddedTokens,
        normalizers: Sequence[Rewriter] = (),
        pre_tokenizers: Sequence[Stage] = (),
        post_processor: PostProcessor = NOTHING_AROUND,
        decoders: Sequence[DecoderStep] = (),
        recipe: Mapping[str, Any] | None = None,
        version_2: bool = False,
    ) -> None:
        self.model = model
        self.added = added
        self.normalizers = normalizers
        self.pre_tokenizers = pre_tokenizers
        self.post_processor = post_processor
        self.recipe = recipe

        stages = [*normalizers, *pre_tokenizers]
        matched = added if match_added else ()
        normalized = [token for token in matched if token.normalized]
        spellings = {token.id: _spelling(token, normalizers) for token in normalized}
        raw = {token.content: token for token in matched if not token.normalized}
        respelled = {spellings[token.id]: token for token in reversed(normalized)}
        if not raw and not normalizers:
            raw, respelled = respelled, {}  # the same search, made where it costs less
        self.raw_added = finder(raw, resumes=version_2)
        self.normalized_added = AddedTokens(respelled, resumes=version_2)
        # With no token to look for in between, the encoder normalizes, and may skip known words.
        self.early_normalizers = normalizers if self.normalized_added else ()
        self.encoder = make_encoder(stages[len(self.early_normalizers) :], model)
        byte_level = any(isinstance(stage, ByteLevel) for stage in stages)
        self.vocabulary = Vocabulary(model, added, spellings, byte_level=byte_level)
        self.offsets = Offsets(self.encoder, self.vocabulary, matched)
        if version_2:
            self.vocabulary.skipped_ids = self.vocabulary.special_ids
        self.decoder = Decoder(decoders, self.vocabulary)
        before = [*takewhile(lambda stage: not isinstance(stage, PrependFirst), stages)]
        self._before_marker = before if len(before) < len(stages) else None
        # True for most: the text between added tokens goes to the encoder as it is.
        self._direct = self._before_marker is None and not self.normalized_added

    def with_special_as_text(self) -> Self:
        """The same, but a special token's spelling is ordinary text whatever a caller asks."""
        changed = copy(self)
        changed.raw_added, changed.normalized_added = map(
            copy, (self.raw_added, self.normalized_added)
        )
        changed.raw_added.matches_special = changed.normalized_added.matches_special = False
        return changed

    def first_piece_probe(self) -> FirstPieceProbe | None:
        """A probe for the first stretch of text, if some stage treats its beginning specially."""
        return None if self._before_marker is None else FirstPieceProbe(self._before_marker)

    def encode(self, text: str, match_special: bool = True) -> list[int]:
        """The ids of a text, without the post-processor's."""
        ids: list[int] = []
        text, encode = SURROGATES.apply(text), self.encoder.encode
        for at, part in enumerate(self.raw_added.parts(text, match_special)):
            if at & 1:
                ids.append(part)
            elif part and self._direct:
                encode(part, ids)
            elif part:
                self._encode_stretch(part, at == 0, match_special, ids)
        return ids

    def _encode_stretch(self, text: str, first: bool, match_special: bool, ids: list[int]) -> None:
        encoder = self.encoder
        if first and (probe := self.first_piece_probe()):
            encoder = encoder.with_first_pieces(probe.feed(text, True) or 0)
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
        around = self.post_processor if add_special_tokens else NOTHING_AROUND
        with collector_paused():  # until the columns are gone, which it would walk too
            return self._spans(text, around, match_special)

    def _spans(self, text: str, around: PostProcessor, match_special: bool) -> list[Span]:
        before, after = around
        ids, starts, ends = [*before], [0] * len(before), [0] * len(before)
        for more_ids, more_starts, more_ends in self._placements(text, match_special):
            ids += more_ids
            starts += more_starts
            ends += more_ends
        ids += after
        starts += [len(text)] * len(after)
        ends += [len(text)] * len(after)
        tokens = map(self.vocabulary.tokens.__getitem__, ids)
        texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        fields = zip(tokens, texts, starts, ends, ids, strict=True)
        # Span(...) is twice as slow, and `map` would make a tuple of arguments for each call.
        return [*starmap(tuple.__new__, zip(repeat(Span), fields))]  # noqa: RUF058

    def quick_bounds(self, text: str, places: Sequence[int]) -> Bounds | None:
        """As `Prepared` has it. Messages begin just after added tokens and end at them, so between
        two of those, what lies past the last of the `places` is only counted."""
        if not (self._direct and self.offsets.has_heads(text) and SURROGATES.apply(text) == text):
            found = self._from_ids(text, True)
            return found and Bounds(*found[1:])
        starts: list[int] = []
        ends: list[int] = []
        for start, end, id_ in self.raw_added.segments(text, True):
            if id_ is not None:
                starts.append(start)
                ends.append(end)
                continue
            before = bisect_left(places, end)
            last = max(start, places[before - 1]) if before else start
            if not (head := self.offsets.head(self.encoder, text[start:end], last - start)):
                return None
            firsts, lasts, more = head
            if firsts:
                starts += map(start.__add__, firsts)
                ends += map(start.__add__, lasts)
                last = max(last, starts[-1])
            starts += [last] * more
            ends += [end] * more
        return Bounds(starts, ends)

    def _from_ids(self, text: str, match_special: bool) -> Columns | None:
        """The tokens with their places, if their ids are enough to show those."""
        if len(valid := SURROGATES.apply(text)) != len(text):
            return None
        encode = partial(self.encode, match_special=match_special)
        return self.offsets.of_whole(valid, self.early_normalizers, encode)

    def _placements(self, text: str, match_special: bool) -> Iterator[Columns]:
        if whole := self._from_ids(text, match_special):
            yield whole
            return
        for part, id_ in self.placed_parts(text, match_special):
            if id_ is None:
                yield from self.offsets.place(part)
            else:
                yield [id_], part.starts[:1], part.ends[-1:]

    def lost_characters(self, text: str) -> int:
        """How many non-whitespace characters become the unknown token or give no token at all."""
        if not self.offsets.may_lose:
            return 0
        if not self._direct:
            parts = self.placed_parts(text)
            return sum(self.offsets.lost_in(part, text) for part, id_ in parts if id_ is None)
        text = SURROGATES.apply(text)
        segments = self.raw_added.segments(text, True)
        return sum(
            self.offsets.lost(text[start:end]) for start, end, id_ in segments if id_ is None
        )

    def clear_cache(self) -> None:
        self.encoder.budget.clear()
        self.model.clear_cache()
