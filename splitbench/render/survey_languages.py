"""A survey language by language: the figures, and who wins where."""

from collections.abc import Iterator, Sequence

from splitbench.measure.survey.metrics import METRICS
from splitbench.measure.survey.results import Row, Survey
from splitbench.render.figures import times
from splitbench.render.grouping import NAMES_SHOWN, grouped, listing
from splitbench.render.sections import Section
from splitbench.render.survey import LOSS_MARK, matrix_table
from splitbench.render.table import Column, Table
from splitbench.sources.languages import language

# One tokenizer's row and a rival's, on the same sample.
_Pair = tuple[Row, Row]

_HEAD_TO_HEAD_COLUMNS = (
    Column("rival", "Against"),
    Column("beats", "Beats it in", "d"),
    Column("ties", "Ties", "d"),
    Column("trails", "Trails it in", "d"),
    Column("best", "At best"),
    Column("worst", "At worst"),
)


def tokens_section(corpus: str, rows: Sequence[Row]) -> Section:
    """Tokens by language, each with the figure that puts it in proportion."""
    reference = rows[0].reference
    keys = {name: f"t{n}" for n, name in enumerate(dict.fromkeys(row.tokenizer for row in rows))}
    lines = [
        {"language": cells[0].language_name, "fewest": _fewest(cells)}
        | {keys[row.tokenizer]: _cell(row) for row in cells}
        for cells in grouped(rows, lambda row: row.language).values()
    ]
    columns = [
        Column("language", "Language"),
        *(Column(key, name, str, missing="failed") for name, key in keys.items()),
        *[Column("fewest", "Fewest")] * (len(keys) > 1),
    ]
    aside = f"against {language(reference).name}" if reference else "bytes per token"
    remarks = [_wins(lines)] if len(keys) > 1 and len(lines) > NAMES_SHOWN else []
    return Section(f"Tokens in {corpus} (and {aside})", Table(columns, lines), remarks)


def metric_sections(corpus: str, rows: Sequence[Row], key: str) -> Iterator[Section]:
    """A table for each unit, if the metric has one: words don't compare with syllables."""
    metric = METRICS[key]
    for group in grouped(rows, lambda row: metric.per_unit and row.unit).values():
        yield Section(f"{metric.label} in {corpus}: {metric.meaning}", matrix_table(group, key))


def head_to_head(survey: Survey) -> Iterator[Section]:
    """Where the first tokenizer beats or trails each other one, unless the languages are few."""
    measured = (row for row in survey.rows if row.error is None and row.tokens is not None)
    by_tokenizer = grouped(measured, lambda row: row.tokenizer)
    if len(by_tokenizer) < 2:
        return
    (name, rows), *rivals = by_tokenizer.items()
    if len(rows) <= NAMES_SHOWN:
        return
    own = {(row.corpus, row.language): row for row in rows}
    lines, remarks = [], ["Figures are its tokens over the other's. Keeping text beats losing it."]
    for rival, theirs in rivals:
        pairs = [(own[at], row) for row in theirs if (at := (row.corpus, row.language)) in own]
        won = [ours.language_name for ours, row in pairs if _score(ours) < _score(row)]
        lost = [ours.language_name for ours, row in pairs if _score(ours) > _score(row)]
        counts = {"beats": len(won), "ties": len(pairs) - len(won + lost), "trails": len(lost)}
        lines.append({"rival": rival, **counts, **_extremes(pairs)})
        if won and lost:
            verb, rarer = ("beats", won) if len(won) <= len(lost) else ("trails", lost)
            remarks.append(f"{name} {verb} {rival} in {listing(rarer)}.")
    table = Table(_HEAD_TO_HEAD_COLUMNS, lines)
    yield Section(f"{name} against each of the others, language by language", table, remarks)


def _extremes(pairs: Sequence[_Pair]) -> dict[str, str]:
    ratios = [
        (ours.tokens / theirs.tokens, ours.language_name)
        for ours, theirs in pairs
        if ours.tokens and theirs.tokens and not (ours.lossy or theirs.lossy)
    ]
    ends = {"best": min(ratios), "worst": max(ratios)} if ratios else {}
    return {end: f"{name} {times(ratio)}" for end, (ratio, name) in ends.items()}


def _wins(lines: Sequence[dict[str, str]]) -> str:
    """Where each tokenizer is best, which a long table hides."""
    shown = []
    for won in sorted(grouped(lines, lambda line: line["fewest"]).values(), key=len, reverse=True):
        few = len(won) <= NAMES_SHOWN
        where = listing(line["language"] for line in won) if few else f"{len(won)} languages"
        shown.append(f"{won[0]['fewest']} in {where}")
    return f"Fewest tokens: {'; '.join(shown)}."


def _cell(row: Row) -> str:
    if row.reference:
        aside = "n/a" if row.premium is None else times(row.premium)
    else:
        aside = "n/a" if row.bytes_per_token is None else f"{row.bytes_per_token:.2f}"
    return f"{LOSS_MARK} " * row.lossy + f"{row.tokens:,} {f'({aside})':>7}"


def _score(row: Row) -> tuple[bool, int]:
    """Lower is better."""
    return row.lossy, row.tokens or 0


def _fewest(rows: Sequence[Row]) -> str:
    best = min(map(_score, rows))
    winners = [row.tokenizer for row in rows if _score(row) == best]
    return winners[0] if len(winners) == 1 else "a tie"
