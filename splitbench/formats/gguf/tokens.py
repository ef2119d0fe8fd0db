"""A GGUF's tokens, and which of them llama.cpp looks for in a text before it splits.

Their types decide that, except where it knows a token or a model by name.
"""

from collections import Counter
from math import isfinite
from typing import TypeVar

from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.sentencepiece.model import Role
from splitbench.errors import SplitbenchError
from splitbench.formats.gguf.metadata import Metadata

T = TypeVar("T")

PREFIX = "tokenizer.ggml."

ENDINGS = (
    "<|eot_id|> <|eot|> <|im_end|> <|end|> <|return|> <|call|> <|flush|> <|calls|> <end_of_turn> "
    "<|endoftext|> </s> <|eom_id|> <EOT> _<EOT> [EOT] [EOS] <|end_of_text|> <end_of_utterance> "
    "<eos> <turn|> <|tool_response> <｜end▁of▁sentence｜> [e~[ <|ifm|im_end|>"
)
# One of each group is a control token, unless the file gives an id under one of these keys.
INFILLING = {
    "fim_pre prefix": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> "
    "<|code_prefix|> <|prefix|>",
    "fim_suf suffix": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> "
    "<|code_suffix|> <|suffix|>",
    "fim_mid middle": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> "
    "<|code_middle|> <|middle|>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
_HARMONY = ["<|channel|>", "<|message|>", "<|start|>", "<|constrain|>"]
_MASKED_PRES = "jina-v2-de", "jina-v2-es", "jina-v2-code", "mmbert"
_MASKED_ARCHITECTURES = "nomic-bert-moe", "jina-bert-v3"
_DEFAULT_IDS = {
    "llama": {"unknown": 0, "bos": 1, "eos": 2},
    "bert": {"padding": 0, "unknown": 100, "bos": 101, "seperator": 102, "mask": 103},
    "t5": {"padding": 0, "eos": 1, "unknown": 2},
    "gpt2": {"bos": 11, "eos": 11},
}


class GgufTokens:
    """The tokens by id, with their types and scores."""

    def __init__(self, metadata: Metadata, kind: str) -> None:
        self.metadata, self.kind = metadata, kind
        self.pre = self.setting("pre", "")
        # llama.cpp reads a token as far as its first NUL.
        self.tokens = [
            token.partition("\0")[0] or f"[EMPTY_{id_}]"
            for id_, token in enumerate(metadata.array(PREFIX + "tokens", str))
        ]
        self.ids = dict(zip(self.tokens, range(len(self.tokens)), strict=True))
        if not self.tokens:
            raise SplitbenchError(f"it has no {PREFIX}tokens. Convert the model again.")
        if len(self.ids) < len(self.tokens):
            ((repeated, _),) = Counter(self.tokens).most_common(1)
            raise SplitbenchError(f"it has the token {repeated!r:.40} twice, so it is damaged.")
        self.roles: list[int] = self._for_each("token_type", Role.NORMAL, int)

    def setting(self, name: str, default: T) -> T:
        return self.metadata.get(PREFIX + name, type(default), default)

    def scores(self) -> list[float]:
        scores = self._for_each("scores", 0.0, float, int)
        if not all(map(isfinite, scores)):
            raise SplitbenchError("it has a score that is no finite number, so it is damaged.")
        return [score + 0.0 for score in scores]  # which also makes -0 equal to 0

    def _for_each(self, name: str, default: T, *kinds: type[T]) -> list[T]:
        values = self.metadata.array(PREFIX + name, *kinds) or [default] * len(self.tokens)
        if len(values) < len(self.tokens):
            raise SplitbenchError(f"its {PREFIX}{name} lacks some tokens, so it is damaged.")
        return values[: len(self.tokens)]

    def declared(self, name: str) -> int | None:
        """The id that the file gives for `bos`, `eos` and the like."""
        return self._valid(self.setting(f"{name}_token_id", -1))

    def special(self, name: str) -> int | None:
        """The same, or else the id that llama.cpp assumes."""
        assumed = self._valid(_DEFAULT_IDS.get(self.kind, {}).get(name, -1))
        return assumed if (id_ := self.declared(name)) is None else id_

    def _valid(self, id_: int) -> int | None:
        return id_ if 0 <= id_ < len(self.tokens) else None

    def added(self) -> list[AddedToken]:
        sought = {Role.UNKNOWN, Role.CONTROL, Role.USER_DEFINED}
        roles = {t: role for t, role in zip(self.tokens, self.roles, strict=True) if role in sought}
        roles |= {token: role for token, role in self._roles_by_name().items() if token in self.ids}
        name = self.metadata.get("general.name", str, "").lower()
        mask = "<mask>" if self._has_blank_mask() else "[MASK]" if "modern-bert" in name else None
        is_phi3 = mask != "<mask>" and ("phi-3" in name or "phi3" in name)
        return [
            AddedToken(
                self.ids[token],
                token,
                special=role != Role.USER_DEFINED,
                lstrip=token == mask,
                rstrip=is_phi3 and token not in ("<unk>", "<s>", "<|endoftext|>"),
            )
            for token, role in roles.items()
            if role in sought
        ]

    def endings(self) -> list[str]:
        """The spellings that end a generation, in any vocabulary that has them."""
        return ENDINGS.split() + (["<|user|>", "<|observation|>"] if self.pre == "flint" else [])

    def false_endings(self) -> dict[str, Role]:
        """Those of them that don't in this vocabulary, and what they are instead."""
        has, roles = self.ids.__contains__, {}
        if (has("<|call|>") or has("<|calls|>")) and (has("<|return|>") or has("<|flush|>")):
            roles["<|end|>"] = Role.USER_DEFINED
        if has("<|tool_response>") or has('<rfl:parameter name="'):
            roles["</s>"] = Role.NORMAL
        return roles

    def _roles_by_name(self) -> dict[str, Role]:
        has = self.ids.__contains__
        control = self.endings()
        for keys, spellings in INFILLING.items():
            if all(self.declared(key) is None for key in keys.split()):
                control += [*filter(has, spellings.split())][:1]
        roles = dict.fromkeys(control, Role.CONTROL) | dict.fromkeys(_HARMONY, Role.USER_DEFINED)
        return roles | self.false_endings()

    def _has_blank_mask(self) -> bool:
        architecture = self.metadata.get("general.architecture", str, "")
        return self.pre in _MASKED_PRES or architecture in _MASKED_ARCHITECTURES
