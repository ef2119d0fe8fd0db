"""How sure a ranking is: intervals that pair two tokenizers on the same documents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import fsum
from operator import add, truediv

from splitbench.commands.survey.ranking import SampleName, mix_of, tokens_per_mb
from splitbench.commands.survey.rows import Row, Standing, unpacked
from splitbench.document.grouping import grouped, listing
from splitbench.metrics.intervals import STRETCHES, Interval, interval, spread, without_each

# Samples that are too short for batches are taken as they are, up to this share of the mix.
_NEGLIGIBLE = 0.01


class Pairing:
    """Each tokenizer's tokens for the mix, and what they become without each batch of text.

    `table` is as `comparable` gives it.
    """

    def __init__(
        self, table: Mapping[str, Mapping[SampleName, Row]], weights: Mapping[str, float]
    ) -> None:
        first = next(iter(table.values()), {})
        self._shares = mix_of(first, weights)
        # Translations say the same, so a batch is left out of all their languages at once.
        groups = grouped(first, lambda at: at[0] if first[at].reference else at).values()
        self._alone = [row.language_name for row in first.values() if _is_stretched(row)]
        self._totals = {
            name: fsum(self._shares[at] * tokens_per_mb(row) for at, row in cells.items())
            for name, cells in table.items()
        }
        self._unbatched: list[Row] = []
        self._sizes: list[list[int]] = []
        self._without: dict[str, list[list[float]]] = {name: [] for name in table}
        left_out: list[float] = []
        for group in groups:
            sizes = unpacked(first[group[0]].batch_bytes)
            rows = [cells[at] for cells in table.values() for at in group]
            rates = [_rates_without_each(row, sizes) for row in rows]
            if unbatched := [row for row, own in zip(rows, rates, strict=True) if not own]:
                self._unbatched += unbatched
                left_out += (self._shares[at] for at in group)
            else:
                self._add_group(rows, rates, sizes)
        self._has_intervals = fsum(left_out) <= _NEGLIGIBLE

    def between(self, one: str, other: str) -> Interval | None:
        """For one tokenizer's tokens over another's."""
        if not self._has_intervals:
            return None
        groups = zip(self._without[one], self._without[other], self._sizes, strict=True)
        spreads = (spread([*map(truediv, ours, theirs)], sizes) for ours, theirs, sizes in groups)
        return interval(self._totals[one] / self._totals[other], spreads)

    def too_close(self, one: str, other: str, even_at: float = 1) -> bool:
        """Whether the interval holds the ratio of tokens at which the two are level."""
        found = self.between(one, other)
        return found is not None and found[0] <= even_at <= found[1]

    def with_intervals(self, ranking: Sequence[Standing]) -> tuple[Standing, ...]:
        def bounded(standing: Standing) -> Standing:
            low, high = self.between(standing.tokenizer, ranking[0].tokenizer) or (None, None)
            return replace(standing, relative_tokens_low=low, relative_tokens_high=high)

        return tuple(map(bounded, ranking))

    def remarks(self, ranking: Sequence[Standing]) -> Iterator[str]:
        """Why there are no intervals, or what they leave open below the first place."""
        if len(self._totals) < 2:
            return
        older = [row.tokenizer for row in self._unbatched if row.batch_tokens is None]
        short = [row.language_name for row in self._unbatched]
        if older and not self._has_intervals:
            yield f"There are no intervals until you survey {listing(older)} again."
        elif not self._has_intervals:
            yield (
                f"There are no intervals, as there is too little text of {listing(short)}: they "
                "take two documents, or one of 4 kB that is no translation. Give more, or give "
                f"that under {_NEGLIGIBLE:.0%} of the weight."
            )
        elif self._alone:
            yield (
                f"There is one long text of {listing(self._alone)}, so the intervals compare "
                f"{STRETCHES} stretches of it. They hold for more of the same, not for other texts."
            )
        first, *keepers = (
            one.tokenizer for one in ranking if one.rank == 1 or not one.lossy_languages
        )
        pairs = (pair for pair in pairwise(keepers) if not self.too_close(pair[1], first))
        if close := [" and ".join(pair) for pair in pairs if self.too_close(*pair)]:
            yield f"Further down, too close to call: {'; '.join(close)}."

    def _add_group(self, rows: list[Row], rates: list[list[float]], sizes: list[int]) -> None:
        """Each tokenizer's total, less each batch of these rows in turn."""
        totals = {name: [total] * len(sizes) for name, total in self._totals.items()}
        for row, own in zip(rows, rates, strict=True):
            part = self._shares[row.corpus, row.language] * tokens_per_mb(row)
            changes = (part * (rate - 1) for rate in own)
            totals[row.tokenizer] = [*map(add, totals[row.tokenizer], changes)]
        self._sizes.append(sizes)
        for name, own in totals.items():
            self._without[name].append(own)


def _rates_without_each(row: Row, sizes: list[int]) -> list[float]:
    """Its tokens for a byte less each batch, over those with all. Empty if that can't be told.

    They are relative, since stretches that were counted apart may not add up to the whole.
    """
    counts = unpacked(row.batch_tokens)
    if not (row.tokens and row.batch_bytes and len(counts) == len(sizes)):
        return []
    rates = without_each(counts, sizes)
    if rates is None:
        return []
    whole = sum(counts) / sum(sizes)
    return [rate / whole for rate in rates]


def _is_stretched(row: Row) -> bool:
    """Whether its batches are of one text, which may leave out a little beside that."""
    sizes = unpacked(row.batch_bytes)
    return bool(sizes) and (row.documents == 1 or sum(sizes) < (row.content_bytes or 0))
