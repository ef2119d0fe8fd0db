"""The Languages view: hold surveys and texts, measure what is missing, and draw the dashboard.

The page hands over each survey once, under a key, and then says which of them to draw together.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from splitbench.commands.survey import blocks
from splitbench.commands.survey.by_language import head_to_head
from splitbench.commands.survey.charts.bars import bars
from splitbench.commands.survey.charts.by_name import survey_spec, vocabulary_charts
from splitbench.commands.survey.charts.grid import Grid
from splitbench.commands.survey.charts.heatmap import heatmap
from splitbench.commands.survey.charts.ranking import ranking_chart
from splitbench.commands.survey.job import survey_steps
from splitbench.commands.survey.merge import merge_surveys, reranked
from splitbench.commands.survey.metrics import PREFERRED_METRIC
from splitbench.commands.survey.options import SamplingOptions, SurveyOptions
from splitbench.commands.survey.ranking import size_weights
from splitbench.commands.survey.ranking_options import RANKING_OPTIONS, RankingOptions, Weights
from splitbench.commands.survey.result import Survey
from splitbench.document.blocks import Block, Notes
from splitbench.document.charts.parts import for_phone
from splitbench.document.display import Display
from splitbench.document.escape import for_terminal
from splitbench.document.html import table_html
from splitbench.document.stripes.html import stripes_html
from splitbench.document.table import Table
from splitbench.errors import Message, Remedy, SplitbenchError, reworded
from splitbench.jobs import session, site_texts
from splitbench.jobs.prices import PerTokenizer
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles
from splitbench.jobs.saved import parse_saved
from splitbench.jobs.signature import credits_in
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.files import bytes_to_read, corpus_from_files
from splitbench.sources.texts.documents.layout import NoColumnError
from splitbench.sources.texts.languages import language
from splitbench.teaching import DEFAULT_CORPUS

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
# The user's texts, each with the options that it was read with.
_own_texts: dict[str, tuple[Corpus, dict[str, Any]]] = {}


def wanted_bytes(files: Listing, data: bytes, root: str, **reading: Any) -> dict[str, int]:
    """How much of each file a survey may come to, so that the page reads no more."""
    return bytes_to_read(PageFiles(files, data), root, SamplingOptions(**reading).sampling())


def hold_files(
    key: str, files: Listing, data: bytes, root: str, **reading: Any
) -> dict[str, object]:
    """Take the user's texts, which lie in a folder called `root` if that is not empty."""
    sampling = SamplingOptions(**reading).sampling()
    try:
        corpus = corpus_from_files(PageFiles(files, data), root, sampling)
    except NoColumnError as error:
        raise NoColumnError(reworded(error.message, _WORDS)) from None
    _own_texts[key] = corpus, reading
    for one in corpus.languages:
        # Reading makes the notes. A survey reports a language that can't be read.
        with suppress(SplitbenchError):
            corpus.sample(one)
    with_controls = {Remedy.LINE_ENDS, Remedy.ENCODING}
    notes = (note for note in corpus.notes if with_controls & {*Message(note).remedies})
    return {
        "offer": site_texts.language_offer({one: language(one).name for one in corpus.languages}),
        "notes": _plain(note.removeprefix(f"{corpus.name}: ") for note in notes),
    }


def hold_survey(key: str, name: str, data: bytes) -> None:
    """Take a saved survey. `name` is for messages: two files may share one."""
    _surveys[key] = name, Survey.from_dict(parse_saved(data, name), name)


def offer(surveys: list[str]) -> dict[str, object]:
    """The languages of held surveys, which must be fit to merge, and their ranking's terms."""
    merged = merge_surveys([_surveys[key] for key in surveys])
    saved = {name: merged.option(name) for name in RANKING_OPTIONS}
    return site_texts.language_offer({row.language: row.language_name for row in merged.rows}) | {
        "saved": saved
    }


def measure(tokenizer: str, corpora: list[str], languages: list[str]) -> Steps[Survey]:
    """Survey one tokenizer, for the page to hold. The user's texts come as one corpus."""
    reading = _own_texts[corpora[0]][1] if corpora[0] in _own_texts else {}
    options = SurveyOptions(
        [session.tokenizer(tokenizer)],
        [*map(_corpus, corpora)],
        languages,
        engine="python",
        workers=1,
        cache=False,
        **reading,
    )
    survey = yield from survey_steps(options)
    # A file holds only the words of a remedy, so they are chosen now.
    rows = [replace(row, error=row.error and reworded(row.error, _WORDS)) for row in survey.rows]
    return replace(survey, rows=rows, warnings=[reworded(one, _WORDS) for one in survey.notes])


def dashboard(
    choice: dict[str, Any], metrics: dict[str, str], phone: bool, versus: str | None = None
) -> dict[str, object]:
    """Everything that the view shows. `metrics` has the user's choice for each chart, if any."""
    survey = _chosen(**choice)
    grid = Grid(survey)
    versus = versus if versus in grid.tokenizers else next(iter(grid.tokenizers), "")
    tables = (
        blocks.ranking_table(survey),
        blocks.vocabulary_table(survey.vocabulary),
        blocks.figures_table(survey),
    )
    return {
        "answer": for_terminal(survey.verdict.answer),
        "tables": {table.name: _html(table) for table in tables},
        "rowsLeftOut": max(0, len(survey.rows) - _ROWS_SHOWN),
        "duel": _duel(survey, versus),
        "failures": _plain(survey.errors()),
        "notes": _notes([*blocks.ranking_section(survey), Notes(survey.notes)]),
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
    return _chosen(**choice).write(format, Display(table=table, order=order))


def stripes(tokenizers: list[str], corpus: str, language: str, document: int) -> dict[str, object]:
    """How tokenizers cut the start of one of a sample's documents, counted from 0."""
    documents = _corpus(corpus).sample(language).documents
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


def _corpus(key: str) -> Corpus:
    return _own_texts[key][0] if key in _own_texts else site_texts.corpora[key]


def _chosen(
    surveys: Sequence[str], languages: Sequence[str], weights: Weights, **amounts: PerTokenizer
) -> Survey:
    """Ranked on the page's terms alone: where it has no price, a saved one does not hold."""
    RankingOptions(weights=weights, **amounts)  # which refuses impossible figures
    # Cutting each survey down first keeps the merge small.
    named = (_surveys[key] for key in surveys)
    parts = [(name, reranked(survey, languages=set(languages))) for name, survey in named]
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
    charts, drawn = {name: survey_spec(survey, name) for name in vocabulary_charts(survey)}, {}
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
    rows = sorted(survey.rows, key=lambda row: row.tokenizer != tokenizer)
    section = [*head_to_head(rows)]
    if not section or all(row.error for row in rows if row.tokenizer == tokenizer):
        return None
    table = next(block for block in section if isinstance(block, Table))
    return {"of": tokenizer, "table": _html(table), "notes": _notes(section)}


def _html(table: Table) -> str:
    return table_html(replace(table, rows=table.rows[:_ROWS_SHOWN])) if table.rows else ""


def _notes(section: Iterable[Block]) -> list[str]:
    return _plain(note for block in section if isinstance(block, Notes) for note in block.items)


def _plain(texts: Iterable[str]) -> list[str]:
    return list(map(for_terminal, texts))
