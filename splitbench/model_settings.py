"""What a model's files say about its use: its special ids, where it stops, and its limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

TOKENIZER_JSON = "tokenizer.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
SPECIAL_TOKENS_MAP = "special_tokens_map.json"
MODEL_CONFIG = "config.json"
GENERATION_CONFIG = "generation_config.json"
SENTENCE_CONFIG = "sentence_bert_config.json"
GGUF = "the GGUF"


class Setting(NamedTuple, Generic[T]):
    """A value, and the key of the file where it is set.

    If it is `assumed`, the file doesn't state it and the library supplies it: a tokenizer class
    has default tokens, and llama.cpp stops at some tokens because of their spelling.
    """

    value: T
    file: str
    key: str
    assumed: bool = False

    @property
    def source(self) -> str:
        """Such as "eos_token_id in config.json"."""
        return f"{self.key} in {self.file}"


class Truncation(NamedTuple):
    """`tokenizers` cuts every text to `max_length` ids, special ones included, at that `side`.

    With `only_second` it cuts the second text of a pair, and fails on a single one that is longer.
    """

    max_length: int
    side: str = "right"
    only_second: bool = False


class Padding(NamedTuple):
    """`tokenizers` pads every text to `length` ids, or with None to the longest of its batch."""

    length: int | None
    id: int
    side: str = "right"
    multiple_of: int | None = None


@dataclass(frozen=True)
class ModelSettings:
    """Each is None or empty where no file says it. An id need not be one of the vocabulary's."""

    # The tokenizer's own, which a template prints and a collator pads with.
    bos: Setting[int] | None = None
    eos: Setting[int] | None = None
    pad: Setting[int] | None = None

    stops: tuple[Setting[int], ...] = ()
    """Where generation ends. Empty while generation_config.json, which comes first, is unknown."""
    config_bos: Setting[int] | None = None
    config_eos: tuple[Setting[int], ...] = ()
    config_pad: Setting[int] | None = None
    generation_bos: Setting[int] | None = None
    generation_pad: Setting[int] | None = None

    vocab_size: Setting[int] | None = None
    """How many ids the model has an embedding for."""
    truncation: Setting[Truncation] | None = None
    padding: Setting[Padding] | None = None
    window: int | None = None
    """The most ids in one input, special ones included."""
    window_source: str = ""

    files: tuple[str, ...] = ()
    """The files that were read, by the names above."""
    unknown: Mapping[str, str] = field(default_factory=dict)
    """Files that may say more, each with a clause such as "could not be fetched"."""

    @property
    def stop_ids(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(stop.value for stop in self.stops))


NO_SETTINGS = ModelSettings()
