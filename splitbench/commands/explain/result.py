"""Explanations, one for each tokenizer. As rows they are a line for each step."""

from splitbench.commands.explain.blocks import explanation_css, explanation_html
from splitbench.commands.explain.moves import explanation_text, step_rows, summary
from splitbench.render.renderer import Renderer
from splitbench.render.table import Table, data_table
from splitbench.result import PlainResult, Result


class ExplanationRenderer(Renderer[Result]):
    title = "From text to tokens"

    def table(self, name: str | None = None) -> Table:
        return data_table([row for one in self.result.rows for row in step_rows(one)])

    def text(self) -> str:
        return "\n\n\n".join(map(explanation_text, self.result.rows))

    def markdown(self) -> str:
        """For a reader, so what the tokens stand for comes before their spelling."""
        table, first = self.table(), ("tokenizer", "piece_stands_for", "state_stands_for")
        columns = sorted(table.columns, key=lambda column: column.key not in first)
        return Table(columns, table.rows).to_markdown()

    def json(self) -> str:
        more = {"explanations": [*map(summary, self.result.rows)]}
        steps = PlainResult("explain", self.result.signature, self.table().rows, self.notes(), more)
        return Renderer(steps).json()

    def css(self) -> str:
        return explanation_css()

    def fragment(self) -> str:
        return "\n".join(map(explanation_html, self.result.rows))


RENDERER = ExplanationRenderer
