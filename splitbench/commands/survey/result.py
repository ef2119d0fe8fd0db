"""What a survey gives. Its ranking and its verdict follow from its rows, and are never read."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from splitbench.commands.survey import blocks, spreadsheets
from splitbench.commands.survey.charts.by_name import survey_spec
from splitbench.commands.survey.metrics import CHARTS
from splitbench.commands.survey.pairing import Pairing
from splitbench.commands.survey.ranking import comparable, rank
from splitbench.commands.survey.ranking_options import RANKING_OPTIONS
from splitbench.commands.survey.rows import Composition, Row, Standing
from splitbench.commands.survey.verdict import Verdict, verdict_of
from splitbench.document.blocks import Block
from splitbench.document.charts.theme import Spec
from splitbench.document.display import Display
from splitbench.document.grouping import grouped, listing
from splitbench.document.table import Table
from splitbench.errors import Message, SplitbenchError
from splitbench.jobs.records import plain, stored
from splitbench.jobs.result import Result, rows_field

# Languages times tokenizers. All of the UDHR under 200 tokenizers is below it.
_CELL_LIMIT = 100_000
_PACKED = re.compile(r"([0-9]{1,12}( [0-9]{1,12}){0,999})?")


@dataclass(frozen=True, repr=False, kw_only=True)
class Survey(Result):
    """A row for each tokenizer and each language of each corpus.

    `ranking` has a `Standing` for each tokenizer, and `vocabulary` what its tokens are made of.
    `verdict` has the `answer` and its `caveats` in words, and `notes` the warnings. The signature
    also has the hashes of any `morphemes`, and the `lexer` that read your own code.
    """

    kind = "survey"
    title = "Tokenizer survey"

    rows: Sequence[Row] = rows_field()
    vocabulary: Sequence[Composition] = ()
    warnings: Sequence[str] = stored(default=(), key="notes")

    @cached_property
    def ranking(self) -> tuple[Standing, ...]:
        """Best first, on the weights, the price and the context in the signature."""
        standings = rank(self.rows, **{name: self.option(name) for name in RANKING_OPTIONS})
        return self.pairing.with_intervals(standings)

    @cached_property
    def pairing(self) -> Pairing:
        weights = self.option("weights") or {}
        return Pairing(comparable(self.rows, weights), weights)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_of(self)

    @property
    def notes(self) -> Sequence[str]:
        return self.warnings

    @property
    def failed(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if row.error is not None)

    def errors(self) -> list[str]:
        """A line for each distinct reason that rows failed for."""
        everyone = {row.tokenizer for row in self.rows}
        everywhere = {row.language for row in self.rows}
        lines: list[str] = []
        for error, rows in grouped(self.failed, lambda row: row.error or "").items():
            tokenizers = listing(row.tokenizer for row in rows)
            languages = listing(row.language_name for row in rows)
            if {row.tokenizer for row in rows} == everyone:
                subject = languages
            elif {row.language for row in rows} == everywhere:
                subject = tokenizers
            else:
                subject = f"{tokenizers} on {languages}"
            lines.append(Message(f"{subject} failed.", error))
        return lines

    def to_dict(self) -> dict[str, Any]:
        verdict = {"answer": self.verdict.answer, "caveats": plain(self.verdict.caveats)}
        return super().to_dict() | {"ranking": plain(self.ranking), "verdict": verdict}

    def headline(self) -> Iterator[Block]:
        return blocks.ranking_section(self)

    def blocks(self, display: Display) -> Iterator[Block]:
        return blocks.all_sections(self, display)

    def table(self) -> Table:
        return spreadsheets.row_fields(self, self.rows)

    def charts(self, display: Display) -> dict[str, Callable[[], Spec]]:
        return {name: partial(survey_spec, self, name, display.metric) for name in CHARTS}

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        figures = [pair for one in (*self.rows, *self.vocabulary) for pair in vars(one).items()]
        figures += [pair for one in self.vocabulary for pair in one.scripts.items()]
        for name, value in figures:
            if isinstance(value, int | float) and value < 0:
                yield f"it has a negative {name!r:.40}"
        if len({(row.tokenizer, row.corpus, row.language) for row in self.rows}) < len(self.rows):
            yield "it has two rows for one tokenizer and language"
        if any(row.error is None and None in (row.tokens, row.content_bytes) for row in self.rows):
            yield "a row has neither its counts nor an error"
        batches = (counts for row in self.rows for counts in (row.batch_tokens, row.batch_bytes))
        if not all(_PACKED.fullmatch(counts or "") for counts in batches):
            yield "a row's batches are not counts"
        cut = {row.language for row in self.rows if row.morpheme_words is not None}
        if not _describes_morphemes(self.signature.get("morphemes", {}), cut):
            yield "its signature does not describe the morphemes"
        if flaw := _signature_flaw(self.signature, {row.corpus for row in self.rows}):
            yield flaw

    def check_size(self, name: str) -> None:
        """Refuse a grid that is too large to show, which a small file can ask for."""
        samples = len({(row.corpus, row.language) for row in self.rows})
        tokenizers = len({row.tokenizer for row in self.rows})
        if samples * tokenizers > _CELL_LIMIT:
            raise SplitbenchError(
                f"{name} has {samples:,} languages by {tokenizers:,} tokenizers, and a report "
                f"holds at most {_CELL_LIMIT:,} cells. Survey fewer at a time."
            )

    @classmethod
    def from_dict(cls, document: object, name: str = "The survey") -> "Survey":
        survey = super().from_dict(document, name)
        survey.check_size(name)
        return survey


def _signature_flaw(signature: Mapping[str, Any], corpora: set[str]) -> str | None:
    if not signature.keys() >= {"splitbench", "options", "tokenizers", "corpora"}:
        return "its signature is incomplete"
    entries = (*signature["tokenizers"], *signature["corpora"])
    if not all(entry.keys() >= {"source", "sha256"} for entry in entries):
        return "its signature lacks a source or a hash"
    if not corpora <= {entry["name"] for entry in signature["corpora"]} or not all(
        isinstance(entry.get("samples"), dict) and "credit" in entry
        for entry in signature["corpora"]
    ):
        return "its signature does not describe every corpus"
    given = {name: signature["options"].get(name) for name in RANKING_OPTIONS}
    if not isinstance(given["weights"], dict) or not all(map(_is_figures, given.values())):
        return "its weights, price or context are not numbers"
    return None


def _describes_morphemes(entries: object, languages: set[str]) -> bool:
    return (
        isinstance(entries, dict)
        and entries.keys() >= languages
        and all(isinstance(one, dict) and "sha256" in one for one in entries.values())
    )


def _is_figures(given: object) -> bool:
    values = given.values() if isinstance(given, dict) else [given]
    return given is None or all(isinstance(n, int | float) and 0 <= n <= 1e12 for n in values)


RESULT = Survey
