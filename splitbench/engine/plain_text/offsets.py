"""Where in a stretch of plain text each token lies, and which characters no token keeps."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from splitbench.engine import unicode
from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import ALPHABET, BYTE_TOKENS
from splitbench.engine.memo import Memo, PieceCache
from splitbench.engine.models.base import Placement
from splitbench.engine.normalizers.rewriters import ByteLevel, Prepend
from splitbench.engine.plain_text.encoder import Encoder
from splitbench.engine.plain_text.widths import Columns, Widths
from splitbench.engine.plain_text.word_encoder import WordEncoder
from splitbench.engine.plain_text.word_offsets import WordOffsets
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.stage import Placed, Rewriter, Stage, place_all, run_all
from splitbench.engine.vocabulary import Vocabulary

_PLACEMENT_BYTES = 72
_HEADS = 256  # enough for a system prompt to last from one chat to the next
_LONGEST_KEPT_STRETCH = 32_768
_LONGEST_KEPT_HEAD = 64

# Where the first tokens of a stretch start and end, and how many follow.
Head = tuple[Sequence[int], Sequence[int], int]


class Offsets:
    """Follows an encoder's stages with places as far as they rewrite text, and caches by piece."""

    def __init__(
        self, encoder: Encoder, vocabulary: Vocabulary, added: Sequence[AddedToken]
    ) -> None:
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
        self._widths = Widths(
            model,
            vocabulary,
            encoder.budget,
            byte_level=self._spells_last,
            marker=encoder.prefix if isinstance(encoder, WordEncoder) else "",
            unsure={
                token.id
                for token in added
                if token.lstrip
                or token.rstrip
                or vocabulary.spellings.get(token.id, token.content) != token.content
            },
        )
        self._words = (
            WordOffsets(encoder, self._widths) if isinstance(encoder, WordEncoder) else None
        )
        self._splits = [*(self._words.splits if self._words else encoder.front)]
        self._before_splits: list[Stage] = []
        while any(isinstance(stage, Rewriter) for stage in self._splits):
            self._before_splits.append(self._splits.pop(0))
        self._heads = Memo(self._head, _HEADS)
        encoder.budget.caches.append(self._heads)

    def has_heads(self, text: str) -> bool:
        """Whether `head` holds for the stretches of `text`: no character is moved or lost."""
        return self._drops_nothing and self._keeps_places(self._before_splits, text)

    @cached_property
    def _drops_nothing(self) -> bool:
        splits = (stage for stage in self._encoder.front if not isinstance(stage, Rewriter))
        return not self.may_lose and all(isinstance(s, Split) and s.keeps_all for s in splits)

    def head(self, encoder: Encoder, text: str, characters: int) -> Head | None:
        """Place so many first characters of a stretch. `encoder` is any that gives our ids."""
        is_kept = len(text) <= _LONGEST_KEPT_STRETCH and characters <= _LONGEST_KEPT_HEAD
        key = encoder, text, characters
        return self._heads[key] if is_kept else self._head(key)

    def _head(self, key: tuple[Encoder, str, int]) -> Head | None:
        encoder, text, characters = key
        ids, more = encoder.head(text, characters)
        placed = self._widths.place_head(ids, 0, characters, len(text))
        return placed and (placed[1], placed[2], more)

    def of_whole(
        self, text: str, normalizers: Sequence[Stage], encode: Callable[[str], Sequence[int]]
    ) -> Columns | None:
        """All tokens, added ones too, if no stage moves a character and the ids spell them all."""
        if not self._keeps_places([*normalizers, *self._before_splits], text):
            return None
        return self._widths.place(encode(text), text)

    def _keeps_places(self, stages: Sequence[Stage], text: str) -> bool:
        """Whether tokens can be placed by their widths alone after these stages."""
        if self._words or not self._widths.usable:
            return False
        for stage in stages:
            if isinstance(stage, Rewriter):
                if not stage.keeps_places(text):
                    return False
                text = stage.apply(text)
        return True

    def place(self, text: Placed) -> Iterator[Columns]:
        """The tokens of `text`, placed in the original, in one or more runs."""
        if prefixed := self._after_prefix(text):
            yield prefixed
            return
        for part in place_all(self._before_splits, text):
            columns, (normal, starts, ends) = self._from_ids(part)
            ids, firsts, lasts = columns or self._by_pieces(normal)
            if not isinstance(starts, range):
                pairs = zip(firsts, lasts, strict=True)
                lasts = [ends[end - 1] if end > start else starts[start] for start, end in pairs]
                firsts = [*map(starts.__getitem__, firsts)]
            elif shift := starts[0]:
                firsts, lasts = [at + shift for at in firsts], [at + shift for at in lasts]
            yield ids, firsts, lasts

    def _after_prefix(self, text: Placed) -> Columns | None:
        """The tokens, if all that moves is a prefix that the first stage adds, as in Llama 2."""
        stage = self._before_splits[0] if self._before_splits else None
        if type(stage) is not Prepend or not (text.text and isinstance(text.starts, range)):
            return None
        prefixed, start = stage.apply(text.text), text.starts[0]
        if not self._keeps_places(self._before_splits[1:], prefixed):
            return None
        origin = start + len(text.text) - len(prefixed)
        if not (found := self._widths.place(self._encoder.encode(text.text, []), prefixed, origin)):
            return None
        ids, *edges = found
        starts, ends = ([start] * (n := bisect_left(e, start)) + [*e[n:]] for e in edges)
        return ids, starts, ends

    def _from_ids(self, text: Placed) -> tuple[Columns | None, Placed]:
        if self._words:
            return self._words.place_text(text)
        if not self._widths.usable:
            return None, text
        ids = self._encoder.cache.extend([], run_all(self._splits, text.text))
        return self._widths.place(ids, text.text), text

    def _by_pieces(self, text: str) -> Columns:
        pieces = run_all(self._splits, text)
        edges = [*accumulate(map(len, pieces), initial=0)]
        if edges[-1] != len(text):
            edges = [piece.starts[0] for piece in place_all(self._splits, Placed.original(text))]
        ids, starts, ends = [], [], []
        for at, tokens in zip(edges, self._cache.get_each(pieces), strict=False):
            for id_, start, end in tokens:
                ids.append(id_)
                starts.append(at + start)
                ends.append(at + end)
        return ids, starts, ends

    def _place_piece(self, piece: str) -> list[Placement]:
        quick: Columns | None = None
        if self._words:
            quick = self._words.place(piece)
        elif self._widths.usable and self._model.kind == "BPE":  # the others place as they encode
            quick = self._widths.place(self._encoder.piece_ids(piece), piece)
        if quick is not None:
            return [*zip(*quick, strict=True)]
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
