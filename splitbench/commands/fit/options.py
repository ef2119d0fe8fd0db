"""The options of `fit`."""

from collections.abc import Callable
from dataclasses import KW_ONLY
from typing import Any, Literal

from splitbench.errors import SplitbenchError
from splitbench.jobs.chat_options import ChatOptions
from splitbench.jobs.flags import typed_text
from splitbench.jobs.max_lengths import listed_lengths, typed_lengths
from splitbench.jobs.options import JobOptions, option
from splitbench.jobs.reading import DOCUMENTS_GROUP, DatasetOptions, Sources
from splitbench.jobs.workers import RunningOptions
from splitbench.sources.tokenizers.prepare import TokenizerSpecs
from splitbench.tokenizer import MaxLength, require_text

_GROUP = "fitting"


def _one_length(value: str) -> MaxLength:
    length, *others = typed_lengths(value)
    if others:
        raise ValueError(f"expected one length, not {value!r:.40}")
    return length


class FitOptions(JobOptions, ChatOptions, RunningOptions, DatasetOptions):
    tokenizer: TokenizerSpecs
    sources: Sources
    _: KW_ONLY
    max_length: MaxLength = option(
        type=_one_length,
        group=_GROUP,
        metavar="N",
        help="the most tokens in a model's whole input, special ones and template included: as in "
        "512, 4k or model, where k is 1,000 and model is its own",
    )
    over: Literal["split", "drop", "truncate"] = option(
        default="split",
        choices=("split", "drop", "truncate"),
        group=_GROUP,
        help="what to do with a row that is longer (default: %(default)s; chats need one of the "
        "other two)",
    )
    overlap: int = option(
        default=0,
        least=0,
        group=_GROUP,
        help="start each chunk with up to N tokens from the end of the one before",
    )
    prefix: str = option(
        default="",
        type=typed_text,
        group=_GROUP,
        metavar="TEXT",
        help="put this before each text, as in 'passage: '; it counts towards the length",
    )
    match_special: bool = option(
        default=False,
        group=DOCUMENTS_GROUP,
        help="count text that spells a special token as that token, not as text",
    )
    on_drop: Callable[[dict[str, Any]], object] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if listed_lengths(self.max_length) != [self.max_length]:
            raise SplitbenchError("Give one maximum length: a whole number, or 'model'.")
        require_text(self.prefix, "prefix")
        if self.overlap and self.over != "split":
            raise SplitbenchError(
                f"An overlap is between chunks, and to {self.over} makes none. Leave it out."
            )
        if self.prefix and self.over == "drop":
            raise SplitbenchError(
                "A prefix changes the text, and to drop leaves the other rows unchanged. Leave it "
                "out, and lower the maximum length by its tokens."
            )
        if not (self.on_drop is None or callable(self.on_drop)):
            raise SplitbenchError("on_drop must be a function, which is given each dropped row.")

    def signature(self) -> dict[str, Any]:
        return super().signature() | {"chat": self.chat_settings()}
