"""The Languages view: hold surveys and texts, measure what is missing, and draw the dashboard.

The page hands over each survey once, under a key, and then says which of them to draw together.
"""

import json
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from splitbench.errors import SplitbenchError
from splitbench.measure.saved import parse_saved
from splitbench.measure.survey.live import survey_steps
from splitbench.measure.survey.merge import merge_surveys, reranked, survey_of
from splitbench.measure.survey.results import Survey
from splitbench.render.charts.bars import bars
from splitbench.render.charts.grid import CHART_METRICS, Grid
from splitbench.render.charts.heatmap import heatmap
from splitbench.render.charts.parts import for_phone
from splitbench.render.charts.survey import PREFERRED_METRIC, vocabulary_specs
from splitbench.render.escape import for_terminal, to_json
from splitbench.render.html import stripes_html
from splitbench.render.report.survey import ranking_notes
from splitbench.render.survey import ranking_table, rows_table, survey_csv, vocabulary_table
from splitbench.render.survey_languages import head_to_head
from splitbench.render.survey_text import failures, ranking_section
from splitbench.render.table import Table
from splitbench.sources.corpora.base import Corpus, MemoryCorpus
from splitbench.sources.corpora.code import CodeCorpus
from splitbench.sources.corpora.files import corpus_from_files
from splitbench.sources.corpora.layout import is_ignored, sort_files
from splitbench.sources.corpora.udhr import UdhrCorpus
from splitbench.sources.languages import PRESETS, aliases, language
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.views import session
from splitbench.views._tables import exported, in_order

_OPENING = (
    *("eng_Latn", "cmn_Hani", "spa_Latn", "hin_Deva", "arb_Arab", "rus_Cyrl"),
    *("jpn_Jpan", "deu_Latn", "fra_Latn", "kor_Hang", "tha_Thai", "python"),
)
_EXCERPT_CHARACTERS = 1_000
# A page slows down on many more rows or panels than these.
_ROWS_SHOWN = 1_000
_PANELS_SHOWN = 120

_surveys: dict[str, tuple[str, Survey]] = {}
_corpora: dict[str, Corpus] = {"code": CodeCorpus()}


def built_in() -> dict[str, object]:
    """The languages of the texts that the site carries, and the ready-made choices of them."""
    keys = (*UdhrCorpus().languages, *_corpora["code"].languages)
    return _offer({key: language(key).name for key in keys}) | {"opening": _OPENING}


def hold_udhr(data: bytes) -> None:
    """Take the articles that the build extracted, by language."""
    udhr = UdhrCorpus()
    _corpora[udhr.name] = MemoryCorpus(
        udhr.name, json.loads(data), parallel=True, source=udhr.source, credit=udhr.credit
    )


def wanted_files(paths: list[str], root: str) -> list[bool]:
    """Which of a folder's files are some language's text, so that the page reads no others."""
    files = list(map(PurePosixPath, paths))
    visible = (file for file in files if not any(map(is_ignored, file.parts)))
    wanted = {file for group in sort_files(visible, root).values() for file in group}
    return [file in wanted for file in files]


def hold_files(
    sizes: list[tuple[str, int]], root: str, parallel: bool, data: bytes
) -> dict[str, object]:
    """Take the user's texts, given as each path with its size and all the contents end to end."""
    files, start = [], 0
    for path, size in sizes:
        files.append((path, data[start : start + size]))
        start += size
    corpus = _corpora["files"] = corpus_from_files(files, root=root, parallel=parallel)
    return _offer({key: language(key).name for key in corpus.languages})


def hold_survey(key: str, name: str, data: bytes) -> None:
    """Take a saved survey. `name` is for messages: two files may share one."""
    _surveys[key] = name, survey_of(parse_saved(data, name))


def offer(surveys: list[str]) -> dict[str, object]:
    """The languages of held surveys, which must be fit to merge."""
    merged = merge_surveys([_surveys[key] for key in surveys])
    return _offer({row.language: row.language_name for row in merged.rows})


def measure(
    tokenizer: str, corpora: list[str], languages: list[str]
) -> Generator[object, None, str]:
    """Survey one tokenizer, and return the result file for the page to hold."""
    held = [_corpora[name] for name in corpora]
    steps = survey_steps([session.tokenizer(tokenizer)], held, languages)
    while True:
        try:
            progress = next(steps)
        except StopIteration as finished:
            return to_json(finished.value.to_dict())
        yield {"fraction": progress.done / progress.total, "label": for_terminal(progress.label)}


def dashboard(
    choice: dict[str, Any], metrics: dict[str, str], phone: bool, versus: str | None = None
) -> dict[str, object]:
    """Everything that the view shows. `metrics` has the user's choice for each chart, if any."""
    survey = _chosen(**choice)
    grid = Grid(survey)
    versus = versus if versus in grid.tokenizers else next(iter(grid.tokenizers), "")
    tables = {
        name: Table(table.columns, table.rows[:_ROWS_SHOWN]).to_html() if table.rows else ""
        for name, table in _all_tables(survey).items()
    }
    corpora, failed = survey.signature.get("corpora", []), list(failures(survey))
    return {
        "answer": for_terminal(ranking_section(survey).heading),
        "tables": tables,
        "rowsLeftOut": max(0, len(survey.rows) - _ROWS_SHOWN),
        "duel": _duel(survey, versus),
        "failures": _plain(failed),
        "notes": _plain(note for note in ranking_notes(survey) if note not in failed),
        "credits": _plain(f"{c['name']}: {c['credit']}" for c in corpora if c.get("credit")),
        "tokenizers": grid.tokenizers,
        "places": [
            {"corpus": at.rows[0].corpus, "language": at.rows[0].language, "label": at.label}
            for at in grid.places
        ],
        **_charts(survey, grid, metrics, phone),
    }


