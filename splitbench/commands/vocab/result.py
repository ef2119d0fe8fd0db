"""What `vocab` gives."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from splitbench.commands.vocab import blocks
from splitbench.commands.vocab.rows import DecodedRow, OverlapRow, ScriptRow, TokenRow, VocabRow
from splitbench.document.blocks import Block, Heading
from splitbench.document.display import Display
from splitbench.document.table import Table
from splitbench.jobs.records import stored
from splitbench.jobs.result import Result, rows_field


@dataclass(frozen=True, repr=False, kw_only=True)
class VocabResult(Result):
    """A search has the number of tokens `found` in each vocabulary, and may list fewer, or none."""

    kind = "vocab"
    title = "Vocabularies"

    rows: Sequence[VocabRow] = rows_field()
    found: Mapping[str, int] | None = stored(default=None, optional=True)

    def flaws(self) -> Iterator[str]:
        for row in self._rows_of(TokenRow):
            try:
                bytes.fromhex(row.bytes)
            except ValueError:
                yield f"the bytes of token {row.id} are not hexadecimal"

    def table(self) -> Table:
        """Rows of one kind need not name their section."""
        sections = {row.section for row in self.rows}
        if sections <= {"tokens"}:
            return Table(blocks.TOKEN_COLUMNS, [*map(vars, self.rows)])
        if sections == {"decoded"} and not self.found:
            return blocks.decoded_table(self._rows_of(DecodedRow))
        return super().table()

    def blocks(self, display: Display) -> Iterator[Block]:
        if decoded := self._rows_of(DecodedRow):
            yield Heading("Decoded")
            yield blocks.decoded_table(decoded)
        if scripts := self._rows_of(ScriptRow):
            yield Heading("Tokens by script")
            yield blocks.scripts_table(scripts)
        tokens = self._rows_of(TokenRow)
        if tokens or self.found or not self.rows:
            yield Heading("The longest tokens" if scripts else self._search_heading(tokens))
            yield blocks.tokens_table(tokens)
        if overlaps := self._rows_of(OverlapRow):
            yield Heading("Compared by bytes, special tokens aside")
            yield blocks.overlap_table(overlaps)

    def _search_heading(self, tokens: Sequence[TokenRow]) -> str:
        if not self.found:
            return "Tokens"
        listed = Counter(row.tokenizer for row in tokens)
        counts = (f"{listed[name]:,} of {total:,} in {name}" for name, total in self.found.items())
        return f"Tokens: {', '.join(counts)}"


RESULT = VocabResult
