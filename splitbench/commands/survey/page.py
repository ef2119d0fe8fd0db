"""The Languages view: hold surveys and texts, measure what is missing, and draw the survey.

The page hands over each survey once, under a key, and then says which of them to draw together.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from splitbench.commands.survey.charts.grid import Grid
from splitbench.commands.survey.charts.vocabulary import lacking_used
from splitbench.commands.survey.cuts import cell_examples
from splitbench.commands.survey.job import survey_steps
from splitbench.commands.survey.merge import merge_surveys, reranked
from splitbench.commands.survey.metrics import PREFERRED_METRIC
from splitbench.commands.survey.options import SamplingOptions, SurveyOptions
from splitbench.commands.survey.ranking import size_weights
from splitbench.commands.survey.ranking_options import RANKING_OPTIONS, RankingOptions, Weights
from splitbench.commands.survey.result import Survey
from splitbench.commands.survey.rows import Row
from splitbench.commands.survey.same_samples import under_first_names
from splitbench.document.blocks import Notes, Stripes
from splitbench.document.display import Display
from splitbench.document.html import HtmlWriter
from splitbench.document.stripes.html import stripes_html
from splitbench.errors import Message, Remedy, SplitbenchError, reworded
from splitbench.jobs import session, site_texts
from splitbench.jobs.progress import Steps
from splitbench.jobs.reading import Listing, PageFiles
from splitbench.jobs.saved import parse_saved
from splitbench.jobs.weights import weights_by_key
from splitbench.jobs.writing import for_site
from splitbench.metrics.boundaries import lexeme_figures, morpheme_figures
from splitbench.metrics.cells import Cell, Stripe
from splitbench.sources.texts.corpora.base import Corpus
from splitbench.sources.texts.corpora.files import bytes_to_read, corpus_from_files
from splitbench.sources.texts.documents.layout import NoColumnError
from splitbench.sources.texts.languages import language
from splitbench.sources.texts.lexemes import lexed
from splitbench.sources.texts.morphemes import Morphemes
from splitbench.teaching import DEFAULT_CORPUS
from splitbench.tokenizer import Span

_EXCERPT_CHARACTERS = 1_000
_WORDS_FOR_EXAMPLES = 500
# A page slows down on many more rows than these.
_ROWS_SHOWN = 1_000
# For the remedies that this view has no control for.
_WORDS = {
    Remedy.SAMPLE_SIZE: "The splitbench command can measure more.",
    Remedy.PARALLEL: "For premiums, switch on “The files are translations”, if they are.",
    Remedy.COLUMN: "Name it under Text column.",
    Remedy.WHOLE_FILES: "",
    Remedy.MORPHEME_LANGUAGE: "Choose it under Language of the words.",
    Remedy.PREVIEW: "Click a cell of the heat map for examples from your own files.",
}

_surveys: dict[str, tuple[str, Survey]] = {}
# The user's texts, each with the options that it was read with.
_own_texts: dict[str, tuple[Corpus, dict[str, Any]]] = {}
_morphemes: dict[str, Morphemes] = {}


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
        "code": [one for one in corpus.languages if language(one).is_code],
        "notes": [note.removeprefix(f"{corpus.name}: ") for note in notes],
    }


def hold_morphemes(
    files: Listing, data: bytes, offered: list[str], chosen: list[str], language: str, encoding: str
) -> dict[str, object]:
    """Take the user's morphemes, in the place of earlier ones. `language` is theirs, if given."""
    from splitbench.sources.texts.morphemes.matching import by_language, held_files

    held = held_files(PageFiles(files, data), language)
    try:
        found, unused = by_language(held, offered, encoding, chosen)
    except SplitbenchError as error:
        raise SplitbenchError(reworded(error.message, _WORDS)) from None
    _morphemes.clear()
    _morphemes.update(found)
    notes = [*(note for one in found.values() for note in one.notes), *unused]
    return {
        "id": " ".join(f"{key} {one.sha256}" for key, one in found.items()),
        "languages": [*found],
        "notes": [reworded(note, _WORDS) for note in notes],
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


def measure(
    tokenizer: str, corpora: list[str], languages: list[str], morphemes: bool = False
) -> Steps[Survey]:
    """Survey one tokenizer, for the page to hold. The user's texts come as one corpus."""
    reading = _own_texts[corpora[0]][1] if corpora[0] in _own_texts else {}
    options = SurveyOptions(
        [session.tokenizer(tokenizer)],
        [*map(_corpus, corpora)],
        languages,
        morphemes={key: _morphemes[key] for key in languages if morphemes and key in _morphemes},
        engine="python",
        workers=1,
        cache=False,
        **reading,
    )
    survey = yield from survey_steps(options)
    # A file holds only the words of a remedy, so they are chosen now.
    rows = [replace(row, error=row.error and reworded(row.error, _WORDS)) for row in survey.rows]
    return replace(survey, rows=rows, warnings=[reworded(one, _WORDS) for one in survey.notes])


def draw(
    choice: dict[str, Any], asked: dict[str, str], phone: bool, told: Sequence[str] = ()
) -> dict[str, object]:
    """The survey's document, and what the controls in it offer.

    `asked` is what the address has for the menus. `chosen` has the default where that is no option.
    The notes that are `told` beside the controls of the files are not shown again.
    """
    survey = _chosen(**choice)
    survey = replace(survey, warnings=[one for one in survey.notes if not one.endswith((*told,))])
    grid = Grid(survey)
    metrics = {key: metric.label for key, metric in grid.offered().items()}
    offered = {chart: key for chart, key in asked.items() if key in metrics}
    chosen = {chart: grid.metric(chart, offered.get(chart)).key for chart in PREFERRED_METRIC}
    versus = asked.get("versus")
    chosen["versus"] = versus if versus in grid.tokenizers else next(iter(grid.tokenizers), "")
    display = Display(chosen=chosen, phone=phone, rows_in_page=_ROWS_SHOWN, words=_WORDS)
    return for_site(survey, display) | {
        "chosen": chosen,
        "metrics": list(metrics.items()),
        "tokenizers": grid.tokenizers,
        "sizes": _sizes(survey),
        "unweighed": _plain_weights(choice["weights"], choice["languages"])[1],
        "uncounted": lacking_used(survey),
        "places": [
            {"corpus": at.rows[0].corpus, "language": at.rows[0].language, "label": at.label}
            for at in grid.places
        ],
    }


def export(choice: dict[str, Any], chosen: dict[str, str], form: str, **part: Any) -> str:
    """What `draw` showed. The `part` is as the route "results.export" takes it."""
    display = Display(details=True, chosen=chosen, rows_in_page=_ROWS_SHOWN, **part)
    return _chosen(**choice).write(form, display)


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


def previews(choice: dict[str, Any], tokenizers: list[str], corpus: str, language: str) -> str:
    """As HTML, the first tokens of cells, which is all of the text that a result file keeps."""
    sample = (
        row for row in _chosen(**choice).rows if (row.corpus, row.language) == (corpus, language)
    )
    if not (rows := [row for row in sample if row.tokenizer in tokenizers]):
        return ""
    measured = [_preview(row) for row in rows if row.error is None]
    errors = [f"{row.tokenizer}: {row.error}" for row in rows if row.error is not None]
    return HtmlWriter().write([Stripes(measured), Notes(errors, faults=errors)])


def cuts(
    choice: dict[str, Any], tokenizers: list[str], corpus: str, language: str, texts: str | None
) -> str:
    """As HTML, the cells' figures on morphemes and lexemes, with examples.

    A survey holds none from the user's files, so those are made here if its `texts` are at hand.
    """
    rows = _chosen(choice["surveys"], [language], {}).rows
    rows = [row for row in rows if row.corpus == corpus and row.tokenizer in tokenizers]
    if texts:
        rows = [_with_examples(row, texts) for row in rows]
    return HtmlWriter().write([cell_examples(rows)])


def _with_examples(row: Row, texts: str) -> Row:
    if row.morpheme_words and row.language in _morphemes:
        words = _morphemes[row.language].words[:_WORDS_FOR_EXAMPLES]
        figures = morpheme_figures(session.tokenizer(row.tokenizer, DEFAULT_CORPUS), words)
        row = replace(row, morpheme_examples=figures.morpheme_examples)
    if row.lexemes and texts in _own_texts:
        code = lexed(_corpus(texts).sample(row.language))
        tokenizer = session.tokenizer(row.tokenizer, DEFAULT_CORPUS)
        row = replace(row, **lexeme_figures(tokenizer, code)._asdict())
    return row


def _preview(row: Row) -> Stripe:
    tokens = row.preview.split("│") if row.preview else []
    cells = [Cell("token", token, 0, 0, (Span(token, token, 0, 0, None),)) for token in tokens]
    return Stripe(row.tokenizer, row.tokens or 0, cells, row.loss, row.teaching)


def _corpus(key: str) -> Corpus:
    return _own_texts[key][0] if key in _own_texts else site_texts.corpora[key]


def _chosen(
    surveys: Sequence[str], languages: Sequence[str], weights: Weights, **amounts: Any
) -> Survey:
    """Ranked on the page's terms alone: where it has no price, a saved one does not hold."""
    # This refuses impossible figures.
    RankingOptions(weights=weights, **amounts)
    # Cutting each survey down first keeps the merge small.
    named = under_first_names([_surveys[key] for key in surveys])
    parts = [(name, reranked(survey, languages=set(languages))) for name, survey in named]
    merged = merge_surveys(parts)
    order = {key: position for position, key in enumerate(languages)}
    rows = tuple(sorted(merged.rows, key=lambda row: order[row.language]))
    signature = merged.signature | {"options": merged.signature["options"] | amounts}
    survey = replace(merged, rows=rows, signature=signature)
    shares = _sizes(survey) if weights == "size" else _plain_weights(weights, languages)[0]
    return reranked(survey, weights=shares or {}, **amounts)


def _plain_weights(weights: Weights, languages: Sequence[str]) -> tuple[dict[str, float], str]:
    """Or none and why: a refusal would take the boxes that can mend them off the page."""
    given = weights if isinstance(weights, Mapping) else {}
    try:
        return weights_by_key(given, lambda key: {key} & {*languages}, languages), ""
    except SplitbenchError as error:
        return {}, f"{error} No weight is used."


def _sizes(survey: Survey) -> dict[str, float] | None:
    """Only a user's own texts have them."""
    try:
        return size_weights(survey.rows) or None
    except SplitbenchError:
        return None
