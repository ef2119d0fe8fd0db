"""Turn saved results into one self-contained page, or one chart as SVG or PNG.

Surveys of the same samples are merged and ranked together. Speed runs, comparisons and counts
get sections of their own. Charts need the `plots` extra; without it the page has shaded tables.

examples:
  splitbench report results.json -o report.html
  splitbench report old.json new.json --languages hindi,ja,de,python -o table.md
  splitbench report results.json --chart ranking -o slide.png
  splitbench report results.json --chart bars --metric premium -o premium.svg
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from splitbench.cli import old_destination as destination
from splitbench.cli import output
from splitbench.cli.options import add_input
from splitbench.cli.survey_options import (
    add_weights_and_table,
    check_table,
    figure_or_figures,
    name_list,
)
from splitbench.document.charts import images
from splitbench.document.charts.theme import themes
from splitbench.document.grouping import grouped
from splitbench.errors import SplitbenchError
from splitbench.commands.survey.merge import MixedSamplesError, merge_surveys, reranked, survey_of
from splitbench.commands.survey.result import Survey
from splitbench.commands.survey.charts.grid import CHART_METRICS
from splitbench.commands.survey.charts.named import CHARTS
from splitbench.render.writer import renderer_for, renderer_of
from splitbench.result import PlainResult, Result, Saved
from splitbench.sources.results import read_saved
from splitbench.sources.texts.languages import select_languages

SUMMARY = "turn saved results into one page or a chart"

_IMAGES = ("svg", "png")
# Each format of tables, and the kinds of result that convert to it.
_TABLES = {
    "markdown": {"survey", "speed", "count", "audit", "diff", "train"},
    "csv": {"survey", "speed", "count", "audit", "diff", "train"},
    "json": {"survey"},
}
_FOR_SURVEYS = ("languages", "weights", "price", "context", "separate", "metric", "table")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input(
        parser,
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="JSON from survey, speed, compare, count, audit, diff or train",
    )
    destination.add_arguments(parser, ("html", *_IMAGES, *_TABLES))
    group = parser.add_argument_group("surveys", "By default, as they were saved.")
    add = group.add_argument
    add("-l", "--languages", action="extend", type=name_list, metavar="A,B", help="keep only these")
    add_weights_and_table(group)
    add("--price", type=figure_or_figures, metavar="P", help="the price of a million tokens")
    add("--context", type=figure_or_figures, metavar="N", help="a context window in tokens: 128k")
    add(
        "--separate",
        action="store_true",
        default=None,
        help="give each survey its own section, unmerged",
    )
    add = parser.add_argument_group("one chart, as SVG or PNG").add_argument
    others = "of a speed run, a scenario; of a comparison, tokens; of a training, curve"
    charts = f"{', '.join(CHARTS)}; {others}"
    add("--chart", metavar="NAME", help=charts)
    add("--metric", metavar="KEY", help=f"for heatmap and bars: {', '.join(CHART_METRICS)}")
    add("--theme", choices=themes(), help="default: light")


def run(args: argparse.Namespace) -> Result:
    files = [*map(read_saved, dict.fromkeys(args.files))]
    parts = _parts(files, args)
    _check_options(args, args.format, {saved.kind for saved in files})
    if args.format == "html" and not images.can_draw():
        output.note(f"The page has tables only. For charts, {images.HOW_TO_GET_CHARTS}.")
    if (
        args.format != "html"
        and len(files) > 1
        and files[0].kind in ("count", "audit", "diff", "train")
    ):
        several = "trainings" if files[0].kind == "train" else f"{files[0].kind}s"
        raise SplitbenchError(f"Only a .html report can hold several {several}.")
    if args.format in _IMAGES:
        if len(parts) > 1:
            raise SplitbenchError("These comparisons are on different texts. Draw one at a time.")
        if len(names := [*renderer_of(parts[0][1]).charts()]) > 1 and not args.chart:
            output.note(f"This is {names[0]}. --chart chooses from {', '.join(names)}.")
    return PlainResult("report", {}, parts)


def _check_options(args: argparse.Namespace, form: str, kinds: set[str]) -> None:
    """Refuse an option that would otherwise be ignored, and output that a screen can't show."""
    check_table(args)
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


def _parts(files: Sequence[Saved], args: argparse.Namespace) -> list[tuple[str, Result]]:
    """The results to show, each with its heading: surveys, then speed runs, then the others."""
    by_kind = grouped(files, lambda saved: saved.kind)
    surveys = [(saved.name, survey_of(saved)) for saved in by_kind.pop("survey", [])]
    parts = [(f"Survey in {name}", survey) for name, survey in surveys]
    if surveys and not args.separate:
        try:
            parts = [("Survey", merge_surveys(surveys))]
        except MixedSamplesError as error:
            raise SplitbenchError(f"{error} --separate shows each on its own.") from error
    kinds = sorted(by_kind, key=lambda kind: kind != "speed")
    others = (part for kind in kinds for part in renderer_for(kind).combine(by_kind[kind]))
    return [*((heading, _ranked(survey, args)) for heading, survey in parts), *others]


def _ranked(survey: Survey, args: argparse.Namespace) -> Survey:
    present = {row.language for row in survey.rows}
    if args.languages:
        present = {key for name in args.languages for key in _keys(name, present)}
    weights = args.weights
    if isinstance(weights, Mapping):
        weights = {key: share for name, share in weights.items() for key in _keys(name, present)}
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
