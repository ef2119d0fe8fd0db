"""A comparison's table of figures, and what is said beside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from splitbench.commands.compare.rows import ROLE_KEY, ChatRow, ChunkPlace, TextRow
from splitbench.document.blocks import Block, Heading, Notes
from splitbench.document.figures import LOSS_MARK, share
from splitbench.document.table import Column, Record, Table, Worded
from splitbench.jobs.records import plain
from splitbench.metrics.round_trip import LOSS_LIMIT

# On a shorter text, a rate is mostly the cost of the call and the noise of the clock.
_TIMED_CHARACTERS = 10_000
_UNTIMED = f"The text is too short to time: rates need {_TIMED_CHARACTERS:,} characters."
# The characters that a table shows of each end of a chunk.
_CHUNK_END = 20

_NAME = Column("tokenizer", "tokenizer")
_TOKENS = Column("tokens", "tokens", "d")
_PER_WORD = Column("avg_tokens_per_word", "avg tokens/word", ".2f")
_COSTS = (
    Column("cost", "cost", lambda cost: f"{cost:,.2f}" if cost >= 1 else f"{cost:.6f}"),
    Column("input_tokens", "with special tokens", ",d"),
    Column("context_used", "context used", ".2%"),
    Column("fits_context", "fits"),
    Column("cut_off_tokens", "cut off", ",d"),
    Column("chunks", "chunks", ",d", missing=""),
)
_CHUNK_COLUMNS = (
    Column("chunk", "chunk", ",d"),
    Column("start", "start", ",d"),
    Column("end", "end", ",d"),
    Column("tokens", "tokens", ",d"),
    Column("excerpt", "text"),
)
_FIDELITY = (
    Column("fragmented_word_ratio", "fragmented words", ".1%"),
    Column("lost_characters", "lost characters", "d"),
    Column("correct_round_trip", "round trip"),
)
_ROUND_TRIP = (
    Column("text_lost", "text lost", missing="not measured"),
    Column("round_trip_changes", "changes", missing=""),
    Column("difference", "first difference", missing=""),
)
_RATES = (
    Column("encode_chars_per_second", "encode chars/s", ".0f"),
    Column("decode_tokens_per_second", "decode tokens/s", ".0f"),
)
SUMMARY_COLUMNS = (_NAME, _TOKENS, _PER_WORD, *_RATES)

_METHODS = {"template": "its template", "published rule": "OpenAI's rule", "text": "no template"}
_RULE = "OpenAI does not publish its prompts, so this is its published rule for their length."


def text_table(rows: Sequence[TextRow]) -> Table:
    shown = [*map(_text_record, rows)]
    columns = [_NAME, _TOKENS, *_costs(shown), _PER_WORD, *_FIDELITY]
    if not all(row.correct_round_trip for row in rows):
        columns += _ROUND_TRIP
    columns += _filled(_RATES, shown)
    title = "Counts and timings"
    return Table([*map(_with_commas, columns)], shown, title=title, narrow=_narrow_tables)


def without_rates(row: TextRow) -> TextRow:
    return replace(row, encode_chars_per_second=None, decode_tokens_per_second=None)


def chunk_blocks(name: str, chunks: Sequence[ChunkPlace], text: str) -> Iterator[Block]:
    """With no `text`, as in a saved result, there are only the figures."""
    rows = [
        vars(chunk) | {"chunk": number, "excerpt": _ends_of(text[chunk.start : chunk.end]) or None}
        for number, chunk in enumerate(chunks, 1)
    ]
    yield Heading(f"Chunks for {name}")
    yield Table(_CHUNK_COLUMNS, rows).filled()


def _ends_of(chunk: str) -> str:
    words = " ".join(chunk.split())
    if len(words) <= 2 * _CHUNK_END:
        return words
    return f"{words[:_CHUNK_END]} … {words[-_CHUNK_END:]}"


def chat_table(rows: Sequence[ChatRow]) -> Table:
    shown = [plain(row) | {"counted": _method(row)} for row in rows]
    columns = [
        _NAME,
        _with_commas(_TOKENS),
        Column("content_tokens", "content", ",d"),
        Column("overhead", "overhead", ",d"),
    ]
    if any(row.trained_tokens is not None or _lacks_mask(row) for row in rows):
        columns.append(Column("trained_tokens", "trained", ",d"))
    if any(row.dropped_tokens for row in rows):
        columns.append(Column("dropped_tokens", "dropped", ",d"))
    columns += _costs(shown)
    roles = dict.fromkeys(role for row in rows for role in row.roles)
    if len(roles) > 1:
        columns += [Column(ROLE_KEY + role, role, ",d") for role in roles]
    if any(row.method in ("published rule", "text") or row.estimate for row in rows):
        columns.append(Column("counted", "counted by"))
    return Table(columns, shown, title="Tokens of each whole prompt")


def chat_caveats(row: ChatRow) -> Iterator[str]:
    if row.sides:
        yield (
            f"this is the longer of the row's sides, which have {row.sides} tokens in their order."
        )
    if row.method == "published rule":
        yield _RULE + (" Its trained tokens can't be told." if row.no_mask else "")
    elif _lacks_mask(row):
        yield f"its trained tokens can't be told: {row.no_mask}."
    if row.estimate:
        yield f"the count is an estimate: {row.estimate}."
    if row.dropped:
        yield f"tokens that are left out of its prompt, and so of the count: {row.dropped}."
    if row.unmeasured:
        yield f"not measured: {row.unmeasured}."


def _lacks_mask(row: ChatRow) -> bool:
    """Nobody looks for one in a plain text."""
    return bool(row.no_mask) and row.method != "text"


def _narrow_tables(rows: Sequence[Record]) -> Iterator[Block]:
    """The wide table in parts that fit in 80 columns. The first is the library's summary."""
    yield Table(SUMMARY_COLUMNS, rows)
    if costs := _costs(rows):
        yield Table([_NAME, *costs], rows)
    yield Table([_NAME, *_FIDELITY], rows)
    if failed := [row for row in rows if not row["correct_round_trip"]]:
        yield Table([_NAME, *_ROUND_TRIP], failed)
    if not _filled(_RATES, rows):
        yield Notes([_UNTIMED])


