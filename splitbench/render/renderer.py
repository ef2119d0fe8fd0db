"""How a kind of result reads. A subclass says what differs, and gets the other formats for free."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from splitbench.document.charts import images
from splitbench.document.charts.theme import Spec, themed
from splitbench.document.escape import for_terminal, to_json
from splitbench.document.stripes.html import BARE, Look
from splitbench.errors import Remedy, SplitbenchError
from splitbench.render.page import html_page, stripes_css
from splitbench.render.sections import (
    Section,
    sections_html,
    sections_markdown,
    sections_text,
    text_blocks,
)
from splitbench.render.table import Table, data_table
from splitbench.result import Result, Saved

if TYPE_CHECKING:
    from rich.text import Text

    from splitbench.render.report.sheet import Sheet

_Shown = TypeVar("_Shown", bound=Result)
_BRIEF_HEAD, _BRIEF_TAIL = 30, 8


class Display(NamedTuple):
    """What a reader may choose about a result without measuring again."""

    metric: str | None = None
    details: bool = False
    chart: str | None = None
    theme: str | None = None
    table: str | None = None  # only this table, with its rows in `order`
    order: Sequence[int] = ()
    look: Look = BARE  # of stripes
    to_see_all: str = "the details show them all."  # said under a table that is cut short
    errors_beside: bool = False  # the reader is told of them apart, so plain text need not


PLAINLY = Display()
TABLE_FORMS: dict[str, Callable[[Table], str]] = {
    "text": Table.to_text,
    "csv": Table.to_csv,
    "markdown": Table.to_markdown,
    "fragment": Table.to_html,
}


class Renderer(Generic[_Shown]):
    """Each format is a method. They start from `sections` or, with none, from the one `table`."""

    title = "Results"
    # Whether it can't be had again from a cache, so that it is shown if its file can't be written.
    costly = False

    def __init__(self, result: _Shown, display: Display = PLAINLY) -> None:
        self.result = result
        self.display = display

    def sections(self) -> list[Section]:
        return []

    def table(self, name: str | None = None) -> Table:
        """The rows, or another of the result's tables by its name."""
        return data_table(self.result.to_rows())

    def one_table(self, form: str) -> str:
        """The table that the display names, alone."""
        return TABLE_FORMS[form](self.table(self.display.table).in_order(self.display.order))

    def charts(self) -> dict[str, Spec]:
        return {}

    def notes(self) -> Sequence[str]:
        """What is said beside the result, as on stderr."""
        return self.result.warnings

    def errors(self) -> Sequence[str]:
        return ()

    def headline(self) -> list[Section]:
        """What a screen shows of a result that goes to a file."""
        return []

    def screen(self, width: int, *, colour: bool) -> Iterable["tuple[str, str] | Text | str"]:
        """What fits `width`: (role, text) pairs as `text_blocks` gives, styled text or plain."""
        return [*text_blocks(self.sections(), width)] or [self.text()]

    def text(self) -> str:
        return sections_text(self.sections()) or self.table().to_text()

    def brief(self) -> str:
        """What `print` shows: the headline if there is one, and no more than a screenful."""
        said = map(for_terminal, (*self.errors(), *self.notes()))
        lines = [*(sections_text(self.headline()) or self.text()).split("\n"), *said]
        if len(lines) > _BRIEF_HEAD + _BRIEF_TAIL + 1:
            left_out = len(lines) - _BRIEF_HEAD - _BRIEF_TAIL
            lines[_BRIEF_HEAD:-_BRIEF_TAIL] = [f"... {left_out:,} more lines ..."]
        return "\n".join(lines)

    def markdown(self) -> str:
        return sections_markdown(self.sections()) or self.table().to_markdown()

    def csv(self) -> str:
        return self.table().to_csv()

    def json(self) -> str:
        return to_json(self.result.to_dict(), indent=2)

    def css(self) -> str:
        return stripes_css()

    def fragment(self) -> str:
        """HTML for a page that has the `css`."""
        return sections_html(self.sections()) or self.table().to_html()

    def notebook(self) -> str:
        return f"<style>{self.css()}</style>{self.fragment()}"

    def html(self) -> str:
        return html_page(self.title, self.fragment(), css=self.css())

    def svg(self) -> str:
        return self.image("svg").decode()

    def image(self, form: str) -> bytes:
        return images.to_image(themed(self.chart(), self.display.theme or "light"), form)

    def chart(self) -> Spec:
        charts = self.charts()
        if (name := self.display.chart or next(iter(charts), "")) not in charts:
            raise SplitbenchError(
                f"There is no such chart. These have: {', '.join(charts) or 'none'}."
            )
        return charts[name]

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        """Saved results of this kind as the parts of a report, each with its heading."""
        raise SplitbenchError(
            f"{files[0].name} holds a result of kind {files[0].kind!r:.40}, which has no report. "
            + Remedy.SAVE_RESULT
        )

    def add_to(self, sheet: "Sheet") -> None:
        """Write its part of a report."""
        for section in self.sections():
            sheet.section(section)
        for spec in self.charts().values():
            sheet.chart(spec)
