"""Rank tokenizers from their rows, for any choice of languages, weights and prices.

Only rows are needed, so a saved survey can be ranked again without a tokenizer or a text.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from math import fsum

from splitbench.commands.survey.formulas import gini
from splitbench.commands.survey.rows import Row, Standing
from splitbench.errors import SplitbenchError
from splitbench.jobs.prices import PerTokenizer, cost_of, figure_for
from splitbench.metrics.round_trip import CHANGES, LOST, named, precedence

_MILLION = 1_000_000

SampleName = tuple[str, str]  # corpus, language


def rank(
    rows: Iterable[Row],
    *,
    weights: Mapping[str, float] | None = None,
    price: PerTokenizer = None,
    context: PerTokenizer = None,
) -> tuple[Standing, ...]:
    """Order tokenizers by the tokens that they need for a mix of languages, by `precedence`.

    `weights` takes language keys; a language weighs 1 unless it is given a weight.
    Only languages that every ranked tokenizer finished count, so a failure never looks cheap.
    `price` is per million tokens and `context` is in tokens.
    """
    weights = weights or {}
    table = comparable(rows, weights)
    if not table:
        return ()
    shares = mix_of(next(iter(table.values())), weights)
    firsts = {at: min((cells[at] for cells in table.values()), key=row_precedence) for at in shares}
    # Where none keeps the text, no count is a standard to fall behind.
    fewest = {place: 0 if row.lossy else tokens_per_mb(row) for place, row in firsts.items()}
    standings = sorted(
        (_standing(cells, shares, fewest) for cells in table.values()),
        key=lambda one: precedence(
            one.tokens_per_mb,
            one.round_trip_loss,
            lossy=one.lossy_languages > 0,
            teaching=one.teaching,
        ),
    )
    best = standings[0].tokens_per_mb
    return tuple(
        replace(
            standing,
            rank=position,
            relative_tokens=standing.tokens_per_mb / best if best else 1.0,
            cost_per_mb=cost_of(standing.tokens_per_mb, standing.tokenizer, price),
            context_bytes=_fit(_MILLION, standing.tokens_per_mb, context, standing.tokenizer),
        )
        for position, standing in enumerate(standings, 1)
    )


def priced(row: Row, price: PerTokenizer, context: PerTokenizer) -> Row:
    """The row with what a megabyte of its content costs and how many characters fit a context."""
    amounts = price, context, row.cost_per_mb, row.context_characters
    if not _measured(row) or amounts == (None,) * len(amounts):
        return row
    return replace(
        row,
        cost_per_mb=cost_of(tokens_per_mb(row), row.tokenizer, price),
        context_characters=_fit(row.characters or 0, row.tokens or 0, context, row.tokenizer),
    )


def tokens_per_mb(row: Row) -> float:
    """A measured row's tokens for a megabyte of content, which compares across samples."""
    return (row.tokens or 0) * _MILLION / (row.content_bytes or 1)


def row_precedence(row: Row) -> tuple[float, ...]:
    """How a measured row ranks among others on the same sample, lowest first."""
    return precedence(tokens_per_mb(row), row.loss, lossy=row.lossy, teaching=row.teaching)


def size_weights(rows: Iterable[Row]) -> dict[str, float]:
    """Each language's full size in bytes."""
    sizes = {(row.corpus, row.language): row.full_bytes for row in rows if _measured(row)}
    weights: dict[str, float] = defaultdict(int)
    for (corpus, language), size in sizes.items():
        weights[language] += required_size(size, corpus)
    return dict(weights)


def required_size(size: int | None, corpus: str) -> int:
    if size is None:
        raise SplitbenchError(
            f"The languages of {corpus} have no size to weigh them by. Only your own texts have "
            "one, unless they are parallel or were saved without it. Give each "
            "language's share of the content instead."
        )
    return size


def _measured(row: Row) -> bool:
    return row.is_counted and bool(row.content_bytes)


def comparable(
    rows: Iterable[Row], weights: Mapping[str, float]
) -> dict[str, dict[SampleName, Row]]:
    """What a ranking covers: each tokenizer's rows, on the weighed samples that all have."""
    table: dict[str, dict[SampleName, Row]] = defaultdict(dict)
    for row in (row for row in rows if _measured(row) and weights.get(row.language, 1) > 0):
        table[row.tokenizer][row.corpus, row.language] = row
    common = [
        place
        for place in next(iter(table.values()), {})
        if all(place in cells for cells in table.values())
    ]
    return {name: {at: cells[at] for at in common} for name, cells in table.items() if common}


def mix_of(places: Collection[SampleName], weights: Mapping[str, float]) -> dict[SampleName, float]:
    """Each sample's share of the mix. A language in two corpora divides its weight."""
    samples = Counter(language for _, language in places)
    total = fsum(weights.get(language, 1) for language in samples)
    return {place: weights.get(place[1], 1) / samples[place[1]] / total for place in places}


def _standing(
    cells: Mapping[SampleName, Row],
    shares: Mapping[SampleName, float],
    fewest: Mapping[SampleName, float],
) -> Standing:
    rates = {place: tokens_per_mb(row) for place, row in cells.items()}
    behind = {place: rate / fewest[place] if fewest[place] else 1 for place, rate in rates.items()}
    place = max(cells, key=lambda place: (behind[place], rates[place]))
    worst = cells[place]
    lost = [row.lost_rate for row in cells.values() if row.lost_rate is not None]
    return Standing(
        rank=0,
        tokenizer=worst.tokenizer,
        languages=len({language for _, language in cells}),
        tokens_per_mb=fsum(shares[place] * rate for place, rate in rates.items()),
        relative_tokens=1.0,
        worst_language=worst.language,
        worst_language_name=worst.language_name,
        worst_relative_tokens=behind[place],
        worst_premium=worst.premium,
        gini=_gini(list(cells.values())),
        lost_rate=None if len(lost) < len(cells) else max(lost),
        lossy_languages=len({row.language for row in cells.values() if row.lossy}),
        round_trip_loss=fsum(shares[place] * row.loss for place, row in cells.items()),
        worst_round_trip_loss=max(row.loss for row in cells.values()),
        round_trip_lost=named(LOST, (row.round_trip_lost or "" for row in cells.values())),
        round_trip_changes=named(CHANGES, (row.round_trip_changes or "" for row in cells.values())),
        round_trip_measured=all(row.round_trip_loss is not None for row in cells.values()),
        teaching=worst.teaching,
    )


def _gini(rows: Sequence[Row]) -> float | None:
    """Inequality within the largest parallel corpus: only there is the content equal."""
    counts: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        if row.reference is not None:
            counts[row.corpus].append(row.tokens or 0)
    largest: list[int] = max(counts.values(), key=len, default=[])
    return gini(largest) if len(largest) > 1 else None


def _fit(size: int, tokens: float, contexts: PerTokenizer, tokenizer: str) -> int | None:
    context = figure_for(tokenizer, contexts)
    return None if context is None or not tokens else int(size * context / tokens)
