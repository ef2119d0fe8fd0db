"""A count as it is shown: totals, lengths, what does not fit, chats, and each file or document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from splitbench.commands.count.rows import DocumentTokens, LengthBin, TokenStats
from splitbench.document.blocks import Block, Chart, Heading, Notes
from splitbench.document.charts import parts
from splitbench.document.charts.theme import Spec
from splitbench.document.figures import LOSSY_MARK, LOSSY_NOTE, money, share, size
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.jobs.records import plain

if TYPE_CHECKING:
    from splitbench.commands.count.result import CountResult

_ROWS_IN_A_PAGE = 1000
_BAR_CELLS = 20
_TOKENIZER = Column("tokenizer", "tokenizer")
_FILE = Column("file", "file")
_PLACE = Column("place", "place")
_TOKENS = Column("tokens", "tokens", ",")
_BYTES = Column("bytes", "bytes", ",")
_DOCUMENTS = Column("documents", "documents", ",")
_COST = Column("cost", "cost", money)
_TOO_LONG = Column("too_long", "documents over", ",")
_TRUNCATED = Column("truncated", "tokens cut off", ",")
_DROPPED = Column("dropped_tokens", "dropped", ",")
_LENGTHS = (
    Column("mean", "mean", ",.1f"),
    *(Column(key, key, ",") for key in ("median", "p95", "p99", "max")),
)
_WHOLE_INPUT = (
    "The limit is on a model's whole input: a text with the special tokens around it, and each of "
    "a row's answers with its prompt."
)


def all_sections(count: "CountResult") -> Iterator[Block]:
    has_several = count.totals[0].documents > 1
    yield from summary(count)
    if has_several:
        yield from _lengths(count)
    if count.option("max_length") is not None:
        yield from _excess(count)
        if has_several:
            yield from _longest(count)
    if chats := [total for total in count.totals if total.overhead is not None]:
        yield from _roles(chats)
    if with_dropped := [total for total in count.totals if total.dropped_tokens]:
        yield from _dropped(with_dropped)
    if count.option("by") != "total":
        yield from _each(count)


def summary(count: "CountResult") -> Iterator[Block]:
    first = count.totals[0]
    documents = "1 document" if first.documents == 1 else f"{first.documents:,} documents"
    yield Heading(f"Tokens in {documents}, {size(first.bytes)}")
    columns = [
        _TOKENIZER,
        _TOKENS,
        _COST,
        Column("cost_per_1000", "per 1,000 documents", money),
        _DOCUMENTS,
        Column("bytes_per_token", "bytes/token", ".2f"),
    ]
    yield _table("Count summary", columns, count.totals)
    yield Notes([*_how_it_was_counted(count)])


def histogram_chart(count: "CountResult") -> Spec:
    """A panel for each tokenizer, with a bar for each range of lengths."""
    lossy = {total.tokenizer: _name(total) for total in count.totals if total.lossy}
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
    yield _table("Count lengths", [_TOKENIZER, *_LENGTHS], count.totals)
    rows = [
        {"tokens": label} | {f"{one.tokenizer} documents": one.documents for one in bins}
        for label, bins in grouped(count.histogram, _bin_label).items()
    ]
    columns = [Column(f"{name} documents", name, ",", bar=_BAR_CELLS) for name in count.tokens]
    figures = Table([Column("tokens", "tokens"), *columns], rows, title="Count by length")
    yield Heading("Documents by length")
    yield Chart("histogram", partial(histogram_chart, count), instead=[figures])


def _excess(count: "CountResult") -> Iterator[Block]:
    rows = [
        _record(total)
        | {
            "of_documents": (total.too_long or 0) / total.documents,
            "of_tokens": (total.truncated or 0) / (total.tokens or 1),
        }
        for total in count.totals
    ]
    columns = [
        _TOKENIZER,
        _TOO_LONG,
        Column("of_documents", "share", share),
        _TRUNCATED,
        Column("of_tokens", "share", share),
    ]
    yield Heading(f"Over {count.option('max_length'):,} tokens")
    yield Table(columns, rows, title="Count excess")
    if _has_longer_inputs(count):
        yield Notes([_WHOLE_INPUT])


def _longest(count: "CountResult") -> Iterator[Block]:
    columns = [_TOKENIZER, _FILE, _PLACE, _TOKENS]
    if _has_longer_inputs(count):
        columns.append(Column("input_length", "longest input", ","))
    yield Heading("The longest documents")
    yield replace(_table("Count longest", columns, count.longest), labels=2)


def _roles(totals: Sequence[TokenStats]) -> Iterator[Block]:
    def added_share(total: TokenStats) -> float:
        added = total.overhead or 0
        return added / (added + sum(total.roles.values()) or 1)

    roles = dict.fromkeys(role for total in totals for role in total.roles)
    columns = [
        _TOKENIZER,
        *(Column(f"role_{role}", role, ",", "0") for role in roles),
        Column("overhead", "template", ","),
        Column("added", "template's share", share),
    ]
    rows = [_record(total) | {"added": added_share(total)} for total in totals]
    yield Heading("Chats by role")
    yield Table(columns, rows, title="Count roles")


def _dropped(totals: Sequence[TokenStats]) -> Iterator[Block]:
    kinds = dict.fromkeys(kind for total in totals for kind in total.dropped)
    columns = [Column(f"dropped_{kind}", kind, ",", "0") for kind in kinds]
    yield Heading("Left out by the template")
    yield Table([_TOKENIZER, _DROPPED, *columns], [*map(_record, totals)], title="Count dropped")
    yield Notes(["The model never sees these tokens, and they are in no other figure."])


def _each(count: "CountResult") -> Iterator[Block]:
    """A line for each file or document."""
    if count.option("by") == "document":
        columns = [_FILE, _PLACE, _TOKENIZER, _TOKENS, _BYTES]
        if any(total.dropped_tokens for total in count.totals):
            columns.append(_DROPPED)
    else:
        figures = [_TOKENS, _BYTES]
        if any(isinstance(row, TokenStats) and row.documents > 1 for row in count.rows):
            figures = [_TOKENS, _DOCUMENTS, _BYTES, *_LENGTHS]
        columns = [_FILE, _TOKENIZER, *figures, _TOO_LONG, _TRUNCATED, _COST]
    yield Heading(f"By {count.option('by')}")
    table = _table("Count rows", columns, count.rows)
    yield replace(table, name="each", labels=2, rows_in_page=_ROWS_IN_A_PAGE)


def _bin_label(one: LengthBin) -> str:
    return f"{one.least:,}–{one.most:,}" if one.most > one.least else f"{one.least:,}"


def _has_longer_inputs(count: "CountResult") -> bool:
    return any(one.input_length not in (None, one.tokens) for one in count.longest)


def _has_texts(total: TokenStats) -> bool:
    return total.overhead is None or total.tokens > total.overhead + sum(total.roles.values())


def _table(
    title: str, columns: Sequence[Column], rows: Sequence[TokenStats | DocumentTokens]
) -> Table:
    """With those of the columns that some row has a value for. A whole file has an empty place."""
    records = [*map(_record, rows)]
    used = [one for one in columns if any(row.get(one.key, "") != "" for row in records)]
    return Table(used, records, title=title)


def _record(row: TokenStats | DocumentTokens) -> dict[str, Any]:
    record: dict[str, Any] = plain(row)
    return record | {"tokenizer": _name(row)} if isinstance(row, TokenStats) else record


def _name(stats: TokenStats) -> str:
    return stats.tokenizer + LOSSY_MARK if stats.lossy else stats.tokenizer
