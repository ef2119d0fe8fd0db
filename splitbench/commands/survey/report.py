"""What `report` does with surveys: merge them, and rank them again.

Every report imports this for its flags, so the rest of the survey is imported only when needed.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from splitbench.commands.survey.metrics import CHART_METRICS, CHARTS, METRICS
from splitbench.commands.survey.ranking_options import TABLE_FLAG, RankingOptions
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import Call
from splitbench.jobs.flags import Flag, name_list
from splitbench.jobs.weights import weights_by_key

if TYPE_CHECKING:
    from splitbench.commands.survey.result import Survey

_GROUP = f"surveys\nBy default, as they were saved. Their charts:\n{', '.join(CHARTS)}."

FLAGS = [
    Flag(
        "-l",
        "--languages",
        group=_GROUP,
        action="extend",
        type=name_list,
        metavar="A,B",
        help="keep only these",
    ),
    Flag(
        "--separate",
        group=_GROUP,
        action="store_true",
        default=None,
        help="give each survey its own section, unmerged",
    ),
    Flag(
        "--metric",
        group=_GROUP,
        metavar="KEY",
        help=f"for heatmap, bars and the tables by language: {', '.join(CHART_METRICS)}",
    ),
    *RankingOptions.flags(),
    TABLE_FLAG,
]


def combine(files: Sequence[tuple[str, "Survey"]], call: Call) -> list[tuple[str, "Survey"]]:
    from splitbench.commands.survey.merge import merge_surveys
    from splitbench.commands.survey.same_samples import MixedSamplesError

    if call.args.format not in ("latex", "markdown", "text"):
        call.only_for_images("metric")
    elif call.args.metric not in (None, *METRICS):
        raise SplitbenchError(f"A table by language can show one of {', '.join(METRICS)}.")
    if call.args.separate:
        return [(f"Survey in {name}", _ranked(survey, call)) for name, survey in files]
    try:
        return [("Survey", _ranked(merge_surveys(files), call))]
    except MixedSamplesError as error:
        raise SplitbenchError(error.message, "--separate shows each on its own.") from error


def _ranked(survey: "Survey", call: Call) -> "Survey":
    from splitbench.commands.survey.merge import reranked

    asked = call.options(RankingOptions)
    present = {row.language for row in survey.rows}
    if call.args.languages:
        present = {key for name in call.args.languages for key in _keys(name, present)}
    shares = weights_by_key(asked.shares, lambda name: _keys(name, present), present)
    tokenizers = dict.fromkeys(row.tokenizer for row in survey.rows)
    for given in (asked.price, asked.context):
        for name in given if isinstance(given, Mapping) else ():
            if name not in tokenizers:
                raise SplitbenchError(f"{name!r} is not among {', '.join(tokenizers)}.")
    weights: Literal["size"] | dict[str, float] | None
    weights = "size" if asked.weights == "size" else shares or None
    return reranked(
        survey, languages=present, weights=weights, price=asked.price, context=asked.context
    )


def _keys(name: str, present: set[str]) -> list[str]:
    """The languages among `present` that a name or a preset stands for."""
    from splitbench.sources.texts.languages import select_languages

    named = [key for key in present if name.casefold() in (key.casefold(), "all")]
    if keys := named or [key for key in select_languages([name]) if key in present]:
        return keys
    raise SplitbenchError(f"{name!r} is not among the languages here. Survey it, or leave it out.")
