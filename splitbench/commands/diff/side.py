"""One of the two tokenizers of a diff."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.errors import Remedy, SplitbenchError, reworded
from splitbench.formats.table import PAIR, WORD_LIST
from splitbench.model_settings import ModelSettings
from splitbench.tokenizer import Prepared

_ONLY_TOKENS = ("tiktoken", PAIR, WORD_LIST)
_INDEXED = 16_384


class Refusal(NamedTuple):
    """What stands for an outcome where a tokenizer raised an error. Any two agree."""

    reason: str


def attempt(work: Callable[..., Any], *given: Any) -> Any:
    """What `work` returns, or a `Refusal`."""
    try:
        return work(*given)
    except SplitbenchError as error:
        # A missing template is a finding here, with nothing for the user to put right.
        return Refusal(reworded(error.message, {Remedy.CHAT_TEMPLATE: ""}))
    except Exception as error:  # a user's own tokenizer may raise anything
        return Refusal(str(error) or type(error).__name__)


def agree(first: object, second: object) -> bool:
    return first == second or (isinstance(first, Refusal) and isinstance(second, Refusal))


class Side:
    """`pipeline` is None where it has no vocabulary. The stages of one that is not `staged` are
    unknown. Each `holds_` says whether what it was read from has a place for that."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared, self.name, self.chat = prepared, prepared.name, prepared.chat
        given = prepared.tokenizer
        self.pretrained = given if isinstance(given, PretrainedTokenizer) else None
        self.pipeline: Pipeline | None = self.pretrained.pipeline if self.pretrained else None
        self.unknown_id = prepared.vocabulary.unknown_id if prepared.vocabulary else None
        model = self.pipeline.model if self.pipeline else None
        self.marks_words = bool(model and (model.prefix or model.suffix))
        # What each token stands for, however its file spells it.
        self.bytes_by_id: dict[int, bytes] = {}
        self.staged = type(given) is PretrainedTokenizer
        file = self.pretrained and self.pretrained.provenance
        alone = file.format if file and file.alone else ""
        self.holds_added = bool(file) and alone not in _ONLY_TOKENS
        has_settings = self.chat.special_tokens or (file and file.format == "gguf")
        is_ranks = file and file.format == "tiktoken" and not has_settings  # as an Encoding is
        self.holds_around = self.holds_added and alone != "sentencepiece" and not is_ranks
        self.holds_chat = bool(self.chat.templates or (has_settings and not self.chat.unfetched))

    @property
    def settings(self) -> ModelSettings:
        return self.prepared.settings

    @cached_property
    def has_ids(self) -> bool:
        """A user's own may give numbers, too."""
        if self.pipeline:
            return True
        codes = attempt(lambda: [*self.prepared.codes("a b")])
        return bool(codes) and all(isinstance(code, int) for code in codes)

    @cached_property
    def tokens(self) -> dict[int, str]:
        return self.pipeline.vocabulary.tokens if self.pipeline else {}

    def indexing(self) -> Iterator[None]:
        """Fill `bytes_by_id`."""
        ids = sorted(self.tokens)
        for start in range(0, len(ids), _INDEXED):
            yield
            some = ids[start : start + _INDEXED]
            self.bytes_by_id.update(zip(some, map(self.prepared.bytes_of, some), strict=True))

    def shown(self, id_: int) -> str:
        return quoted(self.bytes_by_id[id_])

    def without_special(self, ids: list[int]) -> str:
        assert self.pretrained
        return self.pretrained.decode_ids(ids, skip_special_tokens=True)


def quoted(token: bytes) -> str:
    text = token.decode(errors="backslashreplace")
    return f"'{text}'" if '"' in text else f'"{text}"'
