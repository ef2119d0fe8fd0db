"""From spans to the cells of a stripe: what is drawn as one box, in any medium."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from splitbench.alignment.reading import is_unknown_token
from splitbench.engine.pretrained import PretrainedTokenizer
from splitbench.teaching.base import TrainableTokenizer
from splitbench.tokenizer import Span, Tokenizer, token_spans

Kind = Literal["token", "shared", "unknown", "dropped"]

# A window is tokenized with this much text on each side, so that its edges cut no word.
_CONTEXT = 2000


class Cell(NamedTuple):
    """The stretch `text == original[start:end]` and the tokens that stand for it.

    A "token" cell has one span, and no text if that token stands for none. A "shared" cell has
    several, which split a character between them. An "unknown" cell became the unknown token, and
    a "dropped" cell has no token at all. `token_bytes` is set for shared cells: the text's UTF-8,
    in one part for each token where that is known, else in a single part.
    """

    kind: Kind
    text: str
    start: int
    end: int
    spans: tuple[Span, ...]
    token_bytes: tuple[bytes, ...] = ()


class Window(NamedTuple):
    """The cells that cover `text[start:end]`. The next window starts at `end`."""

    cells: list[Cell]
    start: int
    end: int


def text_cells(tokenizer: Tokenizer, text: str) -> list[Cell]:
    """Cells for all of `text`, in order. Their texts add up to it."""
    return list(_cells(tokenizer, text, token_spans(tokenizer, text)))


def window_cells(tokenizer: Tokenizer, text: str, start: int, size: int) -> Window:
    """The whole cells that touch `text[start : start + size]`, at a cost set by `size` alone."""
    if text and isinstance(tokenizer, TrainableTokenizer) and not tokenizer.trained:
        tokenizer.train(text)
    stop = min(start + size, len(text))
    offset = _context_start(text, start)
    cells = text_cells(tokenizer, text[offset : stop + _CONTEXT])
    if offset:
        cells = [_moved(cell, offset) for cell in cells]
    touching = [cell for cell in cells if cell.start < stop and cell.end > start]
    if not touching:
        return Window([], stop, stop)
    start, stop = touching[0].start, touching[-1].end
    # A token without text goes with what comes before it, as the end of a word does.
    return Window([c for c in cells if start < c.end <= stop or c.end == start == 0], start, stop)


def hex_bytes(cell: Cell) -> str:
    """A shared cell's bytes with a bar between tokens, such as `e6 97|a5`."""
    return "|".join(part.hex(" ") for part in cell.token_bytes)


def _context_start(text: str, start: int) -> int:
    if start <= _CONTEXT:
        return 0
    space = text.rfind(" ", max(0, start - 2 * _CONTEXT), start - _CONTEXT)
    return space if space >= 0 else start - _CONTEXT


def _moved(cell: Cell, offset: int) -> Cell:
    spans = tuple(Span(s.token, s.text, s.start + offset, s.end + offset, s.id) for s in cell.spans)
    return cell._replace(start=cell.start + offset, end=cell.end + offset, spans=spans)


def _cells(tokenizer: Tokenizer, text: str, spans: Sequence[Span]) -> Iterator[Cell]:
    unknown_id = (
        tokenizer.pipeline.vocabulary.unknown_id
        if isinstance(tokenizer, PretrainedTokenizer)
        else None
    )
    position = 0
    for group, start, end in _overlapping(spans):
        # Some files' offsets leave out the space that a token's ▁ stands for. It is not dropped.
        if position < start and group[0].token.startswith("▁") and _starts_word(text, start):
            start -= 1
        if position < start:
            yield Cell("dropped", text[position:start], position, start, ())
        covered = text[start:end]
        if any(_is_unknown(span, unknown_id) for span in group):
            yield Cell("unknown", covered, start, end, group)
        elif len(group) > 1:
            yield Cell("shared", covered, start, end, group, _split(tokenizer, covered, group))
        else:
            yield Cell("token", covered, start, end, group)
        position = end
    if position < len(text):
        yield Cell("dropped", text[position:], position, len(text), ())


def _starts_word(text: str, position: int) -> bool:
    return text[position - 1].isspace() and not text[position : position + 1].isspace()


def _overlapping(spans: Sequence[Span]) -> Iterator[tuple[tuple[Span, ...], int, int]]:
    """Runs of spans that overlap, each with its start and end."""
    first = start = end = 0
    for index, span in enumerate(spans):
        if index and span.start >= end:
            yield tuple(spans[first:index]), start, end
            first = index
        if index == first:
            start = span.start
        end = max(end, span.end)
    if spans:
        yield tuple(spans[first:]), start, end


def _is_unknown(span: Span, unknown_id: int | None) -> bool:
    if span.token == span.text:
        return False
    if span.id is None:
        return is_unknown_token(span.token)
    return span.id == unknown_id


def _split(tokenizer: Tokenizer, text: str, spans: Sequence[Span]) -> tuple[bytes, ...]:
    whole = text.encode("utf-8", "surrogatepass")
    if isinstance(tokenizer, PretrainedTokenizer):
        ids = (span.id for span in spans if span.id is not None)
        parts = tuple(map(tokenizer.pipeline.vocabulary.token_bytes, ids))
        if b"".join(parts) == whole:
            return parts
    return (whole,)
