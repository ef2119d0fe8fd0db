"""The Languages view: hold surveys and texts, measure what is missing, and draw the dashboard.

The page hands over each survey once, under a key, and then says which of them to draw together.
"""

from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from splitbench.document.charts.parts import for_phone
from splitbench.document.escape import for_terminal
from splitbench.document.stripes.html import stripes_html
from splitbench.errors import Remedy, SplitbenchError, reworded
from splitbench.jobs import session, site_texts
from splitbench.jobs.signature import credits_in
from splitbench.commands.survey.collector import survey_steps
from splitbench.commands.survey.merge import merge_surveys, reranked, survey_of
from splitbench.commands.survey.ranking import RANKING_OPTIONS, PerTokenizer, Weights, size_weights
from splitbench.commands.survey.result import Survey
from splitbench.render.renderer import Display
from splitbench.commands.survey.charts.bars import bars
from splitbench.commands.survey.charts.grid import PREFERRED_METRIC, Grid
from splitbench.commands.survey.charts.heatmap import heatmap
from splitbench.commands.survey.charts.named import vocabulary_specs
from splitbench.commands.survey.charts.ranking import ranking_chart
from splitbench.commands.survey.by_language import head_to_head
from splitbench.render.survey.sections import failures, ranking_section
from splitbench.render.table import Table
from splitbench.render.writer import renderer_of, write
from splitbench.sources.results import parse_saved
from splitbench.sources.texts.corpora.files import bytes_to_read, corpus_from_files
from splitbench.sources.texts.corpora.sampling import Sampling
from splitbench.sources.texts.documents.layout import NoColumnError
from splitbench.sources.texts.languages import language
from splitbench.steps import reporting
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.views._files import Listing, held_files

_EXCERPT_CHARACTERS = 1_000
# A page slows down on many more rows or panels than these.
_ROWS_SHOWN = 1_000
_PANELS_SHOWN = 120
# For the remedies that this view has no control for.
_WORDS = {
    Remedy.SAMPLE_SIZE: "The splitbench command can measure more.",
    Remedy.COLUMN: "Name it under Text column.",
    Remedy.WHOLE_FILES: "",
}

_surveys: dict[str, tuple[str, Survey]] = {}
_corpora = site_texts.corpora


def wanted_bytes(files: Listing, data: bytes, root: str, **reading: Any) -> dict[str, int]:
    """How much of each file a survey may come to, so that the page reads no more."""
    return bytes_to_read(held_files(files, data), root, Sampling.checked(**reading))


def hold_files(
    key: str, files: Listing, data: bytes, root: str, **reading: Any
) -> dict[str, object]:
    """Take the user's texts, which lie in a folder called `root` if that is not empty."""
    held = held_files(files, data)
    try:
        corpus = _corpora[key] = corpus_from_files(held, root, Sampling.checked(**reading))
    except NoColumnError as error:
        raise NoColumnError(reworded(str(error), _WORDS)) from None
    for one in corpus.languages:
        # Reading makes the notes. A survey reports a language that can't be read.
        with suppress(SplitbenchError):
            corpus.sample(one)
    notes = (note for note in corpus.notes if Remedy.LINE_ENDS in note or Remedy.ENCODING in note)
    return {
        "offer": site_texts.language_offer({one: language(one).name for one in corpus.languages}),
        "notes": _plain(note.removeprefix(f"{corpus.name}: ") for note in notes),
    }


def hold_survey(key: str, name: str, data: bytes) -> None:
    """Take a saved survey. `name` is for messages: two files may share one."""
    _surveys[key] = name, survey_of(parse_saved(data, name))


def offer(surveys: list[str]) -> dict[str, object]:
    """The languages of held surveys, which must be fit to merge, and their ranking's terms."""
    merged = merge_surveys([_surveys[key] for key in surveys])
    saved = {name: merged.signature["options"].get(name) for name in RANKING_OPTIONS}
    return site_texts.language_offer({row.language: row.language_name for row in merged.rows}) | {
        "saved": saved
    }


