"""Turn saved results into one self-contained page, or one chart as SVG or PNG.

Surveys of the same samples are merged and ranked together. Speed runs and comparisons get
sections of their own. Charts need the `plots` extra; without it the page has shaded tables.

examples:
  splitbench report results.json -o report.html
  splitbench report old.json new.json --languages hindi,ja,de,python -o table.md
  splitbench report results.json --chart bars --metric premium -o premium.svg
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from splitbench.cli import destination, output
from splitbench.cli.survey_options import figure_or_figures, figures, name_list
from splitbench.errors import SplitbenchError
from splitbench.measure.saved import Saved, read_saved
from splitbench.measure.survey.merge import MixedSamplesError, merge_surveys, reranked, survey_of
from splitbench.measure.survey.results import Survey
from splitbench.render.charts import images
from splitbench.render.charts.grid import CHART_METRICS
from splitbench.render.charts.survey import CHARTS, survey_spec
from splitbench.render.charts.theme import Spec, themed, themes
from splitbench.render.report.compare import comparisons
from splitbench.render.report.page import compose_page
from splitbench.render.report.speed import runs_markdown, speed_rows
from splitbench.render.speed_charts import speed_charts
from splitbench.render.survey_text import survey_document, survey_sections
from splitbench.render.table import data_table
from splitbench.sources.languages import select_languages
from splitbench.sources.textfile import readable

_IMAGES = ("svg", "png")
# Each format of tables, and the kinds of result that convert to it.
_TABLES = {"markdown": {"survey", "speed"}, "csv": {"survey", "speed"}, "json": {"survey"}}
_FOR_SURVEYS = ("languages", "weights", "price", "context", "separate", "metric")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="JSON from survey, speed or compare")
    destination.add_arguments(parser, ("html", *_IMAGES, *_TABLES))
    add = parser.add_argument_group("surveys", "By default, as they were saved.").add_argument
    add("-l", "--languages", action="extend", type=name_list, metavar="A,B", help="keep only these")
    add("--weights", type=figures, metavar="A=N,B=N", help="each language's share; others weigh 1")
    add("--price", type=figure_or_figures, metavar="P", help="the price of a million tokens")
    add("--context", type=figure_or_figures, metavar="N", help="a context window in tokens: 128k")
    add(
        "--separate",
        action="store_true",
        default=None,
        help="give each survey its own section, unmerged",
    )
    add = parser.add_argument_group("one chart, as SVG or PNG").add_argument
    add("--chart", metavar="NAME", help=f"{', '.join(CHARTS)}, or a speed scenario")
    add("--metric", metavar="KEY", help=f"for heatmap and bars: {', '.join(CHART_METRICS)}")
    add("--theme", choices=themes(), help="default: light")


def run(args: argparse.Namespace) -> int:
    form = args.format
    files = [replace(read_saved(path), name=readable(path)) for path in dict.fromkeys(args.files)]
    _check_options(args, form, {saved.kind for saved in files})
    surveys = _surveys(files, args)
    result: str | bytes
    if form == "html":
        if not images.can_draw():
            output.note(f"The page has tables only. For charts, {images.HOW_TO_GET_CHARTS}.")
        result = compose_page(surveys, files)
    elif form in _IMAGES:
        result = images.to_image(themed(_chart(surveys, files, args), args.theme or "light"), form)
    elif surveys:
        (survey,) = surveys.values()
        result = survey_document(survey, survey_sections(survey), form)
    else:
        result = data_table(speed_rows(files)).to_csv() if form == "csv" else runs_markdown(files)
    output.emit(result, args.output)
    return 0


def _check_options(args: argparse.Namespace, form: str, kinds: set[str]) -> None:
    """Refuse an option that would otherwise be ignored, and output that a screen can't show."""
    if form in ("html", "png") and output.on_terminal(args.output):
        raise SplitbenchError(f"Name a file for the report, as in `-o report.{form}`.")
    for name in ("chart", "metric", "theme"):
        if getattr(args, name) and form not in _IMAGES:
            raise SplitbenchError(f"--{name} is for one chart. Write to a .svg or .png file.")
    for name in _FOR_SURVEYS:
        if getattr(args, name) is not None and "survey" not in kinds:
            raise SplitbenchError(f"--{name} is for surveys, and none of these files is one.")
    if form != "html" and (len(kinds) > 1 or args.separate):
        raise SplitbenchError("Only a .html report can hold results that are not merged into one.")
    if form in _TABLES and kinds - _TABLES[form]:
        (kind,) = kinds
        raise SplitbenchError(
            f"A {kind} result doesn't convert to {form}. Use .html, .svg or .png."
        )


def _surveys(files: Sequence[Saved], args: argparse.Namespace) -> dict[str, Survey]:
    """The surveys to show, by heading."""
    named = [(saved.name, survey_of(saved)) for saved in files if saved.kind == "survey"]
    if args.separate:
        return {f"Survey in {name}": _ranked(survey, args) for name, survey in named}
    try:
        return {"Survey": _ranked(merge_surveys(named), args)} if named else {}
    except MixedSamplesError as error:
        raise SplitbenchError(f"{error} --separate shows each on its own.") from error


def _ranked(survey: Survey, args: argparse.Namespace) -> Survey:
    present = {row.language for row in survey.rows}
    if args.languages:
        present = {key for name in args.languages for key in _keys(name, present)}
    weights = args.weights and {
        key: weight for name, weight in args.weights.items() for key in _keys(name, present)
    }
    tokenizers = dict.fromkeys(row.tokenizer for row in survey.rows)
    for given in (args.price, args.context):
        for name in given if isinstance(given, Mapping) else ():
            if name not in tokenizers:
                raise SplitbenchError(f"{name!r} is not among {', '.join(tokenizers)}.")
    return reranked(
        survey, languages=present, weights=weights, price=args.price, context=args.context
    )


def _keys(name: str, present: set[str]) -> list[str]:
    """The languages among `present` that a name or a preset stands for."""
    named = [key for key in present if name.casefold() in (key.casefold(), "all")]
    if keys := named or [key for key in select_languages([name]) if key in present]:
        return keys
    raise SplitbenchError(f"{name!r} is not among the languages here. Survey it, or leave it out.")


def _chart(surveys: dict[str, Survey], files: Sequence[Saved], args: argparse.Namespace) -> Spec:
    if surveys:
        (survey,) = surveys.values()
        return survey_spec(survey, args.chart or CHARTS[0], args.metric)
    if files[0].kind == "speed":
        charts = speed_charts(speed_rows(files))
    else:
        comparison, *others = comparisons(files)
        if others:
            raise SplitbenchError("These comparisons are on different texts. Draw one at a time.")
        charts = {"tokens": comparison.chart()}
    name = args.chart or next(iter(charts), "")
    if name not in charts:
        raise SplitbenchError(f"There is no such chart. These have: {', '.join(charts) or 'none'}.")
    if len(charts) > 1 and not args.chart:
        output.note(f"This is {name}. --chart chooses from {', '.join(charts)}.")
    return charts[name]
