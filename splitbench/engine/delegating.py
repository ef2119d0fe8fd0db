"""A `transformers` tokenizer whose rules are Python code, so that all work is delegated to it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

from splitbench.alignment import align
from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import BYTE_TOKENS, spell
from splitbench.engine.decoders.steps import DecoderStep, Fed
from splitbench.engine.models.base import Model, Placement
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.post_processor import PostProcessor
from splitbench.engine.vocabulary import Vocabulary
from splitbench.errors import SplitbenchError

# Its tokens show whether a vocabulary spells bytes, and how.
_PROBE = "日"


class DelegatingPipeline(Pipeline):
    """The wrapped tokenizer is the model and the decoder, and finds its added tokens itself."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        model = DelegatingModel(tokenizer)
        special = set(tokenizer.all_special_ids)
        added = [
            AddedToken(id_, str(token), id_ in special or token.special)
            for id_, token in tokenizer.added_tokens_decoder.items()
        ]
        bare, whole = model.encode("a"), tokenizer.encode("a")
        start = next((at for at in range(len(whole)) if whole[at : at + len(bare)] == bare), None)
        if start is None:
            raise SplitbenchError("its special tokens change the ids of the text between them.")
        super().__init__(
            model,
            added=added,
            match_added=False,
            post_processor=PostProcessor(whole[:start], whole[start + len(bare) :]),
            decoders=[_DelegatingDecoder(model)],
        )
        spelling = "".join(tokenizer.tokenize(_PROBE))
        if spelling == _PROBE.encode().decode("latin-1"):
            self.vocabulary = _Latin1Vocabulary(model, added, {}, byte_level=False)
        elif spelling.endswith(spell(_PROBE.encode())):
            self.vocabulary = Vocabulary(model, added, {}, byte_level=True)

    @cached_property
    def splitting_special(self) -> Pipeline:
        """A copy that takes a special token's spelling for ordinary text."""
        copy = deepcopy(self._tokenizer)
        copy.split_special_tokens = True
        return DelegatingPipeline(copy)

    def encode(self, text: str, match_special: bool = True) -> list[int]:
        return super().encode(text) if match_special else self.splitting_special.encode(text)


class _Latin1Vocabulary(Vocabulary):
    """As ByT5's, where a byte is the character with its number."""

    def with_raw_bytes(self, ids: Iterable[int]) -> list[int]:
        return [id_ for id_ in ids if id_ not in self.added_ids]

    def token_bytes(self, id_: int) -> bytes:
        return self.token(id_).encode("utf-8" if id_ in self.added_ids else "latin-1", "replace")


class DelegatingModel(Model):
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.kind = type(tokenizer).__name__
        self.ids = tokenizer.get_vocab()
        self.unknown_id = tokenizer.unk_token_id
        self.byte_fallback = all(token in self.ids for token in BYTE_TOKENS)
        self.prefix = "##" if hasattr(tokenizer, "wordpiece_tokenizer") else ""
        self._tokens = self.tokens()

    def encode(self, piece: str) -> Sequence[int]:
        ids: list[int] = self._tokenizer.encode(piece, add_special_tokens=False, verbose=False)
        return ids

    def place(self, piece: str) -> list[Placement]:
        ids = self.encode(piece)
        places = align([self._tokens[id_] for id_ in ids], self.text_of, piece)
        return [(id_, *place) for id_, place in zip(ids, places, strict=True)]

    def text_of(self, tokens: list[str]) -> str:
        ids = [self.ids[token] for token in tokens]
        return str(self._tokenizer.decode(ids, clean_up_tokenization_spaces=False))


class _DelegatingDecoder(DecoderStep):
    fuses = True

    def __init__(self, model: DelegatingModel) -> None:
        self._model = model

    def feed(self, tokens: list[str], held: list[str] | None, final: bool) -> Fed:
        held = held or []
        held += tokens
        return ([self._model.text_of(held)], None) if final else ([], held)