def measure(
    tokenizer: str, corpora: list[str], languages: list[str]
) -> Generator[object, None, str]:
    """Survey one tokenizer, and return the result file for the page to hold."""
    held = [_corpora[name] for name in corpora]
    steps = survey_steps([session.tokenizer(tokenizer)], held, languages)
    survey = yield from reporting(
        steps, lambda at: {"fraction": at.done / at.total, "label": for_terminal(at.label)}
    )
    return write(survey, "json")


def dashboard(
    choice: dict[str, Any], metrics: dict[str, str], phone: bool, versus: str | None = None
) -> dict[str, object]:
    """Everything that the view shows. `metrics` has the user's choice for each chart, if any."""
    survey = _chosen(**choice)
    grid = Grid(survey)
    versus = versus if versus in grid.tokenizers else next(iter(grid.tokenizers), "")
    tables = {
        name: Table(table.columns, table.rows[:_ROWS_SHOWN]).to_html() if table.rows else ""
        for name in ("ranking", "vocabulary", "rows")
        for table in [renderer_of(survey).table(name)]
    }
    ranking = ranking_section(survey)
    return {
        "answer": for_terminal(ranking.heading),
        "tables": tables,
        "rowsLeftOut": max(0, len(survey.rows) - _ROWS_SHOWN),
        "duel": _duel(survey, versus),
        "failures": _said(failures(survey)),
        "notes": _said([*ranking.remarks, *survey.notes]),
        "credits": _plain(credits_in(survey.signature)),
        "tokenizers": grid.tokenizers,
        "sizes": _sizes(survey),
        "places": [
            {"corpus": at.rows[0].corpus, "language": at.rows[0].language, "label": at.label}
            for at in grid.places
        ],
        **_charts(survey, grid, metrics, phone),
    }


def export(choice: dict[str, Any], table: str, format: str, order: Sequence[int] = ()) -> str:
    """A table as CSV or Markdown. JSON is the whole result file, for `splitbench report`."""
    return write(_chosen(**choice), format, Display(table=table, order=order))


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


def _chosen(
    surveys: Sequence[str], languages: Sequence[str], weights: Weights, **amounts: PerTokenizer
) -> Survey:
    """Ranked on the page's terms alone: where it has no price, a saved one does not hold."""
    # Cutting each survey down first keeps the merge small.
    held = (_surveys[key] for key in surveys)
    parts = [(name, reranked(survey, languages=set(languages))) for name, survey in held]
    merged = merge_surveys(parts)
    order = {key: position for position, key in enumerate(languages)}
    rows = tuple(sorted(merged.rows, key=lambda row: order[row.language]))
    signature = merged.signature | {"options": merged.signature["options"] | amounts}
    survey = replace(merged, rows=rows, signature=signature)
    return reranked(survey, weights={} if weights == "size" and not _sizes(survey) else weights)


def _sizes(survey: Survey) -> dict[str, float] | None:
    """Only a user's own texts have them."""
    try:
        return size_weights(survey.rows) or None
    except SplitbenchError:
        return None


def _charts(survey: Survey, grid: Grid, metrics: dict[str, str], phone: bool) -> dict[str, object]:
    menu = {metric.key: metric.label for metric in grid.offered().values()}
    charts, drawn = vocabulary_specs(survey), {}
    if survey.ranking:
        charts["ranking"] = ranking_chart(survey, phone=phone)
    if menu:
        chosen = {name: key for name, key in metrics.items() if key in menu}
        drawn = {name: grid.metric(name, chosen.get(name)) for name in PREFERRED_METRIC}
        charts["heatmap"] = heatmap(grid, drawn["heatmap"], phone=phone)
        charts["bars"] = bars(grid.only(grid.places[:_PANELS_SHOWN]), drawn["bars"])
    return {
        "charts": {name: for_phone(spec) if phone else spec for name, spec in charts.items()},
        "metrics": list(menu.items()),
        "drawn": {name: metric.key for name, metric in drawn.items()},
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


def _said(notes: Iterable[str]) -> list[str]:
    return _plain(reworded(note, _WORDS) for note in notes)


def _plain(texts: Iterable[str]) -> list[str]:
    return list(map(for_terminal, texts))
