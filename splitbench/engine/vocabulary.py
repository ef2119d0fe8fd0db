"""Every token of a tokenizer, the model's and the added ones, by id and by string."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import BYTE_OF_TOKEN, unspell
from splitbench.engine.models.base import Model
from splitbench.errors import SplitbenchError


class Vocabulary:
    """`spellings` has what each normalized added token became, which is also how it decodes."""

    def __init__(
        self,
        model: Model,
        added: Sequence[AddedToken],
        spellings: Mapping[int, str],
        *,
        byte_level: bool,
    ) -> None:
        self._model = model
        self._added = {token.id: token.content for token in added}
        self._added_by_string = {token.content: token.id for token in added}
        self.spellings = spellings
        self.byte_level = byte_level
        self.added_ids = frozenset(self._added)
        self.special_ids = frozenset(token.id for token in added if token.special)
        self.special_spellings = [token.content for token in added if token.special]
        # The reference skips by string, so it keeps a special token that normalizing respells.
        self.skipped_ids = frozenset(
            token.id
            for token in added
            if token.special and spellings.get(token.id, token.content) == token.content
        )
        self.unknown_id = model.unknown_id

    @cached_property
    def tokens(self) -> dict[int, str]:
        """Built on first use: counting tokens needs only the other direction."""
        tokens = self._model.tokens()
        tokens.update(self._added)
        return tokens

    @property
    def added_spellings(self) -> list[str]:
        return [*self._added_by_string]

    @property
    def size(self) -> int:
        return len(self.tokens)

    def ids(self) -> list[int]:
        return sorted(self.tokens)

    def token(self, id_: int) -> str:
        try:
            return self.tokens[id_]
        except KeyError:
            raise SplitbenchError(
                f"id {id_!r} is out of range: no token has it, and the highest id is "
                f"{max(self.tokens, default=0)}. Was it made by another tokenizer?"
            ) from None

    def id_of(self, token: str) -> int | None:
        return self._added_by_string.get(token, self._model.ids.get(token))

    @cached_property
    def space_ids(self) -> frozenset[int]:
        """The tokens that stand for nothing but spaces."""
        markers = f" ▁Ġ<0x20>{self._model.prefix}{self._model.suffix}"
        likely = [id_ for id_, token in self.tokens.items() if not token.strip(markers)]
        return frozenset(id_ for id_ in likely if not self.token_bytes(id_).strip(b" "))

    def with_raw_bytes(self, ids: Iterable[int]) -> list[int]:
        """Those of `ids` that may stand for part of a character."""
        tokens = self.tokens
        if self.byte_level:
            return [i for i in ids if not (t := tokens[i]).lstrip("Ġ").isascii() or t[:3] == "<0x"]
        return [i for i in ids if tokens[i] in BYTE_OF_TOKEN] if self._model.byte_fallback else []

    def token_bytes(self, id_: int) -> bytes:
        """What a token stands for in running text, with the vocabulary's markers undone.

        `Ġthe`, `▁the` and WordPiece's `the` are all `b" the"`, and `##ing` is `b"ing"`.
        """
        token, model = self.token(id_), self._model
        if model.byte_fallback and token in BYTE_OF_TOKEN:
            return bytes([BYTE_OF_TOKEN[token]])
        if id_ in self._added or id_ == self.unknown_id:
            return (token if id_ in self.special_ids else token.replace("▁", " ")).encode()
        before = after = b""
        if model.prefix:
            bare = token.removeprefix(model.prefix) or token
            token, before = bare, b" " if bare == token else b""
        if model.suffix and token.endswith(model.suffix):
            token, after = token.removesuffix(model.suffix), b" "
        body = unspell(token) if self.byte_level else token.replace("▁", " ").encode()
        return before + body + after

    def bytes_of_all(self, ids: set[int]) -> list[bytes]:
        """Their `token_bytes`, in no order. It takes a byte-level vocabulary in half the time."""
        model = self._model
        if not self.byte_level or model.prefix or model.suffix or model.byte_fallback:
            return [*map(self.token_bytes, ids)]
        odd = ids & {*self._added, self.unknown_id}
        spelled = map(self.tokens.__getitem__, ids - odd)
        return [*map(self.token_bytes, odd), *map(unspell, spelled)]
