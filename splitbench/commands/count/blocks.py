"""A count as it is shown: totals, lengths, what does not fit, chats, and each file or document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from splitbench.commands.count import training_blocks
from splitbench.commands.count.answer import answer
from splitbench.commands.count.rows import LengthBin, TokenStats
from splitbench.commands.count.tables import (
    FILE,
    PLACE,
    TOKENIZER,
    TOKENS,
    TOO_LONG,
    TRUNCATED,
    marked_name,
    record_of,
    table_of,
)
from splitbench.document.blocks import Block, Chart, Heading, Notes, Paragraph
from splitbench.document.charts import parts
from splitbench.document.charts.theme import Spec
from splitbench.document.figures import LOSSY_NOTE, counted, money, share, size
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table, Worded

if TYPE_CHECKING:
    from splitbench.commands.count.result import CountResult

_ROWS_IN_A_PAGE = 1000
_BAR_CELLS = 20
_BYTES = Column("bytes", "bytes", ",")
_DOCUMENTS = Column("documents", "documents", ",")
_COST = Column("cost", "cost", money)
_TRAINED = Column("trained_tokens", "trained", ",")
_DROPPED = Column("dropped_tokens", "dropped", ",")
_LENGTHS = (
    Column("mean", "mean", ",.1f"),
    *(Column(key, key, ",") for key in ("median", "p95", "p99", "max")),
)


def all_sections(count: "CountResult") -> Iterator[Block]:
    has_several = count.totals[0].documents > 1
    yield from summary(count)
    yield from training_blocks.control_tokens(count)
    yield from training_blocks.trained(count)
    if count.limits:
        yield from training_blocks.excess(count)
        if has_several:
            yield from _longest(count)
    yield from training_blocks.batches(count)
    if has_several:
        yield from _lengths(count)
    if chats := [total for total in count.totals if total.overhead is not None]:
        yield from _roles(chats)
    if with_dropped := [total for total in count.totals if total.dropped_tokens]:
        yield from _dropped(with_dropped)
    if count.option("by") != "total":
        yield from _each(count)


def summary(count: "CountResult") -> Iterator[Block]:
    first = count.totals[0]
    yield Paragraph(answer(count.totals, count.limits))
    columns = [
        TOKENIZER,
        TOKENS,
        _TRAINED,
        _COST,
        Column("cost_per_1000", "per 1,000 documents", money),
        _DOCUMENTS,
        Column("bytes_per_token", "bytes/token", ".2f"),
    ]
    caption = f"Tokens in {counted(first.documents, 'document')}, {size(first.bytes)}"
    yield replace(table_of("Count summary", columns, count.totals), caption=caption)
    yield Notes([*_how_it_was_counted(count)])


def histogram_chart(count: "CountResult") -> Spec:
    """A panel for each tokenizer, with a bar for each range of lengths."""
    lossy = {total.tokenizer: marked_name(total) for total in count.totals if total.lossy}
    records = [
        {
            "tokenizer": lossy.get(one.tokenizer, one.tokenizer),
            "order": order,
            "tokens": _bin_label(one),
            "documents": one.documents,
            "shown": f"{one.documents:,}",
        }
        for order, one in enumerate(count.histogram)
    ]
    x = parts.bar_length("documents", max((one.documents for one in count.histogram), default=0))
    body = parts.bar_panels(
        parts.ordered("tokenizer", "order"),
        parts.ordered("tokens", "order"),
        [{"mark": "bar", "encoding": {"x": x}}, parts.bar_label(x)],
        [
            parts.field("tokenizer", "nominal"),
            parts.field("tokens", "nominal"),
            parts.field("documents", format=","),
        ],
    )
    notes = ["How many documents have so many tokens."]
    if lossy:
        notes.append(LOSSY_NOTE)
    return parts.chart("Documents by length", notes, records, body)


def _how_it_was_counted(count: "CountResult") -> Iterator[str]:
    if estimated := [total.tokenizer for total in count.totals if total.estimate]:
        yield f"An estimate, and no exact count: {', '.join(estimated)}."
    if any(total.lossy for total in count.totals):
        yield f"{LOSSY_NOTE} That is judged on a sample."
    if any(total.overhead is not None for total in count.totals):
        yield (
            "A chat is its whole prompt, with the special tokens that stand in it."
            " Its bytes are only those of its messages."
        )
    if any(map(_has_texts, count.totals)):
        added = "Special tokens are" if count.option("special_tokens") else "No special tokens are"
        spelled = "that token" if count.option("match_special") else "ordinary text"
        yield f"{added} added to a text, and text that spells one counts as {spelled}."


def _lengths(count: "CountResult") -> Iterator[Block]:
    yield Heading("Tokens in a document")
    yield table_of("Count lengths", [TOKENIZER, *_LENGTHS], count.totals)
    rows = [
        {"tokens": label} | {f"{one.tokenizer} documents": one.documents for one in bins}
        for label, bins in grouped(count.histogram, _bin_label).items()
    ]
    columns = [Column(f"{name} documents", name, ",", bar=_BAR_CELLS) for name in count.tokens]
    figures = Table([Column("tokens", "tokens"), *columns], rows, title="Count by length")
    yield Heading("Documents by length")
    yield Chart("histogram", partial(histogram_chart, count), instead=[figures])


def _longest(count: "CountResult") -> Iterator[Block]:
    columns = [TOKENIZER, FILE, PLACE, TOKENS]
    if training_blocks.has_longer_inputs(count):
        columns.append(Column("input_length", "longest input", ","))
    yield Heading("The longest documents", name="longest")
    yield replace(table_of("Count longest", columns, count.longest), labels=2)


def _roles(totals: Sequence[TokenStats]) -> Iterator[Block]:
    def added_share(total: TokenStats) -> float:
        added = total.overhead or 0
        return added / (added + sum(total.roles.values()) or 1)

    roles = dict.fromkeys(role for total in totals for role in total.roles)
    columns = [
        TOKENIZER,
        *(Column(f"role_{role}", role, ",", "0") for role in roles),
        Column("overhead", "template", ","),
        Column("added", "template's share", share),
    ]
    rows = [record_of(total) | {"added": added_share(total)} for total in totals]
    yield Heading("Chats by role")
    yield Table(columns, rows, title="Count roles")


def _dropped(totals: Sequence[TokenStats]) -> Iterator[Block]:
    kinds = dict.fromkeys(kind for total in totals for kind in total.dropped)
    columns = [Column(f"dropped_{kind}", kind, ",", "0") for kind in kinds]
    yield Heading("Left out by the template")
    yield Table([TOKENIZER, _DROPPED, *columns], [*map(record_of, totals)], title="Count dropped")
    yield Notes(["The model never sees these tokens, and they are in no other figure."])


def _each(count: "CountResult") -> Iterator[Block]:
    """A line for each file or document."""
    if count.option("by") == "document":
        columns = [FILE, PLACE, TOKENIZER, TOKENS, _TRAINED, _BYTES]
        if any(total.dropped_tokens for total in count.totals):
            columns.append(_DROPPED)
    else:
        figures = [TOKENS, _TRAINED, _BYTES]
        if any(isinstance(row, TokenStats) and row.documents > 1 for row in count.rows):
            figures = [TOKENS, _TRAINED, _DOCUMENTS, _BYTES, *_LENGTHS]
        columns = [FILE, TOKENIZER, *figures, *_at_each_length(count), _COST]
    yield Heading(f"By {count.option('by')}")
    table = table_of("Count rows", columns, count.rows)
    yield replace(table, name="each", labels=2, rows_in_page=_ROWS_IN_A_PAGE)


def _at_each_length(count: "CountResult") -> Iterator[Column]:
    """Of a file's row, which has the first two only if there is one length."""
    yield from (TOO_LONG, TRUNCATED, Column("untrained_documents", "none trained", ","))
    titles = {one.label: one.label if one.source else f"{one.max_length:,}" for one in count.limits}
    for label, length in titles.items():
        if len(titles) > 1:
            yield Column(f"at_{label}_too_long", f"over {length}", ",")
        yield Column(f"at_{label}_untrained_documents", f"none trained at {length}", ",")


def _bin_label(one: LengthBin) -> str:
    label = f"{one.least:,}–{one.most:,}" if one.most > one.least else f"{one.least:,}"
    return Worded(label, one.least)


def _has_texts(total: TokenStats) -> bool:
    return total.overhead is None or total.tokens > total.overhead + sum(total.roles.values())
