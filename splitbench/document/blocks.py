"""What a result is shown as. Every text in a block is plain: the writers do all the escaping.

Blocks inside a block may come from a generator, which runs only if a writer shows them. So a list
of blocks is read once, and a result gives a new one each time that it is asked.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from splitbench.document.escape import unmistakable
from splitbench.document.table import Table
from splitbench.document.walkthrough.blocks import WalkthroughBlock

if TYPE_CHECKING:
    from splitbench.document.stripes.html import Look
    from splitbench.metrics.cells import Stripe


class Heading(NamedTuple):
    """Level 2 starts a section, and level 1 one of the results in a report.

    A table's `link` column leads to the heading whose `name` it holds.
    """

    text: str
    level: int = 2
    name: str = ""


class Paragraph(NamedTuple):
    text: str


class Notes(NamedTuple):
    """Remarks on what stands above them. With no items, nothing is shown."""

    items: Sequence[str]
    faults: Container[str] = ()  # Those of them that say what failed, which a page marks.


class Chart(NamedTuple):
    """A Vega-Lite chart. Where none can be drawn there is `instead`, which a page folds under it.

    `phone` is the same chart for a narrow screen, if that takes more than narrowing it. Charts
    whose records are one object have them stored once.
    """

    name: str
    spec: Callable[[], dict[str, Any]]
    instead: Iterable["Block"] = ()
    phone: Callable[[], dict[str, Any]] | None = None
    title: str = ""  # What a screen reader and a download call it, if not by its name.


class ChartSection(NamedTuple):
    """A heading and its charts, with nothing instead. Where none can be drawn it is left out."""

    blocks: Iterable["Block"]


class Stripes(NamedTuple):
    """How tokenizers cut one text."""

    rows: Sequence["Stripe"]
    look: "Look | None" = None
    legend: bool = True  # Whether plain text explains its marks.


class Term(NamedTuple):
    """Under a title, labels that each have a text or a stripe beside them."""

    title: str
    entries: Sequence[tuple[str, "str | Stripe"]] = ()


class Terms(NamedTuple):
    """A list in which every character counts, so none may pass for another."""

    items: Sequence[Term]

    def spelled_out(self) -> Iterator[Term]:
        for title, entries in self.items:
            yield Term(unmistakable(title), [(label, _spelled_out(one)) for label, one in entries])

    def stripes(self) -> list["Stripe"]:
        values = (value for term in self.spelled_out() for _, value in term.entries)
        return [value for value in values if not isinstance(value, str)]


def _spelled_out(value: "str | Stripe") -> "str | Stripe":
    if isinstance(value, str):
        return unmistakable(value)
    return value._replace(cells=[one._replace(text=unmistakable(one.text)) for one in value.cells])


class Fold(NamedTuple):
    """What a page shows on request, and text if the details were asked for.

    Otherwise text has `instead`. So has Markdown, but where that is empty it has the whole.
    """

    summary: str
    blocks: Iterable["Block"]
    instead: Sequence["Block"] = ()
    apart: bool = False  # It is about the whole result, not about the section above it.


class Labelled(NamedTuple):
    """Blocks under a short label, which a wide page sets in the margin."""

    label: str
    blocks: Iterable["Block"]


class Choice(NamedTuple):
    """A menu of views, by their titles. Text and Markdown have `instead`, a notebook `chosen`."""

    label: str
    options: Mapping[str, Iterable["Block"]]
    chosen: str
    instead: Iterable["Block"] = ()


class Appendix(NamedTuple):
    """What a page has in full view, and text and Markdown if the details were asked for.

    A notebook leaves it out.
    """

    blocks: Iterable["Block"]


Block = (
    Heading
    | Paragraph
    | Notes
    | Table
    | Chart
    | ChartSection
    | Stripes
    | Terms
    | Fold
    | Labelled
    | Choice
    | Appendix
    | WalkthroughBlock
)


def sections(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """The blocks in runs, of which each but the first starts with a heading."""
    section: list[Block] = []
    for block in blocks:
        is_heading = isinstance(block, Heading) and block.level <= 2
        if section and (is_heading or isinstance(block, ChartSection)):
            yield section
            section = []
        section.append(block)
    if section:
        yield section


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each block, followed by those inside it. Of a menu, that is the view that it opens on."""
    for block in blocks:
        yield block
        if isinstance(block, Fold | Labelled | Appendix | ChartSection):
            yield from unfolded(block.blocks)
        elif isinstance(block, Chart):
            yield from unfolded(block.instead)
        elif isinstance(block, Choice):
            yield from unfolded(block.options[block.chosen])


def named_table(blocks: Iterable[Block], name: str) -> tuple[Table, list[Block]] | None:
    """The first table of a name, and its section with no figures but the tables of that name.

    It never leaves without its notes.
    """
    for section in sections(unfolded(blocks)):
        if tables := [one for one in section if isinstance(one, Table) and one.name == name]:
            kept = {*map(id, tables)}
            words = (Heading, Paragraph, Notes)
            return tables[0], [one for one in section if id(one) in kept or isinstance(one, words)]
    return None
