"""Headed tables with remarks, as Markdown, as HTML or as plain text that fits a width."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import fill

from splitbench.document.escape import for_html, for_markdown, for_terminal
from splitbench.document.width import display_width
from splitbench.render.table import Column, Table

_PROSE_WIDTH = 100


@dataclass(frozen=True)
class Section:
    """A heading, a table and remarks. The first `labels` columns say what a line is about."""

    heading: str
    table: Table | None = None
    remarks: Sequence[str] = ()
    labels: int = 1


def shortened(section: Section, lines: int, advice: str) -> Section:
    """The section with only the first lines of a long table, so that the ranking stays in view."""
    if section.table is None or len(section.table.rows) <= lines + 2:
        return section
    more = f"... and {len(section.table.rows) - lines} more; {advice}"
    table = replace(section.table, rows=section.table.rows[:lines])
    return replace(section, table=table, remarks=[more, *section.remarks])


def text_blocks(sections: Iterable[Section], width: int) -> Iterator[tuple[str, str]]:
    """(role, text) for each "heading", "table" and "remarks". A wide table comes in parts."""
    for section in sections:
        yield "heading", _prose(section.heading, width)
        if section.table:
            for table in _fitted(section.table, section.labels, width):
                yield "table", table.to_text()
        if section.remarks:
            yield "remarks", "\n".join(_prose(remark, width) for remark in section.remarks)


def sections_text(sections: Iterable[Section]) -> str:
    """For a pipe or a file, where a table may be as wide as it likes."""
    return "\n\n".join(text for _, text in text_blocks(sections, sys.maxsize))


def sections_markdown(sections: Iterable[Section]) -> str:
    """Headings are bold, not numbered levels, so that the text can be pasted into any document."""
    blocks = []
    for section in sections:
        blocks.append(f"**{for_markdown(section.heading)}**")
        blocks += [section.table.to_markdown()] if section.table else []
        blocks.append("\n".join(f"- {for_markdown(remark)}" for remark in section.remarks))
    return "\n\n".join(filter(None, blocks))


def sections_html(sections: Iterable[Section]) -> str:
    return "\n".join(
        f"<h2>{for_html(section.heading)}</h2>{section.table.to_html() if section.table else ''}"
        + "".join(f"<p>{for_html(remark)}</p>" for remark in section.remarks)
        for section in sections
    )


def _fitted(table: Table, labels: int, width: int) -> Iterator[Table]:
    """The table in as few parts as fit `width`, each with the label columns."""

    def room(columns: Iterable[Column]) -> int:
        rules = (Table([column], table.rows).to_text().split("\n")[1] for column in columns)
        return sum(display_width(rule) + 2 for rule in rules)

    part = head = list(table.columns[:labels])
    used = room(head)
    for column in table.columns[labels:]:
        if part is not head and used + room([column]) - 2 > width:
            yield Table(part, table.rows)
            part, used = head, room(head)
        part, used = [*part, column], used + room([column])
    yield Table(part, table.rows)


def _prose(text: str, width: int) -> str:
    return fill(for_terminal(text), min(width, _PROSE_WIDTH), break_on_hyphens=False)
