"""What a trainer makes of the documents, as it is shown: truncation, the loss and batches."""

from collections.abc import Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from splitbench.commands.count.rows import AtLength, Flagged, TokenStats
from splitbench.commands.count.tables import TOKENIZER, TOO_LONG, TRUNCATED, marked_name
from splitbench.document.blocks import Block, Heading, Notes, Paragraph
from splitbench.document.figures import counted, share
from splitbench.document.grouping import grouped
from splitbench.document.table import Column, Table
from splitbench.errors import Remedy
from splitbench.jobs.records import plain

if TYPE_CHECKING:
    from splitbench.commands.count.result import CountResult

_TOKENS_NAMED = 5
_LENGTH = Column("max_length", "length", ",", missing="whole")
_WHOLE_INPUT = (
    "The limit is on a model's whole input: a text with the special tokens around it, and each of "
    "a row's answers with its prompt."
)
_TRAINED = (
    "The loss falls on what the assistant writes, through the end of its turn, or on a completion."
)
_PADDING = "Padding is its expected share of random batches, each padded to its longest sequence."
_PACKING = (
    "Packing is by best fit decreasing, after truncation, of all the sequences at once. TRL by "
    "default packs 1,000 at a time, which can leave more."
)
_CONTROL = (
    "The model takes such text for the token itself, which can end a turn or start another's."
)


def has_longer_inputs(count: "CountResult") -> bool:
    return any(one.input_length not in (None, one.tokens) for one in count.longest)


def excess(count: "CountResult") -> Iterator[Block]:
    lengths = {limit.max_length for limit in count.limits}
    columns = [
        TOO_LONG,
        Column("of_documents", "share", share),
        TRUNCATED,
        Column("of_tokens", "share", share),
    ]
    rows = [_cut(count, limit) for limit in count.limits]
    title = "Over each length" if len(lengths) > 1 else f"Over {min(lengths):,} tokens"
    yield Heading(title, name="over")
    if len(lengths) > 1:
        yield from _by_length("Count excess", columns, rows)
    else:
        yield Table([TOKENIZER, *columns], rows, title="Count excess")
    notes = [
        f"The length of {limit.tokenizer}, {limit.max_length:,}, is from {limit.source}."
        for limit in count.limits
        if limit.source
    ]
    if has_longer_inputs(count):
        notes.append(_WHOLE_INPUT)
    if any(limit.too_long for limit in count.limits):
        notes.append(Remedy.FIT)
    yield Notes(notes)


def trained(count: "CountResult") -> Iterator[Block]:
    """Nothing for plain texts."""
    known = {total.tokenizer for total in count.totals if total.trained_tokens is not None}
    flagged = [one for one in count.flagged if one.kind != "control-token"]
    if not (known or flagged):
        return
    yield Heading("Trained tokens")
    if known:
        columns = [
            Column("trained_tokens", "trained", ","),
            Column("trained_truncated", "cut off", ",", missing=""),
            Column("untrained_documents", "documents with none", ","),
        ]
        yield from _by_length("Count trained", columns, _whole_and_cut(count, known))
    yield from (_without_loss(count, one) for one in flagged)
    yield Notes([_TRAINED] if known else [])


def control_tokens(count: "CountResult") -> Iterator[Block]:
    """Nothing unless a message spells one."""
    flagged = [one for one in count.flagged if one.kind == "control-token"]
    if not flagged:
        return
    yield Heading("Messages that spell a control token")
    for name in count.tokens:
        own = [one for one in flagged if one.tokenizer == name]
        for one in own[:_TOKENS_NAMED]:
            yield Paragraph(f"{name}: {one.token} is spelled in {_documents(one)}.")
        if more := own[_TOKENS_NAMED:]:
            yield Paragraph(f"{name}: the JSON has {counted(len(more), 'more token')}.")
    yield Notes([_CONTROL])


def batches(count: "CountResult") -> Iterator[Block]:
    """Nothing unless there is a batch size, or a length to pack several documents into."""
    batch_size = count.option("batch_size")
    packs = count.totals[0].documents > 1 and any(one.packed is not None for one in count.limits)
    if not (batch_size or packs):
        return
    rows = [row for row in _whole_and_cut(count, {*count.tokens}) if batch_size or "packed" in row]
    columns = [Column("padding", "padding", share), Column("packed", "after packing", ",", "")]
    yield Heading(f"Batches of {batch_size:,}" if batch_size else "Packed sequences")
    yield from _by_length("Count batches", columns, rows)
    notes = [_PADDING] if batch_size else []
    yield Notes([*notes, _PACKING] if count.limits else notes)


def _by_length(title: str, columns: list[Column], rows: list[dict[str, Any]]) -> Iterator[Table]:
    """With lengths it is a table for each tokenizer, which leaves a phone room for the figures."""
    if not any(_LENGTH.key in row for row in rows):
        yield Table([TOKENIZER, *columns], rows, title=title).filled()
        return
    by_tokenizer = grouped(rows, itemgetter("tokenizer"))
    if 1 < len(by_tokenizer) == len(rows):  # Each would be a table of one row.
        yield Table([TOKENIZER, _LENGTH, *columns], rows, title=title).filled()
        return
    for name, own in by_tokenizer.items():
        yield Table([_LENGTH, *columns], own, title=f"{title}, {name}", caption=name).filled()


def _whole_and_cut(count: "CountResult", names: set[str]) -> list[dict[str, Any]]:
    """For each of these tokenizers, a record before truncation and one for each length."""
    rows = []
    for total in count.totals:
        if total.tokenizer in names:
            rows.append(plain(total) | {"tokenizer": marked_name(total)})
            rows += (_cut(count, one) for one in count.limits if one.tokenizer == total.tokenizer)
    return rows


def _cut(count: "CountResult", limit: AtLength) -> dict[str, Any]:
    total = _total(count, limit.tokenizer)
    record: dict[str, Any] = plain(limit)
    if total.trained_tokens is not None:
        record["trained_tokens"] = total.trained_tokens - (limit.trained_truncated or 0)
    return record | {
        "tokenizer": marked_name(total),
        "of_documents": limit.too_long / total.documents,
        "of_tokens": limit.truncated / (total.tokens or 1),
    }


def _without_loss(count: "CountResult", flagged: Flagged) -> Paragraph:
    total = _total(count, flagged.tokenizer)
    if flagged.kind == "no-mask":
        where = "" if total.trained_tokens is None else f" in {_documents(flagged)}"
        reason = (total.no_mask or "").removesuffix(".")
        finding = f"the trained tokens can't be told{where}: {reason}"
    elif flagged.max_length:
        finding = (
            f"a cut at {flagged.max_length:,} takes every trained token of {_documents(flagged)}"
        )
    else:
        finding = f"there is no trained token in {_documents(flagged)}"
    return Paragraph(f"{flagged.tokenizer}: {finding}.")


def _documents(flagged: Flagged) -> str:
    more = flagged.documents - len(flagged.first)
    places = ", ".join(flagged.first) + (f" and {more:,} more" if more > 0 else "")
    return f"{counted(flagged.documents, 'document')} ({places})"


def _total(count: "CountResult", name: str) -> TokenStats:
    return next(total for total in count.totals if total.tokenizer == name)
