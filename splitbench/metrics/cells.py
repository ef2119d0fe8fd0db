"""From spans to the cells of a stripe: what is drawn as one box, in any medium."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple

from splitbench.alignment.reading import is_unknown_token
from splitbench.metrics.round_trip import content, is_mark, loss_of, missing_from
from splitbench.tokenizer import Prepared, Span

if TYPE_CHECKING:
    from splitbench.metrics.cutoff import Cutoff

Kind = Literal["token", "shared", "unknown", "dropped", "damaged"]
Training = Literal["trained", "partly-trained", ""]
Cut = Literal["cut-off", "partly-cut-off", ""]

# A window is tokenized with this much text on each side, so that its edges cut no word.
_CONTEXT = 2000


class Cell(NamedTuple):
    """The stretch `text == original[start:end]` and the tokens that stand for it.

    A "token" cell has one span, and no text if that token stands for none. A "shared" cell has
    several, which split a character between them. An "unknown" cell became the unknown token, and
    a "dropped" cell has no token at all. A "damaged" cell has tokens that don't give all of it
    back. `token_bytes` is set for shared cells: the text's UTF-8, in one part for each token where
    that is known, else in a single part. A chat's `template` wrote a cell that is no message's.
    `trained` says of each token whether the loss falls on it, and is empty where that isn't known.
    """

    kind: Kind
    text: str
    start: int
    end: int
    spans: tuple[Span, ...]
    token_bytes: tuple[bytes, ...] = ()
    template: bool = False
    trained: tuple[bool, ...] = ()


class Window(NamedTuple):
    """The cells that cover `text[start:end]`. The next window starts at `end`."""

    cells: list[Cell]
    start: int
    end: int


class Stripe(NamedTuple):
    """A tokenizer's count and loss for a whole text, and its cells for all or a window of it.

    `before` and `after` are special tokens, with their ids, to be drawn around the cells.
    """

    name: str
    token_count: int
    cells: Sequence[Cell]
    loss: float = 0.0
    teaching: bool = False
    before: Sequence[tuple[str, int]] = ()
    after: Sequence[tuple[str, int]] = ()
    note: str = ""  # on what the count is made of
    cutoff: "Cutoff | None" = None

    def with_cutoff(self, cutoff: "Cutoff | None") -> "Stripe":
        """With a mark where a limit falls, and a note of how much that cuts off."""
        if cutoff is None:
            return self
        return self._replace(cutoff=cutoff, note=with_lost(self.note, cutoff.lost))

    def with_special_tokens(self, tokenizer: Prepared, text_length: int) -> "Stripe":
        """As a model's input: all of them count, and those at an end that is on show are drawn."""
        tokens = tokenizer.vocabulary.tokens if tokenizer.vocabulary else {}
        before, after = ([(tokens[i], i) for i in ids] for ids in tokenizer.special_ids_around)
        start, end = (self.cells[0].start, self.cells[-1].end) if self.cells else (0, 0)
        return self._replace(
            token_count=self.token_count + len(before) + len(after),
            before=before if start == 0 else (),
            after=after if end == text_length else (),
        )


def whole_stripe(tokenizer: Prepared, text: str) -> Stripe:
    cells = text_cells(tokenizer, text)
    count = sum(len(cell.spans) for cell in cells)
    return Stripe(tokenizer.name, count, cells, loss_of(tokenizer, text).rate, tokenizer.teaching)


def text_cells(tokenizer: Prepared, text: str) -> list[Cell]:
    """Cells for all of `text`, in order. Their texts add up to it."""
    spans = tokenizer.spans(text)
    cells = list(_cells(tokenizer, text, spans))
    missing = missing_from(tokenizer, text, _codes(spans))
    return list(_with_damage(tokenizer, cells, missing)) if missing else cells


def window_cells(tokenizer: Prepared, text: str, start: int, size: int) -> Window:
    """The whole cells that touch `text[start : start + size]`, at a cost set by `size` alone."""
    tokenizer.learn(text)
    stop = min(start + size, len(text))
    offset = _context_start(text, start)
    cells = text_cells(tokenizer, text[offset : stop + _CONTEXT])
    first, last = start - offset, stop - offset
    touching = [cell for cell in cells if cell.start < last and cell.end > first]
    if not touching:
        return Window([], stop, stop)
    first, last = touching[0].start, touching[-1].end
    start, stop = first + offset, last + offset
    # A token without text goes with what comes before it, as the end of a word does.
    cells = [cell for cell in cells if first < cell.end <= last or cell.end == start == 0]
    return Window([_moved(cell, offset) for cell in cells] if offset else cells, start, stop)


def spans_starting_in(tokenizer: Prepared, text: str, start: int, stop: int) -> list[Span]:
    """Those that a window has from `start` up to `stop`."""
    offset = _context_start(text, start)
    spans = (_moved_span(span, offset) for span in tokenizer.spans(text[offset : stop + _CONTEXT]))
    return [span for span in spans if start <= span.start < stop]


