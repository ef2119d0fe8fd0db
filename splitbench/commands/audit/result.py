"""What an audit gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from splitbench.commands.audit import blocks
from splitbench.commands.audit.findings import AuditFinding
from splitbench.commands.audit.kinds import ANY_FAULT
from splitbench.document.blocks import Block
from splitbench.document.display import Display
from splitbench.errors import Message, SplitbenchError
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field


@dataclass(frozen=True, repr=False, kw_only=True)
class Audit(Result):
    """A row for each tokenizer and each kind of finding.

    Those that were `read_alone` came as one file, without the folder that has a model's settings.
    """

    kind = "audit"
    title = "Tokenizer audit"
    text_width = 80

    rows: Sequence[AuditFinding] = rows_field()
    read_alone: Sequence[str] = stored(default=(), optional=True)

    def finding(self, kind: str, tokenizer: str | None = None) -> AuditFinding:
        """The row of one kind, for the first tokenizer unless another is named."""
        names = [*dict.fromkeys(row.tokenizer for row in self.rows)]
        name = names[0] if tokenizer is None else tokenizer
        if name not in names:
            raise SplitbenchError(f"{name!r:.60} was not audited. These were: {', '.join(names)}.")
        by_kind = {row.kind: row for row in self.rows if row.tokenizer == name}
        if kind not in by_kind:
            raise SplitbenchError(
                f"{kind!r:.60} is no kind of finding. The kinds are {', '.join(by_kind)}."
            )
        return by_kind[kind]

    @property
    def _named(self) -> Sequence[str]:
        return self.option("fail_on") or ()

    @property
    def failed(self) -> list[AuditFinding]:
        """The findings that `fail_on` names, unless they are harmless.

        A kind that it names fails too if it could not be checked.
        """
        named = self._named
        return [
            row
            for row in self.rows
            if (row.kind in named and (row.verdict in ("fault", "note") or row.unchecked))
            or (ANY_FAULT in named and row.verdict == "fault")
        ]

    def errors(self) -> list[str]:
        return [
            Message(f"{row.tokenizer} fails on {row.kind}.", row.summary, row.detail)
            for row in self.failed
        ]

    def remarks(self) -> list[str]:
        """Also why a check that was asked for passes without having found nothing."""
        failed = self.failed
        passed = [
            f"{row.tokenizer} passes on {row.kind} ({row.verdict}). {row.detail}"
            for row in self.rows
            if row.verdict in ("harmless", "n/a") and self._asks_for(row) and row not in failed
        ]
        return [*self.warnings, *passed]

    def _asks_for(self, row: AuditFinding) -> bool:
        return row.kind in self._named or (ANY_FAULT in self._named and row.unchecked)

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        if not isinstance(self.option("fail_on") or [], list):
            yield "its options are not those of an audit"
        for number, row in enumerate(self.rows, 1):
            if len(row.outcomes) != len(row.examples) or len(row.ids) not in (0, len(row.examples)):
                yield f"the examples of row {number} don't match their ids or outcomes"
            if len(row.chats) not in (0, len(row.examples)):
                yield f"the examples of row {number} don't match their chats"
            if (row.count is None) != (row.verdict == "n/a"):
                yield f"the count of row {number} doesn't match its verdict"

    def headline(self) -> Iterator[Block]:
        return blocks.overview(self.rows, self._named, self.read_alone)

    def blocks(self, display: Display) -> Iterator[Block]:
        yield from self.headline()
        yield from blocks.findings(self.rows, self._named)


RESULT = Audit
