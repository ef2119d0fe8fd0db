"""A job's tokenizers: loaded, named apart, and with the options that concern them all."""

from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.jobs.prices import PerTokenizer
from splitbench.jobs.signature import describe_text
from splitbench.sources.tokenizers.names import as_typed, distinct_names, split_label
from splitbench.sources.tokenizers.prepare import TokenizerSpecs, listed_specs, prepare
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.tokenizer import Prepared, require_text


class TokenizerSet:
    """Iterates over those that are `ready`. All go by the `names` that their rows carry.

    One that does not load raises its error. With `keep_going` it is among the `errors` instead,
    unless none loads.
    """

    def __init__(
        self, specs: TokenizerSpecs, pattern: str | None = None, *, keep_going: bool = False
    ) -> None:
        specs = listed_specs(specs)
        attempts: list[Prepared | SplitbenchError] = []
        for spec in specs:
            try:
                attempts.append(copy(prepare(spec, pattern)))
            except SplitbenchError as error:
                if not keep_going:
                    raise
                attempts.append(error)
        own_names = [
            one.name
            if isinstance(one, Prepared)
            else split_label(spec)[0] or as_typed(spec) or str(spec)
            for spec, one in zip(specs, attempts, strict=True)
        ]
        self.names = distinct_names(specs, own_names)
        # What a price may call each, the first of namesakes taking the name that they share.
        self._first_called: dict[str, str] = {}
        for spec, own, name in zip(specs, own_names, self.names, strict=True):
            self._first_called = {own: name, as_typed(spec) or name: name} | self._first_called
        self.ready: dict[str, Prepared] = {}
        self.errors: dict[str, str] = {}
        self.training_text: dict[str, Any] | None = None
        self.notes: list[str] = []
        for name, attempt in zip(self.names, attempts, strict=True):
            if isinstance(attempt, Prepared):
                attempt.name = name
                self.ready[name] = attempt
            else:
                self.errors[name] = attempt.message
        if not self.ready:
            reasons = self.errors.values() or ["Name at least one tokenizer, such as smollm3."]
            raise SplitbenchError(*reasons)

    def __iter__(self) -> Iterator[Prepared]:
        return iter(self.ready.values())

    def __len__(self) -> int:
        return len(self.ready)

    def train(self, text: str | None = None) -> None:
        """Put in the place of each untrained one a copy that has learned `text`, or English.

        Left to learn from the first document of many, it would favour that one.
        """
        source = "splitbench's built-in English text" if text is None else "the text that you gave"
        text = DEFAULT_CORPUS if text is None else text
        require_text(text, "training text")
        for name, tokenizer in self.ready.items():
            if tokenizer.untrained:
                self.ready[name] = deepcopy(tokenizer).learn(text, again=True)
                self.training_text = describe_text("training text", source, text)
                self.notes.append(f"{name} was trained on {source} ({len(text):,} characters).")

    def use_engine(self, engine: str, text_bytes: float) -> None:
        """Choose what encodes for each, given about how much text is to come."""
        from splitbench.jobs.trial import tried_apart
        from splitbench.sources.tokenizers.native.choice import with_engine

        for name, tokenizer in self.ready.items():
            self.ready[name] = with_engine(tokenizer, engine, text_bytes, tried_apart)

    def by_name(self, option: str, given: PerTokenizer) -> PerTokenizer:
        """A price or a context by the rows' names, or by what was typed for them."""
        if not isinstance(given, Mapping):
            return given
        names = self._first_called | {name: name for name in self.names}
        for name in given:
            if name not in names:
                raise SplitbenchError(
                    f"{name!r} has a {option} but is not among the tokenizers: "
                    f"{', '.join(self.names)}."
                )
        return {names[name]: figure for name, figure in given.items()}