def export(choice: dict[str, Any], table: str, format: str, order: Sequence[int] = ()) -> str:
    """A table as CSV or Markdown. JSON is the whole result file, for `splitbench report`."""
    survey = _chosen(**choice)
    if format == "json":
        return to_json(survey.to_dict(), indent=2)
    if (table, format) == ("rows", "csv"):
        return survey_csv(replace(survey, rows=in_order(survey.rows, order)))
    shown = _all_tables(survey)[table]
    return exported(Table(shown.columns, in_order(shown.rows, order)), format, "")


def stripes(tokenizers: list[str], corpus: str, language: str, document: int) -> dict[str, object]:
    """How tokenizers cut the start of one of a sample's documents, counted from 0."""
    documents = _corpora[corpus].sample(language).documents
    if not documents:
        raise SplitbenchError("This language has no text.")
    whole = documents[min(document, len(documents) - 1)]
    text = whole[:_EXCERPT_CHARACTERS]
    # A survey trains the teaching tokenizers on this text, unless the user has given another.
    html = stripes_html([session.tokenizer(key, DEFAULT_CORPUS) for key in tokenizers], text)
    return {"html": html, "text": text, "cut": text != whole, "documents": len(documents)}


def previews(
    choice: dict[str, Any], tokenizers: list[str], corpus: str, language: str
) -> list[dict[str, object]]:
    """The first tokens of cells, which is all of the text that a result file keeps."""
    return [
        {
            "tokenizer": for_terminal(row.tokenizer),
            "error": row.error and for_terminal(row.error),
            "tokens": _plain(row.preview.split("│")) if row.preview else [],
        }
        for row in _chosen(**choice).rows
        if row.tokenizer in tokenizers and (row.corpus, row.language) == (corpus, language)
    ]


def _chosen(surveys: Sequence[str], languages: Sequence[str], **ranking: Any) -> Survey:
    # Cutting each survey down first keeps the merge small.
    held = (_surveys[key] for key in surveys)
    parts = [(name, reranked(survey, languages=set(languages))) for name, survey in held]
    merged = merge_surveys(parts)
    order = {key: position for position, key in enumerate(languages)}
    rows = tuple(sorted(merged.rows, key=lambda row: order[row.language]))
    return reranked(replace(merged, rows=rows), **ranking)


def _charts(survey: Survey, grid: Grid, metrics: dict[str, str], phone: bool) -> dict[str, object]:
    menu = {metric.key: metric.label for metric in grid.offered()}
    charts, drawn = vocabulary_specs(survey), {}
    if menu:
        for name, preferred in PREFERRED_METRIC.items():
            key = metrics.get(name)
            drawn[name] = grid.metric(key if key in menu else None, preferred=preferred).key
        charts["heatmap"] = heatmap(grid, CHART_METRICS[drawn["heatmap"]], phone=phone)
        charts["bars"] = bars(grid.first(_PANELS_SHOWN), CHART_METRICS[drawn["bars"]])
    return {
        "charts": {name: for_phone(spec) if phone else spec for name, spec in charts.items()},
        "metrics": list(menu.items()),
        "drawn": drawn,
        "panelsLeftOut": max(0, len(grid.places) - _PANELS_SHOWN),
    }


def _duel(survey: Survey, tokenizer: str) -> dict[str, object] | None:
    """Where `tokenizer` beats or trails each of the others."""
    rows = tuple(sorted(survey.rows, key=lambda row: row.tokenizer != tokenizer))
    section = next(head_to_head(replace(survey, rows=rows)), None)
    measured = any(row.tokenizer == tokenizer and row.error is None for row in rows)
    if not (section and section.table and measured):
        return None
    return {"of": tokenizer, "table": section.table.to_html(), "notes": _plain(section.remarks)}


def _all_tables(survey: Survey) -> dict[str, Table]:
    return {
        "ranking": ranking_table(survey.ranking),
        "vocabulary": vocabulary_table(survey.vocabulary),
        "rows": rows_table(survey.rows),
    }


def _offer(names: Mapping[str, str]) -> dict[str, object]:
    presets = {name: [key for key in keys if key in names] for name, keys in PRESETS.items()}
    return {
        "languages": [
            {"key": key, "name": for_terminal(name), "aliases": aliases(key)}
            for key, name in names.items()
        ],
        "presets": {name: keys for name, keys in presets.items() if len(keys) > 1},
        "opening": list(names),
    }


def _plain(texts: Iterable[str]) -> list[str]:
    return list(map(for_terminal, texts))
