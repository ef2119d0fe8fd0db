"""A comparison of a chat: each model's prompt, then what its template adds to the messages."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from splitbench.document.escape import for_terminal
from splitbench.document.stripes.text import legend
from splitbench.commands.compare.result import ROLE_KEY
from splitbench.commands.compare.tables import cost_columns
from splitbench.render.results.compare import ComparisonRenderer, paragraphs
from splitbench.render.table import Column, Table
from splitbench.result import Record

if TYPE_CHECKING:
    from splitbench.render.report.sheet import Sheet

_RULE = "OpenAI does not publish its prompts, so this is its published rule for their length."
_NOT_IN_THE_RULE = "it leaves out tools, calls and all that is not text"


class ChatRenderer(ComparisonRenderer):
    title = "How models see a chat"
    subject = "chat"
    caption = "Tokens of each whole prompt"

    def figures(self) -> Table:
        rows = self.result.rows
        roles = dict.fromkeys(key for row in rows for key in row if key.startswith(ROLE_KEY))
        any_dropped = any(row.get("dropped_tokens") for row in rows)
        columns = [
            Column("tokenizer", "tokenizer"),
            Column("tokens", "tokens", ",d"),
            Column("content_tokens", "content", ",d"),
            Column("overhead", "overhead", ",d"),
            *([Column("dropped_tokens", "dropped", ",d")] if any_dropped else ()),
            *cost_columns(rows),
            *(Column(key, key.removeprefix(ROLE_KEY), ",d") for key in roles if len(roles) > 1),
        ]
        if any(
            row.get("method") in ("published rule", "text") or row.get("estimate") for row in rows
        ):
            columns.append(Column("counted", "counted by"))
        ways = {
            "template": "its template",
            "published rule": "OpenAI's rule",
            "text": "no template",
        }
        shown = []
        for row in rows:
            way = ways.get(row.get("method") or "")
            shown.append({**row, "counted": way and way + ", an estimate" * (not row.get("exact"))})
        return Table(columns, shown)

    def table(self, name: str | None = None) -> Table:
        return self.figures() if name else super().table()

    def errors(self) -> list[str]:
        return [f"{row['tokenizer']}: {row['error']}" for row in self.result.failed]

    def remarks(self) -> list[str]:
        return [*self._caveats(), *self.errors()]

    def _caveats(self) -> list[str]:
        rows = self.result.rows
        own = [f"{row['tokenizer']}: {words}" for row in rows for words in _caveats_of(row)]
        return [*super().remarks(), *own]

    def add_to(self, sheet: "Sheet") -> None:
        sheet.notes(self.remarks())
        super().add_to(sheet)

    def _figures_text(self) -> str:
        said = self._caveats() if self.display.errors_beside else self.remarks()
        below = "\n".join(map(for_terminal, said))
        return paragraphs("\n".join(legend(self.result.stripes)), self.figures().to_text(), below)


def _caveats_of(row: Record) -> Iterator[str]:
    if sides := row.get("sides"):
        yield f"this is the longer of the row's sides, which have {sides} tokens in their order."
    if row.get("method") == "published rule":
        yield _RULE
    if row.get("method") and not row.get("exact"):
        yield f"the count is an estimate: {row.get('estimate') or _NOT_IN_THE_RULE}."
    if dropped := row.get("dropped"):
        yield f"tokens that are left out of its prompt, and so of the count: {dropped}."
    else:  # A saved result may name what is left out and have no figure for it.
        if row.get("ignores_tools") and row.get("method") == "template":
            yield "its chat template leaves out the tools."
        if roles := row.get("ignores_roles"):
            yield f"its chat template leaves out all that is said as {roles}."
    if unmeasured := row.get("unmeasured"):
        yield f"not measured: {unmeasured}."


RENDERER = ChatRenderer
