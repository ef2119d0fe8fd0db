"""Write a byte-level BPE as a tokenizer.json and its settings: a new one, or one that was read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from splitbench.chat.templates import NO_CHAT, ChatFormat
from splitbench.engine.added_tokens import AddedToken
from splitbench.engine.byte_alphabet import ALPHABET
from splitbench.engine.models.bpe import BPE
from splitbench.engine.models.merging import Merger
from splitbench.engine.normalizers.rewriters import ByteLevel
from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pre_tokenizers.splitters import Split
from splitbench.engine.stage import Stage
from splitbench.formats.convert import NotConvertibleError
from splitbench.formats.folder.config import CONFIG
from splitbench.formats.folder.from_tokenizer_json import post_processor_field
from splitbench.formats.patterns import for_tokenizer_json

TOKENIZER = "tokenizer.json"

_BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}
# The role that `transformers` is told for a special token with a usual spelling.
_ROLES = {
    "bos_token": ("<s>", "<bos>", "<|bos|>", "<|begin_of_text|>", "<|startoftext|>", "[BOS]"),
    "eos_token": ("</s>", "<eos>", "<|eos|>", "<|end_of_text|>", "<|endoftext|>", "[EOS]"),
    "pad_token": ("<pad>", "<|pad|>", "<|padding|>", "[PAD]"),
}


@dataclass(frozen=True)
class ByteBpe:
    """`recipe` is a tokenizer.json less its tokens and merges. Tokens are in the byte alphabet."""

    recipe: Mapping[str, Any]
    ids: Mapping[str, int]
    merges: Sequence[tuple[str, str]] = ()
    added: Sequence[AddedToken] = ()
    chat: ChatFormat = NO_CHAT

    @classmethod
    def of_bytes(cls, pattern: str) -> "ByteBpe":
        """The 256 bytes, each with its value as its id, behind an Oniguruma pattern."""
        ids = {char: byte for byte, char in enumerate(ALPHABET)}
        return cls(_recipe([_split(pattern, "Isolated", False), _BYTES], {}), ids)

    @classmethod
    def of(cls, pipeline: Pipeline, chat: ChatFormat) -> "ByteBpe":
        """A tokenizer of any format, with every id as it is."""
        model = pipeline.model
        if not isinstance(model, BPE):
            raise NotConvertibleError(f"its model is {model.kind}")
        if not pipeline.vocabulary.byte_level:
            raise NotConvertibleError("it merges characters, not bytes")
        if model.prefix or model.suffix:
            raise NotConvertibleError("its tokens mark the start or the end of a word")
        recipe = pipeline.recipe
        if recipe is None or recipe.get("version") == "2.0":
            recipe = _recipe_of(pipeline, model)
        # `tokenizers` numbers an added token after the model's, unless the model has it too.
        ids = {**model.ids, **{token.content: token.id for token in pipeline.added}}
        return cls(recipe, ids, _merges(model), pipeline.added, chat)

    @property
    def next_id(self) -> int:
        return max(self.ids.values()) + 1

    def grown(self, merges: Sequence[tuple[str, str]], special: Sequence[str]) -> "ByteBpe":
        """With a new token for each merge, and then the special tokens."""
        made = {left + right: id_ for id_, (left, right) in enumerate(merges, self.next_id)}
        last = {token: id_ for id_, token in enumerate(special, self.next_id + len(merges))}
        roles = {role: one for role, usual in _ROLES.items() for one in special if one in usual}
        return ByteBpe(
            self.recipe,
            {**self.ids, **made, **last},
            [*self.merges, *merges],
            [*self.added, *(AddedToken(id_, token) for token, id_ in last.items())],
            replace(self.chat, special_tokens={**roles, **self.chat.special_tokens}),
        )

    def document(self) -> dict[str, Any]:
        tables = {
            "vocab": dict(sorted(self.ids.items(), key=lambda entry: entry[1])),
            "merges": [*map(list, self.merges)],
        }
        return {
            **self.recipe,
            "added_tokens": [token._asdict() for token in sorted(self.added)],
            "model": self.recipe["model"] | tables,
        }

    def files(self) -> dict[str, bytes]:
        """The folder that `AutoTokenizer` opens."""
        # A role that names an ordinary token would make an added token of it.
        added = {token.content for token in self.added}
        settings: dict[str, Any] = {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "clean_up_tokenization_spaces": False,
            **self.chat.passed_on,
            **{role: token for role, token in self.chat.special_tokens.items() if token in added},
        }
        if templates := self.chat.templates:
            named = [{"name": name, "template": text} for name, text in templates.items()]
            settings["chat_template"] = (
                templates["default"] if [*templates] == ["default"] else named
            )
        return {TOKENIZER: json_file(self.document(), None), CONFIG: json_file(settings)}


def json_file(document: object, indent: int | None = 2) -> bytes:
    return f"{json.dumps(document, ensure_ascii=False, indent=indent)}\n".encode()


def _recipe(pre_tokenizers: Sequence[object], options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "version": "1.0",
        **dict.fromkeys(("truncation", "padding", "added_tokens", "normalizer")),
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [*pre_tokenizers]},
        "post_processor": None,
        "decoder": _BYTES,
        "model": {"type": "BPE", **options},
    }


def _recipe_of(pipeline: Pipeline, model: BPE) -> dict[str, Any]:
    """For a file that is no tokenizer.json of format 1.0."""
    stages = [*map(_pre_tokenizer, pipeline.pre_tokenizers)]
    recipe = _recipe(stages, {"ignore_merges": model.ignore_merges})
    if pipeline.normalizers:
        if not (pipeline.recipe and pipeline.recipe.get("normalizer")):
            raise NotConvertibleError("its normalizer has no form in a tokenizer.json")
        recipe["normalizer"] = pipeline.recipe["normalizer"]
    if any(pipeline.post_processor):
        token = pipeline.vocabulary.token
        recipe["post_processor"] = post_processor_field(pipeline.post_processor, token)
    return recipe


def _pre_tokenizer(stage: Stage) -> dict[str, Any]:
    if isinstance(stage, ByteLevel):
        return _BYTES
    if isinstance(stage, Split) and (pattern := for_tokenizer_json(stage.pattern)):
        return _split(pattern, stage.behavior, stage.invert)
    raise NotConvertibleError(f"its stage {stage.name} has no form in a tokenizer.json")


def _split(pattern: str, behavior: str, invert: bool) -> dict[str, Any]:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": behavior, "invert": invert}


def _merges(model: BPE) -> list[tuple[str, str]]:
    if not isinstance(model.merger, Merger):
        return model.merger.pairs(model.tokens())
    # A ranked token is only ever made of the two that its own text merges into without it.
    merges, ranks = [], dict(model.merger.ranks)
    merge = Merger(ranks).merge_text
    for token in sorted(filter(None, ranks), key=ranks.__getitem__):
        rank = ranks.pop(token)
        if len(parts := merge(token)) == 2:
            merges.append((parts[0], parts[1]))
        ranks[token] = rank
    return merges
