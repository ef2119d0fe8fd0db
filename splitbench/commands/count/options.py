"""A count's options, and what a worker is told of them."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, replace
from datetime import date
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs.chat_options import ChatOptions
from splitbench.jobs.flags import whole_tokens
from splitbench.jobs.max_lengths import listed_lengths, typed_lengths
from splitbench.jobs.options import JobOptions, option
from splitbench.jobs.prices import PerTokenizer, check_figures, price_option
from splitbench.jobs.reading import DOCUMENTS_GROUP, DatasetOptions, Sources
from splitbench.jobs.workers import RunningOptions
from splitbench.sources.tokenizers.prepare import TokenizerSpecs
from splitbench.tokenizer import MaxLength, Prepared

GROUPINGS = ("total", "file", "document")
_TOO_LONG = "too-long"
_QUESTIONS = "questions"


class CountOptions(JobOptions, ChatOptions, RunningOptions, DatasetOptions):
    tokenizers: TokenizerSpecs
    sources: Sources
    _: KW_ONLY
    by: str = option(
        default="total",
        choices=GROUPINGS,
        group=_QUESTIONS,
        help="a row for each (default: %(default)s)",
    )
    max_length: MaxLength | Sequence[MaxLength] | None = option(
        default=None,
        type=typed_lengths,
        group=_QUESTIONS,
        metavar="N,...",
        help="show what truncation to each length would lose, special tokens included, and the "
        "sequences after packing: as in 1k,2k,4096,model, where k is 1,000 and model is its own",
    )
    batch_size: int | None = option(
        default=None,
        least=1,
        group=_QUESTIONS,
        help="show the share of padding in random batches of N",
    )
    price: PerTokenizer = price_option(_QUESTIONS)
    budget: int | None = option(
        default=None,
        least=0,
        type=whole_tokens,
        group=_QUESTIONS,
        help="exit with 1 if a total is over N tokens, or some of the input was not measured",
    )
    fail_on: str | Iterable[str] = option(
        default=(),
        names_of="condition to fail on",
        group=_QUESTIONS,
        metavar=_TOO_LONG,
        help="likewise if a document is over any --max-length",
    )
    special_tokens: bool = option(
        default=False,
        group=DOCUMENTS_GROUP,
        help="add what the model puts around a text, such as [CLS]",
    )
    match_special: bool = option(
        default=False,
        group=DOCUMENTS_GROUP,
        help="count text that spells a special token as that token, not as text",
    )
    train: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        lengths = self.max_lengths
        for name in self.fail_on:
            if name != _TOO_LONG:
                raise SplitbenchError(f"A count can fail on {_TOO_LONG}, not on {name!r:.40}.")
            if not lengths:
                raise SplitbenchError(f"To fail on {_TOO_LONG}, give a maximum length.")
        check_figures(price=self.price)

    @property
    def max_lengths(self) -> list[MaxLength]:
        return listed_lengths(self.max_length)

    def signature(self) -> dict[str, Any]:
        """A lone length is signed as itself, however it was given."""
        lengths = self.max_lengths
        signed = lengths[0] if len(lengths) == 1 else lengths or None
        return super().signature() | {"max_length": signed, "chat": self.chat_settings()}


class WorkerSetup:
    """All that a worker needs beside its part of the input. It is sent to each once."""

    def __init__(
        self,
        options: CountOptions,
        tokenizers: Sequence[Prepared],
        part_bytes: int,
        keeps_index: bool = False,
    ) -> None:
        # Without what is large, or can't leave this process.
        self.options = replace(
            options, tokenizers=(), sources=(), train=None, executor=None, progress=None
        )
        self.tokenizers = tokenizers
        self.part_bytes = part_bytes
        self.keeps_index = keeps_index  # of every document, so that memory does not stay flat
        self.today = date.today().isoformat()
        # How many special tokens each model's input has beside a text's own.
        self.around_a_text = [one.tokens_around for one in tokenizers]
