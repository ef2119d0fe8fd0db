"""The figures in the result of a `fit`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FitLimit:
    """A tokenizer's `max_length`. A model's own has the `source` that states it."""

    tokenizer: str
    max_length: int
    source: str | None = None


@dataclass
class FitTotals:
    """Source rows by what became of them, and their tokens as a model's whole input.

    - `whole_rows` were kept whole, and have `whole_tokens`.
    - `cut_rows` were split or truncated. They were written as `chunks` rows, which have
      `cut_tokens`, and truncation took away `removed_tokens`.
    - `dropped_rows` were left out, and have `dropped_tokens`. Broken rows that were skipped are in
      no figure.

    Of several tokenizers, each row has the tokens of the one that gives most.
    """

    whole_rows: int = 0
    whole_tokens: int = 0
    cut_rows: int = 0
    chunks: int = 0
    cut_tokens: int = 0
    removed_tokens: int = 0
    dropped_rows: int = 0
    dropped_tokens: int = 0

    @property
    def rows_read(self) -> int:
        return self.whole_rows + self.cut_rows + self.dropped_rows

    @property
    def rows_written(self) -> int:
        return self.whole_rows + self.chunks
