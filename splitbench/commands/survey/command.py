"""Rank tokenizers for your languages and your code.

examples:
  splitbench survey -t smollm3,olmo2,xlm-r --languages hindi,ja,de,python
  splitbench survey -t smollm3,gpt-4 --preset european --weights de=3 --price 2.5 --context 128k
  splitbench survey -t ./my-tokenizer,smollm3,olmo2 --corpus ./texts ./src -o results.json
  splitbench survey -t smollm3,xlm-r -l turkish --morphemes turkish_data.csv --preview

With over six languages, the first tokenizer is also set against each of the others.
Finished work is cached, so a run that was interrupted goes on where it stopped.
"""

from contextlib import closing

from splitbench.commands.survey.job import survey_steps
from splitbench.commands.survey.language_list import list_languages
from splitbench.commands.survey.metrics import METRICS
from splitbench.commands.survey.options import LANGUAGES_GROUP, SurveyOptions
from splitbench.commands.survey.ranking_options import ANSWER_GROUP, TABLE_FLAG
from splitbench.errors import SplitbenchError
from splitbench.jobs.call import Call, details_flag, split_commas, teaching_flags, tokenizers_flag
from splitbench.jobs.flags import Flag, name_list
from splitbench.jobs.progress import Progress, Steps
from splitbench.jobs.result import Result
from splitbench.sources.texts.corpora.opening import DEFAULT_CORPORA
from splitbench.sources.texts.languages import PRESETS, find_preset
from splitbench.steps import reporting

FLAGS = [
    tokenizers_flag(),
    *SurveyOptions.flags(),
    Flag(
        "--preset",
        group=LANGUAGES_GROUP,
        action="extend",
        type=name_list,
        metavar="NAME",
        help="top30, top100, european, coding, all, or a script such as latin, cyrillic, arabic, "
        "devanagari, han, cjk, indic or a code like Ethi",
    ),
    Flag(
        "--list-languages",
        group=LANGUAGES_GROUP,
        action="store_true",
        help="list the names and stop",
    ),
    TABLE_FLAG,
    Flag(
        "--metric",
        group=ANSWER_GROUP,
        choices=METRICS,
        metavar="KEY",
        help=f"show this by language, not tokens: {', '.join(METRICS)}",
    ),
    details_flag("every language, metric and vocabulary", ANSWER_GROUP),
    *teaching_flags("the built-in English text"),
]


def run(call: Call) -> Steps[Result]:
    args = call.args
    if args.list_languages:
        return list_languages()
    if not args.tokenizers:
        raise SplitbenchError("Name the tokenizers to survey, as in `-t smollm3,olmo2`.")
    languages = args.languages
    if args.preset is not None:
        languages = [*(languages or ()), *map(_preset, args.preset)]
    options = call.options(
        SurveyOptions,
        tokenizers=call.tokenizers(),
        corpus=split_commas(args.corpus) if args.corpus else DEFAULT_CORPORA,
        languages=languages,
        train=call.training_text(),
    )
    latest = Progress(0)

    def remember(progress: Progress | None) -> Progress | None:
        nonlocal latest
        latest = progress or latest
        return progress

    try:
        with closing(survey_steps(options)) as steps:
            return (yield from reporting(steps, remember))
    except (KeyboardInterrupt, GeneratorExit):
        if options.cache and latest.done:
            call.note(f"{latest.done} of {latest.total} are done; run again for the rest.")
        raise


def _preset(name: str) -> str:
    """A name for the preset that no language has: Latin and Arabic are both."""
    if f"{name.lower()}-script" in PRESETS:
        return f"{name}-script"
    if name.lower() != "all" and find_preset(name) is None:
        raise SplitbenchError(f"Unknown preset {name!r}. Choose from {', '.join(PRESETS)} and all.")
    return name
