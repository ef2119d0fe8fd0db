"""Several results on one page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from splitbench.document.blocks import Block, Heading
from splitbench.document.display import Display
from splitbench.jobs.result import Result


@dataclass(frozen=True, repr=False, kw_only=True)
class Report(Result):
    """Its `rows` are the results, each with its heading."""

    kind = "report"
    title = "Tokenizer report"

    rows: Sequence[tuple[str, Result]]

    def blocks(self, display: Display) -> Iterator[Block]:
        for heading, result in self.rows:
            yield Heading(heading, level=1)
            yield from result.document(display)
