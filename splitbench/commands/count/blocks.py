"""A count's tables."""

from collections.abc import Sequence

from splitbench.commands.count.result import Count, Counted, CountedDocument, LengthBin, flat
from splitbench.document.figures import LOSS_MARK, LOSSY_NOTE, money, share, size
from splitbench.document.grouping import grouped
from splitbench.render.sections import Section
from splitbench.render.table import Column, Table

_BAR_CELLS = 20
_TOKENIZER, _FILE = Column("tokenizer", "tokenizer"), Column("file", "file")
_TOKENS, _BYTES = Column("tokens", "tokens", ","), Column("bytes", "bytes", ",")
_DOCUMENTS = Column("documents", "documents", ",")
_DENSITY = Column("bytes_per_token", "bytes/token", ".2f")
_COSTS = (Column("cost", "cost", money), Column("cost_per_1000", "per 1,000 documents", money))
_LENGTHS = (
    Column("mean", "mean", ",.1f"),
    *(Column(key, key, ",") for key in ("median", "p95", "p99", "max")),
)
_EXCESS = (Column("too_long", "documents over", ","), Column("truncated", "tokens cut off", ","))
_PLACE = Column("place", "place")
_INPUT = Column("input_length", "longest input", ",")
_DROPPED = Column("dropped_tokens", "dropped", ",")
_WHOLE_INPUT = (
    "The limit is on a model's whole input: a text with the special tokens around it, and each of "
    "a row's answers with its prompt."
)


def summary(count: Count) -> Section:
    first = count.totals[0]
    documents = f"{first.documents:,} document{'s' * (first.documents != 1)}"
    table = _table([_TOKENIZER, _TOKENS, *_COSTS, _DOCUMENTS, _DENSITY], count.totals)
    remarks = _rules(count)
    if any(total.lossy for total in count.totals):
        remarks.insert(0, f"{LOSSY_NOTE} That is judged on a sample.")
    if estimated := [total.tokenizer for total in count.totals if total.estimate]:
        remarks.insert(0, f"An estimate, and no exact count: {', '.join(estimated)}.")
    return Section(f"Tokens in {documents}, {size(first.bytes)}", table, remarks)


def lengths(count: Count) -> Section | None:
    if count.totals[0].documents == 1:
        return None
    return Section("Tokens in a document", _table([_TOKENIZER, *_LENGTHS], count.totals))


def excess(count: Count) -> Section | None:
    if (limit := count.option("max_length")) is None:
        return None
    rows = [
        _marked(total)
        | {
            "of_documents": (total.too_long or 0) / total.documents,
            "of_tokens": (total.truncated or 0) / (total.tokens or 1),
        }
        for total in count.totals
    ]
    shares = Column("of_documents", "share", share), Column("of_tokens", "share", share)
    columns = [_TOKENIZER, _EXCESS[0], shares[0], _EXCESS[1], shares[1]]
    remarks = [_WHOLE_INPUT] if _differs_from_tokens(count.longest) else []
    return Section(f"Over {limit:,} tokens", Table(columns, rows), remarks)


def longest(count: Count) -> Section | None:
    if count.option("max_length") is None or count.totals[0].documents == 1:
        return None
    whole = [_INPUT] if _differs_from_tokens(count.longest) else []
    table = _table([_TOKENIZER, _FILE, _PLACE, _TOKENS, *whole], count.longest)
    return Section("The longest documents", table, labels=2)


def roles(count: Count) -> Section | None:
    if not (totals := [total for total in count.totals if total.overhead is not None]):
        return None
    said = dict.fromkeys(role for total in count.totals for role in total.roles)
    columns = [Column(f"role_{role}", role, ",", "0") for role in said]
    columns += [Column("overhead", "template", ","), Column("added", "template's share", share)]
    rows = [
        _marked(total) | {"added": added / (added + sum(total.roles.values()) or 1)}
        for total in totals
        for added in [total.overhead or 0]
    ]
    return Section("Chats by role", Table([_TOKENIZER, *columns], rows))


def dropped(count: Count) -> Section | None:
    if not (totals := [total for total in count.totals if total.dropped_tokens]):
        return None
    kinds = dict.fromkeys(kind for total in totals for kind in total.dropped)
    columns = [Column(f"dropped_{kind}", kind, ",", "0") for kind in kinds]
    table = Table([_TOKENIZER, _DROPPED, *columns], [*map(_marked, totals)])
    remark = "The model never sees these tokens, and they are in no other figure."
    return Section("Left out by the template", table, [remark])


def each(count: Count) -> Section | None:
    """A line for each file or document."""
    if (by := count.option("by")) == "total":
        return None
    columns = [_PLACE, _TOKENIZER, _TOKENS, _BYTES]
    if any(total.dropped_tokens for total in count.totals):
        columns.append(_DROPPED)
    if by == "file":
        several = any(vars(row)["documents"] > 1 for row in count.rows)
        figures = [_TOKENS, _DOCUMENTS, _BYTES, *_LENGTHS] if several else [_TOKENS, _BYTES]
        columns = [_TOKENIZER, *figures, *_EXCESS, _COSTS[0]]
    return Section(f"By {by}", _table([_FILE, *columns], count.rows), labels=2)


def histogram(count: Count, *, bars: bool) -> Section | None:
    """A column for each tokenizer: of numbers, or of numbers with `bars` made of characters."""
    if count.totals[0].documents == 1 or not count.histogram:
        return None
    names = [total.tokenizer for total in count.totals]
    most = max(one.documents for one in count.histogram) or 1

    def cell(documents: int) -> int | str:
        bar = "█" * (documents * _BAR_CELLS // most) or "▏" * bool(documents)
        return f"{documents:>{len(f'{most:,}')},} {bar}" if bars else documents

    rows = [
        {"tokens": label} | {f"{one.tokenizer} documents": cell(one.documents) for one in bins}
        for label, bins in grouped(count.histogram, bin_label).items()
    ]
    columns = [Column(f"{name} documents", name, None if bars else ",") for name in names]
    return Section("Documents by length", Table([Column("tokens", "tokens"), *columns], rows))


def bin_label(one: LengthBin) -> str:
    return f"{one.least:,}" + f"–{one.most:,}" * (one.most > one.least)


def _differs_from_tokens(documents: Sequence[CountedDocument]) -> bool:
    return any(one.input_length not in (None, one.tokens) for one in documents)


def _rules(count: Count) -> list[str]:
    """What was done about special tokens."""
    rules = []
    if any(total.overhead is not None for total in count.totals):
        rules.append(
            "A chat is its whole prompt, with the special tokens that stand in it."
            " Its bytes are only those of its messages."
        )
    if any(map(_has_texts, count.totals)):
        added = "Special tokens are" if count.option("special_tokens") else "No special tokens are"
        spelled = "that token" if count.option("match_special") else "ordinary text"
        rules.append(f"{added} added to a text, and text that spells one counts as {spelled}.")
    return rules


def _has_texts(total: Counted) -> bool:
    return total.overhead is None or total.tokens > total.overhead + sum(total.roles.values())


def _table(columns: Sequence[Column], rows: Sequence[object]) -> Table:
    """With those of the columns that some row has a value for."""
    records = [*map(_marked, rows)]
    return Table([c for c in columns if any(row.get(c.key, "") != "" for row in records)], records)


def _marked(row: object) -> dict[str, object]:
    if isinstance(row, Counted) and row.lossy:
        return flat(row) | {"tokenizer": f"{row.tokenizer} {LOSS_MARK}"}
    return flat(row)
