"""The added and special tokens that a folder's settings name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splitbench.chat.templates import BATCH_SETTINGS, ChatFormat
from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.models.base import Model
from splitbench.engine.post_processor import PostProcessor
from splitbench.errors import SplitbenchError
from splitbench.formats.folder.classes import Around, TokenizerClass
from splitbench.formats.folder.config import CONFIG, Config
from splitbench.formats.json_object import MAX_NUMBER, JsonObject

_ROLES = ("bos", "eos", "unk", "sep", "pad", "cls", "mask")
_NO_ID = -1


class Tokens:
    """`named` by role, such as `bos_token`; `listed` with ids; and perhaps `extra` ones."""

    def __init__(self, config: Config, kind: TokenizerClass) -> None:
        self._config, self._kind = config, kind
        self.named = _named(config, kind.tokens)
        self.extra = _extra(config.settings)
        self.listed = sorted(self._listed())

    def _listed(self) -> Iterable[AddedToken]:
        named = {token.content for token in (*self.named.values(), *(self.extra or ()))}
        for content in (old := self._config.added_tokens).fields:
            yield AddedToken(old.get(content, int), content, content in named, content not in named)
        if self._config.listed:
            decoder = self._config.settings.child("added_tokens_decoder")
            for key in decoder.fields:
                if not (key.isdecimal() and len(key) < 11 and int(key) <= MAX_NUMBER):
                    raise decoder.error(f"{key:.20}", "is no id")
                yield _token(decoder.child(key), special=False)._replace(id=int(key))

    def chat(self) -> ChatFormat:
        fields = self._config.settings.fields
        passed_on = {key: fields[key] for key in BATCH_SETTINGS if key in fields}
        if fields.get("split_special_tokens"):
            passed_on["split_special_tokens"] = True
        if extra := self.extra or _extra(self._config.special_tokens):
            passed_on["additional_special_tokens"] = [token.content for token in extra]
        special = {role: self.text(role) for role in self.named}
        return ChatFormat(self._config.templates, special, passed_on=passed_on)

    def text(self, token_or_role: str) -> str:
        return self.named[token_or_role].content if token_or_role in self.named else token_or_role

    def added_to(
        self, model: Model, own: Sequence[AddedToken], implied: Sequence[AddedToken] = ()
    ) -> list[AddedToken]:
        """The vocabulary's `own` added tokens and the settings', numbered as `tokenizers` does it.

        The `implied` ones count only where the settings name no extra tokens.
        """
        tokens = {token.content: token for token in own}
        next_id = max([model.size, *(token.id + 1 for token in own)])
        # Without that list, `transformers` prefers a tokenizer.json's flags to the older files'.
        listed = [one for one in self.listed if self._config.listed or one.content not in tokens]
        extra = implied or _extra(self._config.special_tokens) or ()
        extra = extra if self.extra is None else self.extra
        known = tokens.keys() | {token.content for token in listed}
        named = {token.content: token for token in self.named.values()}
        for token in (*listed, *(t for t in (*named.values(), *extra) if t.content not in known)):
            if content := token.content:
                id_ = tokens[content].id if content in tokens else model.ids.get(content, next_id)
                next_id = max(next_id, id_ + 1)
                tokens[content] = token._replace(id=id_, special=token.special or content in named)
        return [*tokens.values()]

    def misplaced(self, added: Sequence[AddedToken]) -> list[str]:
        """A warning if a listed token did not get the id that it is listed with."""
        ids = {token.content: token.id for token in added}
        wrong = [token for token in self.listed if ids.get(token.content, token.id) != token.id]
        return [
            f"its settings give {token.content!r:.60} the id {token.id}, but with this vocabulary "
            f"it gets {ids[token.content]}, in `transformers` too."
            for token in wrong[:1]
        ]

    def around(self) -> Around:
        """The tokens before and after a text."""
        settings = self._config.settings
        if self._kind.around:
            before, after = self._kind.around(settings)
            return [*map(self.text, before)], [*map(self.text, after)]

        def end(role: str) -> list[str]:
            wanted = role in self.named and settings.get(f"add_{role}", bool, False)
            return [self.text(role)] if wanted else []

        return end("bos_token"), end("eos_token")

    def post_processor(self, model: Model, added: Sequence[AddedToken]) -> PostProcessor:
        ids = {token.content: token.id for token in added}
        for token in (token for side in self.around() for token in side):
            if token not in ids and token not in model.ids:
                raise SplitbenchError(
                    f"{CONFIG} asks for {token!r:.60} around a text, which is no token."
                )
        sides = ([ids[t] if t in ids else model.ids[t] for t in side] for side in self.around())
        return PostProcessor(*sides)


def special(contents: Iterable[str]) -> list[AddedToken]:
    """Special tokens that are yet to be numbered."""
    return [AddedToken(_NO_ID, content) for content in contents]


def _named(config: Config, usual: Mapping[str, Any]) -> dict[str, AddedToken]:
    given: dict[str, Any] = {f"{role}_token": None for role in _ROLES} | dict(usual)
    for spec in config.settings, config.special_tokens:
        given |= {key: value for key, value in spec.fields.items() if key.endswith("_token")}
        if isinstance(more := spec.fields.get("extra_special_tokens"), dict):
            given |= more
    tokens = {}
    for role, value in given.items():
        if isinstance(value, str):  # a class's flags hold for any text that takes the role
            flags = usual.get(role)
            value = (flags if isinstance(flags, dict) else {}) | {"content": value}
        if isinstance(value, dict):
            tokens[role] = _token(JsonObject(value, f"its {role}"))._replace(special=True)
    return tokens


def _extra(spec: JsonObject) -> list[AddedToken] | None:
    keys = ("extra_special_tokens", "additional_special_tokens")
    lists = [key for key in keys if isinstance(spec.fields.get(key), list)]
    if not lists:
        return None
    key = lists[0] if spec.fields[lists[0]] else lists[-1]
    items = ({"content": one} if isinstance(one, str) else one for one in spec.fields[key])
    return [_token(JsonObject(item, spec.where(key))) for item in items]


def _token(spec: JsonObject, *, special: bool = True) -> AddedToken:
    special = spec.get("special", bool, special)
    flags = {flag: spec.get(flag, bool, False) for flag in ("single_word", "lstrip", "rstrip")}
    normalized = spec.get("normalized", bool, not special)
    return AddedToken(_NO_ID, spec.get("content", str), special, normalized, **flags)
