"""A training's options."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY
from pathlib import Path
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs.flags import typed_text, whole_tokens
from splitbench.jobs.options import JobOptions, option
from splitbench.jobs.reading import DatasetOptions, LanguageColumnOption, Sources
from splitbench.jobs.weights import Shares, typed_shares
from splitbench.sources.texts.textfile import readable
from splitbench.sources.tokenizers.names import TokenizerSpec
from splitbench.sources.tokenizers.prepare import TokenizerSpecs

_TRAINING = "training"


class TrainOptions(JobOptions, DatasetOptions, LanguageColumnOption):
    sources: Sources | Mapping[str, Any]
    vocab_size: int = option(
        least=0,
        type=whole_tokens,
        help="the tokens in all, with the 256 bytes, the special tokens and any that are extended",
    )
    output: str | os.PathLike[str] | None = None
    _: KW_ONLY
    tokenizers: TokenizerSpecs = ()
    eval: Sources | Mapping[str, Any] | None = option(
        default=None,
        signed=False,  # The signature has the texts that were measured.
        reads="documents",
        action="append",
        metavar="CORPUS",
        help="text from another source to measure on, read as the corpus is, or udhr, code, "
        "fineweb or starcoder; repeats (default: udhr and code, where they have the language)",
    )
    extend: TokenizerSpec | None = option(
        default=None,
        signed=False,  # The signature has its name, which is known once it is loaded.
        group=_TRAINING,
        metavar="SPEC",
        help="continue this byte-level BPE, keeping all its ids",
    )
    special_tokens: str | Iterable[str] = option(
        default=(),
        flags=["--special", "--special-token"],
        group=_TRAINING,
        action="append",
        type=typed_text,
        metavar="TOKEN",
        help="a special token, numbered after the merges; repeat it for more",
    )
    weights: Shares | None = option(
        default=None,
        group=_TRAINING,
        type=typed_shares,
        metavar="A=N,B=N",
        help="count the text of a language or a folder N times, or as often as makes it N%% "
        "of all; the rest counts once, and text that counts 0 times is only measured",
    )
    held_out: float = option(
        default=0.05,
        group=_TRAINING,
        type=float,
        metavar="SHARE",
        help="the share of documents kept for the figures (default: %(default)s)",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.held_out, int | float) or not 0 <= self.held_out < 1:
            raise SplitbenchError(
                f"The held-out share must be from 0 to under 1, not {self.held_out!r:.40}."
            )

    @property
    def folder(self) -> Path | None:
        return None if self.output is None else Path(self.output)

    @property
    def name(self) -> str:
        """The new tokenizer's."""
        return (self.folder and readable(self.folder.resolve().name)) or "trained"
