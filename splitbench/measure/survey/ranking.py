"""Rank tokenizers from their rows, for any choice of languages, weights and prices.

Only rows are needed, so a saved survey can be ranked again without a tokenizer or a text.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from math import fsum
from numbers import Real

from splitbench.errors import SplitbenchError
from splitbench.measure.survey.formulas import gini
from splitbench.measure.survey.results import Row, Standing

# One figure for all tokenizers, or a figure for each by name.
PerTokenizer = float | Mapping[str, float] | None
RANKING_OPTIONS = ("weights", "price", "context")

_MILLION = 1_000_000
_LARGEST = 1e12

_Place = tuple[str, str]  # corpus, language


def rank(
    rows: Iterable[Row],
    *,
    weights: Mapping[str, float] | None = None,
    price: PerTokenizer = None,
    context: PerTokenizer = None,
) -> tuple[Standing, ...]:
    """Order tokenizers by the tokens that they need for a mix of languages, fewest first.

    `weights` takes language keys; a language weighs 1 unless it is given a weight.
    Only languages that every ranked tokenizer finished count, so a failure never looks cheap.
    `price` is per million tokens and `context` is in tokens.
    """
    weights = weights or {}
    check_figures(weights=weights, price=price, context=context)
    table = _comparable(row for row in rows if weights.get(row.language, 1) > 0)
    if not table:
        return ()
    shares = _shares(next(iter(table.values())), weights)
    fewest = {place: _fewest(cells[place] for cells in table.values()) for place in shares}
    standings = sorted(
        (_standing(cells, shares, fewest) for cells in table.values()),
        key=lambda standing: (standing.lossy_languages > 0, standing.tokens_per_mb),
    )
    best = standings[0].tokens_per_mb
    return tuple(
        replace(
            standing,
            rank=position,
            relative_tokens=standing.tokens_per_mb / best if best else 1.0,
            cost_per_mb=_cost(standing.tokens_per_mb, _figure(price, standing.tokenizer)),
            context_bytes=_fit(
                _MILLION, standing.tokens_per_mb, _figure(context, standing.tokenizer)
            ),
        )
        for position, standing in enumerate(standings, 1)
    )


def priced(row: Row, price: PerTokenizer, context: PerTokenizer) -> Row:
    """The row with what a megabyte of its content costs and how many characters fit a context."""
    if not _measured(row):
        return row
    return replace(
        row,
        cost_per_mb=_cost(tokens_per_mb(row), _figure(price, row.tokenizer)),
        context_characters=_fit(
            row.characters or 0, row.tokens or 0, _figure(context, row.tokenizer)
        ),
    )


def tokens_per_mb(row: Row) -> float:
    """A measured row's tokens for a megabyte of content, which compares across samples."""
    return (row.tokens or 0) * _MILLION / (row.content_bytes or 1)


def check_figures(**options: PerTokenizer) -> None:
    """Refuse weights, prices and context sizes that are not numbers within bounds."""
    for option, given in options.items():
        for value in given.values() if isinstance(given, Mapping) else [given]:
            if value is not None and not (isinstance(value, Real) and 0 <= value <= _LARGEST):
                raise SplitbenchError(
                    f"The {option} can't be {value!r}. Give a number from 0 to {_LARGEST:g}."
                )


def _measured(row: Row) -> bool:
    return row.error is None and row.tokens is not None and bool(row.content_bytes)


def _comparable(rows: Iterable[Row]) -> dict[str, dict[_Place, Row]]:
    """Each tokenizer's rows, for the samples that all of them have."""
    table: dict[str, dict[_Place, Row]] = defaultdict(dict)
    for row in filter(_measured, rows):
        table[row.tokenizer][row.corpus, row.language] = row
    common = [
        place
        for place in next(iter(table.values()), {})
        if all(place in cells for cells in table.values())
    ]
    return {name: {at: cells[at] for at in common} for name, cells in table.items() if common}


def _shares(places: Collection[_Place], weights: Mapping[str, float]) -> dict[_Place, float]:
    """Each sample's share of the mix. A language in two corpora divides its weight."""
    samples = Counter(language for _, language in places)
    total = fsum(weights.get(language, 1) for language in samples)
    return {place: weights.get(place[1], 1) / samples[place[1]] / total for place in places}


def _fewest(rows: Iterable[Row]) -> float:
    """The best result on one sample, by a tokenizer that keeps the text if any does."""
    return min((row.lossy, tokens_per_mb(row)) for row in rows)[1]


def _standing(
    cells: Mapping[_Place, Row], shares: Mapping[_Place, float], fewest: Mapping[_Place, float]
) -> Standing:
    rates = {place: tokens_per_mb(row) for place, row in cells.items()}
    behind = {place: rate / fewest[place] if fewest[place] else 1 for place, rate in rates.items()}
    place = max(cells, key=lambda place: (behind[place], rates[place]))
    worst = cells[place]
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
        lost_rate=max(row.lost_rate or 0.0 for row in cells.values()),
        lossy_languages=len({row.language for row in cells.values() if row.lossy}),
    )


def _gini(rows: Sequence[Row]) -> float | None:
    """Inequality within the largest parallel corpus: only there is the content equal."""
    counts: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        if row.reference is not None:
            counts[row.corpus].append(row.tokens or 0)
    largest: list[int] = max(counts.values(), key=len, default=[])
    return gini(largest) if len(largest) > 1 else None


def _figure(given: PerTokenizer, tokenizer: str) -> float | None:
    return given.get(tokenizer) if isinstance(given, Mapping) else given


def _cost(tokens: float, price: float | None) -> float | None:
    return None if price is None else tokens * price / _MILLION


def _fit(size: int, tokens: float, context: float | None) -> int | None:
    return None if context is None or not tokens else int(size * context / tokens)