def tokens_cut_off(tokens: int, added: int, limit: int) -> int:
    """Of a text's own tokens. The special ones that are `added` to it are always kept."""
    return min(tokens, max(0, tokens + added - limit))


def with_lost(note: str, tokens: int) -> str:
    """A stripe's note, once a limit cuts off so many of its tokens."""
    return "; ".join(filter(None, [note, f"{tokens:,} cut off"]))


def hex_bytes(cell: Cell) -> str:
    """A shared cell's bytes with a bar between tokens, such as `e6 97|a5`."""
    return "|".join(part.hex(" ") for part in cell.token_bytes)


def training_of(trained: Sequence[bool]) -> Training:
    """Tokens that share a character may lie on both sides of where a reply begins."""
    if not any(trained):
        return ""
    return "trained" if all(trained) else "partly-trained"


def _context_start(text: str, start: int) -> int:
    if start <= _CONTEXT:
        return 0
    space = text.rfind(" ", max(0, start - 2 * _CONTEXT), start - _CONTEXT)
    return space if space >= 0 else start - _CONTEXT


def _moved(cell: Cell, offset: int) -> Cell:
    kind, text, start, end, spans, *rest = cell
    spans = tuple([_moved_span(span, offset) for span in spans])
    return Cell._make((kind, text, start + offset, end + offset, spans, *rest))


def _moved_span(span: Span, offset: int) -> Span:
    return Span(span.token, span.text, span.start + offset, span.end + offset, span.id)


def _cells(tokenizer: Prepared, text: str, spans: Sequence[Span]) -> Iterator[Cell]:
    unknown_id = tokenizer.vocabulary.unknown_id if tokenizer.vocabulary else None
    position, new = 0, tuple.__new__  # Cell(...) itself is twice as slow
    for group, start, end in _overlapping(spans):
        # Some files' offsets leave out the space that a token's ▁ stands for. It is not dropped.
        if position < start and group[0].token.startswith("▁") and _starts_word(text, start):
            start -= 1
        if position < start:
            yield Cell("dropped", text[position:start], position, start, ())
        covered = text[start:end]
        if len(group) == 1:
            kind = "unknown" if _is_unknown(group[0], unknown_id) else "token"
            yield new(Cell, (kind, covered, start, end, group, (), False, ()))
        elif any(_is_unknown(span, unknown_id) for span in group):
            yield Cell("unknown", covered, start, end, group)
        else:
            yield Cell("shared", covered, start, end, group, _split(tokenizer, covered, group))
        position = end
    if position < len(text):
        yield Cell("dropped", text[position:], position, len(text), ())


def _codes(spans: Iterable[Span]) -> list[int | str]:
    return [span.token if span.id is None else span.id for span in spans]


def _with_damage(tokenizer: Prepared, cells: list[Cell], missing: Container[str]) -> Iterator[Cell]:
    """Offsets hide a deleted accent or byte, so look for what is missing in each cell's tokens."""

    @cache
    def is_damaged(text: str, *codes: int | str) -> bool:
        if not (suspects := [part for c in text for part in content(c) if part in missing]):
            return False
        # A user's decoder may refuse a few tokens on their own.
        back = tokenizer.text_of([*codes]) if tokenizer.vocabulary else "".join(map(str, codes))
        return bool(Counter(suspects) - Counter("".join(map(content, back))))

    for cell, after in zip_longest(cells, cells[1:]):
        # A mark that ends a word lies outside the word's token.
        mark = after.text[0] if after and after.kind == "dropped" and is_mark(after.text[0]) else ""
        if cell.kind in ("token", "shared") and is_damaged(cell.text + mark, *_codes(cell.spans)):
            yield cell._replace(kind="damaged", token_bytes=())
        else:
            yield cell


def _starts_word(text: str, position: int) -> bool:
    return text[position - 1].isspace() and not text[position : position + 1].isspace()


def _overlapping(spans: Sequence[Span]) -> Iterator[tuple[tuple[Span, ...], int, int]]:
    """Runs of spans that overlap, each with its start and end."""
    group: list[Span] = []
    start = end = 0
    for span in spans:
        if not group or span.start >= end:
            if group:
                yield tuple(group), start, end
            group, start = [], span.start
        group.append(span)
        if span.end > end:
            end = span.end
    if group:
        yield tuple(group), start, end


def _is_unknown(span: Span, unknown_id: int | None) -> bool:
    if span.id is None:
        return span.token != span.text and is_unknown_token(span.token)
    return span.id == unknown_id and span.token != span.text


def _split(tokenizer: Prepared, text: str, spans: Sequence[Span]) -> tuple[bytes, ...]:
    whole = text.encode("utf-8", "surrogatepass")
    parts = tuple(tokenizer.bytes_of(span.id) for span in spans if span.id is not None)
    return parts if b"".join(parts) == whole else (whole,)
