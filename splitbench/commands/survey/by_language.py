"""A survey language by language: the figures, and who wins where."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from splitbench.document.figures import LOSS_MARK, times
from splitbench.document.grouping import NAMES_SHOWN, grouped, listing
from splitbench.commands.survey.metrics import METRICS
from splitbench.commands.survey.ranking import row_precedence
from splitbench.commands.survey.result import Survey
from splitbench.commands.survey.rows import Row
from splitbench.render.sections import Section
from splitbench.commands.survey.verdict import outranked_teaching
from splitbench.render.table import Column, Table
from splitbench.result import Record
from splitbench.sources.texts.languages import language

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


def tokens_section(corpus: str, rows: Sequence[Row], failed: Sequence[Row]) -> Section:
    """Tokens by language, each with the figure that puts it in proportion."""
    reference = rows[0].reference
    tokenizers, lines = _by_language(rows, _cell, "s", "not measured")
    keys = {column.title: column.key for column in tokenizers}
    for row in (row for row in failed if row.tokenizer in keys):
        mark = {keys[row.tokenizer]: "failed"}
        lines = [{**one, **mark} if one["language"] == row.language_name else one for one in lines]
    several = len(tokenizers) > 1
    columns = [Column("language", "Language"), *tokenizers, *[Column("fewest", "Fewest")] * several]
    aside = f"against {language(reference).name}" if reference else "bytes per token"
    remarks = [_wins(lines)] if several and len(lines) > NAMES_SHOWN else []
    return Section(f"Tokens in {corpus} (and {aside})", Table(columns, lines), remarks)


def metric_sections(corpus: str, rows: Sequence[Row], key: str) -> Iterator[Section]:
    """A table for each unit, if the metric has one: words don't compare with syllables."""
    metric = METRICS[key]
    for group in grouped(rows, lambda row: metric.per_unit and row.unit).values():
        tokenizers, lines = _by_language(group, attrgetter(key), metric.format, "n/a")
        labels = [Column("language", "Language"), *[Column("unit", "Unit")] * metric.per_unit]
        table = Table([*labels, *tokenizers], lines)
        yield Section(f"{metric.label} in {corpus}: {metric.meaning}", table)


def _by_language(
    rows: Sequence[Row], cell: Callable[[Row], object], form: str, missing: str
) -> tuple[list[Column], list[Record]]:
    """A column for each tokenizer, and a line for each language of one corpus."""
    keys = {name: f"t{n}" for n, name in enumerate(dict.fromkeys(row.tokenizer for row in rows))}
    return [Column(key, name, form, missing) for name, key in keys.items()], [
        {"language": cells[0].language_name, "unit": cells[0].unit, "fewest": _fewest(cells)}
        | {keys[row.tokenizer]: cell(row) for row in cells}
        for cells in grouped(rows, lambda row: row.language).values()
    ]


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
    remarks += ["A real tokenizer beats a teaching one."] * bool(outranked_teaching(survey.rows))
    for rival, theirs in rivals:
        pairs = [(own[at], row) for row in theirs if (at := (row.corpus, row.language)) in own]
        won, lost = _ahead(pairs), _ahead((row, ours) for ours, row in pairs)
        counts = {"beats": len(won), "ties": len(pairs) - len(won + lost), "trails": len(lost)}
        lines.append({"rival": rival, **counts, **_extremes(pairs)})
        if won and lost:
            verb, rarer = ("beats", won) if len(won) <= len(lost) else ("trails", lost)
            remarks.append(f"{name} {verb} {rival} in {listing(rarer)}.")
    table = Table(_HEAD_TO_HEAD_COLUMNS, lines)
    yield Section(f"{name} against each of the others, language by language", table, remarks)


def _ahead(pairs: Iterable[_Pair]) -> list[str]:
    """The languages in which the first of a pair ranks before the second."""
    return [a.language_name for a, b in pairs if row_precedence(a) < row_precedence(b)]


def _extremes(pairs: Sequence[_Pair]) -> dict[str, str]:
    ratios = [
        (ours.tokens / theirs.tokens, ours.language_name)
        for ours, theirs in pairs
        if ours.tokens
        and theirs.tokens
        and not (ours.lossy or theirs.lossy)
        and ours.teaching == theirs.teaching
    ]
    ends = {"best": min(ratios), "worst": max(ratios)} if ratios else {}
    return {end: f"{name} {times(ratio)}" for end, (ratio, name) in ends.items()}


def _wins(lines: Sequence[Record]) -> str:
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


def _fewest(rows: Sequence[Row]) -> str:
    best = min(map(row_precedence, rows))
    first, *level = (row for row in rows if row_precedence(row) == best)
    return "no winner" if first.lossy else "a tie" if level else first.tokenizer