def _costs(rows: Sequence[Record]) -> Sequence[Column]:
    """Without those that would only repeat another."""
    needed = {
        "input_tokens": any(row.get("input_tokens") not in (None, row["tokens"]) for row in rows),
        "cut_off_tokens": any(row.get("cut_off_tokens") for row in rows),
    }
    return _filled((column for column in _COSTS if needed.get(column.key, True)), rows)


def _filled(columns: Iterable[Column], rows: Sequence[Record]) -> Sequence[Column]:
    return Table([*columns], rows).filled().columns


def _with_commas(column: Column) -> Column:
    return replace(column, format=",.0f") if column.format in ("d", ".0f") else column


def _text_record(row: TextRow) -> Record:
    characters = round((row.encode_chars_per_second or 0) * row.encode_mean_ms / 1000)
    figures = vars(row if characters >= _TIMED_CHARACTERS else without_rates(row))
    return figures | {"text_lost": _text_lost(row), "difference": _difference(row)}


def _text_lost(row: TextRow) -> str | None:
    if (rate := row.round_trip_loss) is None:
        return None
    mark = f" {LOSS_MARK}" if rate > LOSS_LIMIT else ""
    return Worded(f"{share(rate)} ({row.round_trip_lost}){mark}" if rate else "none", rate)


def _difference(row: TextRow) -> str | None:
    if row.first_difference is None:
        return None
    position, went_in, came_back = row.first_difference
    change = f"{_quoted(went_in)} came back as {_quoted(came_back)}"
    return Worded(f"at character {position:,}, {change}", position)


def _quoted(text: str) -> str:
    """With the first character's number where it may look just like another."""
    if not text:
        return "nothing"
    return f'"{text}"' + ("" if text[0].isascii() else f" (U+{ord(text[0]):04X})")


def _method(row: ChatRow) -> str | None:
    if row.method is None:
        return None
    return _METHODS[row.method] + ("" if row.exact else ", an estimate")
