"""A diff: its verdict, the examples by stage, what differs in the files, and what was tried."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from splitbench.document.escape import for_html, for_markdown
from splitbench.document.stripes.boxes import stripe_boxes
from splitbench.document.stripes.html import Look, box_drawer, legend_html
from splitbench.document.stripes.text import labels, legend
from splitbench.document.width import fitted
from splitbench.measure.diff.results import Diff, diff_of
from splitbench.metrics.cells import Stripe
from splitbench.render.diff.outline import Item, Passage, outline, verdict, visible
from splitbench.render.page import html_page, page_parts, stripes_css
from splitbench.render.renderer import Renderer
from splitbench.render.sections import Section
from splitbench.render.table import Table, data_table
from splitbench.result import Result, Saved

if TYPE_CHECKING:
    from rich.text import Text

    from splitbench.render.report.sheet import Sheet

_WIDTH, _WIDEST = 80, 100
# Spaces between quotes are the very thing to be shown, so a line must not end in their place.
_WORD = re.compile('(?:"[^"]{0,40}"|[^ ])+ ?| ')
_LOOK = Look(whitespace=True, ids=True, titles=True)


class DiffRenderer(Renderer[Diff]):
    title = "How two tokenizers differ"
    costly = True

    def headline(self) -> list[Section]:
        return [Section(verdict(self.result))]

    def brief(self) -> str:
        return "\n".join([self.text(), *map(visible, self.notes())])

    def table(self, name: str | None = None) -> Table:
        return data_table([{k: _flat(v) for k, v in row.items()} for row in self.result.rows])

    def text(self) -> str:
        passages = outline(self.result, self.display)
        blocks = ["\n".join([*_wrapped(p.heading, "", _WIDTH), *_lines(p)]) for p in passages]
        return "\n\n".join(filter(None, [*blocks, "\n".join(legend(_stripes(passages)))]))

    def screen(self, width: int, *, colour: bool) -> Iterator["Text | str"]:
        from rich.text import Text

        from splitbench.document.stripes.terminal import label_lines

        passages, width = outline(self.result, self.display), min(width, _WIDEST)
        for passage in passages:
            lines = [Text(line, "bold") for line in _wrapped(passage.heading, "", width)]
            for item in passage.items:
                lines += map(Text, _wrapped(item.line, "  ", width, hang=4))
                for lead, side in _led(item):
                    if isinstance(side, str):
                        lines += map(Text, _wrapped(side, lead, width))
                        continue
                    drawn = label_lines([*labels(side, ids=True)], max(width - len(lead), 8))
                    lines += (Text(" " * len(lead) if n else lead) + t for n, t in enumerate(drawn))
            for remark in passage.remarks:
                lines += (Text(line, "dim") for line in _wrapped(remark, "  ", width))
            yield Text("\n").join(lines)
        yield from legend(_stripes(passages))

    def markdown(self) -> str:
        blocks: list[str] = []
        for passage in (passages := outline(self.result, self.display)):
            body = "\n".join(line.removeprefix("  ") for line in _lines(passage))
            # A fence is longer than any run of backticks inside it.
            fence = "`" + max(["``", *re.findall("`+", body)], key=len)
            blocks += f"**{for_markdown(passage.heading)}**", f"{fence}text\n{body}\n{fence}"
        notes = [f"- {for_markdown(n)}" for n in (*legend(_stripes(passages)), *self.notes())]
        return "\n\n".join(filter(None, [*blocks, "\n".join(notes)]))

    def css(self) -> str:
        return stripes_css() + page_parts("diff/diff.css")

    def fragment(self) -> str:
        passages = outline(self.result, self.display)
        key = legend_html(map(stripe_boxes, _stripes(passages, folded=True)))
        return f'<div class="sb-diff sb-stripes">{"".join(map(_passage_html, passages))}{key}</div>'

    def html(self) -> str:
        notes = "".join(f"<p>{for_html(note)}</p>" for note in self.notes())
        body = f"<h1>{self.title}</h1>{self.fragment()}{notes}"
        return html_page(self.title, body, css=self.css())

    @classmethod
    def combine(cls, files: Sequence[Saved]) -> list[tuple[str, Result]]:
        return [(f"Diff in {saved.name}", diff_of(saved)) for saved in files]

    def add_to(self, sheet: "Sheet") -> None:
        sheet.parts.append(f"<style>{self.css()}</style>{self.fragment()}")
        sheet.notes(self.notes())
        sheet.provenance(self.result.signature, "How this diff was made")


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value


def _stripes(passages: Sequence[Passage], *, folded: bool = False) -> list[Stripe]:
    items = (item for p in passages for item in (*p.items, *(p.folded if folded else ())))
    return [side for item in items for side in item.sides if isinstance(side, Stripe)]


def _led(item: Item) -> Iterator[tuple[str, str | Stripe]]:
    indent = "    " if item.line else "  "
    return zip((f"{indent}A  ", f"{indent}B  "), item.sides, strict=False)


def _wrapped(shown: str | Stripe, lead: str, width: int, hang: int = 0) -> Iterator[str]:
    """Lines after the first are indented by `lead` and by `hang` more."""
    indent = " " * (len(lead) + hang)
    if isinstance(shown, str):
        words = _WORD.findall(visible(shown))
    else:
        words = [label.text for label in labels(shown, ids=True)]
    for number, line in enumerate(fitted(words, max(width - len(indent), 8))):
        yield (indent if number else lead) + "".join(part for _, part in line).removesuffix(" ")


def _lines(passage: Passage) -> Iterator[str]:
    for item in passage.items:
        yield from _wrapped(item.line, "  ", _WIDTH, hang=4)
        for lead, side in _led(item):
            yield from _wrapped(side, lead, _WIDTH)
    for remark in passage.remarks:
        yield from _wrapped(remark, "  ", _WIDTH)


def _passage_html(passage: Passage) -> str:
    items, folded = ("".join(map(_item_html, some)) for some in (passage.items, passage.folded))
    rest = "".join(f"<p>{for_html(remark)}</p>" for remark in passage.remarks)
    if folded:
        rest = f"<details><summary>{len(passage.folded)} more</summary><ul>{folded}</ul></details>"
    return f"<h3>{for_html(passage.heading)}</h3><ul>{items}</ul>{rest}"


def _item_html(item: Item) -> str:
    sides = "".join(
        f"<dt>{letter}</dt><dd>{_side_html(side)}</dd>"
        for letter, side in zip("AB", item.sides, strict=False)
    )
    return f"<li>{for_html(visible(item.line))}{f'<dl>{sides}</dl>' * bool(sides)}</li>"


def _side_html(side: str | Stripe) -> str:
    if isinstance(side, str):
        return f'<code translate="no">{for_html(visible(side))}</code>'
    boxes = "".join(map(box_drawer(_LOOK), stripe_boxes(side)))
    return f'<div class="sb-tokens" translate="no">{boxes}</div>'


RENDERER = DiffRenderer
