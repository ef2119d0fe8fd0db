"""A count's checked options, and its work in this process."""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from splitbench.commands.count.counter import PartCounter
from splitbench.commands.count.jobs import jobs_of
from splitbench.commands.count.options import Rules
from splitbench.commands.count.result import GROUPINGS, TOO_LONG, Count
from splitbench.commands.count.total import Total
from splitbench.errors import SplitbenchError
from splitbench.jobs.signature import make_signature
from splitbench.jobs.tokenizers import PerTokenizer, SurveyTokenizers, check_figures
from splitbench.sources.texts.documents import Dataset, Part
from splitbench.sources.texts.documents.parts import Rows, TextFiles
from splitbench.steps import reporting
from splitbench.tokenizer import require_at_least


class CountProgress(NamedTuple):
    """`done` of the input's `total` bytes as they are stored, which held `text_bytes` of text."""

    done: int
    total: int | None
    text_bytes: int


@dataclass(frozen=True)
class CountOptions:
    by: str = "total"
    max_length: int | None = None
    price: PerTokenizer = None
    budget: int | None = None
    fail_on: tuple[str, ...] = ()
    special_tokens: bool = False
    match_special: bool = False
    chat: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.by not in GROUPINGS:
            raise SplitbenchError(f"by must be one of {', '.join(GROUPINGS)}, not {self.by!r}.")
        if self.max_length is not None:
            require_at_least(1, self.max_length, "The maximum length")
        if self.budget is not None:
            require_at_least(0, self.budget, "The budget")
        for name in self.fail_on:
            if name != TOO_LONG:
                raise SplitbenchError(f"A count can fail on {TOO_LONG}, not on {name!r:.40}.")
            if self.max_length is None:
                raise SplitbenchError(f"To fail on {TOO_LONG}, give a maximum length.")
        check_figures(price=self.price)


class CountRun:
    """Do each of its `jobs`, here with `steps` or elsewhere for `total`, then ask its `result`."""

    def __init__(self, tokenizers: SurveyTokenizers, found: Dataset, options: CountOptions) -> None:
        if tokenizers.errors:
            raise SplitbenchError("\n".join(tokenizers.errors.values()))
        self._tokenizers, self._found, self._options = tokenizers, found, options
        self._price = tokenizers.by_name("price", options.price)
        ready = [*tokenizers.ready.values()]
        asked = options.by, options.special_tokens, options.match_special, options.chat
        self.rules = Rules(ready, found.reading, *asked)
        self.jobs = jobs_of(found, ready)
        self.total = Total(self.rules, found)
        self._size = found.size

    def ask(self, *, max_length: int | None, price: float | None) -> None:
        """Change what only the result depends on."""
        self._options = replace(self._options, max_length=max_length, price=price)
        self._price = price

    def progress(self, part: Part | None = None, text_bytes: int = 0) -> CountProgress:
        """With `text_bytes` of a `part` done too. How much of a packed file that is, is unknown."""
        within = min(text_bytes, part.size) if part and not is_packed(part) else 0
        total = self.total
        return CountProgress(
            total.stored_bytes + within, self._size, total.counts.text_bytes + text_bytes
        )

    def steps(self, parts: Iterable[Part]) -> Generator[CountProgress, None, None]:
        for part in parts:
            steps = reporting(PartCounter(self.rules).steps(part), partial(self.progress, part))
            self.total.add(part, (yield from steps))

    def result(self) -> Count:
        options = vars(self._options) | {"price": self._price} | self._found.reading.signature()
        corpora = [{"name": name} for name in self._found.names]
        trained = filter(None, [self._tokenizers.training_text])
        ready, price = self.rules.tokenizers, self._price
        chat = self._options.chat
        if self.total.has_chats and any(t.chat.prints_date(chat.get("template")) for t in ready):
            options["chat"] = {"date": self.rules.today, **chat}
        signature = make_signature(ready, options=options, corpora=[*corpora, *trained])
        prices = (
            price if isinstance(price, Mapping) else dict.fromkeys(self._tokenizers.names, price)
        )
        return self.total.result(signature, prices).with_warnings(self._tokenizers.notes)


def is_packed(part: Part) -> bool:
    """Whether its size on disk says little about how much text it has."""
    if isinstance(part, Rows):
        return bool(part.file.compression) or part.file.suffix in (".parquet", ".xlsx")
    return isinstance(part, TextFiles) and part.is_compressed
