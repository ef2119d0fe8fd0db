"""What a count gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from splitbench.commands.count.rows import AtLength, DocumentTokens, Flagged, LengthBin, TokenStats
from splitbench.document.display import PLAINLY, Display
from splitbench.errors import Message
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field

# A bare number should not wait for the blocks, so they are imported late.
if TYPE_CHECKING:
    from splitbench.document.blocks import Block

NUMBER_FORMAT = "number"  # only the first tokenizer's total, for a script


@dataclass(frozen=True, repr=False, kw_only=True)
class CountResult(Result):
    """`totals` has a row for each tokenizer. So has `rows`, or for each file or document too.

    `limits` has a row for each tokenizer and length, and `flagged` the documents to look at.
    `unmeasured` are those of the warnings that tell of input that the figures lack.
    `histogram` has the documents by length, and `longest` each tokenizer's five longest.
    """

    kind = "count"
    title = "Token count"

    rows: Sequence[TokenStats] | Sequence[DocumentTokens] = rows_field()
    totals: Sequence[TokenStats]
    histogram: Sequence[LengthBin]
    longest: Sequence[DocumentTokens]
    limits: Sequence[AtLength] = stored(default=(), optional=True)
    flagged: Sequence[Flagged] = stored(default=(), optional=True)
    unmeasured: Sequence[str] = stored(default=(), optional=True)

    @property
    def tokens(self) -> dict[str, int]:
        """Each tokenizer's total."""
        return {total.tokenizer: total.tokens for total in self.totals}

    @property
    def over_budget(self) -> list[TokenStats]:
        budget = self.option("budget")
        return [total for total in self.totals if budget is not None and total.tokens > budget]

    @property
    def over_length(self) -> list[TokenStats]:
        """The totals with a document that is too long, if that is a reason to fail."""
        names = {limit.tokenizer for limit in self._exceeded}
        return [total for total in self.totals if total.tokenizer in names]

    @property
    def _exceeded(self) -> list[AtLength]:
        return [limit for limit in self.limits if self.option("fail_on") and limit.too_long]

    @property
    def is_unproved(self) -> bool:
        """Whether a limit was to hold, and some of the input was not measured against it."""
        has_limit = self.option("budget") is not None or self.option("fail_on")
        return bool(has_limit and self.unmeasured)

    @property
    def failed(self) -> Sequence[TokenStats]:
        """The totals for which the budget or the maximum length is not shown to hold."""
        over = [*self.over_budget, *self.over_length]
        return [total for total in self.totals if self.is_unproved or total in over]

    def errors(self) -> list[str]:
        budget = self.option("budget")
        errors = [
            f"{total.tokenizer}: {total.tokens:,} tokens are {total.tokens - budget:,} over the "
            f"budget of {budget:,}."
            for total in self.over_budget
        ]
        errors += (
            f"{limit.tokenizer}: {limit.too_long:,} of {self.totals[0].documents:,} documents "
            f"{'is' if limit.too_long == 1 else 'are'} over {limit.max_length:,} tokens."
            for limit in self._exceeded
        )
        if self.is_unproved and not errors:
            cause = "The limit is not shown to hold, as some of the input was not measured."
            errors.append(Message(cause, *self.unmeasured))
        return errors

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        row_types = {"total": TokenStats, "file": TokenStats, "document": DocumentTokens}
        row_type = row_types.get(str(self.option("by")))
        numbers = (self.option("budget"), self.option("batch_size"))
        if (
            not (row_type and isinstance(self.rows[0], row_type))
            or any(type(number) not in (int, type(None)) for number in numbers)
            or (self.option("max_length") is None) != (not self.limits)
            or (self.option("fail_on") and not self.limits)
        ):
            yield "its options are not those of this count"
        if not self.totals or min(total.documents for total in self.totals) < 1:
            yield "it has no totals"
        names = {row.tokenizer for row in self.limits} | {row.tokenizer for row in self.flagged}
        if not names <= self.tokens.keys():
            yield "it has figures for a tokenizer with no total"

    def headline(self) -> Iterable["Block"]:
        from splitbench.commands.count.blocks import summary

        return summary(self)

    def blocks(self, display: Display) -> Iterable["Block"]:
        from splitbench.commands.count.blocks import all_sections

        return all_sections(self)

    def charts(self, display: Display) -> dict[str, Callable[[], dict[str, Any]]]:
        """Also for a lone document, whose blocks have none."""
        from splitbench.commands.count.blocks import histogram_chart

        return {"histogram": partial(histogram_chart, self)}

    def write(self, form: str, display: Display = PLAINLY) -> str:
        if form == NUMBER_FORMAT:
            return f"{self.totals[0].tokens}\n"
        return super().write(form, display)


RESULT = CountResult
